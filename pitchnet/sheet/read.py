"""Reading a sheet from a JSON file, which a person may have written by hand.

The sheet is replayed as it is read, so the fault that is reported is the first in the order of
play. docs/formats.md describes the format, and the loose spellings that are accepted.
"""

import unicodedata
from typing import Final

from pitchnet.actions import parse_action
from pitchnet.cards import Card, parse_card, parse_cards
from pitchnet.engine import Layout
from pitchnet.errors import NotationError, PitchError
from pitchnet.parsing.decoding import decode_json
from pitchnet.parsing.options import without_version
from pitchnet.parsing.typed import describe_value, nearest_name, normalise_name, whole_number
from pitchnet.rules import Rules
from pitchnet.rules.read import read_rules
from pitchnet.sheet.replay import Replay
from pitchnet.sheet.sheet import SHEET_VERSION, Sheet, SheetError
from pitchnet.wording.text import clean_name

_SHEET_KEYS: Final = ("sheet", "rules", "dealer", "scores", "hands")
_HAND_KEYS: Final = ("cards", "stock", "actions")
_MISSPELLING_LIKENESS: Final = 0.8
"""An unknown key that is this similar to a missing one is refused as a typo, not ignored."""
_LONGEST_TEXT: Final = 1000
_MOST_KEYS: Final = 100
_MOST_CARDS: Final = 54


def read_sheet(data: bytes) -> Sheet:
    """Read a sheet, or raise `SheetError` unless every deal and action in it is legal."""
    return replay_file(data).sheet


def replay_file(data: bytes) -> Replay:
    """Read a sheet as `read_sheet` does, and return its `Replay`, which also has the result."""
    try:
        fields = _read_document(decode_json(data))
        start = _read_start(fields)
    except PitchError as error:
        raise SheetError(str(error)) from None
    hands = fields.get("hands")
    if not isinstance(hands, list):
        raise SheetError(f"hands must be a list, {_describe_found(fields, 'hands')}.")
    replay = Replay(start)
    for index, hand in enumerate(hands):
        replay.expect_hand()
        try:
            layout, actions = _read_hand(hand)
        except NotationError as error:
            raise SheetError(str(error), index) from None
        replay.deal(layout)
        for step, typed in enumerate(actions):
            try:
                action = parse_action(_read_text(typed, "An action"))
            except NotationError as error:
                raise SheetError(str(error), index, step) from None
            replay.act(action)
    return replay


def _read_document(document: object) -> dict[str, object]:
    """Check that the document is an object of a version that we know, and return its fields."""
    if not isinstance(document, dict):
        raise NotationError(f"A sheet is a JSON object, not {describe_value(document)}.")
    if len(document) <= _MOST_KEYS:
        without_version(document.items(), SHEET_VERSION, "sheet")
    return _read_fields(document, _SHEET_KEYS)


def _read_fields(typed: dict[str, object], known_keys: tuple[str, ...]) -> dict[str, object]:
    """Return an object's values by normalised key, leaving out the nulls.

    A known key that is given twice is refused, and so is a likely misspelling of a missing one.
    """
    if len(typed) > _MOST_KEYS:
        raise NotationError(f"An object has more than {_MOST_KEYS} keys.")
    fields: dict[str, object] = {}
    for key, value in typed.items():
        name = normalise_name(key)
        first_value = fields.setdefault(name, value)
        if first_value is not value and name in known_keys:
            raise NotationError(f"The key {describe_value(key)} is given twice.")
    missing = [key for key in known_keys if key not in fields]
    for key in fields:
        if key in known_keys:
            continue
        if intended := nearest_name(key, missing, _MISSPELLING_LIKENESS):
            raise NotationError(f"Unknown key {describe_value(key)}. Did you mean {intended}?")
    return {key: value for key, value in fields.items() if value is not None}


def _describe_found(fields: dict[str, object], key: str) -> str:
    """Return the end of a refusal, which says what the key holds or that it is missing."""
    return f"not {describe_value(fields[key])}" if key in fields else "but it is missing"


