"""Commands that ask the player something, from a key or the menu: votes, take-backs, leaving."""

import re

from pitchnet.actions import Bid
from pitchnet.table import Motion, Table
from tests.support.table_screen import (
    LONG,
    flat,
    hand_of,
    has_choice,
    parties_of,
    seated,
    sensibly,
)
from tests.support.tables import TableGroup


async def test_an_absent_player_is_shown_then_voted_out_and_the_hand_is_void():
    tables = TableGroup(LONG)
    tables.play(lambda: tables[3].snapshot.turn)
    async with seated(tables) as seat:
        assert "Waiting for Dev to bid." in await seat.look()
        tables.set_online(3, False)
        tables.wait(12)
        text = await seat.press("v")
        assert "away 0:12" in text
        assert "You may call a vote on Dev in 0:48." in text
        tables.wait(10)
        assert "Dev is away. You may call a vote in 0:38." in await seat.look()
        tables.wait(40)
        tables.arrive()
        text = await seat.press("v")
        assert "give Dev's seat to newcomer Eve" in text
        assert "End the game against Dev" in text
        assert "Waiting for Ben and Cleo." in flat(await seat.click("give Dev's seat to a bot"))
        for index in (1, 2):
            tables[index].table.vote(Motion(3))
            tables.settle()
        assert "Hand 1 void ✗" in await seat.look()
        assert "Plover (bot)" in await seat.press("enter")


def tables_where_ben_votes_to_end():
    tables = TableGroup(LONG)
    tables.play(lambda: tables[3].snapshot.turn)
    tables.set_online(3, False)
    tables.wait(61)
    tables[1].table.vote(Motion(3, end=True))
    return tables


async def test_a_proposal_can_be_turned_down():
    tables = tables_where_ben_votes_to_end()
    async with seated(tables) as seat:
        assert "Ben voted to end the game against Dev. Press v" in await seat.look()
        await seat.press("v", "enter")
        assert tables[1].snapshot.proposals == ()


async def test_a_vote_names_the_absent_player_in_full(monkeypatch):
    monkeypatch.setattr("tests.support.tables.NAMES", ("Ann", "Ben", "Cleo", "Al Pressley"))
    tables = tables_where_ben_votes_to_end()
    async with seated(tables) as seat:
        assert re.search(r"│ Ben voted to .* against Al Pressley\. +│", await seat.press("v"))


async def test_giving_up_a_seat_and_asking_for_it_back():
    tables = TableGroup(LONG)
    async with seated(tables, 1) as seat:
        await seat.press("escape")
        assert "A bot takes your seat when this hand is over." in await seat.click("Give my seat")
        tables.play(lambda: tables[1].snapshot.me is None)
        assert "A bot holds your seat." in await seat.look()
        await seat.press("escape")
        assert "Your seat is yours from" in await seat.click("Ask for my seat back")
        tables.play(lambda: tables[1].snapshot.me == 1)
        assert "Us " in await seat.look()


async def test_resigning_asks_first_and_the_ending_offers_a_rematch():
    tables = TableGroup(LONG)
    tables.play(lambda: has_choice(tables, "bid"))
    async with seated(tables) as seat:
        await seat.press("escape")
        await seat.click("Resign")
        assert "Your turn" in await seat.press("enter")
        await seat.press("escape")
        await seat.click("Resign")
        assert "Ann resigned." in await seat.click("Yes")
        parties_of(tables)[tables[1].key].agenda.ready = True
        assert "Ben would like a rematch." in await seat.look()
        await seat.press("r", "enter")
        assert seat.visit.party.agenda.ready


async def test_leaving_keeps_the_game_and_abandoning_does_not():
    tables = TableGroup(LONG)
    for clicks, abandoned in ((["Leave"], False), (["Abandon", "Yes"], True)):
        async with seated(tables) as seat:
            await seat.press("escape")
            for label in clicks:
                await seat.click(label)
            assert (await seat.task, seat.session.abandoned) == (None, abandoned)


async def test_a_take_back_is_asked_for_answered_and_shown():
    tables = TableGroup(LONG, bots=2)
    tables.play(lambda: has_choice(tables, "play"), sensibly)
    async with seated(tables) as ann:
        tables.move(sensibly)
        card = hand_of(tables).played[-1].pretty
        assert "Everyone else must agree" in await ann.press("u")
        assert f"You asked to take back {card}. Waiting for Ben." in await ann.press("enter")
    async with seated(tables, 1) as ben:
        assert f"Ann asked to take back {card}. Press v to answer." in await ben.look()
        assert f"Ann took back {card}" in await ben.press("v", "enter")
    assert has_choice(tables, "play")


async def test_a_take_back_that_an_absent_player_holds_up_gives_way_to_the_absence():
    tables = TableGroup(LONG)
    tables.play(lambda: has_choice(tables, "bid") and not hand_of(tables).actions, sensibly)
    tables.move(lambda *_: Bid(2))
    tables.do(0, Table.ask_to_take_back)
    async with seated(tables, 2) as cleo:
        tables.set_online(3, False)
        text = await cleo.look()
        assert "With Dev away, the bid of 2 cannot be taken back." in text and "v vote" not in text
        tables.set_online(1, False)
        assert "Ben is away. You may call a vote in" in await cleo.look()
