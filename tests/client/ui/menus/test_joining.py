"""What a guest is asked on first joining, what is remembered, and a regular table in the menu."""

import asyncio

import pytest

from pitchnet.rules import Rules
from pitchnet.table import Terms
from pitchnet.table.charter import Charter, CharterMember
from pitchnet.wire.invite import parse_lobby
from pitchnet_client.cli import build_parser
from pitchnet_client.cli.commands.menu import open_menu
from pitchnet_client.storage.regular_tables import new_table, read_tables, save_table
from pitchnet_client.storage.settings import Settings, read_settings
from pitchnet_client.ui.plain.dialogs import PlainDialogs
from pitchnet_client.venues.places import guest_settings
from tests.support.clients import LOOPBACK
from tests.support.plain import Transcribed
from tests.support.terminal import Terminal

CLUB, NEIGHBOUR = "cards.example.org", "192.168.1.5:7424"


async def test_a_new_guest_is_asked_for_a_name_and_can_change_it(friends, lobby, home):
    host = await friends.host(lobby)

    def join():
        with Terminal("join", str(friends.invite), *LOOPBACK, home=home) as terminal:
            terminal.wait_for("What should the other players call you?")
            terminal.type("Bem\r")
            terminal.wait_for("Waiting room", "Bem")
            terminal.press("n")
            terminal.wait_for("Your name")
            terminal.type("Ben\r")
            terminal.wait_for("You are now Ben.")
            terminal.wait_until(lambda _: "Ben" in host.snapshot.names)

    await asyncio.to_thread(join)
    settings, _ = read_settings((home / "settings.toml").read_bytes())
    assert (settings.name, settings.lobby) == ("Ben", str(lobby))


@pytest.mark.parametrize(
    ("before", "invited_to", "changes"),
    [
        ("", CLUB, {"lobby": CLUB, "place": "lobby"}),
        ("", NEIGHBOUR, {"lobby": NEIGHBOUR, "place": "lan"}),
        (CLUB, NEIGHBOUR, {}),
    ],
)
def test_a_neighbours_table_displaces_no_club(before, invited_to, changes):
    assert guest_settings(parse_lobby(invited_to), Settings(lobby=before)) == changes


async def test_the_menu_starts_with_the_regular_table_and_can_drop_and_forget(named):
    members = (CharterMember(b"b" * 32, "Ben"), CharterMember(b"c" * 32, "Cleo"))
    save_table(new_table(Charter(bytes(32), "Kin", bytes(32), True, Terms(Rules()), members), None))

    async def choose(*lines):
        said = Transcribed("".join(f"{line}\n" for line in (*lines, "quit")))
        args = build_parser(["menu"]).parse_args(["menu", *LOOPBACK])
        await open_menu(PlainDialogs(Settings(), said), args)
        return said.text

    said = await choose("Tables", "Tally", "Players", "Cleo", "back", "back")
    assert "1. Meet Kin" in said and "No game has been finished" in said
    assert read_tables()[0][0].charter.barred == (b"c" * 32,)
    await choose("Tables", "Forget it", "2")
    assert read_tables() == ([], [])
