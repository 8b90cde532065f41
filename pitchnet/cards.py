"""Cards, and how programs and people write them."""

import re
from collections.abc import Iterable
from typing import Final

from pitchnet.errors import NotationError

RANKS: Final = "23456789TJQKA"
SUITS: Final = "CDHS"
SUIT_NAMES: Final = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
SUIT_SIGNS: Final = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
SAME_COLOUR: Final = {"C": "S", "S": "C", "D": "H", "H": "D"}

_CODES: Final = (*(rank + suit for suit in SUITS for rank in RANKS), "HJ", "LJ", "?")
_PIPS: Final = {"T": 10, "A": 4, "K": 3, "Q": 2, "J": 1}
# Phones and word processors follow a suit sign with a variation selector.
_TO_LETTERS: Final = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "\ufe0e\ufe0f")


class Card(int):
    """13 × suit + rank, then the high joker (52) and the low joker (53)."""

    __slots__ = ()

    @property
    def rank(self) -> str:
        """One of `RANKS`, or "" for a joker."""
        return RANKS[self % 13] if self < 52 else ""

    @property
    def suit(self) -> str:
        """The printed suit, or "" for a joker. `Trumps.suit_of` gives the suit in play."""
        return SUITS[self // 13] if self < 52 else ""

    @property
    def pips(self) -> int:
        return _PIPS.get(self.rank, 0)

    @property
    def pretty(self) -> str:
        """As people read it: `10♠`."""
        if not self.suit:
            return str(self)
        return self.rank.replace("T", "10") + SUIT_SIGNS[self.suit]

    def __repr__(self) -> str:
        return _CODES[self]


HIGH_JOKER: Final = Card(52)
LOW_JOKER: Final = Card(53)
HIDDEN: Final = Card(54)
"""The back of a card, as in another seat's discard."""

_BY_CODE: Final = {code: Card(number) for number, code in enumerate(_CODES)}


def _in_letters(text: str) -> str:
    return text.translate(_TO_LETTERS).upper().replace("10", "T")


def parse_suit(text: str) -> str:
    """Read `S`, `♠`, `spade` or `Spades`."""
    word = _in_letters(text).strip().lower()
    for suit, name in SUIT_NAMES.items():
        if word in (suit.lower(), name, name[:-1]):
            return suit
    raise NotationError(f"{text[:20]!r} is not a suit. Write C, D, H or S.")


def parse_card(text: str) -> Card:
    """Read `TS`, `10s` or `10♠`."""
    card = _BY_CODE.get("".join(_in_letters(text).split()), HIDDEN)
    if card == HIDDEN:
        raise NotationError(f"{text[:20]!r} is not a card. Write one like AS, 10h or 7♦.")
    return card


def parse_cards(text: str, *, allow_hidden: bool = False) -> tuple[Card, ...]:
    """Read cards set apart by spaces or commas."""
    return tuple(
        HIDDEN if allow_hidden and word == "?" else parse_card(word)
        for word in re.findall(r"[^\s,;]+", text)
    )


def format_cards(cards: Iterable[Card]) -> str:
    return " ".join(map(str, cards))
