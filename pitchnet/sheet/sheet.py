"""The `Sheet`, a game with all cards face up, and how it is written as JSON."""

import json
from typing import Any, Final

from msgspec import Struct

from pitchnet.cards import format_cards
from pitchnet.engine import Transcript
from pitchnet.errors import PitchError
from pitchnet.rules import Rules
from pitchnet.rules.read import short_options

SHEET_VERSION: Final = 1


class Sheet(Struct, frozen=True):
    """A game, or a part of one, with every card and action known."""

    rules: Rules
    dealer: int
    """The seat that deals the first of `hands`."""
    scores: tuple[int, ...]
    """Each side's score before the first of `hands`."""
    hands: tuple[Transcript, ...] = ()
    names: tuple[str, ...] = ()
    """Each seat's name, already made safe to show. It is empty if the sheet has no names."""
    hands_played: int = 0
    """How many hands were scored before the first of `hands`."""


class SheetError(PitchError):
    """A sheet cannot be read, or something in it is illegal.

    `hand` and `action` are the indexes of the hand and the action at fault, where there is one.
    """

    def __init__(self, reason: str, hand: int | None = None, action: int | None = None) -> None:
        place = f"hands[{hand}]"
        if action is not None:
            place += f".actions[{action}]"
        super().__init__(reason if hand is None else f"{place}: {reason}")
        self.hand = hand
        self.action = action

    def result(self) -> dict[str, Any]:
        """Return the error as `pitchnet replay --json` prints it in place of a result."""
        return {"error": {"hand": self.hand, "action": self.action, "message": str(self)}}


def write_sheet(sheet: Sheet) -> str:
    """Return the sheet as one line of JSON."""
    document: dict[str, Any] = {"sheet": SHEET_VERSION, "rules": short_options(sheet.rules)}
    if sheet.names:
        document["names"] = sheet.names
    if sheet.hands_played:
        document["played"] = sheet.hands_played
    hands = [
        {
            "cards": [format_cards(held) for held in hand.layout.held],
            "stock": format_cards(hand.layout.stock),
            "actions": [str(action) for action in hand.actions],
        }
        for hand in sheet.hands
    ]
    return json.dumps(document | {"dealer": sheet.dealer, "scores": sheet.scores, "hands": hands})
