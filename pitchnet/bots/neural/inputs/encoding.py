"""Encodes numbers as binary features for a network, and packs the features into 64-bit words.

The functions work on whole arrays, which have one number for each hand of a batch.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Final, TypeAlias

import numpy as np

from pitchnet.bots.neural.arrays import Bools, Ints

BitField: TypeAlias = tuple[Ints | Bools | int, int]
"""A group of features: their bits as a number, and how many bits there are."""

_WORD_BITS: Final = 63
"""The sign bit of a word is left unused."""
_POWERS: Final = 1 << np.arange(_WORD_BITS, dtype=np.int64)
_LOW_BITS: Final = _POWERS - 1
"""Entry n has its n lowest bits set."""


def flag(value: Bools | Ints | bool) -> BitField:
    """Encode a truth value, or a number that is 0 or 1, as one feature."""
    return value, 1


def thermometer(value: Ints, width: int) -> BitField:
    """Set the lowest `value` bits, so that near values look alike. Values are clipped to fit."""
    return _LOW_BITS[: width + 1].take(value, mode="clip"), width


def one_hot(value: Ints | int, width: int) -> BitField:
    """Set bit number `value` alone. Values are clipped to fit."""
    return _POWERS[:width].take(value, mode="clip"), width


def thresholds(value: Ints, edges: tuple[int, ...]) -> BitField:
    """Set one bit for each of the ascending edges that the value reaches. Negatives count as 0."""
    return _threshold_table(edges).take(value, mode="clip"), len(edges)


@lru_cache
def _threshold_table(edges: tuple[int, ...]) -> Ints:
    return _LOW_BITS.take(np.searchsorted(edges, np.arange(edges[-1] + 1), "right"))


def pack(shape: tuple[int, ...], fields: Sequence[BitField]) -> Ints:
    """Pack fields whose values have this shape into an array of shape (words, *shape).

    Fields fill each word from bit 0. One that does not fit starts the next word, which leaves
    spare bits at the end of the last.
    """
    values = np.empty((len(fields), *shape), np.int64)
    for row, (value, _) in enumerate(fields):
        values[row] = value
    multipliers, words = _layout(tuple(width for _, width in fields))
    return np.array([np.einsum("i,i...", multipliers[word], values[word]) for word in words])


@lru_cache
def _layout(widths: tuple[int, ...]) -> tuple[Ints, list[slice]]:
    """Return the power of two that shifts each field into place, and the fields of each word."""
    shifts = []
    first_fields = [0]
    used = 0
    for index, width in enumerate(widths):
        if used + width > _WORD_BITS:
            first_fields.append(index)
            used = 0
        shifts.append(used)
        used += width
    return _POWERS[shifts], [slice(*ends) for ends in pairwise([*first_fields, len(widths)])]
