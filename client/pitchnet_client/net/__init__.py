"""The client's sockets: to a lobby's hall and rooms, straight to a host, and on the LAN."""
