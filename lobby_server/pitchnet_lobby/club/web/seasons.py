"""Gathers what the club's site shows of a season: its ladder, and its series of nights."""

import sqlite3
from collections.abc import Sequence
from typing import Final, NamedTuple

from pitchnet.wire.hall import LadderStanding, with_ranks
from pitchnet_lobby.club import ladder, members
from pitchnet_lobby.club.events.model import Event
from pitchnet_lobby.club.ladder.ratings import IS_ON_LADDER
from pitchnet_lobby.club.web.matches import NamedPerson
from pitchnet_lobby.club.web.paging import Paged, paged

_ROWS_PER_PAGE: Final = 100
_LEADERS: Final = 10


class LadderRow(NamedTuple):
    """One person's line on the ladder."""

    rank: int
    person: NamedPerson
    standing: LadderStanding
    change: int | None
    """How much their last game changed their rating, or None if that is not yet known."""


class Series(NamedTuple):
    """Two or more nights of one name in one season. `first` is the first night's event number."""

    first: int
    name: str
    season: str
    nights: int


def leaders(db: sqlite3.Connection, season: ladder.Season) -> list[LadderRow]:
    """List the top few rows of a season's ladder, for the front page."""
    return _ladder_rows(db, season, list(with_ranks(ladder.standings(db, season, _LEADERS))))


def ladder_page(
    db: sqlite3.Connection, season: ladder.Season, page: int
) -> Paged[LadderRow] | None:
    """Return one page of a season's ladder, or None if there is no such page."""
    rows = paged(list(with_ranks(ladder.standings(db, season))), page, _ROWS_PER_PAGE)
    return Paged(_ladder_rows(db, season, rows.items), page, rows.pages) if rows else None


def _ladder_rows(
    db: sqlite3.Connection, season: ladder.Season, rows: Sequence[tuple[int, LadderStanding]]
) -> list[LadderRow]:
    query = (
        "SELECT rating FROM seats JOIN games ON games.id = game"
        f" WHERE player = ? AND season = ? AND {IS_ON_LADDER} ORDER BY game DESC LIMIT 2"
    )
    ladder_rows = []
    for rank, standing in rows:
        member = members.by_name(db, standing.name)
        assert member is not None
        ratings = [rating for (rating,) in db.execute(query, (member.id, season.id))]
        after = ratings[0]
        before = ratings[1] if len(ratings) > 1 else ladder.FIRST_RATING
        # A game that an earlier release rated may not have its rating filled in yet.
        change = None if after is None or before is None else after - before
        ladder_rows.append(LadderRow(rank, NamedPerson(member.id, member.name), standing, change))
    return ladder_rows


def all_series(db: sqlite3.Connection) -> list[Series]:
    """List every season's series, the latest first."""
    rows = db.execute(
        "SELECT min(events.id), events.name, seasons.name, count(*)"
        " FROM events JOIN seasons ON seasons.id = season WHERE events.started"
        " GROUP BY season, folded_name HAVING count(*) > 1 ORDER BY season DESC, folded_name"
    )
    return [Series(*row) for row in rows]


def is_in_series(db: sqlite3.Connection, event: Event) -> bool:
    """Return whether another night with this event's name has been held in its season."""
    query = "SELECT 1 FROM events WHERE folded_name = ? AND season = ? AND started AND id != ?"
    values = (members.name_for_comparison(event.name), event.season, event.id)
    return db.execute(query, values).fetchone() is not None
