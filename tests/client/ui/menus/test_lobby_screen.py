"""The lobby screen and joining from the menu, against a real lobby."""

import asyncio
import re
import subprocess
from contextlib import nullcontext

import pytest

from pitchnet.rules import PRESETS
from pitchnet.wire.hall import Advert, Advertise, Ladder, LadderStanding, RatedGame, Seek
from pitchnet.wire.invite import parse_invite
from pitchnet_client.cli import build_parser
from pitchnet_client.cli.commands.menu import open_menu
from pitchnet_client.net.nearby import Nearby, NearbyTable
from pitchnet_client.storage.settings import Settings, load_settings
from pitchnet_client.ui.menus import joining, tables
from pitchnet_client.ui.menus.lobby import ladder_lines
from pitchnet_client.ui.plain.dialogs import PlainDialogs
from tests.support.clients import LOOPBACK, Processes
from tests.support.lobby import LOBBY, LobbyProcess, visit
from tests.support.plain import Transcribed
from tests.support.terminal import Terminal


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    flags = ["--name", "Maple Club", "--motd", "League night is Thursday.", "--ladder"]
    with LobbyProcess(*flags, "--data", tmp_path_factory.mktemp("club")) as lobby:
        yield lobby


@pytest.fixture
def host(club, tmp_path):
    """Ben's public table, with one free seat."""
    processes = Processes(tmp_path)
    yield processes.sit("Ben", "host", "--lobby", club.url, "--public", "--bots", 2)
    processes.close()


async def test_the_hall_is_shown_and_follows_changes(look, club, named):
    size, flags = look
    cleo = await visit(club.url, "Cleo")
    with Terminal(*LOOPBACK, *flags, home=named, size=size) as terminal:

        async def wait_for(*wanted):
            return await asyncio.to_thread(terminal.wait_for, *wanted)

        await wait_for("Quit")
        terminal.press("o")
        await wait_for("Its address")
        terminal.type("no such/address?x\r")
        await wait_for("is not a lobby's address")
        terminal.type(f"\x15{club.url}\r")
        await wait_for("Maple Club", "League night is Thursday.", "Cleo", "Ann", "No table is open")
        advert = Advert("elm-fox-10", PRESETS["smear"], ("Cl\x1b[2Jeo", "Dev"), 2, watchable=True)
        await cleo.send(Advertise(advert))
        await cleo.send(Seek())
        await wait_for("Cl2Jeo's table", "2 seats free, Smear Pitch to 11", "1 of 4 waiting")
        terminal.press("m")
        await wait_for("Waiting for Family Pitch to 12: 2 of 4 players.")
        terminal.press("escape")
        await asyncio.to_thread(terminal.wait_gone, "Waiting for Family")
        await wait_for("1 of 4 waiting")
        terminal.press("s")
        await wait_for("No game has been rated this season.")
        terminal.press("q")
        await cleo.close()
        await wait_for("No table is open", "0 of 4 waiting")
        assert terminal.output.isascii() == bool(flags)
    assert load_settings()[0].lobby == f"127.0.0.1:{club.port}"


def test_joining_a_listed_table(club, host, named):
    with Terminal(*LOOPBACK, "--lobby", club.url, home=named) as terminal:
        terminal.wait_for("Quit")
        terminal.press("o")
        terminal.wait_for("Ben's table", "1 seat free")
        terminal.click("Ben's table")
        terminal.wait_for("take a free seat", "Watch")
        terminal.press("j")
        terminal.wait_for("Your turn", "relay")


def test_a_mistyped_invite_can_be_corrected(host, named):
    code, _, address = host.invite.partition("@")
    with Terminal(*LOOPBACK, home=named) as terminal:
        terminal.wait_for("Quit")
        terminal.press("j")
        terminal.wait_for("Type an invite")
        terminal.press("i")
        terminal.wait_for("or an invite such as")
        terminal.type(f"X-{code.upper()} @ {address}\r")
        terminal.wait_for(f"No table x-{code}")
        terminal.press("home", "delete", "delete", "enter")
        terminal.wait_for("Your turn")


@pytest.fixture
async def menu(named):
    """The menu as lines, for a person."""
    lines = Transcribed()
    dialogs = PlainDialogs(Settings(name="Ann", plain=True), lines)
    args = build_parser(["menu"]).parse_args(["menu", *LOOPBACK])
    running = asyncio.create_task(open_menu(dialogs, args))
    await lines.hears("quit leaves")
    yield lines
    running.cancel()
    lines.end_input()
    await asyncio.wait([running])


@pytest.fixture
def seatings(monkeypatch):
    """The visits that the menu comes to, each left as soon as the table answers."""
    seen = []

    async def show_games(visit, settings):
        await visit.session.until(lambda: visit.session.snapshot.terms)
        seen.append(visit)

    monkeypatch.setattr(tables, "show_games", show_games)
    return seen


async def test_a_member_code_is_asked_for_until_it_is_right(menu, tmp_path):
    flags = ["--membership", "invitation", "--data", str(tmp_path / "club")]
    invited = subprocess.run([*LOBBY, "members", "invite", "Ann", *flags], capture_output=True)
    assert invited.returncode == 0, invited.stderr
    with LobbyProcess("--name", "Inner Circle", *flags) as lobby:
        await menu.answers("lobby", "Its address")
        await menu.answers(lobby.url, "Your member code:")
        await menu.answers("wrong", "Your member code:")
        await menu.answers(invited.stdout.decode().strip(), "Inner Circle")
        assert "Standings" not in await menu.hears("back leaves")
        await menu.answers("back", "quit leaves")
    said = await menu.answers("lobby", "Enter alone keeps")
    assert "Cannot reach the lobby" in said


async def test_a_table_is_created_on_the_terms_chosen(menu, club, seatings, capsys):
    await menu.answers("lobby", "Its address")
    await menu.answers(club.url, "Maple Club")
    for line in ("create", "turn timer", "spectators", "rated"):
        await menu.answers(line, "\n")
    await menu.answers("open the", "Quick match")
    terms, roll = seatings[0].session.snapshot.terms, seatings[0].roll
    assert (terms.turn_seconds, terms.spectators, terms.rated, roll.public) == (
        15,
        False,
        True,
        True,
    )
    assert f"invite: {seatings[0].invite}" in capsys.readouterr().out


async def test_a_table_nearby_is_listed_and_watched(menu, host, seatings, monkeypatch):
    invite, nearby = parse_invite(host.invite), Nearby()
    nearby.update("a", NearbyTable(invite, "Ben", "Family", 1, False))
    monkeypatch.setattr(joining, "open_nearby", lambda _: nullcontext(nearby))
    await menu.answers("watch", "2. Ben's table: Family, 1 seat free")
    await menu.answers("2", "quit leaves")
    assert (
        seatings[0].session.snapshot.me is None and seatings[0].session.snapshot.names[0] == "Ben"
    )


def test_standings_and_recent_games_stay_text():
    game = RatedGame(0, (("Ann", "Cleo"), ("Ben\x1b", "Dev")), (12, 7), (0,), "forfeited")
    text = "\n".join(
        ladder_lines(Ladder("Spring", (LadderStanding("A\nnn", 1510, 3, 2),), (game,)))
    )
    assert re.search(r"Spring\n\n +1\. +1510  A nn: won 2 of 3\n\nRecent games\n", text)
    assert text.endswith("Ann and Cleo 12 (won); Ben and Dev 7, by forfeit")
