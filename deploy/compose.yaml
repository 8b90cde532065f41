# The lobby behind Caddy, which gets and renews the certificate. In this folder:
#   echo LOBBY_SITE=cards.example.org > .env
#   docker compose up -d
name: pitchnet

services:
  lobby:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    environment:
      PITCHNET_LOBBY_CONFIG: /etc/pitchnet/lobby.toml
      PITCHNET_LOBBY_DATA: /data
      PITCHNET_LOBBY_HOSTS: ${LOBBY_SITE:?set LOBBY_SITE to the lobby's host name}
      # The lobby publishes no port, so only Caddy reaches it, from one of Docker's ranges.
      PITCHNET_LOBBY_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    volumes:
      - ./lobby.toml:/etc/pitchnet/lobby.toml:ro
      - club:/data
    networks: [inside]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits:
      nofile: 65536
    logging: &rotated
      driver: local

  caddy:
    image: caddy:2
    restart: unless-stopped
    depends_on: [lobby]
    environment:
      LOBBY_SITE: ${LOBBY_SITE:?set LOBBY_SITE to the lobby's host name}
      LOBBY_UPSTREAM: lobby:7424
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks: [inside, outside]
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    security_opt: ["no-new-privileges:true"]
    logging: *rotated

networks:
  inside:
    internal: true
  outside:

volumes:
  club:
  certificates:
