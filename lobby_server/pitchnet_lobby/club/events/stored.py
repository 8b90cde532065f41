"""Events in the database, and the log of what organisers have done.

Each event is one row, read and written whole inside a transaction. So a command and the lobby
never see half of each other's change, and a kill leaves the event before a step or after it.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final, NamedTuple

from pitchnet.parsing.typed import nearest_name, shown
from pitchnet.wire.codec import Decoder, encode
from pitchnet_lobby.club.database import transaction
from pitchnet_lobby.club.events.model import Event, EventError
from pitchnet_lobby.club.members import folded

_decode: Final = Decoder[Event](Event, 2**26)


class Logged(NamedTuple):
    id: int
    time: int
    who: str
    event: int | None
    text: str


def add(db: sqlite3.Connection, event: Event) -> None:
    """A name can be used again once its event has finished, and then means the newer one."""
    name = folded(event.name)
    if db.execute(
        "SELECT 1 FROM events WHERE folded_name = ? AND NOT finished", (name,)
    ).fetchone():
        raise EventError(f"There is already an event {event.name}. End it, or choose another name.")
    event.id = db.execute("SELECT coalesce(max(id), 0) + 1 FROM events").fetchone()[0]
    row = (event.id, event.name, name, encode(event))
    db.execute("INSERT INTO events VALUES (?, ?, ?, 0, ?)", row)


def load(db: sqlite3.Connection, number: int) -> Event | None:
    row = db.execute("SELECT content FROM events WHERE id = ?", (number,)).fetchone()
    return _decode(row[0]) if row else None


def number_of(db: sqlite3.Connection, name: str) -> int:
    query = "SELECT max(id) FROM events WHERE folded_name = ?"
    number: int | None = db.execute(query, (folded(name),)).fetchone()[0]
    if number is None:
        near = nearest_name(name, [known for (known,) in db.execute("SELECT name FROM events")])
        advice = f"Did you mean {near}?" if near else "See `pitchnet-lobby event list`."
        raise EventError(f"There is no event {shown(name)}. {advice}")
    return number


def unfinished(db: sqlite3.Connection) -> list[int]:
    return [number for (number,) in db.execute("SELECT id FROM events WHERE NOT finished")]


def listed_events(db: sqlite3.Connection, finished: int = -1) -> list[Event]:
    """Those being played, those to come, and then this many of the latest that have finished."""
    rows = db.execute("SELECT content FROM events WHERE NOT finished").fetchall()
    coming = sorted(
        (_decode(content) for (content,) in rows),
        key=lambda event: (event.state != "playing", event.format == "league", event.at),
    )
    query = "SELECT content FROM events WHERE finished ORDER BY id DESC LIMIT ?"
    return coming + [_decode(content) for (content,) in db.execute(query, (finished,))]


@contextmanager
def changing(db: sqlite3.Connection, number: int) -> Iterator[Event]:
    """Whatever the block does to the event is stored, unless it raises."""
    with transaction(db):
        if (event := load(db, number)) is None:
            raise EventError("The club no longer has that event.")
        before = encode(event)
        yield event
        if (content := encode(event)) != before:
            row = (event.state == "finished", content, number)
            db.execute("UPDATE events SET finished = ?, content = ? WHERE id = ?", row)


def log_act(db: sqlite3.Connection, who: str, event: int | None, text: str) -> None:
    db.execute("INSERT INTO acts VALUES (NULL, ?, ?, ?, ?)", (int(time.time()), who, event, text))


def acts(db: sqlite3.Connection, *, event: int | None = None, after: int = 0) -> list[Logged]:
    query = (
        "SELECT * FROM acts WHERE id > :after AND (:event IS NULL OR event = :event) ORDER BY id"
    )
    return [Logged(*row) for row in db.execute(query, {"after": after, "event": event})]
