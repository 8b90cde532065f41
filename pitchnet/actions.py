"""What a seat can do. `str(action)` is the notation of sheets and bots."""

from dataclasses import dataclass
from typing import Final, TypeAlias

from pitchnet.cards import HIDDEN, Card, parse_card, parse_cards, parse_suit
from pitchnet.errors import NotationError

MOON: Final = 100
"""The value of `bid moon`: above every number that can be written."""


def bid_name(value: int) -> str:
    return "moon" if value == MOON else str(value)


@dataclass(frozen=True, slots=True)
class Pass:
    def __str__(self) -> str:
        return "pass"


@dataclass(frozen=True, slots=True)
class Bid:
    value: int

    def __str__(self) -> str:
        return f"bid {bid_name(self.value)}"


@dataclass(frozen=True, slots=True)
class Misdeal:
    def __str__(self) -> str:
        return "misdeal"


@dataclass(frozen=True, slots=True)
class NameTrump:
    suit: str

    def __str__(self) -> str:
        return f"trump {self.suit}"


@dataclass(frozen=True, slots=True)
class Call:
    """The pitcher names the trump whose holder is to be its partner."""

    card: Card

    def __str__(self) -> str:
        return f"call {self.card}"


@dataclass(frozen=True, slots=True)
class Discard:
    cards: tuple[Card, ...] = ()

    @classmethod
    def face_down(cls, count: int) -> "Discard":
        return cls((HIDDEN,) * count)

    def __str__(self) -> str:
        return " ".join(["discard", *map(str, self.cards)])


@dataclass(frozen=True, slots=True)
class Play:
    card: Card

    def __str__(self) -> str:
        return f"play {self.card}"


@dataclass(frozen=True, slots=True)
class Out:
    def __str__(self) -> str:
        return "out"


Action: TypeAlias = Pass | Bid | Misdeal | NameTrump | Call | Discard | Play | Out


def parse_action(text: str, *, allow_hidden: bool = False) -> Action:
    """Read an action in any letter case. `allow_hidden` admits `discard ? ?`."""
    match text.lower().split():
        case ["pass"]:
            return Pass()
        case ["out"]:
            return Out()
        case ["misdeal"]:
            return Misdeal()
        case ["bid", "moon"]:
            return Bid(MOON)
        case ["bid", number] if number.isdecimal() and len(number) <= 2:
            return Bid(int(number))
        case ["trump", suit]:
            return NameTrump(parse_suit(suit))
        case ["call", *card] if card:
            return Call(parse_card(" ".join(card)))
        case ["discard", *cards]:
            return Discard(parse_cards(" ".join(cards), allow_hidden=allow_hidden))
        case ["play", *card] if card:
            return Play(parse_card(" ".join(card)))
    raise NotationError(
        f"{text.strip()[:30]!r} is not an action. "
        "Write one like pass, bid 3, misdeal, trump S, call AS, discard 2C 9D, play AS or out."
    )
