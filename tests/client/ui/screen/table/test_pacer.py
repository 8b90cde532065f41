"""Tricks and summaries are shown at the player's pace, while the game runs ahead."""

import re

from tests.support.table_screen import (
    LONG,
    hand_of,
    seated,
    sensibly,
)
from tests.support.tables import Party


async def test_a_trick_lingers_then_the_summary_shows_while_the_next_deal_runs():
    party = Party(LONG, bots=3)
    party.play(lambda: len(hand_of(party).tricks) == 3 and len(hand_of(party).trick) == 3, sensibly)
    async with seated(party, pace=1) as seat:
        party.move()
        past = party[0].snapshot.past[0]
        text = await seat.look()
        assert "took the trick" in text
        assert all(card.pretty in text for _, card in past.hand.tricks[-1].plays)
        assert "verified" not in text
        assert "Us 0    Them 0" in text
        assert seat.session.mover.held
        party.now += 1.9
        assert "verified" not in await seat.look()
        party.now += 0.2
        text = await seat.look()
        assert "Hand 1 verified ✓" in text
        assert "the highest trump played" in text
        assert "Us {}    Them {}".format(*past.result.scores) in text
        assert party[0].snapshot.hand.phase == "bid"
        party.now += 600
        assert "the highest trump played" in await seat.look()
        assert "· hand 2" in await seat.press("enter")
        assert not seat.session.mover.held
        assert re.search(r"1 ✓ \w+ +\d [♣♦♥♠] +(made|set) with \d", await seat.press("s"))


async def test_where_others_wait_the_summary_closes_and_a_late_enter_bids_nothing():
    party = Party(LONG, seed=1)
    party.play(lambda: party[0].snapshot.game.dealer == 2, sensibly)
    async with seated(party) as seat:
        party.play(lambda: party[0].snapshot.game.dealer == 3, sensibly)
        assert "in the next hand. Press Enter." in await seat.look()
        party.now += 4
        assert "bid the points" in await seat.press("enter")
        assert hand_of(party).actions == ()
