"""Reading and writing events in the club's database, and the log of organisers' acts.

Each event is one row, read and written whole inside a transaction. So a command and the lobby never
see half of each other's change, and a kill leaves the event before a step or after it. The tables
`event_people` and `event_games` are only indexes of those rows. An event's *number* is its id.
"""

import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final, NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from pitchnet.parsing.typed import describe_value, nearest_name
from pitchnet_lobby.club.database import transaction
from pitchnet_lobby.club.events.model import Event, EventError, Fixture
from pitchnet_lobby.club.members import name_for_comparison

EVENT_NUMBER_PATTERN: Final = re.compile(r"event-([0-9]{1,9})", re.IGNORECASE)
"""Matches `event-N`, which names an event by its number."""
_decode: Final = msgpack.Decoder(Event).decode


class LoggedAct(NamedTuple):
    """One entry in the log of acts: who did what and when, and to which event, if any."""

    id: int
    time: int
    who: str
    event: int | None
    text: str


def add(db: sqlite3.Connection, event: Event) -> None:
    """Store a new event, and set its `id`. A deleted event's number is never used again."""
    db.execute("UPDATE club SET last_event = last_event + 1")
    (event.id,) = db.execute("SELECT last_event FROM club").fetchone()
    db.execute("INSERT INTO events VALUES (?, '', '', 0, x'', NULL, 0, 0, 0)", (event.id,))
    _save(db, event)


def delete(db: sqlite3.Connection, number: int) -> None:
    """Remove an event. Its acts stay in the log."""
    db.execute("UPDATE acts SET event = NULL WHERE event = ?", (number,))
    db.execute("DELETE FROM event_people WHERE event = ?", (number,))
    db.execute("DELETE FROM event_games WHERE event = ?", (number,))
    db.execute("DELETE FROM events WHERE id = ?", (number,))


def _content(event: Event) -> bytes:
    """Encode an event without the fields that are filled in as it is read."""
    return msgpack.encode(replace(event, names={}, season=0))


def _save(db: sqlite3.Connection, event: Event) -> None:
    """Write an event. Until it has started, it belongs to whichever season is the current one."""
    db.execute(
        "UPDATE events SET name = ?, folded_name = ?, finished = ?, content = ?, day = ?,"
        " season = CASE WHEN started THEN season ELSE (SELECT max(id) FROM seasons) END,"
        " started = ?, finished_at = ? WHERE id = ?",
        (
            event.name,
            name_for_comparison(event.name),
            event.state == "finished",
            _content(event),
            event.when,
            event.state != "signing-up",
            event.finished_at,
            event.id,
        ),
    )
    db.execute("DELETE FROM event_people WHERE event = ?", (event.id,))
    people = ((event.id, person) for person in event.people())
    db.executemany("INSERT INTO event_people VALUES (?, ?)", people)
    results = (fixture.result for _, _, fixture in event.fixtures() if fixture.result)
    games = ((result.game, event.id) for result in results if result.game)
    db.executemany("INSERT OR IGNORE INTO event_games VALUES (?, ?)", games)


@contextmanager
def changing(db: sqlite3.Connection, number: int) -> Iterator[Event]:
    """Read an event for a `with` block, and store any change to it unless the block raises."""
    with transaction(db):
        event = get(db, number)
        before = _content(event)
        yield event
        if _content(event) != before:
            _save(db, event)


def _select(db: sqlite3.Connection, condition: str, *values: object) -> list[Event]:
    """Read the events that match an SQL condition, with their people's names.

    One query reads both, so that the two always agree.
    """
    names = (
        "SELECT group_concat(person || ' ' || players.name, char(10))"
        " FROM event_people JOIN players ON players.id = person WHERE event = events.id"
    )
    events = []
    query = f"SELECT content, season, ({names}) FROM events WHERE {condition}"
    for content, season, lines in db.execute(query, values).fetchall():
        event = _decode(content)
        event.season = season
        for line in lines.split("\n") if lines else ():
            person, _, name = line.partition(" ")
            event.names[int(person)] = name
        events.append(event)
    return events


def load(db: sqlite3.Connection, number: int) -> Event | None:
    """Return the event with this number, or None if there is none."""
    return next(iter(_select(db, "id = ?", number)), None)


def get(db: sqlite3.Connection, number: int) -> Event:
    """Return the event with this number, or raise `EventError`."""
    event = load(db, number)
    if event is None:
        raise EventError(f"The club has no event-{number}.")
    return event


