"""The club's one SQLite file: its schema and its transactions."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Final

from pitchnet.errors import PitchError
from pitchnet.identity import Identity
from pitchnet_lobby.club.migrations import STEPS

FILE_NAME: Final = "club.db"
APPLICATION_ID: Final = int.from_bytes(b"Ptch")
SCHEMA_VERSION: Final = len(STEPS)
_LOCK_PATIENCE_SECONDS: Final = 30


class ClubError(PitchError):
    """Something that the club's database cannot do."""


class StorageError(ClubError):
    """Trouble with the database's file, as against a change that the club refuses."""


class DamagedError(StorageError):
    """A file that is not a sound club database."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn what SQLite and the disk raise into a sentence."""
    try:
        yield
    except sqlite3.OperationalError as error:
        raise StorageError(f"{path} cannot be used: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise DamagedError(f"{path} is not a sound club database: {error}.") from None
    except OSError as error:
        where = error.filename or path
        raise StorageError(f"{where} cannot be used: {error.strerror}.") from None


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """All or nothing, and on disk when the block ends. Inside another, it is part of that one."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.execute("COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")


def connect(path: Path) -> sqlite3.Connection:
    """Open a file that exists, by its path: SQLite refuses the URI of a network share."""
    path.stat()  # SQLite would make a missing file.
    db = sqlite3.connect(path.absolute(), timeout=_LOCK_PATIENCE_SECONDS, isolation_level=None)
    db.execute("PRAGMA fullfsync = ON")  # On macOS, fsync alone does not flush the drive.
    return db


def version_of(db: sqlite3.Connection, path: Path) -> int:
    """Give the schema's version. Refuses another program's file, and a newer pitchnet's."""
    application, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != APPLICATION_ID and (tables or version):
        raise DamagedError(f"{path} is another program's database.")
    if version > SCHEMA_VERSION:
        raise ClubError(f"{path} was written by a newer pitchnet. Upgrade to use it.")
    return int(version)


def open_database(folder: Path) -> sqlite3.Connection:
    """Open it, having made it or brought it up to date if need be."""
    path = folder / FILE_NAME
    with explained(path):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():  # Closing a file that SQLite has open would drop its locks.
            path.touch(mode=0o600)
        db = connect(path)
        try:
            outdated = version_of(db, path) < SCHEMA_VERSION
            _use_wal(db)
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA wal_autocheckpoint = 1")  # So a plain copy lacks nothing.
            db.execute("PRAGMA foreign_keys = ON")
            if outdated:
                _migrate(db, path)
        except BaseException:
            db.close()
            raise
    return db


def referee_of(db: sqlite3.Connection) -> Identity:
    """Give the club's own key, which signs its rulings."""
    return Identity(db.execute("SELECT referee_secret FROM club").fetchone()[0])


def _use_wal(db: sqlite3.Connection) -> None:
    """Readers then never wait. SQLite does not wait for the lock that this one change needs."""
    for tries_left in reversed(range(100)):
        try:
            db.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not tries_left:
                raise
            time.sleep(0.05)
        else:
            return


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    with transaction(db):
        version = version_of(db, path)  # Another process may have come first.
        for step in STEPS[version:]:
            step(db)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def check_database(folder: Path) -> None:
    """Say what would stop `open_database`, and change nothing."""
    path = folder / FILE_NAME
    with explained(path):
        nearest = next(it for it in (path, *path.absolute().parents) if it.exists())
        if (nearest != path and not nearest.is_dir()) or not os.access(nearest, os.W_OK):
            raise ClubError(f"data: this user cannot keep a database in {folder}.")
        if nearest == path:
            with closing(connect(path)) as db:
                check_sound(db, path)


def check_sound(db: sqlite3.Connection, path: Path) -> int:
    """Read the whole file for damage, and give its schema's version."""
    version = version_of(db, path)
    if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise DamagedError(f"{path} is damaged.")
    return version
