"""A SQLite cache of the records' summaries, so that no record is verified twice.

Summaries are kept by the hash of the record, so they survive a rename or a copy. The database also
lists the games that other members of a regular table have and this player lacks.

A damaged database is made again. If it cannot be written, the history is still right, but slow.
"""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Final, NamedTuple

import msgspec

from pitchnet_client.history.summary import RecordSummary
from pitchnet_client.storage.home import home_folder

INDEX_VERSION: Final = 4
"""Part of the file's name. Raise it whenever a `RecordSummary` of the same record would differ."""
_SCHEMA: Final = """
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS summaries (
    digest BLOB, player BLOB, summary BLOB, PRIMARY KEY (digest, player));
CREATE TABLE IF NOT EXISTS files (name BLOB PRIMARY KEY, stamp TEXT, digest BLOB) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS wanted (
    charter BLOB, member BLOB, tag BLOB, PRIMARY KEY (charter, member, tag)) WITHOUT ROWID;
"""
_TEMPORARY_ERRORS: Final = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_READONLY")
_decoder: Final = msgspec.msgpack.Decoder(RecordSummary)


class IndexedFile(NamedTuple):
    """A record's file name, with its `stamp_of` and the hash of its content at that time.

    While the stamp stays the same, the file need not be hashed again.
    """

    name: str
    stamp: str
    digest: bytes


class Index(NamedTuple):
    """The index as it was read: files by name, and summaries by digest."""

    files: dict[str, IndexedFile]
    summaries: dict[bytes, RecordSummary]


def stamp_of(path: Path) -> str:
    """Return a string that changes whenever the file does, or "" if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def load_index(key: bytes) -> Index:
    """Read the indexed files, and the summaries made for the player with this key."""
    index = Index({}, {})
    with _database() as database:
        for (data,) in database.execute("SELECT summary FROM summaries WHERE player = ?", [key]):
            with suppress(msgspec.DecodeError, ValueError, TypeError):
                summary = _decoder.decode(data)
                index.summaries[summary.digest] = summary
        for name, stamp, digest in database.execute("SELECT name, stamp, digest FROM files"):
            file = IndexedFile(os.fsdecode(name), stamp, digest)
            index.files[file.name] = file
    return index


def add_to_index(
    key: bytes, files: Iterable[IndexedFile], summaries: Iterable[RecordSummary]
) -> None:
    """Add or replace these files, and these summaries made for the player with this key."""
    with _database() as database:
        database.executemany(
            "REPLACE INTO summaries VALUES (?, ?, ?)",
            [(summary.digest, key, msgspec.msgpack.encode(summary)) for summary in summaries],
        )
        database.executemany(
            "REPLACE INTO files VALUES (?, ?, ?)",
            [(os.fsencode(file.name), file.stamp, file.digest) for file in files],
        )


def drop_from_index(names: Iterable[str]) -> None:
    """Remove these file names, and any summary whose record is no longer in any file."""
    with _database() as database:
        database.executemany("DELETE FROM files WHERE name = ?", [[os.fsencode(n)] for n in names])
        database.execute("DELETE FROM summaries WHERE digest NOT IN (SELECT digest FROM files)")


def note_wanted(charter_id: bytes, member: bytes, tags: Iterable[bytes]) -> None:
    """Store the games of a regular table that `member` has and this player lacks.

    `tags` identify the games, and replace those stored earlier for the same member.
    """
    with _database() as database:
        database.execute(
            "DELETE FROM wanted WHERE charter = ? AND member = ?", [charter_id, member]
        )
        database.executemany(
            "REPLACE INTO wanted VALUES (?, ?, ?)", [(charter_id, member, tag) for tag in tags]
        )


def load_wanted(charter_id: bytes) -> list[tuple[bytes, bytes]]:
    """Return the (member, tag) pairs that `note_wanted` has stored for this regular table."""
    rows: list[tuple[bytes, bytes]] = []
    with _database() as database:
        rows += database.execute("SELECT member, tag FROM wanted WHERE charter = ?", [charter_id])
    return rows


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """Run the block as one transaction. A database error ends the block, and is not raised."""
    try:
        database = _connect()
    except (OSError, sqlite3.Error):
        database = _open_with_schema(":memory:")
    try:
        with closing(database), database:
            yield database
    except sqlite3.Error as error:
        _discard_if_damaged(error)


def _connect() -> sqlite3.Connection:
    try:
        return _open_with_schema(_private_path())
    except sqlite3.Error as error:
        if not _discard_if_damaged(error):
            raise
        return _open_with_schema(_private_path())


def _open_with_schema(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path)
    try:
        database.executescript(_SCHEMA)
    except sqlite3.Error:
        database.close()
        raise
    return database


def _discard_if_damaged(error: sqlite3.Error) -> bool:
    """Delete the database unless the error is a temporary one, and return whether it was damage."""
    if getattr(error, "sqlite_errorname", "").startswith(_TEMPORARY_ERRORS):
        return False
    with suppress(OSError):
        _path().unlink()
    return True


def _private_path() -> Path:
    """Return the index's path, first creating the file, since SQLite would let anyone read it."""
    path = _path()
    if not path.exists():
        path.touch(0o600)
    return path


def _path() -> Path:
    return home_folder("cache") / f"history-{INDEX_VERSION}.db"