def _read_start(fields: dict[str, object]) -> Sheet:
    """Return a sheet with no hands yet: the rules, the dealer, the scores and the names."""
    typed = fields.get("rules", {})
    if not isinstance(typed, str | dict):
        raise NotationError(f"rules must be an object of options, not {describe_value(typed)}.")
    rules = read_rules({"preset": typed} if isinstance(typed, str) else typed)
    dealer = whole_number(fields.get("dealer"))
    if dealer is None or not 0 <= dealer < rules.players:
        found = _describe_found(fields, "dealer")
        raise NotationError(f"dealer must be a seat from 0 to {rules.players - 1}, {found}.")
    scores = _read_scores(rules, fields.get("scores", [0] * rules.sides))
    names = _read_names(rules, fields.get("names"))
    return Sheet(rules, dealer, scores, (), names, _read_hands_played(rules, fields))


def _read_hands_played(rules: Rules, fields: dict[str, object]) -> int:
    """Read `played`, which only games of a fixed number of hands need.

    In other games the key is ignored, because it may be someone's note, such as a date.
    """
    if not rules.hands:
        return 0
    typed = _read_fields(fields, (*_SHEET_KEYS, "played")).get("played", 0)
    played = whole_number(typed)
    if played is None or played < 0:
        raise NotationError(
            f"played must be a number of hands, 0 or more, not {describe_value(typed)}."
        )
    return played


def _read_scores(rules: Rules, typed: object) -> tuple[int, ...]:
    if not isinstance(typed, list) or len(typed) != rules.sides:
        raise NotationError(f"scores must be a list of {rules.sides} numbers, one for each side.")
    scores = []
    for side, value in enumerate(typed):
        if (score := whole_number(value)) is None:
            raise NotationError(
                f"scores[{side}] must be a whole number, not {describe_value(value)}."
            )
        scores.append(score)
    return tuple(scores)


def _read_names(rules: Rules, typed: object) -> tuple[str, ...]:
    """Read the players' names. They are only labels, so a list that does not fit is ignored."""
    if not isinstance(typed, list) or len(typed) != rules.players:
        return ()
    if not all(isinstance(name, str) for name in typed):
        return ()
    return tuple(map(clean_name, typed))


def _read_hand(typed: object) -> tuple[Layout[Card], list[object]]:
    """Return a hand's deal, and its actions still unparsed."""
    if not isinstance(typed, dict):
        raise NotationError(
            f"A hand is an object with cards and actions, not {describe_value(typed)}."
        )
    fields = _read_fields(typed, _HAND_KEYS)
    seats = fields.get("cards")
    actions = fields.get("actions", [])
    if not isinstance(seats, list):
        raise NotationError(f"cards must be a list by seat, {_describe_found(fields, 'cards')}.")
    if len(seats) > _MOST_CARDS:
        raise NotationError(f"cards lists {len(seats)} seats, which no table has.")
    held = tuple(_read_cards(cards, f"cards[{seat}]") for seat, cards in enumerate(seats))
    stock = _read_cards(fields.get("stock", ""), "stock")
    if not isinstance(actions, list):
        raise NotationError(f"actions must be a list, not {describe_value(actions)}.")
    return Layout(held, stock), actions


def _read_cards(typed: object, place: str) -> tuple[Card, ...]:
    """Read cards written as `"AS 10h"` or `["AS", "10h"]`. `place` names them in a refusal."""
    try:
        if not isinstance(typed, list):
            return parse_cards(_read_text(typed, "A row of cards"))
        if len(typed) > _MOST_CARDS:
            raise NotationError(f"No deck has {len(typed)} cards.")
        return tuple(parse_card(_read_text(card, "A card")) for card in typed)
    except NotationError as error:
        raise NotationError(f"In {place}: {error}") from None


def _read_text(typed: object, what: str) -> str:
    """Return a string with its spacing tidied and no final full stop. `what` names it."""
    if not isinstance(typed, str):
        raise NotationError(f"{what} must be text in quotes, not {describe_value(typed)}.")
    text = " ".join(typed.replace("\u200b", "").split(maxsplit=_LONGEST_TEXT))
    if len(text) > _LONGEST_TEXT:
        raise NotationError(f"{what} is longer than {_LONGEST_TEXT} characters.")
    return unicodedata.normalize("NFKC", text).removesuffix(".")
