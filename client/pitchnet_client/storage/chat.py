"""The chat of an unfinished game's party, and its latest roll. It goes when the journal does."""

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
    return journal.with_suffix(".chat")


def load_chat(journal: Path) -> tuple[tuple[ChatLine, ...], Roll | None]:
    with suppress(OSError, WireError):
        file = _decode(read_stored(chat_path(journal), _MAX_BYTES))
        if file.version <= _VERSION:
            return file.lines, file.roll
    return (), None


def save_chat(journal: Path, lines: tuple[ChatLine, ...], roll: Roll) -> None:
    with suppress(OSError):  # No game stops for the sake of its chat.
        write_private(chat_path(journal), encode(_File(_VERSION, lines, roll)))