def number_of(db: sqlite3.Connection, name: str, *, finished: bool = False) -> int:
    """Return the number of the event that a typed name or `event-N` means, or raise `EventError`.

    A name means the unfinished event of that name, or else the latest. With `finished`, the latest
    that has finished is preferred.
    """
    if numbered := EVENT_NUMBER_PATTERN.fullmatch(name.strip()):
        return get(db, int(numbered[1])).id
    query = (
        "SELECT id FROM events WHERE folded_name = ?"
        " ORDER BY finished = ? DESC, started DESC, id DESC"
    )
    row = db.execute(query, (name_for_comparison(name), finished)).fetchone()
    if row is None:
        near = nearest_name(name, [known for (known,) in db.execute("SELECT name FROM events")])
        advice = f"Did you mean {near}?" if near else "See `pitchnet-lobby event list`."
        raise EventError(f"There is no event {describe_value(name)}. {advice}")
    return int(row[0])


def is_name_taken(db: sqlite3.Connection, name: str, apart_from: int = 0) -> bool:
    """Return whether an unfinished event has this name, other than event number `apart_from`."""
    query = "SELECT 1 FROM events WHERE folded_name = ? AND NOT finished AND id != ?"
    return db.execute(query, (name_for_comparison(name), apart_from)).fetchone() is not None


def unfinished(db: sqlite3.Connection) -> list[int]:
    """List the numbers of the events that have not finished."""
    return [number for (number,) in db.execute("SELECT id FROM events WHERE NOT finished")]


def listed_events(db: sqlite3.Connection, finished: int = -1) -> list[Event]:
    """List the events being played, then those to come, and then the latest that have finished.

    `finished` is how many finished ones to list, or -1 for all.
    """
    coming = sorted(
        _select(db, "NOT finished"),
        key=lambda event: (event.state != "playing", event.format == "league", event.at),
    )
    return coming + past(db, finished)


def past(db: sqlite3.Connection, limit: int, offset: int = 0) -> list[Event]:
    """List up to `limit` finished events, the latest first, after skipping `offset` of them."""
    order = "ORDER BY finished_at DESC, id DESC"
    latest = f"SELECT id FROM events WHERE finished {order} LIMIT ? OFFSET ?"
    return _select(db, f"id IN ({latest}) {order}", limit, offset)


def count_past(db: sqlite3.Connection) -> int:
    """Return how many events have finished."""
    return int(db.execute("SELECT count(*) FROM events WHERE finished").fetchone()[0])


def of_person(db: sqlite3.Connection, person: int, season: int | None = None) -> list[Event]:
    """List the events that mention someone, in one season or in all, the oldest first."""
    theirs = "SELECT event FROM event_people WHERE person = ?"
    condition = f"id IN ({theirs}) AND season = coalesce(?, season) ORDER BY day, id"
    return _select(db, condition, person, season)


def series(db: sqlite3.Connection, name: str, season: int) -> list[Event]:
    """List a season's nights of one name that have started, the oldest first."""
    condition = "folded_name = ? AND season = ? AND started ORDER BY day, id"
    return _select(db, condition, name_for_comparison(name), season)


def series_names(db: sqlite3.Connection, season: int) -> list[str]:
    """List the name of each series that has started in a season."""
    query = "SELECT name, max(id) FROM events WHERE season = ? AND started GROUP BY folded_name"
    return [name for name, _ in db.execute(query, (season,))]


def fixture_of_game(db: sqlite3.Connection, game: int) -> tuple[Event, int, int, Fixture] | None:
    """Find the event, round, table and fixture whose result came from a game's record."""
    for event in _select(db, "id = (SELECT event FROM event_games WHERE game = ?)", game):
        for number, table, fixture in event.fixtures():
            if fixture.result and fixture.result.game == game:
                return event, number, table, fixture
    return None


def log_act(db: sqlite3.Connection, who: str, event: int | None, text: str) -> None:
    """Add an organiser's act to the log. `text` says what was done."""
    db.execute("INSERT INTO acts VALUES (NULL, ?, ?, ?, ?)", (int(time.time()), who, event, text))


def acts(db: sqlite3.Connection, *, event: int | None = None, after: int = 0) -> list[LoggedAct]:
    """List the logged acts whose ids are above `after`, oldest first, for one event or for all."""
    query = (
        "SELECT * FROM acts WHERE id > :after AND (:event IS NULL OR event = :event) ORDER BY id"
    )
    return [LoggedAct(*row) for row in db.execute(query, {"after": after, "event": event})]
