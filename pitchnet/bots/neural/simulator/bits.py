# mypy: warn-return-any=False
"""Sets of cards as the bits of an integer.

Before trump is known, bit n is `Card(n)`. After that cards lie in *slots*: three plain lanes of
13 bits, then a lane for the 19 cards that can be trumps. In a lane a higher bit is a better card.
The jokers keep their slots wherever they rank, so ask `Slots` what beats a card, or is High or Low.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pitchnet.cards import RANKS, SAME_COLOUR, SUITS, Card
from pitchnet.engine import trumps_for
from pitchnet.rules import POINTS, Rules

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]

# Lowest first: off cards are in small letters, and the jokers are < and >.
_TRUMP_RANKS: Final = "2c34e56789T<>jJQKaA"
_OFF_RANKS: Final = {"3": "c", "5": "e", "J": "j", "A": "a"}
_PIPS: Final = {"T": 10, "A": 4, "K": 3, "Q": 2, "J": 1}

PLAIN_WIDTH: Final = len(RANKS)
TRUMP_WIDTH: Final = len(_TRUMP_RANKS)
FIRST_TRUMP: Final = 3 * PLAIN_WIDTH
SLOTS: Final = FIRST_TRUMP + TRUMP_WIDTH
PLAIN_STARTS: Final = np.arange(0, FIRST_TRUMP, PLAIN_WIDTH, dtype=np.int64)[:, None]
LANE: Final = (1 << PLAIN_WIDTH) - 1
TRUMPS: Final = (1 << TRUMP_WIDTH) - 1 << FIRST_TRUMP
LANES: Final = (LANE, LANE << PLAIN_WIDTH, LANE << 2 * PLAIN_WIDTH, TRUMPS)
PLAIN_LANES: Final = LANE << PLAIN_STARTS
PLAIN_TENS: Final = int((1 << PLAIN_STARTS + RANKS.index("T")).sum())


def sums(values: Sequence[int], dtype: type[np.integer[Any]] = np.int8) -> NDArray[Any]:
    """A table, by set of bits, of the sum of those bits' values."""
    table = np.zeros(1, dtype)
    for value in values:
        table = np.concatenate([table, table + dtype(value)])
    return table


_COUNT: Final = sums([1] * TRUMP_WIDTH)
_PLAIN_PIPS: Final = sums([_PIPS.get(rank, 0) for rank in RANKS])
_TRUMP_PIPS: Final = sums([_PIPS.get(rank.upper(), 0) for rank in _TRUMP_RANKS])


def mask_of(bits: Iterable[int]) -> int:
    return sum(1 << bit for bit in bits)


def bits_of(mask: int) -> list[int]:
    return [bit for bit in range(mask.bit_length()) if mask >> bit & 1]


def count_in_lane(lane: Ints) -> Ints:
    """How many cards are in one lane, shifted down to bit 0."""
    return _COUNT.take(lane).astype(np.int64)


def count(cards: Ints) -> Ints:
    lanes = (cards >> shift & (1 << TRUMP_WIDTH) - 1 for shift in range(0, SLOTS, TRUMP_WIDTH))
    return np.sum([_COUNT.take(lane) for lane in lanes], axis=0, dtype=np.int64)


def pips(cards: Ints) -> Ints:
    total: Ints = _TRUMP_PIPS.take(cards >> FIRST_TRUMP).astype(np.int64)
    for shift in range(0, FIRST_TRUMP, PLAIN_WIDTH):
        total += _PLAIN_PIPS.take(cards >> shift & LANE)
    return total


def lowest(cards: Ints) -> Ints:
    return cards & -cards


def highest(cards: Ints) -> Ints:
    """The top bit, or 0, of cards that share a lane: a float is exact for no more."""
    exponent_only = cards.astype(np.float64).view(np.int64) & 0x7FF << 52
    return exponent_only.view(np.float64).astype(np.int64)


def from_up(bit: Ints) -> Ints:
    """This bit and every higher one. With no bit, all of them."""
    return -np.maximum(bit, 1)


def index_of(bit: Ints) -> Ints:
    """Which bit this is; 0 for none."""
    return np.maximum((bit.astype(np.float64).view(np.int64) >> 52) - 1023, 0)


