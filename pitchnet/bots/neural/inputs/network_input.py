# mypy: warn-return-any=False
"""The form in which a decision is put to a network: its features and its legal options.

An *option* is the number of a network's output, from 0 to 63. A *move* is the integer that the
simulator's `HandBatch.after` takes. They differ because a network sees the suits in sorted order.
"""

from collections.abc import Callable
from typing import Final

import numpy as np
from msgspec import Struct

from pitchnet.bots.neural.arrays import Ints
from pitchnet.bots.neural.simulator import bits

OPTION_COUNT: Final = 64


class NetworkInput(Struct, frozen=True):
    """One decision in each hand of a batch."""

    features: Ints
    """(words, hands): binary features. Feature number n is bit `n % 64` of word `n // 64`."""
    options: Ints
    """(hands,): the mask of the legal options."""
    traits: Ints
    """(traits, hands): the mask of the options with each trait. No rows unless a card is played."""
    to_moves: Callable[[Ints], Ints]
    """Converts options to moves. It takes any array whose last axis runs over the hands."""

    def legal(self) -> tuple[Ints, Ints]:
        """List every legal option of every hand, as parallel arrays of hand indices and options."""
        places = np.flatnonzero(bits.to_flags(self.options))
        return places >> 6, (places & 63).astype(np.int64)

    def moves_for(self, rows: Ints, options: Ints) -> Ints:
        """Return the move for each `options[i]` in the hand `rows[i]`. `rows` must be sorted."""
        # Lay the options out in a grid with a column for each hand, padded with a legal option.
        depth = np.arange(len(rows)) - np.searchsorted(rows, rows)
        grid = np.tile(bits.index_of(bits.lowest(self.options)), (depth.max() + 1, 1))
        grid[depth, rows] = options
        return self.to_moves(grid)[depth, rows]

    def options_for(self, moves: Ints) -> Ints:
        """Return the option that makes this move in each hand. It is the inverse of `to_moves`."""
        rows, options = self.legal()
        matches = self.moves_for(rows, options) == moves[rows]
        found = np.zeros_like(moves)
        found[rows[matches]] = options[matches]
        return found

    def select(self, rows: Ints) -> "NetworkInput":
        """Return the input for these hands alone. Its `to_moves` is still for the whole batch."""
        return NetworkInput(
            self.features.take(rows, 1),
            self.options.take(rows),
            self.traits.take(rows, 1),
            self.to_moves,
        )


def without_traits(features: Ints, options: Ints, to_moves: Callable[[Ints], Ints]) -> NetworkInput:
    """Build the input for a decision whose options have no traits."""
    return NetworkInput(features, options, features[:0], to_moves)
