"""The teaching commands at a table."""

import re

from pitchnet.rules import Rules
from tests.support.clients import practising
from tests.support.plain import Transcribed

SHORT = Rules(ranks="9TJQKA", deal=2, target=30)


async def test_the_figures_of_a_hint_and_why_a_bot_moved(seeded):
    async with practising(SHORT) as visit:
        session = visit.session
        lines = Transcribed().play(visit)
        await lines.hears("Your turn")
        if not session.snapshot.past:
            assert "Ask once a hand is over." in await lines.answers("why", "Your turn")
        hinted = re.search(r"Hint: (.*?)\. ", await lines.answers("hint", "Your turn"))[1]
        assert (await lines.answers("figures", "Your turn")).startswith(f"{hinted}: ")
        while not session.snapshot.past:
            await lines.answers("auto", "Your turn")
        first = re.search(r"why 1: (.*)", await lines.answers("why", "Your turn"))[1]
        told = await lines.answers("why 1", "Your turn")
        assert told.startswith(f"{first}. It held ") and "In its place: " in told
        assert "no choice of a bot" in await lines.answers("why 99", "Your turn")
        await lines.answers("quit", "")
        await lines.game
