"""Saved games."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from pitchnet.errors import PitchError
from pitchnet.table import Log, write_record
from pitchnet_client.history.shelf import note_record
from pitchnet_client.home import home_folder, write_private


def records_folder() -> Path:
    return home_folder("records")


def save_record(log: Log, key: bytes) -> Path:
    """A table always has the same file, so saving it again replaces the earlier state."""
    opened = datetime.fromtimestamp(0, UTC) + timedelta(seconds=log.opening.opened_at)
    try:
        path = records_folder() / f"{opened:%Y-%m-%d-%H%M}-{log.table_id[:6].hex()}.pitch"
        write_private(path, write_record(log))
    except OSError as error:
        raise PitchError(
            f"The game's record could not be saved: {error.strerror or error}. "
            "Nothing is lost: put that right, then run pitchnet resume."
        ) from None
    note_record(path, log, key)
    return path
