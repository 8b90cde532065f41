"""Stores a party's chat and its latest roll beside a game's journal, for use on resuming.

The roll is the host's list of who belongs to the party. The file is deleted with the journal.
"""

from contextlib import suppress
from pathlib import Path
from typing import Final

from msgspec import Struct

from pitchnet.errors import WireError
from pitchnet.party.chat import ChatLine
from pitchnet.party.messages import Roll
from pitchnet.wire.codec import Decoder, encode
from pitchnet_client.storage.home import write_private
from pitchnet_client.storage.reading import read_stored


class _File(Struct):
    version: int
    lines: tuple[ChatLine, ...]
    roll: Roll | None = None
    """Version 1 has none."""


_VERSION: Final = 2
_MAX_BYTES: Final = 2**20
_decode: Final = Decoder[_File](_File, _MAX_BYTES)


def chat_path(journal: Path) -> Path:
    """Return the path of the chat file that belongs to the journal at this path."""
    return journal.with_suffix(".chat")


def load_chat(journal: Path) -> tuple[tuple[ChatLine, ...], Roll | None]:
    """Return the chat and the roll saved beside a journal. An unreadable file counts as empty."""
    with suppress(OSError, WireError):
        file = _decode(read_stored(chat_path(journal), _MAX_BYTES))
        if file.version <= _VERSION:
            return file.lines, file.roll
    return (), None


def save_chat(journal: Path, lines: tuple[ChatLine, ...], roll: Roll) -> None:
    """Save the chat and the roll beside a journal. A failure to write is ignored."""
    with suppress(OSError):  # No game stops for the sake of its chat.
        write_private(chat_path(journal), encode(_File(_VERSION, lines, roll)))
