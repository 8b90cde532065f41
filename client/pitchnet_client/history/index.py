"""An index of the records by their content, so that none is verified twice.

It is only a cache. If it is damaged it is made again, and if it cannot be written the history is
right, but slow.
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
"""It is in the file's name. Raise it whenever a `RecordSummary` of the same record would differ."""
_SCHEMA: Final = """
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS summaries (
    digest BLOB, player BLOB, summary BLOB, PRIMARY KEY (digest, player));
CREATE TABLE IF NOT EXISTS files (name BLOB PRIMARY KEY, stamp TEXT, digest BLOB) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS wanted (
    charter BLOB, member BLOB, tag BLOB, PRIMARY KEY (charter, member, tag)) WITHOUT ROWID;
"""
_PASSING_ERRORS: Final = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_READONLY")
_decoder: Final = msgspec.msgpack.Decoder(RecordSummary)


class IndexedFile(NamedTuple):
    """A record's file. While its stamp stays the same, so does the digest of its content."""

    name: str
    stamp: str
    digest: bytes


class Index(NamedTuple):
    """The index as it was read: files by name, and summaries by digest."""

    files: dict[str, IndexedFile]
    summaries: dict[bytes, RecordSummary]


def stamp_of(path: Path) -> str:
    """Give a text that changes whenever the file does. It is empty if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def load_index(key: bytes) -> Index:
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
    """Forget these files, and the summaries that no file has any longer."""
    with _database() as database:
        database.executemany("DELETE FROM files WHERE name = ?", [[os.fsencode(n)] for n in names])
        database.execute("DELETE FROM summaries WHERE digest NOT IN (SELECT digest FROM files)")


def note_wanted(charter_id: bytes, member: bytes, tags: Iterable[bytes]) -> None:
    """Note the games of a regular table that a member has and this player lacks."""
    with _database() as database:
        database.execute(
            "DELETE FROM wanted WHERE charter = ? AND member = ?", [charter_id, member]
        )
        database.executemany(
            "REPLACE INTO wanted VALUES (?, ?, ?)", [(charter_id, member, tag) for tag in tags]
        )


def load_wanted(charter_id: bytes) -> list[tuple[bytes, bytes]]:
    """Give each member and tag that `note_wanted` was last told of."""
    rows: list[tuple[bytes, bytes]] = []
    with _database() as database:
        rows += database.execute("SELECT member, tag FROM wanted WHERE charter = ?", [charter_id])
    return rows


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """Run a block as one transaction. An error of the database ends the block quietly."""
    try:
        database = _connect()
    except (OSError, sqlite3.Error):
        database = _with_schema(":memory:")
    try:
        with closing(database), database:
            yield database
    except sqlite3.Error as error:
        _discard_if_damaged(error)


def _connect() -> sqlite3.Connection:
    try:
        return _with_schema(_private_path())
    except sqlite3.Error as error:
        if not _discard_if_damaged(error):
            raise
        return _with_schema(_private_path())


def _with_schema(path: Path | str) -> sqlite3.Connection:
    database = sqlite3.connect(path)
    try:
        database.executescript(_SCHEMA)
    except sqlite3.Error:
        database.close()
        raise
    return database


def _discard_if_damaged(error: sqlite3.Error) -> bool:
    if getattr(error, "sqlite_errorname", "").startswith(_PASSING_ERRORS):
        return False
    with suppress(OSError):
        _path().unlink()
    return True


def _private_path() -> Path:
    """Give the index's path, having made the file, since SQLite would let anyone read it."""
    if not (path := _path()).exists():
        path.touch(0o600)
    return path


def _path() -> Path:
    return home_folder("cache") / f"history-{INDEX_VERSION}.db"
