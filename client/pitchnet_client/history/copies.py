"""Writes the extra copy of a game's record that `--record FILE` asks for.

The copy may replace only an empty file or another copy of a record, so a mistyped name loses
nothing else.
"""

import os
from functools import partial
from pathlib import Path

from pitchnet.errors import PitchError
from pitchnet.table import Log, write_record
from pitchnet.table.log.record import RECORD_PREFIX
from pitchnet.wording.text import clean_text
from pitchnet_client.storage.home import home_path
from pitchnet_client.storage.reading import open_without_waiting, read_start


def copy_path(typed: str) -> Path:
    """Return the typed path, or raise a `PitchError` if a record may not be written there."""
    path = Path(os.path.expanduser(typed))  # noqa: PTH111 (pathlib's raises for an unknown user)
    try:
        reason = _reason_against(path)
    except OSError as error:
        reason = f"cannot be used: {error.strerror or error}"
    if reason:
        raise PitchError(f"{clean_text(typed, 400)!r} {reason}")
    return path


def write_copy(path: Path, log: Log) -> None:
    """Write the log as a record at `path`, or raise a `PitchError`.

    The path is checked again, since a file may have appeared there during the game.
    """
    try:
        if reason := _reason_against(path):
            raise PitchError(f"Cannot write the record to {path}, which {reason}.")
        with open(path, "wb", opener=partial(open_without_waiting, mode=0o666)) as file:
            file.write(write_record(log))
    except OSError as error:
        raise PitchError(f"Cannot write the record to {path}: {error.strerror or error}.") from None


def _reason_against(path: Path) -> str:
    """Return why a record may not be written at `path`, or "" if it may."""
    if path.is_dir() or not path.parent.is_dir():
        return "is not a file in a folder that exists"
    if not path.exists() or path.is_fifo() or path.is_char_device():
        return ""
    if path.resolve().parent == (home_path() / "records").resolve():
        return "is a game of your history. Name another file"
    if read_start(path, len(RECORD_PREFIX)) not in (b"", RECORD_PREFIX):
        return "holds something other than a record. Name another file"
    return ""
