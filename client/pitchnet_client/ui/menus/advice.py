"""Advice on a hand held at a real table, under the rules chosen in the menu."""

import asyncio
from collections.abc import Callable
from functools import partial

from pitchnet.bots.typed_hand import advice_lines, read_bids, read_cards, read_scores, typed_view
from pitchnet.errors import NotationError
from pitchnet.parsing.typed import whole_number
from pitchnet.rules import rules_title
from pitchnet_client import bots
from pitchnet_client.ui.controls.dialogs import Dialogs


async def advise(dialogs: Dialogs) -> None:
    rules = dialogs.settings.rules
    heading = f"Advice: {rules_title(rules)}"
    questions: list[tuple[str, str, Callable[[str], object]]] = [
        (f"Your {rules.deal} cards, like AS 10h 7d.", "", partial(read_cards, rules)),
        ("The bids before your turn, like: pass 2.", "none", partial(read_bids, rules)),
        ("The scores, your own first.", " ".join(["0"] * rules.sides), partial(read_scores, rules)),
    ]
    if rules.hands:
        questions.append(("How many hands have been played?", "0", _hands_played))
    answers = []
    for question in questions:
        if (answer := await dialogs.ask(heading, *question)) is None:
            return
        answers.append(answer)
    cards, bids, scores, *played = answers
    view = typed_view(rules, cards, bids, scores, _hands_played("".join(played)))
    if hint := await dialogs.wait("Thinking", lambda _: asyncio.to_thread(bots.hint, view)):
        await dialogs.tell(heading, advice_lines(hint))


def _hands_played(text: str) -> int:
    if (number := whole_number(text or "0")) is None or number < 0:
        raise NotationError("Give a number of hands, such as 3.")
    return number
