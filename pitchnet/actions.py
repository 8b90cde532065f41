"""The actions that a seat can take in a hand, and how they are read from text.

`str(action)` writes an action in the notation of sheets and of the bot protocol, such as `bid 3` or
`play AS`, and `parse_action` reads it back. The engine decides whether an action is legal.
"""

from dataclasses import dataclass
from typing import Final, TypeAlias

from pitchnet.cards import HIDDEN, Card, parse_card, parse_cards, parse_suit
from pitchnet.errors import NotationError

MOON: Final = 100
"""The `Bid.value` of `bid moon`. It is higher than any number that can be bid."""


def bid_name(value: int) -> str:
    """Return a bid's value as it is written in an action: its number, or `moon`."""
    return "moon" if value == MOON else str(value)


@dataclass(frozen=True, slots=True)
class Pass:
    """Make no bid."""

    def __str__(self) -> str:
        return "pass"


@dataclass(frozen=True, slots=True)
class Bid:
    """Bid to take `value` points, or shoot the moon if `value` is `MOON`."""

    value: int

    def __str__(self) -> str:
        return f"bid {bid_name(self.value)}"


@dataclass(frozen=True, slots=True)
class Misdeal:
    """Throw in a worthless hand, instead of bidding, so that the cards are dealt again."""

    def __str__(self) -> str:
        return "misdeal"


@dataclass(frozen=True, slots=True)
class NameTrump:
    """Name the trump suit, as one letter of `SUITS`. Only the pitcher (the high bidder)
    does this.
    """

    suit: str

    def __str__(self) -> str:
        return f"trump {self.suit}"


@dataclass(frozen=True, slots=True)
class Call:
    """Call a trump. Whoever holds that card is the pitcher's partner for this hand."""

    card: Card

    def __str__(self) -> str:
        return f"call {self.card}"


@dataclass(frozen=True, slots=True)
class Discard:
    """Throw cards away before play begins. `cards` may be empty."""

    cards: tuple[Card, ...] = ()

    @classmethod
    def face_down(cls, count: int) -> "Discard":
        """Return a discard as the other seats see it: `count` hidden cards."""
        return cls((HIDDEN,) * count)

    def __str__(self) -> str:
        return " ".join(["discard", *map(str, self.cards)])


@dataclass(frozen=True, slots=True)
class Play:
    """Play a card to the trick."""

    card: Card

    def __str__(self) -> str:
        return f"play {self.card}"


@dataclass(frozen=True, slots=True)
class Out:
    """Leave a hand in which only trumps are played, because the seat has no trump left."""

    def __str__(self) -> str:
        return "out"


Action: TypeAlias = Pass | Bid | Misdeal | NameTrump | Call | Discard | Play | Out


def parse_action(text: str, *, allow_hidden: bool = False) -> Action:
    """Read an action in any letter case, or raise `NotationError`.

    With `allow_hidden`, a face-down discard such as `discard ? ?` is accepted too.
    """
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
