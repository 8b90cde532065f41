"""The bot protocol, by which pitchnet asks another program for a move.

A request is one seat's view as a line of JSON, and the answer is a line that holds an action. Both
ends are here, as pitchnet can also be the program that answers. docs/bots.md lists the keys.
"""

import codecs
import json
from functools import lru_cache
from typing import Annotated, Any, Final, TypeVar

import msgspec
from msgspec import Meta, Struct

from pitchnet.actions import Action, Discard, parse_action
from pitchnet.cards import HIDDEN, parse_card
from pitchnet.engine import Cards, Hand, View
from pitchnet.errors import NotationError, PitchError
from pitchnet.rules import Rules
from pitchnet.rules.read import read_rules

MAX_LINE_BYTES: Final = 65_536
T = TypeVar("T")


class _Request(Struct):
    """The keys of a request that are read. Their names are fixed by the protocol."""

    rules: msgspec.Raw
    seat: int
    dealer: int
    scores: tuple[Annotated[int, Meta(ge=-(10**9), le=10**9)], ...]
    cards: list[str]
    actions: list[tuple[int, str]]
    played: Annotated[int, Meta(ge=0, le=10**9)] = 0
    """How many hands were scored before this one."""


class _Answer(Struct):
    action: str


def write_request(view: View) -> bytes:
    """Encode the view of a seat on turn as a request, ending in a newline."""

    def as_seen(seat: int, action: Action) -> Action:
        is_own_discard = seat == view.seat and isinstance(action, Discard)
        return Discard(view.discarded) if is_own_discard else action

    return _json_line(
        rules=msgspec.to_builtins(view.rules),
        seat=view.seat,
        dealer=view.hand.dealer,
        scores=view.scores,
        played=view.hands_played,
        cards=[str(card) for card in view.cards],
        actions=[[seat, str(as_seen(seat, action))] for seat, action in view.hand.actions],
        legal=[str(action) for action in view.legal],
    )


def write_answer(action: Action) -> bytes:
    """Encode a bot's move as an answer, ending in a newline."""
    return _json_line(action=str(action))


def write_error(message: str) -> bytes:
    """Encode the line that is sent in place of an answer when a request is bad."""
    return _json_line(error=message)


def read_answer(line: bytes) -> Action:
    """Decode an answer, or raise `NotationError`. The action may still be illegal."""
    return parse_action(_decode(line, _Answer, 'an answer like {"action": "pass"}').action)


def read_request(line: bytes) -> View:
    """Decode a request into the view that it describes, or raise `NotationError`.

    The request's `legal` is ignored, since the engine works the legal actions out.
    """
    request = _decode(line, _Request, "a request")
    rules = _read_rules(bytes(request.rules))
    if not (0 <= request.seat < rules.players and 0 <= request.dealer < rules.players):
        raise NotationError(f"seat and dealer must be from 0 to {rules.players - 1}.")
    if len(request.scores) != rules.sides:
        raise NotationError(f"scores must hold {rules.sides} numbers, one for each side.")
    hand = Hand.start(rules, request.dealer)
    discarded: Cards = ()
    for index, (seat, text) in enumerate(request.actions):
        try:
            action = parse_action(text, allow_hidden=True)
            if seat != hand.turn:
                raise NotationError(f"It is the turn of seat {hand.turn}, not {seat}.")
            hand = hand.after(action)
        except PitchError as error:
            raise NotationError(f"Action {index}: {error}") from None
        if seat == request.seat and isinstance(action, Discard):
            discarded = tuple(card for card in action.cards if card != HIDDEN)
    cards = tuple(map(parse_card, request.cards))
    view = View(hand, request.seat, request.scores, cards, discarded, request.played)
    _check_view(view)
    return view


def _check_view(view: View) -> None:
    if not view.on_turn:
        raise NotationError(f"After these actions it is not the turn of seat {view.seat}.")
    count = view.hand.counts[view.seat]
    if len(view.cards) != count:
        raise NotationError(f"Seat {view.seat} should hold {count} cards, not {len(view.cards)}.")
    known = [*view.cards, *view.discarded, *view.hand.played]
    for card in known:
        if not view.rules.in_deck(card):
            raise NotationError(f"{card} is not in this deck.")
        if known.count(card) > 1:
            raise NotationError(f"{card} appears twice.")


@lru_cache(maxsize=16)
def _read_rules(text: bytes) -> Rules:
    """Decode a request's rules, ignoring any option that this release does not know."""
    options = _decode(text, dict[str, Any], "a set of rules")
    known = ("preset", *Rules.__struct_fields__)
    return read_rules({name: value for name, value in options.items() if name in known})


def _json_line(**fields: object) -> bytes:
    return json.dumps(fields).encode() + b"\n"


def _decode(line: bytes, kind: type[T], expected: str) -> T:
    if len(line) > MAX_LINE_BYTES:
        raise NotationError(f"A line may have {MAX_LINE_BYTES} bytes at most.")
    try:
        return msgspec.json.decode(line.removeprefix(codecs.BOM_UTF8), type=kind)
    except (ValueError, RecursionError) as error:
        raise NotationError(f"That is not {expected}: {error}.") from None
