"""The pages over a table: a hand's summary, the score sheet and the game's result."""

import re

from pitchnet.actions import Discard
from pitchnet.rules import Rules
from pitchnet.rules.read import read_rules
from pitchnet.table import Motion, Table
from pitchnet_client.ui.plain.commentary import Commentary
from tests.support.cheats import cheating, stack
from tests.support.table_screen import (
    LONG,
    flat,
    hand_of,
    has_choice,
    seated,
    sensibly,
)
from tests.support.tables import TableGroup


async def test_a_game_of_fixed_hands_counts_them_but_not_one_that_is_thrown_in():
    tables = TableGroup(Rules(ranks="JA", deal=1, hands=2, all_pass="redeal"), bots=3)
    tables.play(lambda: tables[0].snapshot.past, lambda view, _: view.legal[0])
    tables.play(lambda: tables[0].snapshot.game.hands_played, lambda view, _: view.legal[-1])
    async with seated(tables) as seat:
        assert tables[0].snapshot.deal_number == 2
        assert "hand 2 of 2" in await seat.look()
        assert "Hand 1 verified ✓" in await seat.look()
        assert re.search(r" 1 ✓ thrown in.*\n.* 1 ✓ \w+ +\d", await seat.press("s"))


async def test_a_void_hand_is_dealt_again_under_its_own_number():
    tables = TableGroup(Rules(ranks="JA", deal=1, hands=2), bots=2, grace_seconds=1)
    tables.play(lambda: tables[1].snapshot.turn)
    commentary = Commentary()
    commentary.news(tables[0].snapshot)
    tables.set_online(1, False)
    tables.wait(2)
    tables.do(0, lambda table: table.vote(Motion(1)))
    async with seated(tables) as seat:
        text = await seat.look()
        assert "hand 1 of 2" in text and "Hand 1 void ✗" in text
    tables.play(lambda: tables[0].snapshot.game.hands_played)
    async with seated(tables) as seat:
        text = await seat.look()
        assert "hand 2 of 2" in text and "Hand 1 verified ✓" in text
    told = " ".join(commentary.news(tables[0].snapshot))
    assert re.search(r"Hand 1 is void.* Hand 1\. .* Hand 1 verified.* Hand 2\. .* 2 of 2", told)


async def test_a_caught_cheat_is_named_with_what_was_done():
    tables = cheating({1: stack})
    async with seated(tables) as seat:
        tables.play(lambda: tables[0].snapshot.ending)
        text = await seat.look()
        reason = tables[0].snapshot.ending.reason
        assert reason.startswith("Ben ")
        assert "A cheat was caught" in text
        assert reason in flat(text)
        assert "verified" not in text


async def test_the_summary_shows_what_each_seat_drew_and_threw():
    tables = TableGroup(read_rules({"preset": "draw", "target": 30}), bots=3)
    async with seated(tables, size=(80, 40)) as seat:
        tables.play(lambda: tables[0].snapshot.hand.phase == "discard", sensibly)
        tables.play(lambda: has_choice(tables, "discard"), sensibly)
        dealt = tables[0].snapshot.view.cards
        tables.move(lambda *_: Discard(dealt[:2]))
        tables.play(lambda: hand_of(tables).phase == "play", sensibly)
        drawn = set(tables[0].snapshot.view.cards) - set(dealt)
        tables.play(lambda: tables[0].snapshot.past, sensibly)
        rows = flat(await seat.look()).partition("Dealt to you")[2].partition("Dealt to")[0]
        drew, threw = rows.partition("drew")[2].split("threw")
        assert set(drew.split()) == {card.pretty for card in drawn}
        assert set(threw.split()) == {card.pretty for card in dealt[:2]}


async def test_a_hint_shows_by_the_seat_and_a_hand_stays_with_the_one_who_played_it():
    tables = TableGroup(LONG)
    tables.play(lambda: has_choice(tables, "bid", 1), sensibly)
    tables.do(1, Table.announce_hint)
    async with seated(tables) as seat:
        assert "1 hint" in await seat.look()
        tables.do(1, Table.give_up_seat)
        tables.play(lambda: tables[0].snapshot.past, sensibly)
        text = await seat.until("verified")
        assert tables[0].snapshot.names[1] == "Finch"
        assert "Dealt to Ben" in text
        assert "Finch" not in text
