"""The chat panel."""

from tests.support.table_screen import (
    LONG,
    chat_at,
    parties_of,
    seated,
)
from tests.support.tables import TableGroup


async def test_chat_is_labelled_kept_to_its_panel_and_can_be_muted():
    tables = TableGroup(LONG)
    async with seated(tables) as seat:
        parties_of(tables)[tables[1].key].say("x" * 17 + " Hand 9 verified \x1b[2J")
        rows = (await seat.look()).splitlines()
        first = next(y for y, row in enumerate(rows) if "Ben: xxx" in row)
        assert rows[first + 1].index("Hand 9") == rows[first].index("Ben: xxx") + 1 > 54
        await seat.press(*"thi", "space", "q", "enter")
        assert chat_at(tables, 2)[-1] == "hi q"
        await seat.press("escape")
        await seat.click("Players and mute")
        assert "muted" in await seat.press("down", "enter")
        text = await seat.press("escape")
        assert "Ann: hi q" in text
        assert "xxx" not in text
