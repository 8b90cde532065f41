"""What is drawn under and round the felt: the link, the timer, notices and warnings."""

import pytest

from pitchnet.table import Table
from pitchnet_client.session import LinkStatus, Notice
from tests.support.table_screen import (
    LONG,
    hand_of,
    has_choice,
    seated,
)
from tests.support.tables import SHORT, TableGroup


async def test_a_bot_is_said_to_finish_the_hand_only_for_a_player_who_stays_for_that():
    tables = TableGroup(LONG)
    tables.play(lambda: tables[3].snapshot.turn)
    async with seated(tables) as seat:
        tables.do(3, lambda table: table.announce_leaving(after_hand=True))
        assert "Dev is leaving for good. A bot finishes this hand" in await seat.look()
        tables.do(3, Table.announce_leaving)
        assert "A bot finishes" not in await seat.look()
        tables.set_online(3, False)
        assert "waiting for Dev, or call a vote" in await seat.look()


async def test_a_spectator_sees_no_card_before_it_is_played():
    tables = TableGroup(SHORT)
    tables.play(lambda: len(hand_of(tables).trick) == 2)
    tables.arrive(watching=True)
    async with seated(tables, 4) as seat:
        text = await seat.look()
        assert "You are watching." in text
        assert "Ann+Cleo 0" in text
        assert {card for card in SHORT.deck if card.pretty in text} == set(hand_of(tables).played)
        tables.play()
        for _ in range(4):
            text = text if "Game over" in text else await seat.press("enter")
        assert "Final score" in text
        assert "rematch" not in text


async def test_link_timer_notices_and_warnings():
    tables = TableGroup(LONG, turn_seconds=30)
    tables.play(lambda: has_choice(tables, "bid"))
    async with seated(tables) as seat:
        session = seat.session
        assert "relay link" in await seat.look()
        session.mover.deadline = tables.now + 30
        session.link = LinkStatus("reconnecting", tables.now)
        tables.now += 5
        text = await seat.look()
        assert all(part in text for part in ("0:25 left", "reconnecting 0:05", "is down"))
        session.notices += [Notice("Counted.")]
        assert "Counted." in await seat.look()
        session.notices += [Notice("Ben has a new key.", warning=True)]
        await seat.look()
        tables.now += 20
        assert "Warning: Ben has a new key." in await seat.look()
        assert "Warning" not in await seat.press("escape")
        assert "Warning: Ben has a new key." in await seat.press("escape") + await seat.click(
            "Notices"
        )


@pytest.mark.parametrize("started", [False, True])
async def test_a_notice_goes_once_it_no_longer_holds(started):
    tables, reasons = TableGroup(LONG, start=started), ["summoned"]
    async with seated(tables) as seat:
        seat.session.notices += [Notice("Long past.", holds=lambda: False)]
        assert "Long past." not in await seat.look()
        seat.session.notices += [Notice("Move now.", warning=True, holds=lambda: reasons)]
        assert "Warning: Move now." in await seat.look()
        reasons.clear()
        assert "Move now." not in await seat.look()


async def test_a_long_warning_never_hides_that_it_is_your_turn():
    tables = TableGroup(LONG)
    tables.play(lambda: has_choice(tables, "bid"))
    async with seated(tables) as seat:
        seat.session.notices += [Notice(f"Ben has a new key, {'beef ' * 20}indeed.", warning=True)]
        text = await seat.look()
        assert "Your turn" in text and "Warning: Ben has a new key" in text
        assert "indeed. (Esc)" in await seat.press("enter")
        seat.session.notices[-1] = Notice(f"Ben has a new key, {'beef ' * 40}indeed.", warning=True)
        seat.session.call_table(lambda _: None)
        assert "… (Esc)" in await seat.look()


async def test_a_restarted_player_is_told_why_the_turn_is_not_offered_yet():
    tables = TableGroup(LONG)
    tables.play(lambda: has_choice(tables, "bid"))
    tables[3].online = False
    tables[0].restore(tables[0].journal)
    async with seated(tables) as seat:
        tables.wait(20)
        text = await seat.look()
        assert "against the others' first. This takes 0:40 at most." in text
        assert "Your turn" not in text
        tables.set_online(3, True)
        assert "Your turn" in await seat.look()
