"""All that follows from one seat's seed. Nothing in a seat's part of the deal is left to choice."""

import hashlib
import struct
from functools import cached_property

from pitchnet.deal.group import ORDER
from pitchnet.identity import digest, framed

SEED_BYTES = 32
_WORD_BYTES = 64  # Twice a scalar's size, so that reducing it leaves no bias.


class HandSecrets:
    def __init__(self, seed: bytes, table_id: bytes, number: int, seat: int, size: int) -> None:
        self.seed = seed
        self._context = (seed, table_id, number, seat)
        self._size = size
        self.commitment = digest("seed", *self._context)

    @cached_property
    def key(self) -> int:
        return self._words("hand-key", 1)[0] % ORDER

    @cached_property
    def permutation(self) -> list[int]:
        """For each position of the deck that this seat passes on, where it lay before."""
        lots = self._words("permutation", self._size)
        return sorted(range(self._size), key=lots.__getitem__)

    @cached_property
    def masks(self) -> list[int]:
        return [word % ORDER for word in self._words("masks", self._size)]

    def _words(self, label: str, count: int) -> list[int]:
        stream = hashlib.shake_256(framed(label, *self._context)).digest(count * _WORD_BYTES)
        words, read = struct.unpack(f"{_WORD_BYTES}s" * count, stream), int.from_bytes
        return [read(word, "little") for word in words]
