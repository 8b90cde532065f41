"""Copies the club's database to a backup, and puts a backup in its place."""

import secrets
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Final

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

_DRAFT_SUFFIX: Final = ".pitchnet-partial"
_STALE_DRAFT_SECONDS: Final = 600


def back_up(folder: Path, target: Path) -> None:
    """One consistent file, whatever the lobby is writing meanwhile."""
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


def restore(folder: Path, source: Path) -> Path | None:
    """Put a backup in place, in one transaction. Gives the file that keeps what was replaced."""
    if not source.is_file():
        raise ClubError(f"There is no file {source}.")
    with explained(source), closing(connect(source)) as backup:
        if not check_sound(backup, source):
            raise DamagedError(f"{source} is empty.")
        kept = _set_aside(folder)
        with explained(folder / FILE_NAME), closing(open_database(folder)) as live:
            backup.backup(live)
            live.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # Or a running lobby keeps two copies.
    open_database(folder).close()  # The backup may have an older schema.
    return kept


def _set_aside(folder: Path) -> Path | None:
    path = folder / FILE_NAME
    if not path.exists():
        return None
    kept = folder / f"before-restore-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}.db"
    try:
        back_up(folder, kept)
    except DamagedError:
        for suffix in ("", "-wal", "-shm"):
            if (part := Path(f"{path}{suffix}")).exists():
                part.replace(f"{kept}{suffix}")
    return kept
