"""Copies the club's database to a backup, and puts a backup in its place."""

import secrets
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Final, NamedTuple

from pitchnet_lobby.club.database import (
    FILE_NAME,
    ClubError,
    DamagedError,
    check_sound,
    connect,
    explained,
    open_database,
    version_of,
)
from pitchnet_lobby.club.restoring import is_same_club, keep_doors_shut, withdraw_secrets

_DRAFT_SUFFIX: Final = ".pitchnet-partial"
_SCRATCH_PREFIX: Final = "pitchnet-restoring-"
_STALE_DRAFT_SECONDS: Final = 600
_AFTER_DAMAGE: Final = (
    "The database was damaged, so the page's link and all unused codes are withdrawn. Repeat any "
    "ban, removal or rekey since the backup, and restart the lobby if it is running."
)


def back_up(folder: Path, target: Path) -> None:
    """Write one consistent file, whatever the lobby is writing meanwhile."""
    path = folder / FILE_NAME
    if not path.exists():
        raise ClubError(f"There is no {path} to back up.")
    if target.exists():
        raise ClubError(f"{target} is already there. Choose a new name for the backup.")
    if not target.parent.is_dir():
        raise ClubError(f"There is no folder {target.parent}.")
    draft = target.with_name(target.name + _DRAFT_SUFFIX)
    with explained(path):
        for stale in target.parent.glob(f"*{_DRAFT_SUFFIX}"):  # Of backups that were killed.
            with suppress(OSError):
                if stale == draft or stale.stat().st_mtime < time.time() - _STALE_DRAFT_SECONDS:
                    stale.unlink()
        draft.touch(mode=0o600, exist_ok=False)
        try:
            with closing(connect(path)) as live, closing(connect(draft)) as copy:
                version_of(live, path)
                copy.execute("PRAGMA journal_mode = OFF")
                live.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


class Restored(NamedTuple):
    """The file that keeps what a restore replaced, and sentences on what it left as it was."""

    kept: Path | None
    remarks: list[str]


def restore(folder: Path, source: Path) -> Restored:
    """Put a backup in place, in one transaction. Whoever is shut out now stays out."""
    if not source.is_file():
        raise ClubError(f"There is no file {source}.")
    with explained(source), closing(connect(source)) as backup:
        if not check_sound(backup, source):
            raise DamagedError(f"{source} is empty.")
        with explained(folder / FILE_NAME), _draft_of(backup, folder) as draft:
            kept, was_sound = _set_aside(folder)
            with closing(open_database(folder)) as live:
                remarks = []
                if not was_sound:
                    withdraw_secrets(draft)
                    remarks = [_AFTER_DAMAGE]
                elif is_same_club(live, draft):
                    remarks = keep_doors_shut(live, draft)
                draft.backup(live)
                live.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # Or a lobby keeps two copies.
    return Restored(kept, remarks)


@contextmanager
def _draft_of(backup: sqlite3.Connection, folder: Path) -> Iterator[sqlite3.Connection]:
    """Open a copy of the backup with today's schema, to change before the lobby sees it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for stale in folder.glob(f"{_SCRATCH_PREFIX}*"):  # Of restores that were killed.
        shutil.rmtree(stale, ignore_errors=True)
    with TemporaryDirectory(prefix=_SCRATCH_PREFIX, dir=folder) as scratch:
        with closing(open_database(Path(scratch))) as empty:
            backup.backup(empty)
        with closing(open_database(Path(scratch))) as draft:
            yield draft


def _set_aside(folder: Path) -> tuple[Path | None, bool]:
    """Keep the present database under another name. Gives that, and whether it was sound."""
    path = folder / FILE_NAME
    if not path.exists():
        return None, True
    kept = folder / f"before-restore-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}.db"
    try:
        with explained(path), closing(connect(path)) as present:
            check_sound(present, path)
    except DamagedError:
        for suffix in ("", "-wal", "-shm"):
            if (part := Path(f"{path}{suffix}")).exists():
                part.replace(f"{kept}{suffix}")
        return kept, False
    back_up(folder, kept)
    return kept, True
