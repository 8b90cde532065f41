"""Writing a game's log as a file, called a record, and reading it back, which also verifies it.

A record begins with the line `pitchnet record 3`. The opening and each entry follow, each behind a
4-byte length. It ends with a length of 0 and the SHA-256 of all before it, which tells a cut-off
file from an unfinished game.
"""

import hashlib
import re
from typing import Final

from pitchnet.errors import PitchError, UpgradeError
from pitchnet.table.log.entries import Entry
from pitchnet.table.log.log import Added, Log
from pitchnet.table.log.opening import GAME_FORMAT
from pitchnet.wire.codec import Decoder, encode

RECORD_PREFIX: Final = b"pitchnet record "
MAX_RECORD_BYTES: Final = 64 * 1024 * 1024
MAX_RECORD_DEALS: Final = 4000
"""More deals than fit in a record with a full deck. Memory grows with their square."""

_LENGTH_BYTES: Final = 4
_decode_entry: Final = Decoder[Entry](Entry)


class RecordError(PitchError):
    """A file is not a record, or is damaged. The message says where."""


def is_record(data: bytes) -> bool:
    """Return whether the data begins as a record does. Nothing is verified."""
    return data.startswith(RECORD_PREFIX)


def write_record(log: Log) -> bytes:
    """Return the record of a game, finished or not."""
    pieces = [log.opening_bytes, *map(encode, log.deciding_entries()), b""]
    content = _heading(log) + b"".join(
        len(piece).to_bytes(_LENGTH_BYTES) + piece for piece in pieces
    )
    return content + hashlib.sha256(content).digest()


def read_record(data: bytes) -> Log:
    """Return the log in a record, checking every signature, shuffle and move.

    Raise `RecordError` if the file is damaged. A cheat is not an error: see `log.state.ending`.
    """
    offset = _check_heading(data)
    log: Log | None = None
    while size := _size_at(data, offset):
        piece = data[offset + _LENGTH_BYTES : offset + _LENGTH_BYTES + size]
        try:
            if log is None:
                log = Log(piece)
            else:
                _add(log, _decode_entry(piece))
        except UpgradeError as error:
            raise RecordError(str(error)) from None
        except PitchError as error:
            place = f"step {log.head.number}" if log else "the opening"
            raise RecordError(f"The record is damaged at byte {offset}, {place}. {error}") from None
        offset += _LENGTH_BYTES + size
    checksum_at = offset + _LENGTH_BYTES
    if log is None or data[checksum_at:] != hashlib.sha256(data[:checksum_at]).digest():
        raise RecordError(f"The record is damaged: its checksum, at byte {checksum_at}, is wrong.")
    if not data.startswith(_heading(log)):
        raise RecordError("The record is damaged: its first line names the wrong format.")
    return log


def _heading(log: Log) -> bytes:
    return b"%s%d\n" % (RECORD_PREFIX, log.opening.protocol)


def _add(log: Log, entry: Entry) -> None:
    # Only the second half of a contradiction, or an open vote, follows a step already decided.
    if entry.step < log.head.number - 1:
        raise RecordError("The entry is out of order.")
    if len(log.state.past) >= MAX_RECORD_DEALS:
        raise RecordError(f"A record holds at most {MAX_RECORD_DEALS} deals.")
    match log.add(entry):
        case Added.KNOWN:
            raise RecordError("An entry is there twice.")
        case Added.UNPLACED:
            raise RecordError("The entry does not follow from what is before it.")


def _check_heading(data: bytes) -> int:
    """Check the record's first line and its size, and return the offset after that line."""
    heading = re.match(RECORD_PREFIX + rb"([1-9]\d{0,5})\n", data)
    if heading is None:
        raise RecordError("This is not a pitchnet record, or its first line is damaged.")
    version = int(heading[1])
    if version > GAME_FORMAT:
        raise RecordError(f"This record has format {version}, and needs a newer pitchnet.")
    if len(data) > MAX_RECORD_BYTES:
        raise RecordError(f"A record is at most {MAX_RECORD_BYTES // 2**20} MiB.")
    return heading.end()


def _size_at(data: bytes, offset: int) -> int:
    """Return the length of the piece at this offset, checking that all of it is there."""
    size = int.from_bytes(data[offset : offset + _LENGTH_BYTES])
    if offset + _LENGTH_BYTES + size > len(data):
        raise RecordError(f"The record is cut off or damaged at byte {offset}.")
    return size
