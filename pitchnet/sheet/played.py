"""A game that was played at a table, as a sheet and as a result."""

from collections.abc import Iterable, Iterator
from typing import Any

from pitchnet.engine import Game, Transcript
from pitchnet.sheet.replay import Replay
from pitchnet.sheet.sheet import Sheet
from pitchnet.table import PastHand, TableState


def sheet_of(state: TableState) -> Sheet:
    """The audited hands. The cards of a void or unfinished hand were never shown."""
    rules = state.terms.rules
    hands: tuple[Transcript, ...] = tuple(past.transcript for past in state.past if past.transcript)
    dealer = hands[0].dealer if hands else state.game.dealer
    return Sheet(rules, dealer, (0,) * rules.sides, hands, state.names)


def audited_hands(past: Iterable[PastHand]) -> Iterator[tuple[PastHand, Game, Transcript]]:
    """Each hand whose cards were shown, with the game as it stood before it."""
    game = None
    for each in past:
        if each.transcript:
            game = game or Game.start(each.hand.rules, each.hand.dealer)
            yield each, game, each.transcript
            game = game.after(each.hand)


def result_of(state: TableState) -> dict[str, Any]:
    """The result of its sheet, and what a sheet cannot say: any ending away from the cards."""
    result, ending = Replay(sheet_of(state)).result(), state.ending
    if ending is None:
        result["ending"] = {"kind": "unfinished", "seat": None}
    elif ending.kind != "won":
        result |= {"winner": ending.winner, "ending": {"kind": ending.kind, "seat": ending.seat}}
    if void := _void_hands(state):
        result["void_hands"] = void
    return result


def left_out(state: TableState) -> list[str]:
    """Sentences for all that `sheet_of` cannot show."""
    notes = []
    if void := _void_hands(state):
        notes.append(f"{void} void hand{' is' if void == 1 else 's are'} not shown.")
    if state.ending is None:
        notes.append("The game is unfinished.")
    elif state.ending.kind != "won":
        notes.append(f"The game ended early: {state.ending.reason}")
    return notes


def _void_hands(state: TableState) -> int:
    return sum(past.transcript is None for past in state.past)
