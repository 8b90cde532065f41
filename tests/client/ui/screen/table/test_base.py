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
from tests.support.tables import Party


async def test_an_absent_player_is_shown_then_voted_out_and_the_hand_is_void():
    party = Party(LONG)
    party.play(lambda: party[3].snapshot.turn)
    async with seated(party) as seat:
        assert "Waiting for Dev to bid." in await seat.look()
        party.set_online(3, False)
        party.wait(12)
        text = await seat.press("v")
        assert "away 0:12" in text
        assert "You may call a vote on Dev in 0:48." in text
        party.wait(10)
        assert "Dev is away. You may call a vote in 0:38." in await seat.look()
        party.wait(40)
        party.arrive()
        text = await seat.press("v")
        assert "give Dev's seat to newcomer Eve" in text
        assert "End the game against Dev" in text
        assert "Waiting for Ben and Cleo." in flat(await seat.click("give Dev's seat to a bot"))
        for index in (1, 2):
            party[index].table.vote(Motion(3))
            party.settle()
        assert "Hand 1 void ✗" in await seat.look()
        assert "Plover (bot)" in await seat.press("enter")


def party_where_ben_votes_to_end():
    party = Party(LONG)
    party.play(lambda: party[3].snapshot.turn)
    party.set_online(3, False)
    party.wait(61)
    party[1].table.vote(Motion(3, end=True))
    return party


async def test_a_proposal_can_be_turned_down():
    party = party_where_ben_votes_to_end()
    async with seated(party) as seat:
        assert "Ben voted to end the game against Dev. Press v" in await seat.look()
        await seat.press("v", "enter")
        assert party[1].snapshot.proposals == ()


async def test_a_vote_names_the_absent_player_in_full(monkeypatch):
    monkeypatch.setattr("tests.support.tables.NAMES", ("Ann", "Ben", "Cleo", "Al Pressley"))
    party = party_where_ben_votes_to_end()
    async with seated(party) as seat:
        assert re.search(r"│ Ben voted to .* against Al Pressley\. +│", await seat.press("v"))


async def test_giving_up_a_seat_and_asking_for_it_back():
    party = Party(LONG)
    async with seated(party, 1) as seat:
        await seat.press("escape")
        assert "A bot takes your seat when this hand is over." in await seat.click("Give my seat")
        party.play(lambda: party[1].snapshot.me is None)
        assert "A bot holds your seat." in await seat.look()
        await seat.press("escape")
        assert "Your seat is yours from" in await seat.click("Ask for my seat back")
        party.play(lambda: party[1].snapshot.me == 1)
        assert "Us " in await seat.look()


async def test_resigning_asks_first_and_the_ending_offers_a_rematch():
    party = Party(LONG)
    party.play(lambda: has_choice(party, "bid"))
    async with seated(party) as seat:
        await seat.press("escape")
        await seat.click("Resign")
        assert "Your turn" in await seat.press("enter")
        await seat.press("escape")
        await seat.click("Resign")
        assert "Ann resigned." in await seat.click("Yes")
        parties_of(party)[party[1].key].agenda.ready = True
        assert "Ben would like a rematch." in await seat.look()
        await seat.press("r", "enter")
        assert seat.visit.party.agenda.ready


async def test_leaving_keeps_the_game_and_abandoning_does_not():
    party = Party(LONG)
    for clicks, abandoned in ((["Leave"], False), (["Abandon", "Yes"], True)):
        async with seated(party) as seat:
            await seat.press("escape")
            for label in clicks:
                await seat.click(label)
            assert (await seat.task, seat.session.abandoned) == (None, abandoned)


async def test_a_take_back_is_asked_for_answered_and_shown():
    party = Party(LONG, bots=2)
    party.play(lambda: has_choice(party, "play"), sensibly)
    async with seated(party) as ann:
        party.move(sensibly)
        card = hand_of(party).played[-1].pretty
        assert "Everyone else must agree" in await ann.press("u")
        assert f"You asked to take back {card}. Waiting for Ben." in await ann.press("enter")
    async with seated(party, 1) as ben:
        assert f"Ann asked to take back {card}. Press v to answer." in await ben.look()
        assert f"Ann took back {card}" in await ben.press("v", "enter")
    assert has_choice(party, "play")


async def test_a_take_back_that_an_absent_player_holds_up_gives_way_to_the_absence():
    party = Party(LONG)
    party.play(lambda: has_choice(party, "bid") and not hand_of(party).actions, sensibly)
    party.move(lambda *_: Bid(2))
    party.do(0, Table.ask_to_take_back)
    async with seated(party, 2) as cleo:
        party.set_online(3, False)
        text = await cleo.look()
        assert "With Dev away, the bid of 2 cannot be taken back." in text and "v vote" not in text
        party.set_online(1, False)
        assert "Ben is away. You may call a vote in" in await cleo.look()
