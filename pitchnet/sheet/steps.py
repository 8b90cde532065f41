"""Expanding a sheet into a list of positions, so that a replay can step forward and back."""

from msgspec import Struct

from pitchnet.engine import Game, HandResult, OpenHand
from pitchnet.sheet.sheet import Sheet
from pitchnet.wording.narration import Narrator


class Position(Struct, frozen=True):
    """The state of a replayed game just after one deal or one action."""

    hand_index: int
    """Which of the sheet's hands this is, counting from 0."""
    step: int
    """How many of this hand's actions have been made: 0 just after the deal."""
    game: Game
    """The game as it stood before this hand."""
    open: OpenHand
    """The hand at this point, with every seat's cards."""
    lines: tuple[str, ...]
    """What just happened, in sentences. They leave the hand's result to `Narrator.result`."""
    result: HandResult | None
    """The hand's scoring at its last position, and None at the others."""


def positions(sheet: Sheet) -> list[Position]:
    """Return every position of a legal sheet, in order."""
    narrator = Narrator(sheet.rules, sheet.names)
    game = Game.start(sheet.rules, sheet.dealer, sheet.scores, sheet.hands_played)
    found = []
    for index, transcript in enumerate(sheet.hands):
        game_before = game
        state = OpenHand.start(sheet.rules, transcript.dealer, transcript.layout)
        dealt = f"{narrator.seat(transcript.dealer)} dealt."
        found.append(Position(index, 0, game_before, state, lines=(dealt,), result=None))
        for step, action in enumerate(transcript.actions, start=1):
            lines = tuple(narrator.step(state.hand, action))
            state = state.after(action)
            result = None
            if state.hand.phase == "over":
                game = game_before.after(state.hand)
                result = game.results[-1]
            found.append(Position(index, step, game_before, state, lines, result))
    return found
