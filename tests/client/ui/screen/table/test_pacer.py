"""Tricks and summaries are shown at the player's pace, while the game runs ahead."""

import re

from tests.support.table_screen import (
    LONG,
    hand_of,
    seated,
    sensibly,
)
from tests.support.tables import TableGroup


async def test_a_trick_lingers_then_the_summary_shows_while_the_next_deal_runs():
    tables = TableGroup(LONG, bots=3)
    tables.play(
        lambda: len(hand_of(tables).tricks) == 3 and len(hand_of(tables).trick) == 3, sensibly
    )
    async with seated(tables, pace=1) as seat:
        tables.move()
        past = tables[0].snapshot.past[0]
        text = await seat.look()
        assert "took the trick" in text
        assert all(card.pretty in text for _, card in past.hand.tricks[-1].plays)
        assert "verified" not in text
        assert "Us 0    Them 0" in text
        assert seat.session.mover.held
        tables.now += 1.9
        assert "verified" not in await seat.look()
        tables.now += 0.2
        text = await seat.look()
        assert "Hand 1 verified ✓" in text
        assert "the highest trump played" in text
        assert "Us {}    Them {}".format(*past.result.scores) in text
        assert tables[0].snapshot.hand.phase == "bid"
        tables.now += 600
        assert "the highest trump played" in await seat.look()
        assert "· hand 2" in await seat.press("enter")
        assert not seat.session.mover.held
        assert re.search(r"1 ✓ \w+ +\d [♣♦♥♠] +(made|set) with \d", await seat.press("s"))


async def test_where_others_wait_the_summary_closes_and_a_late_enter_bids_nothing():
    tables = TableGroup(LONG, seed=1)
    tables.play(lambda: tables[0].snapshot.game.dealer == 2, sensibly)
    async with seated(tables) as seat:
        tables.play(lambda: tables[0].snapshot.game.dealer == 3, sensibly)
        assert "in the next hand. Press Enter." in await seat.look()
        tables.now += 4
        assert "bid the points" in await seat.press("enter")
        assert hand_of(tables).actions == ()
