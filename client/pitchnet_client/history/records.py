"""Saves and opens the records of games in the home folder.

Each game has one main file, named by its time and its table's id. Saving never loses a game: a
stale log does not replace a fuller one, and an ending that is replaced gets a file of its own.
"""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pitchnet.errors import PitchError
from pitchnet.table import MAX_RECORD_BYTES, Log, read_record, write_record
from pitchnet_client.history.games import PastGame
from pitchnet_client.history.index import IndexedFile, add_to_index, stamp_of
from pitchnet_client.history.results import rulings_of
from pitchnet_client.history.summary import RecordSummary, summary_of
from pitchnet_client.storage.home import home_folder, write_private
from pitchnet_client.storage.user_files import read_own_file


def records_folder() -> Path:
    """Return the folder of records, making it if need be."""
    return home_folder("records")


def record_path(game: PastGame) -> Path:
    """Return the path of a past game's record."""
    return records_folder() / game.file


def open_record(path: Path) -> Log:
    """Read and verify a record of the home folder, or raise a `PitchError`."""
    return read_record(read_own_file(path, MAX_RECORD_BYTES))


def is_played_out(log: Log) -> bool:
    """Check whether the game was won at cards, rather than unfinished or ended early."""
    return log.state.ending is not None and log.state.ending.kind == "won"


def has_finished_record(table_id: bytes) -> bool:
    """Check whether a saved record of this table has an ending. Only its own files are opened."""
    logs = map(_saved_log, records_folder().glob(f"*-{table_id[:6].hex()}*.pitch"))
    return any(log and log.table_id == table_id and log.state.ending for log in logs)


def save_record(log: Log, key: bytes) -> Path:
    """Save a log as its table's record, and return the file's path.

    An unfinished log does not replace a file that holds more of the game. `key` is the player's
    public key, for whom the index summarises the game.
    """
    try:
        path = _path_for(log.table_id, log.opening.opened_at)
        saved = _saved_log(path)
        if saved and _goes_further(saved, log):
            return path
        if saved and saved.state.ending and saved.head.after != log.head.after:
            _keep_earlier_ending(path, saved, log)
        record = write_record(log)
        return store_record(record, summary_of(record, log, key), key)
    except OSError as error:
        raise PitchError(
            f"The game's record could not be saved: {error.strerror or error}. "
            "Nothing is lost: put that right, then run pitchnet resume."
        ) from None


def store_record(
    record: bytes, summary: RecordSummary, key: bytes, *, beside: bool = False
) -> Path:
    """Write a verified record, add its summary to the index, and return its path.

    It overwrites the game's main file. With `beside` it goes to a second file instead, as does
    another player's ending that has come to count.
    """
    path = _path_for(bytes.fromhex(summary.game.table), summary.game.time)
    if beside:
        path = path.with_stem(f"{path.stem}-agreed")
    write_private(path, record)
    add_to_index(key, [IndexedFile(path.name, stamp_of(path), summary.digest)], [summary])
    return path


def _path_for(table_id: bytes, opened_at: int) -> Path:
    opened = datetime.fromtimestamp(0, UTC) + timedelta(seconds=opened_at)
    return records_folder() / f"{opened:%Y-%m-%d-%H%M}-{table_id[:6].hex()}.pitch"


def _saved_log(path: Path) -> Log | None:
    with suppress(PitchError):
        return open_record(path)
    return None


def _goes_further(saved: Log, log: Log) -> bool:
    """Check whether `saved` has more of the game than `log`, as after restoring a backup."""
    if log.state.ending:
        return False
    is_longer = saved.head.number > log.head.number
    continues = is_longer and saved.follows(log.head.number, log.head.after)
    return continues or saved.state.ending is not None


def _keep_earlier_ending(path: Path, saved: Log, log: Log) -> None:
    """Copy a finished record to a new file, before a late forfeit, vote or proof replaces it.

    The history reads only files that end in `.pitch`. The earlier ending keeps that suffix if it
    needed no vote, or was won at cards and then cut short. A proof of cheating undoes even those.
    """
    was_cut_short = is_played_out(saved) and not is_played_out(log)
    if log.state.ending and log.state.ending.kind == "cheated":
        suffix = "-played.disproved"
    elif was_cut_short or not rulings_of(saved):
        suffix = "-played.pitch"
    else:
        suffix = "-played.overruled"
    name = f"{path.stem}-{saved.head.after[:3].hex()}{suffix}"
    write_private(path.with_name(name), write_record(saved))
