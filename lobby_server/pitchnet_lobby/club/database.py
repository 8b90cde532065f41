"""The club's one SQLite file: its schema and its transactions."""

import os
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Final

from pitchnet.errors import PitchError

FILE_NAME: Final = "club.db"
APPLICATION_ID: Final = int.from_bytes(b"Ptch")
_LOCK_PATIENCE_SECONDS: Final = 30

# Step N takes the schema from version N to N + 1. A released step never changes.
_MIGRATIONS: Final = (
    """
    CREATE TABLE club (referee_secret BLOB NOT NULL);
    CREATE TABLE players (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        folded_name TEXT NOT NULL UNIQUE,
        status TEXT NOT NULL CHECK (status IN ('member', 'guest', 'banned'))
    );
    CREATE TABLE keys (
        key BLOB PRIMARY KEY,
        player INTEGER NOT NULL REFERENCES players,
        retired INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX keys_by_player ON keys (player);
    CREATE TABLE codes (
        player INTEGER PRIMARY KEY REFERENCES players,
        hash BLOB NOT NULL UNIQUE,
        expires INTEGER NOT NULL
    );
    CREATE TABLE seasons (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL UNIQUE COLLATE NOCASE,
        started INTEGER NOT NULL
    );
    CREATE TABLE games (
        id INTEGER PRIMARY KEY,
        table_id BLOB NOT NULL UNIQUE,
        season INTEGER NOT NULL REFERENCES seasons,
        time INTEGER NOT NULL,
        rules TEXT NOT NULL,
        ending TEXT NOT NULL,
        record BLOB NOT NULL
    );
    CREATE INDEX games_by_season ON games (season);
    CREATE TABLE seats (
        game INTEGER NOT NULL REFERENCES games,
        seat INTEGER NOT NULL,
        player INTEGER NOT NULL REFERENCES players,
        side INTEGER NOT NULL,
        score INTEGER NOT NULL,
        won INTEGER NOT NULL,
        PRIMARY KEY (game, seat)
    );
    CREATE TABLE ratings (
        season INTEGER NOT NULL REFERENCES seasons,
        player INTEGER NOT NULL REFERENCES players,
        mu REAL NOT NULL,
        sigma REAL NOT NULL,
        games INTEGER NOT NULL,
        wins INTEGER NOT NULL,
        PRIMARY KEY (season, player)
    )
    """,
    """
    CREATE TABLE events (
        id INTEGER PRIMARY KEY,
        name TEXT NOT NULL,
        folded_name TEXT NOT NULL,
        finished INTEGER NOT NULL,
        content BLOB NOT NULL
    );
    CREATE INDEX events_by_state ON events (finished);
    CREATE TABLE organisers (player INTEGER PRIMARY KEY REFERENCES players);
    CREATE TABLE acts (
        id INTEGER PRIMARY KEY,
        time INTEGER NOT NULL,
        who TEXT NOT NULL,
        event INTEGER REFERENCES events,
        text TEXT NOT NULL
    );
    CREATE TABLE voids (game INTEGER PRIMARY KEY REFERENCES games, reason TEXT NOT NULL);
    CREATE TABLE stories (game INTEGER PRIMARY KEY REFERENCES games, story BLOB NOT NULL);
    CREATE TABLE page_link (secret TEXT NOT NULL)
    """,
)
SCHEMA_VERSION: Final = len(_MIGRATIONS)


class ClubError(PitchError):
    """Something that the club's database cannot do."""


class DamagedError(ClubError):
    """A file that is not a sound club database."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn what SQLite and the disk raise into a sentence."""
    try:
        yield
    except sqlite3.OperationalError as error:
        raise ClubError(f"{path} cannot be used: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise DamagedError(f"{path} is not a sound club database: {error}.") from None
    except OSError as error:
        raise ClubError(f"{error.filename or path} cannot be used: {error.strerror}.") from None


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
        for step in _MIGRATIONS[version:]:
            for statement in step.split(";"):
                db.execute(statement)
        if not version:
            db.execute("INSERT INTO club VALUES (?)", (secrets.token_bytes(32),))
            db.execute("INSERT INTO seasons VALUES (1, 'Season 1', ?)", (int(time.time()),))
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
