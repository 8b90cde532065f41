"""A hint's figures and the bots' reasons, on the full screen."""

from pitchnet.rules import Rules
from tests.support.table_screen import LONG, has_choice, seated, sensibly
from tests.support.tables import TableGroup


async def test_the_figures_wait_until_the_hand_that_they_are_for_is_shown():
    tables = TableGroup(LONG, bots=3)
    async with seated(tables) as seat:
        tables.play(lambda: tables[0].snapshot.past and has_choice(tables, "bid"), sensibly)
        await seat.until("Hand 1 verified")
        assert "Ask for a hint when it is your turn." in await seat.press("g")
        await seat.press("enter")
        await seat.until("Your turn")
        await seat.press("g")
        assert "pass: " in await seat.until("The figures behind the hint")


async def test_after_a_hand_a_bots_move_is_explained():
    tables = TableGroup(LONG, bots=3)
    async with seated(tables) as seat:
        tables.play(lambda: tables[0].snapshot.past, sensibly)
        await seat.until("w why")
        await seat.press("w")
        await seat.until("Which of the bots' choices")
        await seat.press("enter")
        assert "It held" in await seat.until("In its place: ")


async def test_a_hint_asked_for_after_the_game_is_refused_in_one_line():
    tables = TableGroup(Rules(ranks="9TJQKA", deal=4, hands=1), bots=3)
    tables.play(lambda: tables[0].snapshot.ending, sensibly)
    async with seated(tables) as seat:
        await seat.until("Game over")
        assert (await seat.press("h")).count("The game is over.") == 1
