"""The database's schema, as the migration steps that build it. `database.py` runs them.

A step that has been released never changes. The steps therefore read and write plain rows and maps,
and use none of the club's classes, which may change.
"""

import secrets
import sqlite3
import time
import unicodedata
from typing import Any, Final

from msgspec import msgpack

_LADDER_SCHEMA: Final = """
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
"""
_EVENTS_SCHEMA: Final = """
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
"""
_SEASON_CHANGES: Final = """
    ALTER TABLE club ADD COLUMN last_event INTEGER NOT NULL DEFAULT 0;
    UPDATE club SET last_event = (SELECT coalesce(max(id), 0) FROM events);
    ALTER TABLE players ADD COLUMN expected INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE games ADD COLUMN rated INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE seats ADD COLUMN walked_out INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE seats ADD COLUMN rating INTEGER;
    CREATE INDEX seats_by_player ON seats (player, game);
    ALTER TABLE codes RENAME TO single_codes;
    CREATE TABLE codes (
        player INTEGER NOT NULL REFERENCES players,
        hash BLOB PRIMARY KEY,
        expires INTEGER NOT NULL
    );
    INSERT INTO codes SELECT player, hash, expires FROM single_codes;
    DROP TABLE single_codes;
    CREATE INDEX codes_by_player ON codes (player);
    ALTER TABLE events ADD COLUMN season INTEGER REFERENCES seasons;
    ALTER TABLE events ADD COLUMN day INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE events ADD COLUMN started INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE events ADD COLUMN finished_at INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX events_by_name ON events (folded_name, season);
    CREATE TABLE event_people (
        event INTEGER NOT NULL REFERENCES events,
        person INTEGER NOT NULL REFERENCES players,
        PRIMARY KEY (event, person)
    );
    CREATE INDEX event_people_by_person ON event_people (person);
    CREATE TABLE event_games (
        game INTEGER PRIMARY KEY REFERENCES games,
        event INTEGER NOT NULL REFERENCES events
    );
    CREATE INDEX acts_by_event ON acts (event)
"""


def _run_script(db: sqlite3.Connection, script: str) -> None:
    """Run each statement of an SQL script. `executescript` would end the transaction."""
    for statement in script.split(";"):
        db.execute(statement)


def _add_ladder(db: sqlite3.Connection) -> None:
    """Make version 1: members, seasons, games and ratings, and the referee's key."""
    _run_script(db, _LADDER_SCHEMA)
    db.execute("INSERT INTO club VALUES (?)", (secrets.token_bytes(32),))
    db.execute("INSERT INTO seasons VALUES (1, 'Season 1', ?)", (int(time.time()),))


def _add_events(db: sqlite3.Connection) -> None:
    """Make version 2: events, organisers and their acts, void games, and what the page needs."""
    _run_script(db, _EVENTS_SCHEMA)


def _add_season(db: sqlite3.Connection) -> None:
    """Make version 3, in which each event has a date and a season, and holds people by id."""
    _run_script(db, _SEASON_CHANGES)
    for number, content in db.execute("SELECT id, content FROM events").fetchall():
        event = msgpack.decode(content)
        _NamesToIds(db, number).convert(event)
        _date_event(db, number, event)
        db.execute("UPDATE events SET content = ? WHERE id = ?", (msgpack.encode(event), number))


class _NamesToIds:
    """Rewrites one event of schema 2, in which a person was a name."""

    def __init__(self, db: sqlite3.Connection, number: int) -> None:
        self._db = db
        self._number = number

    def convert(self, event: dict[str, Any]) -> None:
        """Replace each name in a decoded event with that person's id, in place."""
        for entry in event["entries"]:
            entry["person"] = self._id(entry.pop("name"), real_cards=entry.get("real_cards", False))
        for entry in event["entries"]:
            entry.pop("confirmed", None)
            if covered := entry.pop("covers", ""):
                entry["covers"] = self._id(covered)
        for round_ in event["rounds"]:
            round_["sitting_out"] = self._ids(round_["sitting_out"])
            round_["unseen"] = self._ids(round_["unseen"])
            for fixture in round_["tables"]:
                if fixture.get("result"):
                    self._convert_result(fixture["result"], fixture["players"])
                fixture["players"] = self._ids(fixture["players"])
                fixture["replaced"] = [self._ids(pair) for pair in fixture.get("replaced", ())]

    def _convert_result(self, result: dict[str, Any], players: list[str]) -> None:
        """Move who was absent out of a result's reason, and link its game to the event."""
        reason = result.get("reason", "")
        if result["how"] == "forfeit":
            result.update(absent=self._ids(result["absent"]), deed="did not come.", reason="")
        elif result["how"] == "played" and reason != "Time was called.":
            # Only the reason, which begins with their name, said who had walked out.
            named = [name for name in players if reason.startswith(f"{name} ")]
            leaver = max(named, key=len, default=None)
            if leaver:
                deed = reason.removeprefix(f"{leaver} ")
                result.update(absent=[self._id(leaver)], deed=deed, reason="")
        if game := result.get("game"):
            self._db.execute("REPLACE INTO event_games VALUES (?, ?)", (game, self._number))

    def _ids(self, names: list[str]) -> list[int]:
        return [self._id(name) for name in names]

    def _id(self, name: str, *, real_cards: bool = False) -> int:
        """Return the id for a name, adding a guest if it is new, and link them to the event."""
        folded = unicodedata.normalize("NFKC", name).casefold()
        self._db.execute(
            "INSERT OR IGNORE INTO players VALUES (NULL, ?, ?, 'guest', ?)",
            (name, folded, not real_cards),
        )
        query = "SELECT id FROM players WHERE folded_name = ?"
        person: int = self._db.execute(query, (folded,)).fetchone()[0]
        self._db.execute("REPLACE INTO event_people VALUES (?, ?)", (self._number, person))
        return person


def _date_event(db: sqlite3.Connection, number: int, event: dict[str, Any]) -> None:
    """Work out when an event was held from the times of its games and its organisers' acts."""
    acts = db.execute("SELECT time, text FROM acts WHERE event = ?", (number,)).fetchall()
    query = "SELECT time FROM event_games JOIN games ON id = game WHERE event = ?"
    games = [when for (when,) in db.execute(query, (number,))]
    starts = [when for when, text in acts if text == f"{event['name']} has started."]
    created = min((when for when, _ in acts), default=int(time.time()))
    began = min(starts + games, default=event["at"] or created)
    event["dated"] = began
    if event["state"] == "finished":
        ends = [when for when, text in acts if text.startswith(f"{event['name']} is ended.")]
        event["finished_at"] = max([began, *games, *ends])
    started = event["state"] != "signing-up"
    query = (
        "SELECT coalesce(max(id), (SELECT min(id) FROM seasons)) FROM seasons WHERE started <= ?"
    )
    season = db.execute(query, (began if started else time.time(),)).fetchone()[0]
    db.execute(
        "UPDATE events SET season = ?, day = ?, started = ?, finished_at = ? WHERE id = ?",
        (season, event["at"] or began, started, event.get("finished_at", 0), number),
    )


STEPS: Final = (_add_ladder, _add_events, _add_season)
"""Step N takes the schema from version N to N + 1."""
