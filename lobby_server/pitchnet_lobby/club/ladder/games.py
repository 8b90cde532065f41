"""Stores verified games in the club's database, reads them back, and makes them void.

A game is known by its number, which is its row's id. A void game keeps its record, but no longer
counts for the ratings.
"""

import re
import sqlite3
import time
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from pitchnet.wire.greeting import Person
from pitchnet.wire.hall import RatedGame
from pitchnet_lobby.club.database import transaction
from pitchnet_lobby.club.ladder.ratings import IS_ON_LADDER, rate_again, update_ratings
from pitchnet_lobby.club.ladder.season import Season, seasons
from pitchnet_lobby.club.members import enrol


class RatedResult(Struct, frozen=True):
    """The outcome of a verified game, as `add_game` stores it."""

    table: bytes
    """The table's id."""
    rules: str
    """The rules' title."""
    people: tuple[Person, ...]
    """The players, by seat."""
    sides: tuple[int, ...]
    """Each seat's side."""
    scores: tuple[int, ...]
    """Each side's final score."""
    ranks: tuple[int, ...]
    """For each side, 0 if it won and 1 if it lost."""
    ending: str
    """How the game ended, such as `won` or `forfeited`."""
    walked_out: int | None = None
    """The seat that ended the game before it was played out."""


class SeatRow(NamedTuple):
    """One seat of one stored game. `player` is a name, and `won` is 1 or 0."""

    game: int
    time: int
    rules: str
    ending: str
    player: str
    side: int
    score: int
    won: int


def record_of_table(db: sqlite3.Connection, table: bytes) -> bytes | None:
    """Return the record of the game with this table id, or None if it is not stored."""
    row = db.execute("SELECT record FROM games WHERE table_id = ?", (table,)).fetchone()
    return bytes(row[0]) if row else None


def add_game(db: sqlite3.Connection, result: RatedResult, record: bytes) -> int | None:
    """Store a game in the current season and update its players' ratings, in one transaction.

    Return the game's number, or None if it was already stored. A game with a house bot is stored
    but not rated.
    """
    with transaction(db):
        if record_of_table(db, result.table):
            return None
        season = seasons(db)[-1].id
        players = [enrol(db, person.key, person.name).id for person in result.people]
        rated = min(players) > 0  # House bots have ids below zero.
        game = db.execute(
            "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            (result.table, season, int(time.time()), result.rules, result.ending, record, rated),
        ).lastrowid
        assert game is not None
        for seat, (player, side) in enumerate(zip(players, result.sides, strict=True)):
            won = result.ranks[side] == 0
            row = (game, seat, player, side, result.scores[side], won, seat == result.walked_out)
            db.execute("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, NULL)", row)
        if rated:
            update_ratings(db, season, game)
        return game


def void(db: sqlite3.Connection, game: int, reason: str) -> bool:
    """Make a game void, and rate its season again without it.

    Return False if there is no such game, or if it was void already.
    """
    with transaction(db):
        row = db.execute("SELECT season FROM games WHERE id = ?", (game,)).fetchone()
        if row is None or void_reason(db, game) is not None:
            return False
        db.execute("INSERT INTO voids VALUES (?, ?)", (game, reason))
        rate_again(db, row[0])
        return True


def overrule(db: sqlite3.Connection, game: int, reason: str) -> None:
    """Make a game void. If it is void already, only replace the reason."""
    if not void(db, game, reason):
        db.execute("UPDATE voids SET reason = ? WHERE game = ?", (reason, game))


def void_reason(db: sqlite3.Connection, game: int) -> str | None:
    """Return why a game is void, or None if it is not."""
    row = db.execute("SELECT reason FROM voids WHERE game = ?", (game,)).fetchone()
    return str(row[0]) if row else None


def record_of(db: sqlite3.Connection, game: int) -> bytes | None:
    """Return the record of the game with this number, or None if there is no such game."""
    row = db.execute("SELECT record FROM games WHERE id = ?", (game,)).fetchone()
    return bytes(row[0]) if row else None


def seat_rows(db: sqlite3.Connection, season: Season, limit: int = -1) -> Iterator[SeatRow]:
    """Return a row for each seat of the season's rated games, the newest game first.

    `limit` is the most games to read, and -1 means all.
    """
    return _seat_rows(
        db, f"season = ? AND {IS_ON_LADDER} ORDER BY id DESC LIMIT ?", season.id, limit
    )


def _seat_rows(db: sqlite3.Connection, which_games: str, *values: int) -> Iterator[SeatRow]:
    rows = db.execute(
        "SELECT game, time, rules, ending, name, side, score, won FROM"
        f" (SELECT id, time, rules, ending FROM games WHERE {which_games}) g"
        " JOIN seats ON game = g.id JOIN players p ON p.id = player ORDER BY game DESC, side, seat",
        values,
    )
    return (SeatRow(*row) for row in rows)


def recent_games(db: sqlite3.Connection, season: Season, limit: int) -> list[RatedGame]:
    """List the season's latest rated games, the newest first."""
    return list(_games(seat_rows(db, season, limit)))


def one_game(db: sqlite3.Connection, number: int) -> RatedGame | None:
    """Return the game with this number, even if it is void or unrated, or None."""
    return next(_games(_seat_rows(db, "id = ?", number)), None)


def _games(rows: Iterable[SeatRow]) -> Iterator[RatedGame]:
    """Gather seat rows, which are sorted by game and side, into games."""
    for number, seats in groupby(rows, lambda row: row.game):
        sides = [list(of_side) for _, of_side in groupby(seats, lambda row: row.side)]
        first_row = sides[0][0]
        target = re.search(r" to (\d+)$", first_row.rules)  # As in "Classic Pitch to 21".
        yield RatedGame(
            time=first_row.time,
            sides=tuple(tuple(row.player for row in side) for side in sides),
            scores=tuple(side[0].score for side in sides),
            winners=tuple(side[0].side for side in sides if side[0].won),
            ending=first_row.ending,
            number=number,
            target=int(target[1]) if target else 0,
        )
