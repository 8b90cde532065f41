"""The hosts to which a lobby answers, and the lines that a club gives its players."""

import socket
import subprocess

import ifaddr
import pytest

from pitchnet.wire.greeting import RefusedError
from pitchnet.wire.invite import parse_lobby
from pitchnet_lobby import hosts
from pitchnet_lobby.club.joining import sign_up_command
from pitchnet_lobby.settings import LobbySettings
from tests.support.lobby import identity_of, refusal_of, visit


@pytest.fixture
def laptop(monkeypatch):
    """A machine called Dens-PC, whose first adapter is down. Gives its routing table."""
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)])
        for name, address in (("eth0", "10.9.9.9"), ("wlan0", "192.168.1.5"))
    ]
    routes = {"192.168.1.255": "192.168.1.5"}
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(socket, "gethostname", lambda: "Dens-PC")
    monkeypatch.setattr(hosts, "_source_for", routes.get)
    hosts._own_hosts.cache_clear()
    yield routes
    hosts._own_hosts.cache_clear()


@pytest.mark.parametrize("club", [{"data": "club"}, {"membership": "invitation"}])
def test_a_club_without_hosts_answers_only_to_its_own_machine(laptop, club):
    for own in "localhost", "127.0.0.1", "::1", "192.168.1.5", "dens-pc", "dens-pc.local":
        hosts.check_host(LobbySettings(**club), own)
    for other in "other.example", "192.168.1.6", "dens-pc.other.example", "":
        hosts.check_host(LobbySettings(), other)
        with pytest.raises(RefusedError, match="add it to the setting hosts"):
            hosts.check_host(LobbySettings(**club), other)


async def test_a_members_sign_in_for_another_lobby_is_refused(serve):
    club = await serve(membership="invitation", members=(identity_of("Ann").key.hex(),))
    await (await visit(club.url, "Ann")).close()
    passed_on = socket.create_connection(("127.0.0.1", parse_lobby(club.url).port))
    refused = await refusal_of(visit("ws://other.example:7424", "Ann", sock=passed_on))
    assert refused.message.startswith("This club does not answer to other.example.")


def test_the_address_given_out_is_one_that_has_a_route(laptop):
    assert hosts.own_address() == "192.168.1.5"
    laptop["192.0.2.1"] = "172.20.0.3"
    assert hosts.own_address() == "172.20.0.3"
    laptop.clear()
    assert hosts.own_address() == "localhost"


@pytest.mark.posix
@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("Tuesday", "Tuesday"),
        ("Tom's night (B & B)", "Tom's night (B & B)"),
        *((name, "event-7") for name in ("Tom's $5 night", "Go!", "100%", '"A"', "`a`", "-x")),
        ("Event-2", "event-7"),
    ],
)
def test_a_shell_leaves_the_line_for_players_as_it_is(name, word):
    line = sign_up_command(parse_lobby("[fd00::5]:7424"), name, 7)
    words = subprocess.check_output(["sh", "-c", f"printf '%s\\n' {line}"], text=True)
    assert words.splitlines() == ["pitchnet", "event", word, "--lobby", "[fd00::5]:7424"]
