"""The shipped proxy configurations, run by the real proxies on loopback."""

import asyncio
import os
import re
import shutil
import ssl
import subprocess
import time
from contextlib import suppress

import pytest
import trustme

from tests.support.clients import Processes
from tests.support.folders import ROOT
from tests.support.lobby import PATIENCE_SECONDS, LobbyProcess, fetch, free_port

DEPLOY = ROOT / "deploy"
BEHIND_PROXY = ("--config", DEPLOY / "behind-proxy.toml", "--hosts", "localhost")


def program(name):
    found = shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    return found or pytest.skip(f"{name} is not installed; .ci/install-proxies installs it")


def shipped(name, changes):
    text = (DEPLOY / name).read_text()
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return text


class Site:
    """A proxy at `url`, with a test certificate, and players who trust that."""

    def __init__(self, folder, stack):
        self.folder, self.stack, self.port = folder, stack, free_port()
        self.url, self.pem = f"wss://localhost:{self.port}", folder / "site.pem"
        authority, self.tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        authority.configure_trust(self.tls)
        authority.cert_pem.write_to_path(folder / "ca.pem")
        authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(self.pem)
        self.log = folder / "proxy.log"
        self._players = Processes(folder)
        stack.callback(self._players.close)

    def lobby(self, *flags):
        return self.stack.enter_context(LobbyProcess(*BEHIND_PROXY, *flags))

    def sit(self, name, *words):
        trust = {"SSL_CERT_FILE": str(self.folder / "ca.pem"), "no_proxy": "*"}
        return self._players.sit(name, *words, "--relay-only", env=trust)

    async def nginx(self, path, hall, rooms=None):
        changes = {
            "127.0.0.1:7424": f"127.0.0.1:{hall.port}",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "listen [::]:443 ssl;": "",
            "/etc/letsencrypt/live/cards.example.org/fullchain.pem": str(self.pem),
            "/etc/letsencrypt/live/cards.example.org/privkey.pem": str(self.pem),
            "/var/log/nginx/pitchnet.log": str(self.log),
            "    location /": f"    location {path}/",
        }
        if rooms:
            changes["# server 127.0.0.1:7425"] = f"server 127.0.0.1:{rooms.port}"
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {self.folder};\n" for kind in kinds)
        advised = "".join(re.findall(r"(?m)^#     (.*\n)", shipped("nginx.conf", {})))
        (config := self.folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {self.folder}/pid; error_log stderr;\n"
            f"{advised}http {{\n{scratch}{shipped('nginx.conf', changes)}}}\n"
        )
        await self._run([program("nginx"), "-e", "stderr", "-c", config], path)

    async def caddy(self, path, hall):
        private = "admin off\nauto_https off\nskip_install_trust\nocsp_stapling off\n"
        changes = {
            "\n{\n": f"\n{{\n{private}default_bind 127.0.0.1\n",
            "\treverse_proxy ": f"\ttls {self.pem} {self.pem}\n\treverse_proxy {path}* ",
        }
        (config := self.folder / "Caddyfile").write_text(shipped("Caddyfile", changes))
        variables = {"LOBBY_SITE": f"localhost:{self.port}", "HOME": str(self.folder)}
        variables["LOBBY_UPSTREAM"] = f"127.0.0.1:{hall.port}"
        await self._run([program("caddy"), "run", "--config", config], path, variables)

    async def _run(self, command, path, variables=None):
        with self.log.open("a") as log:
            proxy = subprocess.Popen(command, env=variables or {}, stderr=log)
        self.stack.enter_context(proxy)
        self.stack.callback(proxy.kill)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while proxy.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                assert (await fetch(f"{self.url}{path}/healthz", self.tls))[0] == 200
                return
            await asyncio.sleep(0.05)
        raise AssertionError(f"{command[0]} did not start: {self.log.read_text()}")
