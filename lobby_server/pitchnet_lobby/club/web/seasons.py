"""A season on the page: its ladder, and its series of nights."""

import sqlite3
from collections.abc import Sequence
from typing import Final, NamedTuple

from pitchnet.wire.hall import LadderStanding, ranked
from pitchnet_lobby.club import ladder, members
from pitchnet_lobby.club.events.model import Event
from pitchnet_lobby.club.ladder.ratings import COUNTS
from pitchnet_lobby.club.web.matches import NamedPerson
from pitchnet_lobby.club.web.paging import Paged, paged

_RUNGS_PER_PAGE: Final = 100
_LEADERS: Final = 10


class Rung(NamedTuple):
    """One person's line on the ladder."""

    rank: int
    person: NamedPerson
    standing: LadderStanding
    change: int | None
    """What their last game did to their rating."""


class Series(NamedTuple):
    """Two or more nights of one name in one season. `first` is the first one's number."""

    first: int
    name: str
    season: str
    nights: int


def leaders(db: sqlite3.Connection, season: ladder.Season) -> list[Rung]:
    return _rungs(db, season, list(ranked(ladder.standings(db, season, _LEADERS))))


def ladder_page(db: sqlite3.Connection, season: ladder.Season, page: int) -> Paged[Rung] | None:
    rows = paged(list(ranked(ladder.standings(db, season))), page, _RUNGS_PER_PAGE)
    return Paged(_rungs(db, season, rows.items), page, rows.pages) if rows else None


def _rungs(
    db: sqlite3.Connection, season: ladder.Season, rows: Sequence[tuple[int, LadderStanding]]
) -> list[Rung]:
    query = (
        "SELECT rating FROM seats JOIN games ON games.id = game"
        f" WHERE player = ? AND season = ? AND {COUNTS} ORDER BY game DESC LIMIT 2"
    )
    rungs = []
    for rank, standing in rows:
        member = members.named(db, standing.name)
        assert member is not None
        ratings = [rating for (rating,) in db.execute(query, (member.id, season.id))]
        after, before, *_ = *ratings, ladder.FIRST_RATING
        change = None if after is None or before is None else after - before
        rungs.append(Rung(rank, NamedPerson(member.id, member.name), standing, change))
    return rungs


def all_series(db: sqlite3.Connection) -> list[Series]:
    """List every season's series, the latest first."""
    rows = db.execute(
        "SELECT min(events.id), events.name, seasons.name, count(*)"
        " FROM events JOIN seasons ON seasons.id = season WHERE events.started"
        " GROUP BY season, folded_name HAVING count(*) > 1 ORDER BY season DESC, folded_name"
    )
    return [Series(*row) for row in rows]


def is_in_series(db: sqlite3.Connection, event: Event) -> bool:
    """Say whether another night of this name has been held in its season."""
    query = "SELECT 1 FROM events WHERE folded_name = ? AND season = ? AND started AND id != ?"
    values = (members.folded(event.name), event.season, event.id)
    return db.execute(query, values).fetchone() is not None
