"""Reading a sheet. It is played as it is read, so that faults come in the order of play."""

import unicodedata
from typing import Final

from pitchnet.actions import parse_action
from pitchnet.cards import Card, parse_card, parse_cards
from pitchnet.engine import Layout
from pitchnet.errors import NotationError, PitchError
from pitchnet.parsing.decoding import decode_json
from pitchnet.parsing.options import without_version
from pitchnet.parsing.typed import fold, nearest_name, shown, whole_number
from pitchnet.rules import Rules
from pitchnet.rules.read import read_rules
from pitchnet.sheet.replay import Replay
from pitchnet.sheet.sheet import SHEET_VERSION, Sheet, SheetError
from pitchnet.wording.text import clean_name

_SHEET_KEYS: Final = ("sheet", "rules", "dealer", "scores", "hands")
_HAND_KEYS: Final = ("cards", "stock", "actions")
_MISSPELT: Final = 0.8
"""How like a missing key an unknown one must be, to be refused rather than ignored."""
_LONGEST_TEXT: Final = 1000
_MOST_KEYS: Final = 100
_MOST_CARDS: Final = 54


def read_sheet(data: bytes) -> Sheet:
    """A sheet in which every deal and action is legal, or a `SheetError`."""
    return replay_file(data).sheet


def replay_file(data: bytes) -> Replay:
    """As `read_sheet`, for a caller that also wants the result."""
    try:
        fields = _read_document(decode_json(data))
        start, hands = _read_start(fields), fields.get("hands")
    except PitchError as error:
        raise SheetError(str(error)) from None
    if not isinstance(hands, list):
        raise SheetError(f"hands must be a list, {_but(fields, 'hands')}.")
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
                action = parse_action(_text(typed, "An action"))
            except NotationError as error:
                raise SheetError(str(error), index, step) from None
            replay.act(action)
    return replay


def _read_document(document: object) -> dict[str, object]:
    if not isinstance(document, dict):
        raise NotationError(f"A sheet is a JSON object, not {shown(document)}.")
    if len(document) <= _MOST_KEYS:
        without_version(document.items(), SHEET_VERSION, "sheet")
    return _fields(document, _SHEET_KEYS)


def _fields(typed: dict[str, object], keys: tuple[str, ...]) -> dict[str, object]:
    """By folded key. A null counts as absent."""
    if len(typed) > _MOST_KEYS:
        raise NotationError(f"An object has more than {_MOST_KEYS} keys.")
    fields: dict[str, object] = {}
    for key, value in typed.items():
        if fields.setdefault(fold(key), value) is not value and fold(key) in keys:
            raise NotationError(f"The key {shown(key)} is given twice.")
    missing = [key for key in keys if key not in fields]
    for key in fields:
        if key not in keys and (near := nearest_name(key, missing, _MISSPELT)):
            raise NotationError(f"Unknown key {shown(key)}. Did you mean {near}?")
    return {key: value for key, value in fields.items() if value is not None}


def _but(fields: dict[str, object], key: str) -> str:
    return f"not {shown(fields[key])}" if key in fields else "but it is missing"


def _read_start(fields: dict[str, object]) -> Sheet:
    typed = fields.get("rules", {})
    if not isinstance(typed, str | dict):
        raise NotationError(f"rules must be an object of options, not {shown(typed)}.")
    rules = read_rules({"preset": typed} if isinstance(typed, str) else typed)
    dealer = whole_number(fields.get("dealer"))
    if dealer is None or not 0 <= dealer < rules.players:
        raise NotationError(
            f"dealer must be a seat from 0 to {rules.players - 1}, {_but(fields, 'dealer')}."
        )
    scores = _read_scores(rules, fields.get("scores", [0] * rules.sides))
    names = _read_names(rules, fields.get("names"))
    return Sheet(rules, dealer, scores, (), names, _read_played(rules, fields))


def _read_played(rules: Rules, fields: dict[str, object]) -> int:
    """Only fixed hands need the count. Elsewhere the key may be someone's note, such as a date."""
    if not rules.hands:
        return 0
    typed = _fields(fields, (*_SHEET_KEYS, "played")).get("played", 0)
    played = whole_number(typed)
    if played is None or played < 0:
        raise NotationError(f"played must be a number of hands, 0 or more, not {shown(typed)}.")
    return played


def _read_scores(rules: Rules, typed: object) -> tuple[int, ...]:
    if not isinstance(typed, list) or len(typed) != rules.sides:
        raise NotationError(f"scores must be a list of {rules.sides} numbers, one for each side.")
    scores = []
    for side, value in enumerate(typed):
        if (score := whole_number(value)) is None:
            raise NotationError(f"scores[{side}] must be a whole number, not {shown(value)}.")
        scores.append(score)
    return tuple(scores)


def _read_names(rules: Rules, typed: object) -> tuple[str, ...]:
    """Names are only labels, so any that do not fit the table are ignored."""
    if not isinstance(typed, list) or len(typed) != rules.players:
        return ()
    return tuple(map(clean_name, typed)) if all(isinstance(n, str) for n in typed) else ()


def _read_hand(typed: object) -> tuple[Layout[Card], list[object]]:
    if not isinstance(typed, dict):
        raise NotationError(f"A hand is an object with cards and actions, not {shown(typed)}.")
    fields = _fields(typed, _HAND_KEYS)
    seats, actions = fields.get("cards"), fields.get("actions", [])
    if not isinstance(seats, list):
        raise NotationError(f"cards must be a list by seat, {_but(fields, 'cards')}.")
    if len(seats) > _MOST_CARDS:
        raise NotationError(f"cards lists {len(seats)} seats, which no table has.")
    held = tuple(_read_cards(cards, f"cards[{seat}]") for seat, cards in enumerate(seats))
    stock = _read_cards(fields.get("stock", ""), "stock")
    if not isinstance(actions, list):
        raise NotationError(f"actions must be a list, not {shown(actions)}.")
    return Layout(held, stock), actions


def _read_cards(typed: object, place: str) -> tuple[Card, ...]:
    """`"AS 10h"` or `["AS", "10h"]`."""
    try:
        if not isinstance(typed, list):
            return parse_cards(_text(typed, "A row of cards"))
        if len(typed) > _MOST_CARDS:
            raise NotationError(f"No deck has {len(typed)} cards.")
        return tuple(parse_card(_text(card, "A card")) for card in typed)
    except NotationError as error:
        raise NotationError(f"In {place}: {error}") from None


def _text(typed: object, what: str) -> str:
    if not isinstance(typed, str):
        raise NotationError(f"{what} must be text in quotes, not {shown(typed)}.")
    text = " ".join(typed.replace("\u200b", "").split(maxsplit=_LONGEST_TEXT))
    if len(text) > _LONGEST_TEXT:
        raise NotationError(f"{what} is longer than {_LONGEST_TEXT} characters.")
    return unicodedata.normalize("NFKC", text).removesuffix(".")
