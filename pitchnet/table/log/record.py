"""A game as a file. Reading a record is verifying it.

`pitchnet record 3\\n`, then pieces, each behind a 4-byte length: the opening, and each entry. Then
a length of 0 and the SHA-256 of all before it, which tells a cut-off file from an unfinished game.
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
"""More than fit with a full deck. Memory grows with the square of the deals."""

_decode_entry: Final = Decoder[Entry](Entry)


class RecordError(PitchError):
    """A file that is no record, or is damaged. The message says where."""


def is_record(data: bytes) -> bool:
    return data.startswith(RECORD_PREFIX)


def write_record(log: Log) -> bytes:
    pieces = [log.opening_bytes, *map(encode, log.deciding_entries()), b""]
    content = _heading(log) + b"".join(len(piece).to_bytes(4) + piece for piece in pieces)
    return content + hashlib.sha256(content).digest()


def read_record(data: bytes) -> Log:
    """Check every signature, shuffle and move. A cheat is no error: see `log.state.ending`."""
    offset = _check_heading(data)
    log: Log | None = None
    while size := _size_at(data, offset):
        piece = data[offset + 4 : offset + 4 + size]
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
        offset += 4 + size
    if log is None or data[offset + 4 :] != hashlib.sha256(data[: offset + 4]).digest():
        raise RecordError(f"The record is damaged: its checksum, at byte {offset + 4}, is wrong.")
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
    heading = re.match(RECORD_PREFIX + rb"([1-9]\d{0,5})\n", data)
    if heading is None:
        raise RecordError("This is not a pitchnet record, or its first line is damaged.")
    if (version := int(heading[1])) > GAME_FORMAT:
        raise RecordError(f"This record has format {version}, and needs a newer pitchnet.")
    if len(data) > MAX_RECORD_BYTES:
        raise RecordError(f"A record is at most {MAX_RECORD_BYTES // 2**20} MiB.")
    return heading.end()


def _size_at(data: bytes, offset: int) -> int:
    size = int.from_bytes(data[offset : offset + 4])
    if offset + 4 + size > len(data):
        raise RecordError(f"The record is cut off or damaged at byte {offset}.")
    return size
