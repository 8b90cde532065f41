"""Backs up the club's database to a file, and restores it. Both are safe while a lobby runs."""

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
    check_integrity,
    connect,
    explaining_errors,
    open_database,
    schema_version,
)
from pitchnet_lobby.club.restoring import carry_over_exclusions, is_same_club, withdraw_secrets

_DRAFT_SUFFIX: Final = ".pitchnet-partial"
_SCRATCH_PREFIX: Final = "pitchnet-restoring-"
_STALE_DRAFT_SECONDS: Final = 600
_AFTER_DAMAGE: Final = (
    "The database was damaged, so the page's link and all unused codes are withdrawn. Repeat any "
    "ban, removal or rekey since the backup, and restart the lobby if it is running."
)


def back_up(folder: Path, target: Path) -> None:
    """Copy the database in `folder` to the new file `target`.

    The copy is consistent, whatever the lobby writes meanwhile, and gets its name only when whole.
    """
    path = folder / FILE_NAME
    if not path.exists():
        raise ClubError(f"There is no {path} to back up.")
    if target.exists():
        raise ClubError(f"{target} is already there. Choose a new name for the backup.")
    if not target.parent.is_dir():
        raise ClubError(f"There is no folder {target.parent}.")
    draft = target.with_name(target.name + _DRAFT_SUFFIX)
    with explaining_errors(path):
        _remove_stale_drafts(draft)
        draft.touch(mode=0o600, exist_ok=False)
        try:
            with closing(connect(path)) as live, closing(connect(draft)) as copy:
                schema_version(live, path)  # Refuses a file that this release cannot read.
                copy.execute("PRAGMA journal_mode = OFF")
                live.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _remove_stale_drafts(draft: Path) -> None:
    """Remove the unfinished files that killed backups left in the folder of a new `draft`."""
    for stale in draft.parent.glob(f"*{_DRAFT_SUFFIX}"):
        with suppress(OSError):
            if stale == draft or stale.stat().st_mtime < time.time() - _STALE_DRAFT_SECONDS:
                stale.unlink()


class RestoreReport(NamedTuple):
    """What to tell the user after a restore."""

    kept: Path | None
    """The file that now holds the replaced database, if there was one."""
    remarks: list[str]
    """Sentences on where the club now differs from the backup, such as a ban that was kept."""


def restore(folder: Path, source: Path) -> RestoreReport:
    """Replace the database in `folder` with the backup `source`, in one transaction.

    The replaced database is kept under another name. Whoever is shut out now stays out.
    """
    if not source.is_file():
        raise ClubError(f"There is no file {source}.")
    with explaining_errors(source), closing(connect(source)) as backup:
        if not check_integrity(backup, source):
            raise DamagedError(f"{source} is empty.")
        with explaining_errors(folder / FILE_NAME), _migrated_copy(backup, folder) as draft:
            kept, was_sound = _keep_present_database(folder)
            with closing(open_database(folder)) as live:
                remarks = []
                if not was_sound:
                    withdraw_secrets(draft)
                    remarks = [_AFTER_DAMAGE]
                elif is_same_club(live, draft):
                    remarks = carry_over_exclusions(live, draft)
                draft.backup(live)
                # Otherwise a running lobby keeps a second copy in its write-ahead log.
                live.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return RestoreReport(kept, remarks)


@contextmanager
def _migrated_copy(backup: sqlite3.Connection, folder: Path) -> Iterator[sqlite3.Connection]:
    """Open a copy of the backup with the current schema, to change before the lobby sees it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for stale in folder.glob(f"{_SCRATCH_PREFIX}*"):  # Left by restores that were killed.
        shutil.rmtree(stale, ignore_errors=True)
    with TemporaryDirectory(prefix=_SCRATCH_PREFIX, dir=folder) as scratch:
        with closing(open_database(Path(scratch))) as empty:
            backup.backup(empty)
        with closing(open_database(Path(scratch))) as draft:
            yield draft


def _keep_present_database(folder: Path) -> tuple[Path | None, bool]:
    """Keep the present database under another name. Return that path, and whether it was sound."""
    path = folder / FILE_NAME
    if not path.exists():
        return None, True
    kept = folder / f"before-restore-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}.db"
    try:
        with explaining_errors(path), closing(connect(path)) as present:
            check_integrity(present, path)
    except DamagedError:
        for suffix in ("", "-wal", "-shm"):
            part = Path(f"{path}{suffix}")
            if part.exists():
                part.replace(f"{kept}{suffix}")
        return kept, False
    back_up(folder, kept)
    return kept, True
