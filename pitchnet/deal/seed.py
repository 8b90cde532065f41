"""The secrets that one seat uses in one deal, all derived from that seat's seed.

Nothing in a seat's part of the deal is left to choice, so once the seed is revealed the audit can
work out exactly what the seat should have published.
"""

import hashlib
import struct
from functools import cached_property

from pitchnet.deal.group import ORDER
from pitchnet.identity import digest, framed

SEED_BYTES = 32
_WORD_BYTES = 64  # Twice a scalar's size, so that reducing it leaves no bias.


class HandSecrets:
    """One seat's key, shuffle and masks for one deal."""

    def __init__(self, seed: bytes, table_id: bytes, number: int, seat: int, size: int) -> None:
        """Bind a seed to a table, a deal `number` and a seat. `size` is the size of the deck."""
        self.seed = seed
        self._context = (seed, table_id, number, seat)
        self._size = size
        self.commitment = digest("seed", *self._context)
        """The hash that the seat publishes first, so that it cannot change its seed later."""

    @cached_property
    def key(self) -> int:
        """The seat's private key for this hand. A card opens only with every seat's key."""
        return self._words("hand-key", 1)[0] % ORDER

    @cached_property
    def permutation(self) -> list[int]:
        """The seat's shuffle: for each position of the new deck, where its card lay before."""
        sort_keys = self._words("permutation", self._size)
        return sorted(range(self._size), key=sort_keys.__getitem__)

    @cached_property
    def masks(self) -> list[int]:
        """The scalar with which the seat re-encrypts each position of the new deck."""
        return [word % ORDER for word in self._words("masks", self._size)]

    def _words(self, label: str, count: int) -> list[int]:
        """Derive `count` large pseudo-random numbers. Each label gives different ones."""
        stream = hashlib.shake_256(framed(label, *self._context)).digest(count * _WORD_BYTES)
        words = struct.unpack(f"{_WORD_BYTES}s" * count, stream)
        return [int.from_bytes(word, "little") for word in words]
