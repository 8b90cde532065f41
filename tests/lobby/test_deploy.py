"""The shipped configurations, run by the real proxies on loopback, with real clients."""

import asyncio
import os
import re
import shutil
import ssl
import subprocess
import sys
import time
from contextlib import AsyncExitStack, ExitStack, suppress
from pathlib import Path

import pytest
import trustme
from websockets.asyncio.client import connect

from pitchnet.wire.greeting import RefusedError
from pitchnet.wire.hall import HALL_PATH
from pitchnet.wire.invite import parse_invite
from tests.support.clients import Processes, same_game
from tests.support.lobby import PATIENCE_SECONDS, LobbyProcess, fetch, free_port, refusal_of, visit

DEPLOY = Path(__file__).parents[2] / "deploy"
DUEL = [f"--rule={it}" for it in ("players=2", "teams=no", "ranks=TJQKA", "deal=3", "target=3")]
BEHIND_PROXY = ("--trusted-proxies", "127.0.0.1", "--hosts", "localhost")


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
        site = shipped(
            "Caddyfile",
            {"\treverse_proxy ": f"\ttls {self.pem} {self.pem}\n\treverse_proxy {path}* "},
        )
        (config := self.folder / "Caddyfile").write_text(
            "{\nadmin off\nauto_https off\nskip_install_trust\nocsp_stapling off\n"
            f"default_bind 127.0.0.1\n}}\n{site}"
        )
        variables = {"LOBBY_SITE": f"localhost:{self.port}", "HOME": str(self.folder)}
        variables["LOBBY_UPSTREAM"] = f"127.0.0.1:{hall.port}"
        await self._run([program("caddy"), "run", "--config", config], path, variables)

    async def _run(self, command, path, variables=None):
        proxy = self.stack.enter_context(subprocess.Popen(command, env=variables or {}))
        self.stack.callback(proxy.kill)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while proxy.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                assert (await fetch(f"{self.url}{path}/healthz", self.tls))[0] == 200
                return
            await asyncio.sleep(0.05)
        raise AssertionError(f"{command[0]} did not start")


@pytest.fixture
def site(tmp_path):
    with ExitStack() as stack:
        yield Site(tmp_path, stack)


@pytest.mark.parametrize(("proxy", "path"), [("nginx", "/pitch"), ("caddy", "")])
async def test_members_finish_a_rated_game_over_wss(site, proxy, path, command, data):
    program(proxy)
    codes = [command("members", "invite", name) for name in ("Ann", "Ben")]
    club = ("--data", data, "--ladder", "--membership", "invitation", "--public-page", *DUEL)
    await getattr(site, proxy)(path, site.lobby(*club, "--path", path))
    ann = site.sit("Ann", "host", "--rated", "--lobby", site.url + path, "--member-code", codes[0])
    ben = site.sit("Ben", "join", ann.invite, "--member-code", codes[1])
    log = same_game([ann.exit().record, ben.exit().record])
    winner = log.state.names[log.state.ending.winner]
    assert command("export").splitlines()[1].startswith(f'1,"{winner}",')
    assert f"<bdi>{winner}</bdi>" in (await fetch(f"{site.url}{path}/", site.tls))[2]


@pytest.mark.parametrize(("proxy", "path"), [("nginx", ""), ("caddy", "/pitch")])
async def test_a_visitor_cannot_choose_its_address_through_the_proxy(site, proxy, path):
    program(proxy)
    await getattr(site, proxy)(path, site.lobby("--path", path, "--tables-per-address", 1))

    def claiming(address, code):
        headers = {"X-Forwarded-For": address}
        return visit(site.url + path, "Ann", code, "open", ssl=site.tls, additional_headers=headers)

    first = await claiming("192.0.2.1", "oak-1")
    assert (await refusal_of(claiming("192.0.2.2", "elm-2"))).reason == "limit"
    await first.close()


async def test_nginx_as_advised_holds_more_than_debians_768_connections_a_worker(site):
    program("nginx")
    await site.nginx("", site.lobby())
    async with AsyncExitStack() as stack:
        for _ in range(400):
            opening = connect(site.url + HALL_PATH, ssl=site.tls, proxy=None, open_timeout=60)
            assert await (await stack.enter_async_context(opening)).recv()


async def test_tables_finish_with_rooms_on_two_processes(site):
    program("nginx")
    hall, rooms = site.lobby(*DUEL), site.lobby("--rooms-only")
    await site.nginx("", hall, rooms)

    async def is_beside_the_hall(code):
        try:
            await (await visit(f"ws://localhost:{hall.port}", "Probe", code)).close()
        except RefusedError as error:
            assert error.refused.reason == "no-table"
            return False
        return True

    hosts = {}
    for number in range(30):  # Codes are random, so each is about as likely to land on either.
        host = site.sit(f"Host{number}", "host", "--lobby", site.url)
        beside = await is_beside_the_hall(parse_invite(host.invite).code)
        if hosts.setdefault(beside, host) is not host:
            host.kill()
        if len(hosts) == 2:
            break
    guests = {it: site.sit(f"Guest{it}", "bot", hosts[it].invite) for it in (True, False)}
    for beside, guest in guests.items():
        same_game([hosts[beside].exit().record, guest.exit().record])


def test_the_unit_passes_systemds_own_checks(tmp_path):
    tool = shutil.which("systemd-analyze") or pytest.skip("systemd-analyze is not installed")
    unit = tmp_path / "pitchnet-lobby.service"
    unit.write_text(shipped(unit.name, {"/opt/pitchnet/bin/pitchnet-lobby": sys.executable}))
    run = subprocess.run([tool, "verify", unit], capture_output=True, text=True)
    assert (run.returncode, unit.name in run.stderr) == (0, False), run.stderr
