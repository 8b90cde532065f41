"""Records arrive in pieces. This joins them, and bounds the memory that they may take."""

from collections import Counter
from dataclasses import dataclass, field
from time import monotonic
from typing import Final

from pitchnet.wire.greeting import RefusalCode, refusal
from pitchnet.wire.hall import Purpose, Upload
from pitchnet_lobby.peer import Peer

RECORDS_PER_ADDRESS: Final = 4
RECORDS_IN_ALL: Final = 16
SMALLEST_SHARE: Final = 16
"""A small record counts as this fraction of the largest, since each costs a verification."""
UPLOAD_SECONDS: Final = 600


@dataclass(eq=False)
class Parcel:
    """`data` is None if there was no room for it."""

    peer: Peer
    purpose: Purpose
    table: bytes
    data: bytearray | None = field(default_factory=bytearray)
    size: int = 0
    charged: int = 0
    begun: float = field(default_factory=monotonic)


class Inbox:
    def __init__(self, max_record_bytes: int) -> None:
        self._largest = max_record_bytes
        self._open: dict[Peer, Parcel] = {}
        self._held: Counter[str] = Counter()

    def add(self, peer: Peer, piece: Upload) -> Parcel | None:
        """The whole parcel, once this is its last piece. `release` it when done with it."""
        parcel = self._open.setdefault(peer, Parcel(peer, piece.purpose, piece.table))
        if (parcel.purpose, parcel.table) != (piece.purpose, piece.table):
            raise refusal(RefusalCode.MALFORMED, "The pieces of two records are mixed.")
        parcel.size += len(piece.data)
        if parcel.size > self._largest:
            raise refusal(
                RefusalCode.TOO_LARGE, f"This lobby takes records of up to {self._largest} bytes."
            )
        if parcel.data is not None:
            if self._charge(parcel):
                parcel.data += piece.data
            else:
                self.release(parcel)
        return self._open.pop(peer) if piece.last else None

    def _charge(self, parcel: Parcel) -> bool:
        address = parcel.peer.usage.address
        more = max(parcel.size, self._largest // SMALLEST_SHARE) - parcel.charged
        if more:
            self._expire()
            if parcel.data is None or (
                self._held[address] + more > RECORDS_PER_ADDRESS * self._largest
                or self._held.total() + more > RECORDS_IN_ALL * self._largest
            ):
                return False
            self._held[address] += more
            parcel.charged += more
        return True

    def _expire(self) -> None:
        for parcel in self._open.values():
            if parcel.begun + UPLOAD_SECONDS < monotonic():
                self.release(parcel)

    def release(self, parcel: Parcel) -> None:
        self._held -= Counter({parcel.peer.usage.address: parcel.charged})
        parcel.data, parcel.charged = None, 0

    def abandon(self, peer: Peer) -> None:
        if parcel := self._open.pop(peer, None):
            self.release(parcel)
