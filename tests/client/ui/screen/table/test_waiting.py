"""The waiting room's screen."""

import re

from pitchnet_client.ui.controls.commands import available_commands
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.screen.table.shortcuts import WAITING_ROOM_SHORTCUTS
from tests.support.table_screen import (
    LONG,
    seated,
)
from tests.support.tables import TableGroup


async def test_a_guest_is_told_that_the_waiting_room_has_lost_its_host():
    tables = TableGroup(LONG, start=False)
    async with seated(tables, 1) as seat:
        tables.set_online(0, False)
        assert "Ann, is away. Unless they are soon back, another takes over." in await seat.look()
        tables.set_online(0, True)
        assert "Waiting for Ann to start the game." in await seat.look()


async def test_the_host_arranges_the_waiting_room():
    tables = TableGroup(LONG, bots=1, start=False)
    async with seated(tables) as seat:
        text = await seat.look()
        assert "pitchnet join maple-otter-42@cards.example.org" in text
        assert re.search(r"3 +Team A +Cleo +partner +\w{4}-\w{4}", text)
        await seat.press("down", "space", "down", "space")
        assert tables[1].snapshot.names == ("Ann", "Cleo", "Ben", "Plover")
        assert "Waiting for 1 more player." in await seat.press("down", "b", "up")
        assert "Bots will take the empty seats." in await seat.press("enter")
        assert "Ben (partner)" in await seat.press("enter")


async def test_every_key_of_the_waiting_rooms_host_is_shown_on_the_smallest_screen():
    async with seated(TableGroup(LONG, start=False)) as seat:
        rows = " ".join((await seat.look()).splitlines()[-2:])
        names = [command.name for command in available_commands(Controls(seat.visit).status)]
        shortcuts = [WAITING_ROOM_SHORTCUTS.get(name) for name in names]
        keys = [f"{shortcut.key} {shortcut.label}" for shortcut in shortcuts if shortcut]
        assert "u change rules" in keys and all(key in rows for key in keys)


async def test_a_person_without_a_seat_has_a_row_of_their_own():
    tables = TableGroup(LONG, start=False)
    tables.arrive(or_watch=True)
    tables.arrive(or_watch=True)
    async with seated(tables, 5) as seat:
        text = await seat.look()
        assert re.search(r"No seat Flo +you, waiting +\w{4}-.*\n.*No seat Eve +wants a seat", text)


async def test_a_guest_sees_the_terms_and_agrees_to_open_hands():
    tables = TableGroup(LONG, bots=2, open_hands=True, turn_seconds=20)
    async with seated(tables, 1, size=(120, 40)) as seat:
        text = await seat.press("enter", "b", "space")
        assert "Open hands: everyone sees every card." in text
        assert "Press y to agree." in text
        text = await seat.press("y", "enter")
        assert all(card.pretty in text for cards in tables[0].snapshot.open_cards for card in cards)
