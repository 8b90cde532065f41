"""The shipped configurations, run by the real proxies on loopback, with real clients."""

import re
import shutil
import subprocess
import sys
from contextlib import AsyncExitStack, ExitStack

import pytest
from websockets.asyncio.client import connect

from pitchnet.wire.greeting import RefusedError
from pitchnet.wire.hall import HALL_PATH
from pitchnet.wire.invite import parse_invite
from tests.support.clients import eventually, same_game
from tests.support.lobby import fetch, refusal_of, visit
from tests.support.proxies import Site, program, shipped

DUEL = [f"--rule={it}" for it in ("players=2", "teams=no", "ranks=TJQKA", "deal=3", "target=3")]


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


@pytest.mark.parametrize("proxy", ["nginx", "caddy"])
async def test_a_proxy_logs_a_failure_without_the_invite_or_the_link(site, proxy):
    program(proxy)
    lobby = site.lobby()
    await getattr(site, proxy)("", lobby)
    lobby.kill()
    for path in "/table/maple-otter-42", "/members/0123abcd/":
        assert (await fetch(site.url + path, site.tls))[0] == 502
    await eventually(lambda: len(re.findall(r"status\W+502", site.log.read_text())) >= 2)
    assert not re.search("maple|0123abcd", site.log.read_text())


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
