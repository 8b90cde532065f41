"""A sheet as a row of positions, to step through in either direction."""

from msgspec import Struct

from pitchnet.engine import Game, HandResult, OpenHand
from pitchnet.sheet.sheet import Sheet
from pitchnet.wording.narration import Narrator


class Position(Struct, frozen=True):
    hand_index: int
    step: int
    """How many of this hand's actions have been made: 0 just after the deal."""
    game: Game
    """As it stood before this hand."""
    open: OpenHand
    lines: tuple[str, ...]
    """What just happened, in sentences. `Narrator.result` tells the `result`."""
    result: HandResult | None
    """Only where the hand is over."""


def positions(sheet: Sheet) -> list[Position]:
    """Every position of a legal sheet, in order."""
    narrator = Narrator(sheet.rules, sheet.names)
    game = Game.start(sheet.rules, sheet.dealer, sheet.scores, sheet.hands_played)
    found = []
    for index, transcript in enumerate(sheet.hands):
        before, now = game, OpenHand.start(sheet.rules, transcript.dealer, transcript.layout)
        dealt = f"{narrator.seat(transcript.dealer)} dealt."
        found.append(Position(index, 0, before, now, (dealt,), None))
        for step, action in enumerate(transcript.actions, start=1):
            lines, result = tuple(narrator.step(now.hand, action)), None
            now = now.after(action)
            if now.hand.phase == "over":
                game = before.after(now.hand)
                result = game.results[-1]
            found.append(Position(index, step, before, now, lines, result))
    return found
