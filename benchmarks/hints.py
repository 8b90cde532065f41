"""Measures how many hints explain their move by a named idea of card play.

The positions come from whole games among `normal` bots. To read the hints themselves, each beside
its position, run `python -m benchmarks.hints PRESET COUNT`.
"""

import random
import sys
from collections.abc import Iterator
from itertools import count, islice

from benchmarks.figure import Figure
from pitchnet.bots import Hint
from pitchnet.bots.reasons import CLOSE_CALL_PREFIX
from pitchnet.engine import Game, OpenHand, View, deal_out
from pitchnet.rules import PRESETS, Rules
from pitchnet.wording.narration import move_words, pretty_cards, sort_for_display
from pitchnet_client.bots import hint, make_bot

_PRESETS = ("family", "ten-point", "call-partner", "pedro")


def _positions_with_a_choice(rules: Rules, seed: int = 1) -> Iterator[View]:
    """Yield, without end, the positions in which seat 0 has a choice."""
    bot = make_bot("normal", seed)
    for number in count():
        rng = random.Random(f"hints {seed} {number}")
        game = Game.start(rules, number % rules.players)
        while game.winner is None:
            layout = deal_out(rules, game.dealer, rng.sample(rules.deck, len(rules.deck)))
            table = OpenHand.start(rules, game.dealer, layout)
            while table.hand.phase != "over":
                view = table.view(table.hand.turn, game.scores, game.hands_played)
                if view.seat == 0 and view.forced is None:
                    yield view
                table = table.after(bot.choose(view))
            game = game.after(table.hand)


def _hints_with_options(rules: Rules, seed: int = 1) -> Iterator[tuple[View, Hint]]:
    """Yield the hints that weighed two moves or more. Most discards have only one worth trying."""
    for view in _positions_with_a_choice(rules, seed):
        found = hint(view)
        if len(found.options) > 1:
            yield view, found


def _share_with_an_idea(preset: str, hint_count: int) -> Figure:
    """Count the hints that name an idea, among those whose move is clearly the best."""
    hints = [found for _, found in islice(_hints_with_options(PRESETS[preset]), hint_count)]
    clear = [found for found in hints if not found.reason.startswith(CLOSE_CALL_PREFIX)]
    with_an_idea = [found for found in clear if found.idea]
    what = f"of {hint_count} hints in {preset}, those that name an idea"
    return Figure(what, len(with_an_idea), "hints", "those that are not close", len(clear))


def measure(quick: bool) -> list[Figure]:
    """Return the share of hints that name an idea, for each of a few presets."""
    return [_share_with_an_idea(preset, 8 if quick else 200) for preset in _PRESETS]


def _describe_position(view: View) -> str:
    hand = view.hand
    moves = ", ".join(
        f"{seat}:{move_words(action).removeprefix('play ')}"
        for seat, action in hand.actions
        if not str(action).startswith("discard")
    )
    held = pretty_cards(sort_for_display(view.cards, hand))
    return f"Scores {view.scores}. Seat 0 holds {held}. So far: {moves or 'nothing'}."


if __name__ == "__main__":
    for position, advice in islice(_hints_with_options(PRESETS[sys.argv[1]]), int(sys.argv[2])):
        print(f"{_describe_position(position)}\n    {move_words(advice.action)}. {advice.reason}")
