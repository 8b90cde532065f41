"""Opens and checks the club's one SQLite file, and provides its transactions and errors.

The schema is in `migrations.py`.
"""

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
"""The mark in SQLite's header that tells a club's database from another program's."""
SCHEMA_VERSION: Final = len(STEPS)
_LOCK_TIMEOUT_SECONDS: Final = 30


class ClubError(PitchError):
    """A request that the club cannot carry out. Its message is a sentence for the user."""


class StorageError(ClubError):
    """A failure of the database's file or disk, as opposed to a change that the club refuses."""


class DamagedError(StorageError):
    """A file that is not a sound club database."""


@contextmanager
def explaining_errors(path: Path) -> Iterator[None]:
    """Turn errors from SQLite and the disk into a `StorageError` that names the file."""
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
    """Run the block as one transaction, which is on disk when the block ends.

    Inside another transaction, the block is simply part of that one.
    """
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
    """Connect to an existing SQLite file, without checking or migrating it.

    It is opened by its path, because SQLite refuses the URI of a network share.
    """
    path.stat()  # SQLite would make a missing file.
    db = sqlite3.connect(path.absolute(), timeout=_LOCK_TIMEOUT_SECONDS, isolation_level=None)
    db.execute("PRAGMA fullfsync = ON")  # On macOS, fsync alone does not flush the drive.
    return db


def schema_version(db: sqlite3.Connection, path: Path) -> int:
    """Return the schema's version. Raise for another program's file, or a newer pitchnet's."""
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
    """Open the club's database in `folder`, creating or migrating it if need be."""
    path = folder / FILE_NAME
    with explaining_errors(path):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():  # Closing a file that SQLite has open would drop its locks.
            path.touch(mode=0o600)
        db = connect(path)
        try:
            is_outdated = schema_version(db, path) < SCHEMA_VERSION
            _use_wal(db)
            db.execute("PRAGMA synchronous = FULL")
            db.execute("PRAGMA wal_autocheckpoint = 1")  # So a plain file copy lacks nothing.
            db.execute("PRAGMA foreign_keys = ON")
            if is_outdated:
                _migrate(db, path)
        except BaseException:
            db.close()
            raise
    return db


def referee_identity(db: sqlite3.Connection) -> Identity:
    """Return the club's own key pair, with which its referee signs rulings."""
    return Identity(db.execute("SELECT referee_secret FROM club").fetchone()[0])


def _use_wal(db: sqlite3.Connection) -> None:
    """Switch to write-ahead logging, so that readers never wait.

    SQLite does not wait for the lock that this one change needs, so it is retried here.
    """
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
        version = schema_version(db, path)  # Another process may have come first.
        for step in STEPS[version:]:
            step(db)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def check_database(folder: Path) -> None:
    """Raise `ClubError` if the database in `folder` could not be used. Nothing is changed."""
    path = folder / FILE_NAME
    with explaining_errors(path):
        nearest = next(part for part in (path, *path.absolute().parents) if part.exists())
        is_blocked_by_file = nearest != path and not nearest.is_dir()
        if is_blocked_by_file or not os.access(nearest, os.W_OK):
            raise ClubError(f"data: this user cannot keep a database in {folder}.")
        if nearest == path:
            with closing(connect(path)) as db:
                check_integrity(db, path)


def check_integrity(db: sqlite3.Connection, path: Path) -> int:
    """Read the whole file, and raise `DamagedError` if it is damaged. Return its schema version."""
    version = schema_version(db, path)
    if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        raise DamagedError(f"{path} is damaged.")
    return version
