"""How many hints name a card player's idea, in whole games among `normal` bots.

`python -m benchmarks.hints RULES COUNT` prints the hints, each beside its position.
"""

import random
import sys
from collections.abc import Iterator
from itertools import count, islice

from benchmarks.figure import Figure
from pitchnet.bots import Hint
from pitchnet.bots.reasons import CLOSE
from pitchnet.engine import Game, OpenHand, View, deal_out
from pitchnet.rules import PRESETS, Rules
from pitchnet.wording.narration import in_order, move_words, pretty_cards
from pitchnet_client.bots import hint, make_bot

_PRESETS = ("family", "ten-point", "call-partner", "pedro")


def choices(rules: Rules, seed: int = 1) -> Iterator[View]:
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


def real_hints(rules: Rules, seed: int = 1) -> Iterator[tuple[View, Hint]]:
    """Yield the hints that weighed two moves or more. Most discards have only one worth trying."""
    for view in choices(rules, seed):
        found = hint(view)
        if len(found.options) > 1:
            yield view, found


def share_with_an_idea(preset: str, hints: int) -> Figure:
    found = [each for _, each in islice(real_hints(PRESETS[preset]), hints)]
    clear = [each for each in found if not each.reason.startswith(CLOSE)]
    named = sum(bool(each.idea) for each in clear)
    what = f"of {hints} hints in {preset}, those that name an idea"
    met = 5 * named >= 4 * len(clear)
    return Figure(what, named, "hints", "those that are not close", len(clear), "4 in 5", met)


def measure(quick: bool) -> list[Figure]:
    return [share_with_an_idea(preset, 8 if quick else 200) for preset in _PRESETS]


def _position(view: View) -> str:
    hand = view.hand
    moves = ", ".join(
        f"{seat}:{move_words(action).removeprefix('play ')}"
        for seat, action in hand.actions
        if not str(action).startswith("discard")
    )
    held = pretty_cards(in_order(view.cards, hand))
    return f"Scores {view.scores}. Seat 0 holds {held}. So far: {moves or 'nothing'}."


if __name__ == "__main__":
    for position, advice in islice(real_hints(PRESETS[sys.argv[1]]), int(sys.argv[2])):
        print(f"{_position(position)}\n    {move_words(advice.action)}. {advice.reason}")
