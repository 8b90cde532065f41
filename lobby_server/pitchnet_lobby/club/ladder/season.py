"""Lists and starts the club's seasons. Each has its own ratings, and its own totals of events."""

import sqlite3
import time
from typing import Final, NamedTuple

from pitchnet.parsing.typed import describe_value
from pitchnet.wording.text import clean_text
from pitchnet_lobby.club.database import ClubError, transaction

MAX_SEASON_CHARS: Final = 40


class Season(NamedTuple):
    """A season, which lasts until the next is started. `started` is in seconds since 1970."""

    id: int
    name: str
    started: int


def seasons(db: sqlite3.Connection) -> list[Season]:
    """List the seasons, the oldest first. The last is the current one."""
    return [Season(*row) for row in db.execute("SELECT id, name, started FROM seasons ORDER BY id")]


def find_season(db: sqlite3.Connection, name: str | None) -> Season:
    """Return the season with this name, or the current one for None. Raise if there is none."""
    for season in reversed(seasons(db)):
        if name is None or season.name.casefold() == name.strip().casefold():
            return season
    raise ClubError(f"There is no season {describe_value(name)}. See `pitchnet-lobby season list`.")


def start_season(db: sqlite3.Connection, name: str) -> str:
    """Start a season, and return its name as stored. Events that have yet to start move into it."""
    cleaned = clean_text(name)
    if not 0 < len(cleaned) <= MAX_SEASON_CHARS:
        raise ClubError(f"A season's name has 1 to {MAX_SEASON_CHARS} characters.")
    with transaction(db):
        db.execute("UPDATE events SET season = NULL WHERE NOT started")
        # The season that a new database comes with gives way, unless it has been played in.
        db.execute(
            "DELETE FROM seasons WHERE id = 1 AND name = 'Season 1'"
            " AND NOT EXISTS (SELECT 1 FROM games WHERE season = 1)"
            " AND NOT EXISTS (SELECT 1 FROM events WHERE season = 1)"
        )
        if any(season.name.casefold() == cleaned.casefold() for season in seasons(db)):
            raise ClubError(f"There is already a season {describe_value(name)}.")
        added = db.execute("INSERT INTO seasons VALUES (NULL, ?, ?)", (cleaned, int(time.time())))
        db.execute("UPDATE events SET season = ? WHERE NOT started", (added.lastrowid,))
    return cleaned
