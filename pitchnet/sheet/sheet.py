"""What a sheet holds, and how it is written."""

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
    rules: Rules
    dealer: int
    scores: tuple[int, ...]
    """By side. Like `dealer`, as they stood before the first hand."""
    hands: tuple[Transcript, ...] = ()
    names: tuple[str, ...] = ()
    """By seat and clean, or empty."""
    hands_played: int = 0
    """How many hands were scored before the first of `hands`."""


class SheetError(PitchError):
    """A refused sheet, with the hand and the action at fault where there is one."""

    def __init__(self, reason: str, hand: int | None = None, action: int | None = None) -> None:
        place = f"hands[{hand}]" + ("" if action is None else f".actions[{action}]")
        super().__init__(reason if hand is None else f"{place}: {reason}")
        self.hand = hand
        self.action = action

    def result(self) -> dict[str, Any]:
        return {"error": {"hand": self.hand, "action": self.action, "message": str(self)}}


def write_sheet(sheet: Sheet) -> str:
    """One line of JSON."""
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