_LANE_OF: Final = np.array([LANES[min(slot // PLAIN_WIDTH, 3)] for slot in range(SLOTS)], np.int64)


def lane_of(card: Ints) -> Ints:
    """Every slot of this card's suit; 0 for no card."""
    return _LANE_OF.take(index_of(card)) * (card != 0)


def spread(masks: Ints) -> Bools:
    """One row of 64 flags for each mask."""
    octets = np.ascontiguousarray(masks, "<i8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, bitorder="little").view(np.bool_)


def gather(flags: Bools) -> Ints:
    """The inverse of `spread`."""
    octets = np.ascontiguousarray(np.packbits(flags, axis=1, bitorder="little"))
    return octets.view("<i8")[:, 0].astype(np.int64)


class Slots:
    """Where one deck's cards lie under each choice of trump."""

    def __init__(self, rules: Rules) -> None:
        self.of_card = [_slots_under(rules, suit) for suit in SUITS]
        """By suit number, then by card."""
        self.card_at = [{slot: card for card, slot in of.items()} for of in self.of_card]
        self.deck = mask_of(self.card_at[0])
        """The slots in use, which are the same whatever is trump."""
        trumps, slots = trumps_for(rules, SUITS[0]), self.of_card[0]
        self.precious = mask_of(slots[card] for card in trumps.precious if card in slots)
        worth = [0] * TRUMP_WIDTH
        for name, card in trumps.point_cards.items():
            worth[slots[card] - FIRST_TRUMP] = POINTS[name].worth
        self._worth = sums(worth)
        self.by_worth = [
            mask_of(FIRST_TRUMP + at for at, its in enumerate(worth) if its == value)
            for value in sorted(set(worth) - {0})
        ]
        """The point cards in groups of equal worth, the cheapest first."""
        self._sunk = mask_of(slots[c] for c in trumps.order if c not in trumps.lows)
        """The jokers, where they rank below every other trump."""
        beating = [0] * SLOTS
        for card, slot in slots.items():
            beating[slot] = mask_of(slots[c] for c in rules.deck if trumps.beats(c, card))
        self._beating = np.array([0, *beating], np.int64)
        self._by_octet = np.stack(
            [
                sums([1 << of[c] if c in of else 0 for c in map(Card, range(n, n + 8))], np.int64)
                for n in range(0, 56, 8)
                for of in self.of_card
            ]
        ).reshape(7, -1)

    def place(self, cards: Ints, suit: Ints) -> Ints:
        """From card numbers to slots."""
        placed: Ints = self._by_octet[0].take(suit << 8 | cards & 255)
        for octet in range(1, 7):
            placed |= self._by_octet[octet].take(suit << 8 | cards >> 8 * octet & 255)
        return placed

    def beating(self, card: Ints) -> Ints:
        """The slots that beat this card when it heads a trick. None beats no card."""
        return self._beating.take(index_of(card << 1))

    def high(self, cards: Ints) -> Ints:
        """The highest trump of these cards, or 0."""
        trumps = cards & TRUMPS
        others = trumps & ~self._sunk
        return highest(np.where(others != 0, others, trumps))

    def low(self, cards: Ints) -> Ints:
        """The one of these cards that would be Low, or 0."""
        return lowest(cards & (TRUMPS & ~self._sunk))

    def worth(self, cards: Ints) -> Ints:
        """The points that these cards always carry."""
        return self._worth.take(cards >> FIRST_TRUMP).astype(np.int64)


def _slots_under(rules: Rules, suit: str) -> dict[Card, int]:
    trumps = trumps_for(rules, suit)
    lanes = [SAME_COLOUR[suit], *(s for s in SUITS if s not in (suit, SAME_COLOUR[suit]))]

    def slot(card: Card) -> int:
        if card not in trumps:
            return PLAIN_WIDTH * lanes.index(card.suit) + RANKS.index(card.rank)
        if not card.suit:
            return FIRST_TRUMP + _TRUMP_RANKS.index(">" if str(card) == "HJ" else "<")
        rank = card.rank if card.suit == suit else _OFF_RANKS[card.rank]
        return FIRST_TRUMP + _TRUMP_RANKS.index(rank)

    return {card: slot(card) for card in rules.deck}


@lru_cache(maxsize=16)
def slots_for(rules: Rules) -> Slots:
    return Slots(rules)
