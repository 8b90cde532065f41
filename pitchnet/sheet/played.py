"""Converting a game that was played at a table (a `TableState`) to a sheet or a JSON result.

Only audited hands can be converted. A hand is audited when it ends and every seat reveals its
cards, so the cards of a void or unfinished hand are never known.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from pitchnet.engine import Game, Transcript
from pitchnet.sheet.replay import Replay
from pitchnet.sheet.sheet import Sheet
from pitchnet.table import PastHand, TableState


def sheet_of(state: TableState) -> Sheet:
    """Return a sheet of the game's audited hands."""
    rules = state.terms.rules
    hands: tuple[Transcript, ...] = tuple(past.transcript for past in state.past if past.transcript)
    dealer = hands[0].dealer if hands else state.game.dealer
    return Sheet(rules, dealer, (0,) * rules.sides, hands, state.names)


def audited_hands(past: Iterable[PastHand]) -> Iterator[tuple[PastHand, Game, Transcript]]:
    """Yield each audited hand, with the game as it stood before that hand, and its transcript."""
    game = None
    for past_hand in past:
        if past_hand.transcript:
            game = game or Game.start(past_hand.hand.rules, past_hand.hand.dealer)
            yield past_hand, game, past_hand.transcript
            game = game.after(past_hand.hand)


def result_of(state: TableState) -> dict[str, Any]:
    """Return the game's result as `pitchnet replay --json` prints it.

    This is the result of its sheet, plus what a sheet cannot hold: how the game ended if it was not
    won at cards, and how many hands were void.
    """
    result = Replay(sheet_of(state)).result()
    ending = state.ending
    if ending is None:
        result["ending"] = {"kind": "unfinished", "seat": None}
    elif ending.kind != "won":
        result |= {"winner": ending.winner, "ending": {"kind": ending.kind, "seat": ending.seat}}
    if void := _count_void_hands(state):
        result["void_hands"] = void
    return result


def omission_notes(state: TableState) -> list[str]:
    """Return sentences about what the game's sheet omits: void hands, or an early end."""
    notes = []
    if void := _count_void_hands(state):
        notes.append(f"{void} void hand{' is' if void == 1 else 's are'} not shown.")
    if state.ending is None:
        notes.append("The game is unfinished.")
    elif state.ending.kind != "won":
        notes.append(f"The game ended early: {state.ending.reason}")
    return notes


def _count_void_hands(state: TableState) -> int:
    return sum(past.transcript is None for past in state.past)
