"""Joins the pieces in which clients upload records, and bounds the memory that those take."""

from collections import Counter
from dataclasses import dataclass, field
from time import monotonic
from typing import Final

from pitchnet.wire.greeting import RefusalCode, refusal
from pitchnet.wire.hall import Upload, UploadPurpose
from pitchnet_lobby.peer import Peer

RECORDS_PER_ADDRESS: Final = 4
"""One address may hold the memory of this many records of the largest size."""
RECORDS_IN_ALL: Final = 16
"""All addresses together may hold the memory of this many."""
MIN_CHARGE_DIVISOR: Final = 16
"""A record is charged at least the largest size divided by this, as each costs a verification."""
UPLOAD_SECONDS: Final = 600
"""An upload that is unfinished after this long may lose its memory to others."""


@dataclass(eq=False)
class UploadedRecord:
    """One record that a peer has uploaded, or is still uploading."""

    peer: Peer
    purpose: UploadPurpose
    table: bytes
    data: bytearray | None = field(default_factory=bytearray)
    """The bytes so far. It is None once they are released, or if there was no room for them."""
    size: int = 0
    """The bytes received, whether or not they were kept."""
    charged: int = 0
    """The bytes counted against the peer's address."""
    started_at: float = field(default_factory=monotonic)


class UploadBuffer:
    """Collects each peer's upload, and limits the memory held for each address and in all."""

    def __init__(self, max_record_bytes: int) -> None:
        self._max_record_bytes = max_record_bytes
        self._unfinished: dict[Peer, UploadedRecord] = {}
        self._charged_by_address: Counter[str] = Counter()

    def add(self, peer: Peer, piece: Upload) -> UploadedRecord | None:
        """Add a piece, and return the whole record if this was its last piece.

        The caller must `release` that record when done with it. Raise `RefusedError` if the record
        is too large, or if the piece belongs to another.
        """
        upload = self._unfinished.setdefault(peer, UploadedRecord(peer, piece.purpose, piece.table))
        if (upload.purpose, upload.table) != (piece.purpose, piece.table):
            raise refusal(RefusalCode.MALFORMED, "The pieces of two records are mixed.")
        upload.size += len(piece.data)
        if upload.size > self._max_record_bytes:
            raise refusal(
                RefusalCode.TOO_LARGE,
                f"This lobby takes records of up to {self._max_record_bytes} bytes.",
            )
        if upload.data is not None:
            if self._charge(upload):
                upload.data += piece.data
            else:
                self.release(upload)
        return self._unfinished.pop(peer) if piece.last else None

    def _charge(self, upload: UploadedRecord) -> bool:
        """Count an upload's growth against its address, and return whether there is room."""
        address = upload.peer.usage.address
        extra = max(upload.size, self._max_record_bytes // MIN_CHARGE_DIVISOR) - upload.charged
        if not extra:
            return True
        self._expire()  # This may release the very upload that is being charged.
        if upload.data is None or not self._has_room(address, extra):
            return False
        self._charged_by_address[address] += extra
        upload.charged += extra
        return True

    def _has_room(self, address: str, extra: int) -> bool:
        for_address = self._charged_by_address[address] + extra
        in_all = self._charged_by_address.total() + extra
        return (
            for_address <= RECORDS_PER_ADDRESS * self._max_record_bytes
            and in_all <= RECORDS_IN_ALL * self._max_record_bytes
        )

    def _expire(self) -> None:
        for upload in self._unfinished.values():
            if upload.started_at + UPLOAD_SECONDS < monotonic():
                self.release(upload)

    def release(self, upload: UploadedRecord) -> None:
        """Free a record's bytes, and stop counting them against its address."""
        self._charged_by_address -= Counter({upload.peer.usage.address: upload.charged})
        upload.data = None
        upload.charged = 0

    def abandon(self, peer: Peer) -> None:
        """Discard the unfinished upload of a peer that has left, if it has one."""
        if upload := self._unfinished.pop(peer, None):
            self.release(upload)
