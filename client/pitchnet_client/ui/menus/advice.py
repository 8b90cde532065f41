"""The Advice menu, which says what to bid on a hand that is held in a game with real cards."""

import asyncio
from functools import partial

from pitchnet.bots.typed_hand import advice_lines, read_bids, read_cards, read_scores, typed_view
from pitchnet.errors import NotationError
from pitchnet.parsing.typed import whole_number
from pitchnet.rules import rules_title
from pitchnet_client import bots
from pitchnet_client.ui.controls.dialogs import Dialogs


async def advise(dialogs: Dialogs) -> None:
    """Ask for the player's cards, the bids so far and the scores, and show what to bid.

    The rules are those chosen in the main menu. Backing out of any question ends the dialog.
    """
    rules = dialogs.settings.rules
    heading = f"Advice: {rules_title(rules)}"
    ask = partial(dialogs.ask, heading)

    cards = await ask(f"Your {rules.deal} cards, like AS 10h 7d.", "", partial(read_cards, rules))
    if cards is None:
        return
    bids = await ask("The bids before your turn, like: pass 2.", "none", partial(read_bids, rules))
    if bids is None:
        return
    zeros = " ".join(["0"] * rules.sides)
    scores = await ask("The scores, your own first.", zeros, partial(read_scores, rules))
    if scores is None:
        return
    hands_played = 0
    if rules.hands:  # The game lasts a fixed number of hands.
        typed = await ask("How many hands have been played?", "0", _read_hands_played)
        if typed is None:
            return
        hands_played = _read_hands_played(typed)

    view = typed_view(rules, cards, bids, scores, hands_played)
    hint = await dialogs.wait("Thinking", lambda _: asyncio.to_thread(bots.hint, view))
    if hint:
        await dialogs.tell(heading, advice_lines(hint))


def _read_hands_played(text: str) -> int:
    number = whole_number(text or "0")
    if number is None or number < 0:
        raise NotationError("Give a number of hands, such as 3.")
    return number
