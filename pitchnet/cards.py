"""Playing cards, and how they are written as text and read back.

Programs write a card as a two-letter code, rank then suit: `TS` is the ten of spades. The jokers
are `HJ` and `LJ`. People see `Card.pretty`, and may type either form.
"""

import re
from collections.abc import Iterable
from typing import Final

from pitchnet.errors import NotationError

RANKS: Final = "23456789TJQKA"
"""The letter of each rank, lowest first. `T` is the ten."""
SUITS: Final = "CDHS"
SUIT_NAMES: Final = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
SUIT_SIGNS: Final = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
SAME_COLOUR: Final = {"C": "S", "S": "C", "D": "H", "H": "D"}
"""For each suit, the other suit of the same colour."""

_CODES: Final = (*(rank + suit for suit in SUITS for rank in RANKS), "HJ", "LJ", "?")
_PIPS: Final = {"T": 10, "A": 4, "K": 3, "Q": 2, "J": 1}
# Phones and word processors follow a suit sign with a variation selector.
_TO_LETTERS: Final = str.maketrans("♣♦♥♠♧♢♡♤", "CDHSCDHS", "\ufe0e\ufe0f")


class Card(int):
    """A card, stored as the number 13 × suit + rank. `str(card)` is its code, such as `TS`.

    Suit and rank are indexes into `SUITS` and `RANKS`. The jokers and `HIDDEN` follow the 52 cards.
    """

    __slots__ = ()

    @property
    def rank(self) -> str:
        """The card's letter in `RANKS`, or "" for a joker."""
        return RANKS[self % 13] if self < 52 else ""

    @property
    def suit(self) -> str:
        """The printed suit, or "" for a joker. `Trumps.suit_of` gives the suit in play."""
        return SUITS[self // 13] if self < 52 else ""

    @property
    def pips(self) -> int:
        """What the card counts towards the Game point."""
        return _PIPS.get(self.rank, 0)

    @property
    def pretty(self) -> str:
        """The card as it is shown to people, such as `10♠`."""
        if not self.suit:
            return str(self)
        return self.rank.replace("T", "10") + SUIT_SIGNS[self.suit]

    def __repr__(self) -> str:
        return _CODES[self]


HIGH_JOKER: Final = Card(52)
LOW_JOKER: Final = Card(53)
HIDDEN: Final = Card(54)
"""A face-down card, written `?`. It stands for each card of another seat's discard."""

_BY_CODE: Final = {code: Card(number) for number, code in enumerate(_CODES)}


def _normalise(text: str) -> str:
    """Return the text in capitals, with letters for the suit signs and `T` for `10`."""
    return text.translate(_TO_LETTERS).upper().replace("10", "T")


def parse_suit(text: str) -> str:
    """Return the letter of a suit typed as `S`, `♠` or `spades`, or raise `NotationError`."""
    word = _normalise(text).strip().lower()
    for suit, name in SUIT_NAMES.items():
        if word in (suit.lower(), name, name[:-1]):
            return suit
    raise NotationError(f"{text[:20]!r} is not a suit. Write C, D, H or S.")


def parse_card(text: str) -> Card:
    """Read a card typed as `TS`, `10s` or `10♠`, or raise `NotationError`."""
    code = "".join(_normalise(text).split())
    card = _BY_CODE.get(code, HIDDEN)
    if card == HIDDEN:
        raise NotationError(f"{text[:20]!r} is not a card. Write one like AS, 10h or 7♦.")
    return card


def parse_cards(text: str, *, allow_hidden: bool = False) -> tuple[Card, ...]:
    """Read cards separated by spaces, commas or semicolons, or raise `NotationError`.

    With `allow_hidden`, `?` is read as `HIDDEN`.
    """
    return tuple(
        HIDDEN if allow_hidden and word == "?" else parse_card(word)
        for word in re.findall(r"[^\s,;]+", text)
    )


def format_cards(cards: Iterable[Card]) -> str:
    """Return the cards' codes, separated by spaces."""
    return " ".join(map(str, cards))
