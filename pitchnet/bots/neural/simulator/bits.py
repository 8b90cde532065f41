# mypy: warn-return-any=False
"""Sets of cards as bit masks, and operations on whole arrays of such masks.

A mask has one of two layouts. Before trump is known it is *by card number*: bit n is `Card(n)`.
After that it is *by slot*, so that trumps have the same bits whichever suit was chosen. The slots
form four *lanes*, one for each suit, and within a lane a higher bit is a higher card:

    bits  0-12   the plain suit of the same colour as trumps, from the two to the ace
    bits 13-25   a second plain suit
    bits 26-38   the third plain suit
    bits 39-57   the 19 cards that can be trumps, in the order of `TRUMP_RANKS`

The jokers keep their slots wherever the rules rank them, so ask `slots.Slots` which cards beat a
card, and which is High or Low. A single card is a mask with one bit, and 0 is no card. Functions
that take arrays work on each element separately, unless they say otherwise.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from pitchnet.bots.neural.arrays import Bools, Ints
from pitchnet.cards import RANKS

TRUMP_RANKS: Final = "2c34e56789T<>jJQKaA"
"""The trump lane, lowest first. The off three, five, jack and ace are c, e, j and a, and the low
and high jokers are < and >."""

PLAIN_WIDTH: Final = len(RANKS)
"""The number of slots in a plain lane."""
TRUMP_WIDTH: Final = len(TRUMP_RANKS)
FIRST_TRUMP: Final = 3 * PLAIN_WIDTH
"""The lowest slot of the trump lane."""
SLOT_COUNT: Final = FIRST_TRUMP + TRUMP_WIDTH

LANE_MASK: Final = (1 << PLAIN_WIDTH) - 1
"""The mask of a plain lane that has been shifted down to bit 0."""
TRUMP_LANE_MASK: Final = (1 << TRUMP_WIDTH) - 1
"""The mask of the trump lane when it has been shifted down to bit 0."""
TRUMPS: Final = TRUMP_LANE_MASK << FIRST_TRUMP
"""The mask of every trump slot."""
PLAIN_STARTS: Final = np.arange(0, FIRST_TRUMP, PLAIN_WIDTH, dtype=np.int64)[:, None]
"""The lowest slot of each plain lane. Its shape is (3, 1), to broadcast over a batch of hands."""
PLAIN_LANES: Final = LANE_MASK << PLAIN_STARTS
"""The mask of each plain lane, with shape (3, 1)."""
PLAIN_TENS: Final = int((1 << (PLAIN_STARTS + RANKS.index("T"))).sum())
"""The mask of the three plain tens."""
LANE_OF_SLOT: Final = (
    *[LANE_MASK] * PLAIN_WIDTH,
    *[LANE_MASK << PLAIN_WIDTH] * PLAIN_WIDTH,
    *[LANE_MASK << (2 * PLAIN_WIDTH)] * PLAIN_WIDTH,
    *[TRUMPS] * TRUMP_WIDTH,
)
"""For each slot, the mask of its whole lane."""

_PIPS: Final = {"T": 10, "A": 4, "K": 3, "Q": 2, "J": 1}
_LANE_OF_SLOT: Final = np.array(LANE_OF_SLOT, np.int64)

# The layout of a float64, whose exponent is a fast way to find an integer's highest bit.
_MANTISSA_BITS: Final = 52
_EXPONENT_MASK: Final = 0x7FF << _MANTISSA_BITS
_EXPONENT_BIAS: Final = 1023


def subset_sums(values: Sequence[int], dtype: type[np.integer[Any]] = np.int8) -> NDArray[Any]:
    """Build a look-up table whose entry m is the sum of `values[n]` over each bit n set in m."""
    table = np.zeros(1, dtype)
    for value in values:
        table = np.concatenate([table, table + dtype(value)])
    return table


_COUNT: Final = subset_sums([1] * TRUMP_WIDTH)
_PLAIN_PIPS: Final = subset_sums([_PIPS.get(rank, 0) for rank in RANKS])
_TRUMP_PIPS: Final = subset_sums([_PIPS.get(rank.upper(), 0) for rank in TRUMP_RANKS])


def mask_of(bits: Iterable[int]) -> int:
    """Return the mask in which these bits are set. The bit numbers must all differ."""
    return sum(1 << bit for bit in bits)


def bits_of(mask: int) -> list[int]:
    """Return the numbers of the bits that are set in one mask, lowest first."""
    return [bit for bit in range(mask.bit_length()) if (mask >> bit) & 1]


def count_in_lane(lane: Ints) -> Ints:
    """Count the cards in one lane, which must have been shifted down to bit 0."""
    return _COUNT.take(lane).astype(np.int64)


def count(cards: Ints) -> Ints:
    """Count the cards in a mask of either layout."""
    chunks = [(cards >> shift) & TRUMP_LANE_MASK for shift in range(0, SLOT_COUNT, TRUMP_WIDTH)]
    return np.sum([_COUNT.take(chunk) for chunk in chunks], axis=0, dtype=np.int64)


def pips(cards: Ints) -> Ints:
    """Add up what these slots count toward the point for Game."""
    total: Ints = _TRUMP_PIPS.take(cards >> FIRST_TRUMP).astype(np.int64)
    for shift in range(0, FIRST_TRUMP, PLAIN_WIDTH):
        total += _PLAIN_PIPS.take((cards >> shift) & LANE_MASK)
    return total


def has_several(cards: Ints) -> Bools:
    """Check whether a mask has more than one bit set."""
    return cards & (cards - 1) != 0


def lowest(cards: Ints) -> Ints:
    """Keep only the lowest bit. An empty mask stays empty."""
    return cards & -cards


def highest(cards: Ints) -> Ints:
    """Keep only the highest bit. An empty mask stays empty.

    The cards must share a lane, since the mask passes through a float, which rounds wider ones.
    """
    exponent_only = cards.astype(np.float64).view(np.int64) & _EXPONENT_MASK
    return exponent_only.view(np.float64).astype(np.int64)


def at_or_above(card: Ints) -> Ints:
    """Return the mask of this bit and every higher one. For no card, that is every bit."""
    return -np.maximum(card, 1)


def index_of(card: Ints) -> Ints:
    """Return the number of the one bit that is set, or 0 if none is."""
    exponent = card.astype(np.float64).view(np.int64) >> _MANTISSA_BITS
    return np.maximum(exponent - _EXPONENT_BIAS, 0)


def index_from_one(card: Ints) -> Ints:
    """Return one more than the number of the one bit that is set, or 0 if none is."""
    return index_of(card << 1)


def lane_of(card: Ints) -> Ints:
    """Return the mask of this card's whole lane, or 0 for no card."""
    return _LANE_OF_SLOT.take(index_of(card)) * (card != 0)


def to_flags(masks: Ints) -> Bools:
    """Unpack n masks into booleans of shape (n, 64), with bit 0 in column 0."""
    octets = np.ascontiguousarray(masks, "<i8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, bitorder="little").view(np.bool_)


def from_flags(flags: Bools) -> Ints:
    """Pack booleans of shape (n, 64) into n masks. This is the inverse of `to_flags`."""
    octets = np.ascontiguousarray(np.packbits(flags, axis=1, bitorder="little"))
    return octets.view("<i8")[:, 0].astype(np.int64)
