"""The game screen's own keys: moves, hints, undo, open hands and the pace."""

from types import SimpleNamespace

import pytest

from pitchnet.actions import Bid
from pitchnet.bots import Hint
from pitchnet.rules import Rules
from pitchnet_client.storage.settings import load_settings
from pitchnet_client.ui.screen import shell
from tests.support.table_screen import (
    LONG,
    hand_of,
    has_choice,
    seated,
    sensibly,
)
from tests.support.tables import TableGroup


@pytest.fixture
def tap(monkeypatch):
    """Presses Enter after each of these pauses, by a clock that only it moves."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(shell, "time", clock)

    def tap(seat, *pauses):
        for pause in pauses:
            clock.now += pause
            seat.shell.press("enter")

    return tap


def winning_card(tables):
    """One with which the player takes the first trick from the last seat, and so leads at once."""
    if has_choice(tables, "play") and hand_of(tables).trick and not hand_of(tables).tricks:
        view = tables[0].snapshot.view
        return next((move for move in view.legal if view.hand.after(move).turn == 0), None)
    return None


@pytest.mark.parametrize(
    ("pauses", "played"), [([1, 0.1], 1), ([1, 0.25] + [0.03] * 40, 1), ([1, 0.2, 0.2], 2)]
)
async def test_a_double_press_or_a_held_key_plays_one_card(tap, pauses, played):
    tables = TableGroup(Rules(players=2, teams=False, ranks="JQKA", deal=6, target=999), bots=1)
    tables.play(lambda: winning_card(tables))
    async with seated(tables) as seat:
        seat.type(winning_card(tables).card.pretty)
        tap(seat, *pauses)
        assert hand_of(tables).counts[0] == 6 - played


async def test_a_double_press_on_a_dialog_does_not_land_on_the_table(tap):
    tables = TableGroup(LONG, bots=3)
    tables.play(lambda: has_choice(tables, "bid"))
    before = hand_of(tables)
    async with seated(tables) as seat:
        await seat.press("?")
        tap(seat, 1, 0.1)
        assert "Keys and rules" not in await seat.look()
        assert hand_of(tables) == before


async def test_a_hint_shows_the_chance_under_each_bid(monkeypatch):
    found = Hint(Bid(3), "Three is safe.", {2: 0.9, 3: 0.625, 4: 0.08})
    monkeypatch.setattr("pitchnet_client.bots.hint", lambda view: found)
    tables = TableGroup(LONG, bots=3)
    tables.play(lambda: has_choice(tables, "bid") and hand_of(tables).auction.high is None)
    async with seated(tables) as seat:
        await seat.press("h")
        text = await seat.until("Three is safe.")
        buttons, chances = text.splitlines()[13:15]
        assert chances.index("62%") == buttons.index("▸ 3 ◂") + 1
        await seat.press("enter")
        assert hand_of(tables).auction.high == 3


async def test_undo_open_hands_last_trick_and_pace_in_practice():
    tables = TableGroup(LONG, bots=3)
    tables.play(lambda: has_choice(tables, "play") and hand_of(tables).tricks, sensibly)
    before = hand_of(tables)
    async with seated(tables) as seat:
        await seat.press("enter")
        assert hand_of(tables) != before
        assert "Your turn" in await seat.press("u")
        assert hand_of(tables) == before
        text = await seat.press("o")
        others = [card.pretty for cards in tables[0].snapshot.open_cards[1:] for card in cards]
        assert all(card in text for card in others)
        text = await seat.press("o")
        assert not any(card in text for card in others)
        assert "took the trick with" in await seat.press("l")
        assert "Pace: fast." in await seat.press("escape", "-")
        assert seat.session.mover.pace == load_settings()[0].pace == 0.3


async def test_hands_that_the_command_line_opened_close_with_one_key():
    tables = TableGroup(LONG, bots=3)
    tables.play(lambda: has_choice(tables, "bid"), sensibly)
    tables[0].table.peek(True)
    async with seated(tables) as seat:
        assert "Hide the hands" in await seat.press("escape")
        await seat.press("escape", "o")
        assert tables[0].snapshot.open_cards is None


async def test_a_shared_table_refuses_undo_and_peeking_and_a_rated_one_hints():
    tables = TableGroup(LONG, referee=bytes(32))
    tables.play(lambda: has_choice(tables, "bid"))
    async with seated(tables) as seat:
        assert "h hint" not in await seat.look()
        assert "There are no hints at a rated table." in await seat.press("h")
        assert "A move is final" in await seat.press("u")
        assert "Only a practice game" in await seat.press("o")
