"""Formats the ladder, its games and events' standings as CSV, for commands and the web page."""

import csv
import io
import sqlite3
import time
import unicodedata
from collections.abc import Iterable, Sequence
from fractions import Fraction

from pitchnet.wire.hall import with_ranks
from pitchnet_lobby.club.events.model import Event
from pitchnet_lobby.club.events.scoring import Points
from pitchnet_lobby.club.events.series import SeriesTotal
from pitchnet_lobby.club.events.standings import as_number
from pitchnet_lobby.club.events.standings import standings as event_standings
from pitchnet_lobby.club.ladder import Season, seat_rows, standings


def standings_csv(db: sqlite3.Connection, season: Season) -> str:
    """Return a season's ladder, with a row for each player."""
    rows = (
        (rank, row.name, row.rating, row.games, row.wins, row.points, row.against)
        for rank, row in with_ranks(standings(db, season))
    )
    return to_csv(("rank", "player", "rating", "games", "wins", "points", "points_against"), rows)


def event_csv(event: Event) -> str:
    """Return one event's standings, with a row for each player or team."""
    rows = (
        (
            row.rank,
            " & ".join(row.players),
            row.games,
            *map(_two_places, (row.wins, row.points, row.against)),
        )
        for row in event_standings(event)
    )
    return to_csv(("rank", "players", "games", "wins", "points", "points_against"), rows)


def total_csv(total: SeriesTotal) -> str:
    """Return the standings over a series of nights, with a row for each player or team."""
    rows = (
        (row.rank, " & ".join(row.players), row.nights, *map(_two_places, (row.wins, row.points)))
        for row in total.rows
    )
    return to_csv(("rank", "players", "nights", "wins", "points"), rows)


def _two_places(points: Points) -> float:
    return as_number(round(Fraction(points), 2))


def games_csv(db: sqlite3.Connection, season: Season) -> str:
    """Return a season's rated games, the newest first, with a row for each seat."""
    rows = (
        (game, time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(when)), *rest)
        for game, when, *rest in seat_rows(db, season)
    )
    return to_csv(("game", "time", "rules", "ending", "player", "side", "score", "won"), rows)


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return a header and rows as CSV, in which a spreadsheet takes no text for a formula."""
    text = io.StringIO()
    text.write(",".join(header) + "\r\n")
    # Quoted, a name stays one cell even where the separator is a semicolon.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(
        map(_escape_formula, row) for row in rows
    )
    return text.getvalue()


def _escape_formula(cell: object) -> object:
    """Put an apostrophe before text that begins as a spreadsheet's formula does."""
    if isinstance(cell, str) and unicodedata.normalize("NFKC", cell).startswith(tuple("=+-@")):
        return f"'{cell}"
    return cell
