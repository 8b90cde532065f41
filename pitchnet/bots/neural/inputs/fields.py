"""Numbers as bits for a network, packed into words."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Final, TypeAlias

import numpy as np

from pitchnet.bots.neural.simulator.bits import Bools, Ints

Field: TypeAlias = tuple[Ints | Bools | int, int]
"""A value and its width in bits."""

_WORD_BITS: Final = 63
_POWERS: Final = 1 << np.arange(_WORD_BITS, dtype=np.int64)
_LEVELS: Final = _POWERS - 1


def level(value: Ints, width: int) -> Field:
    """As many bits as the value, so that near values look alike."""
    return _LEVELS[: width + 1].take(value, mode="clip"), width


def one_of(value: Ints | int, width: int) -> Field:
    return _POWERS[:width].take(value, mode="clip"), width


def steps(value: Ints, edges: tuple[int, ...]) -> Field:
    """One bit for each edge that the value reaches."""
    return _step_table(edges).take(value, mode="clip"), len(edges)


@lru_cache
def _step_table(edges: tuple[int, ...]) -> Ints:
    return _LEVELS.take(np.searchsorted(edges, np.arange(edges[-1] + 1), "right"))


def pack(shape: tuple[int, ...], fields: Sequence[Field]) -> Ints:
    """Words of this shape, as many as the fields need."""
    values = np.empty((len(fields), *shape), np.int64)
    for row, (value, _) in enumerate(fields):
        values[row] = value
    powers, words = _layout(tuple(width for _, width in fields))
    return np.array([np.einsum("i,i...", powers[word], values[word]) for word in words])


@lru_cache
def _layout(widths: tuple[int, ...]) -> tuple[Ints, list[slice]]:
    """What each field is multiplied by, and the fields of each word."""
    shifts, starts, used = [], [0], 0
    for index, width in enumerate(widths):
        if used + width > _WORD_BITS:
            starts.append(index)
            used = 0
        shifts.append(used)
        used += width
    return _POWERS[shifts], [slice(*ends) for ends in pairwise([*starts, len(widths)])]
