"""The journal: the append-only file from which a client resumes an unfinished game.

The file begins with the line `pitchnet journal 3`. Frames follow, each with a 4-byte length, a
CRC-32 of the length and the body, and the body. The first body is a random *mark*, the second is
the game's plan, and the rest are the table's notes.

The mark is written again after each sync, which lets a reader tell two kinds of damage apart.
Damage with no mark after it is a write that a crash cut short. Nothing in it was sent, so it is
dropped. Damage before a mark may hide a signed entry, so the journal is refused.
"""

import errno
import os
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Final, NamedTuple

from filelock import FileLock, Timeout

from pitchnet.errors import PitchError
from pitchnet_client.storage.chat import chat_path
from pitchnet_client.storage.home import sync_folder, sync_to_drive, write_private
from pitchnet_client.storage.reading import UnfitFileError, read_stored

JOURNAL_VERSION: Final = 3
MAX_JOURNAL_BYTES: Final = 256 * 2**20
"""Four times the largest record."""
_PREFIX: Final = b"pitchnet journal "
_MARK_BYTES: Final = 56
_FRAME_HEAD_BYTES: Final = 8


class JournalError(PitchError):
    """A journal that is in use, damaged, too new, or cannot be written."""


class DamagedJournalError(JournalError):
    """A journal that is damaged, so that no release will ever be able to read it."""


class JournalContents(NamedTuple):
    """The bodies of a journal's frames, still encoded."""

    mark: bytes
    plan: bytes
    notes: list[bytes]
    valid_bytes: int
    """The length of the undamaged part of the file. Anything after it is an unfinished write."""


def _frame(body: bytes) -> bytes:
    length = len(body).to_bytes(4)
    return length + zlib.crc32(length + body).to_bytes(4) + body


def read_journal(path: Path) -> JournalContents:
    """Read a journal without locking or changing it.

    Raises `DamagedJournalError` if it is damaged, and `JournalError` if its format is too new.
    """
    try:
        data = read_stored(path, MAX_JOURNAL_BYTES)
    except UnfitFileError as error:
        raise DamagedJournalError(
            f"{path} is not a journal. {error.strerror}. The game can only be abandoned."
        ) from None
    heading = re.match(_PREFIX + rb"(\d{1,6})\n", data)
    if heading and int(heading[1]) > JOURNAL_VERSION:
        raise JournalError(f"{path} has format {int(heading[1])}, and needs a newer pitchnet.")
    bodies, offset = _read_frames(data, heading.end()) if heading else ([], 0)
    # Look for a mark after the damage. The damaged frame may itself be a mark, so skip its start.
    if len(bodies) < 2 or bodies[0] in data[offset + _FRAME_HEAD_BYTES + 1 :]:
        raise DamagedJournalError(
            f"{path} is damaged at byte {offset}. Playing on from it could sign one step twice, "
            "so the game can only be abandoned."
        )
    mark, plan, *rest = bodies
    return JournalContents(mark, plan, [body for body in rest if body != mark], offset)


def _read_frames(data: bytes, offset: int) -> tuple[list[bytes], int]:
    """Return the bodies of the valid frames from `offset` on, and the offset at which they end."""
    bodies: list[bytes] = []
    while True:
        length = int.from_bytes(data[offset : offset + 4])
        end = offset + _FRAME_HEAD_BYTES + length
        body = data[offset + _FRAME_HEAD_BYTES : end]
        if end > len(data) or _frame(body) != data[offset:end]:
            return bodies, offset
        bodies.append(body)
        offset = end


def _lock_for(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), timeout=0, mode=0o600, thread_local=False)


def is_in_use(path: Path) -> bool:
    """Check whether a running client has the journal at this path open."""
    try:
        with _lock_for(path):
            return False
    except Timeout:
        return True


class Journal:
    """One game's journal, locked against other windows from construction until `close`.

    Call `reopen` if it `exists`, and otherwise `create`. After that, `append` adds notes.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file: BinaryIO | None = None
        self._mark = b""
        self._lock = _lock_for(path)
        try:
            self._lock.acquire(timeout=0.25)  # Someone who lists the games holds it for a moment.
        except Timeout:
            raise JournalError(
                "That game is already open in another window: one key takes one seat. "
                "Several players on one account each need their own PITCHNET_HOME."
            ) from None
        except OSError as error:
            raise self._unwritable(error) from None

    @property
    def exists(self) -> bool:
        return self.path.exists()

    def create(self, plan: bytes, notes: Sequence[bytes] = ()) -> None:
        """Write a new journal atomically, sync it, and keep it open for appending."""
        self._mark = _frame(os.urandom(_MARK_BYTES))
        try:
            heading = b"%s%d\n" % (_PREFIX, JOURNAL_VERSION)
            frames = b"".join(map(_frame, (plan, *notes)))
            write_private(self.path, heading + self._mark + frames + self._mark)
            self._file = self.path.open("ab", buffering=0)
        except OSError as error:
            raise self._unwritable(error) from None

    def reopen(self) -> JournalContents:
        """Read the journal, cut off any unfinished write, and open it for appending."""
        contents = read_journal(self.path)
        self._mark = _frame(contents.mark)
        try:
            os.truncate(self.path, contents.valid_bytes)
            self._file = self.path.open("ab", buffering=0)
        except OSError as error:
            raise self._unwritable(error) from None
        return contents

    def append(self, notes: Sequence[bytes], *, durable: bool) -> None:
        """Append notes. With `durable`, sync them to the drive before returning.

        After a `JournalError` the last write may be incomplete, so nothing more may be appended.
        """
        assert self._file is not None
        try:
            _write_all(self._file, b"".join(map(_frame, notes)))
            if durable:
                sync_to_drive(self._file.fileno())
                _write_all(self._file, self._mark)
        except OSError as error:
            raise self._unwritable(error) from None

    def _unwritable(self, error: OSError) -> JournalError:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        cause = "the disk is full" if full else error.strerror or str(error)
        advice = "Make room" if full else "Put that right"
        next_step = "run pitchnet resume" if self.exists else "try again"
        return JournalError(
            f"Cannot write {self.path}: {cause}. Nothing was sent that is not saved. "
            f"{advice}, then {next_step}."
        )

    def close(self, *, discard: bool = False) -> None:
        """Close the file and release the lock. With `discard`, delete the journal and its chat."""
        if not self._lock.is_locked:
            return
        if self._file:
            self._file.close()
        with suppress(OSError):
            if discard:
                self.path.unlink(missing_ok=True)
                chat_path(self.path).unlink(missing_ok=True)
                sync_folder(self.path.parent)
            if not self.exists:
                Path(self._lock.lock_file).unlink()
        self._lock.release()


def _write_all(file: BinaryIO, data: bytes) -> None:
    while data:
        data = data[file.write(data) :]
