"""The verified games that the club keeps, and taking one off the ladder."""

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
from pitchnet_lobby.club.ladder.ratings import COUNTS, move_ratings, rate_again
from pitchnet_lobby.club.ladder.season import Season, seasons
from pitchnet_lobby.club.members import enrol


class RatedResult(Struct, frozen=True):
    """A verified game. `people` and `sides` are by seat; `scores` and `ranks` (0 won) by side."""

    table: bytes
    rules: str
    people: tuple[Person, ...]
    sides: tuple[int, ...]
    scores: tuple[int, ...]
    ranks: tuple[int, ...]
    ending: str
    walked_out: int | None = None
    """The seat that ended the game before it was played out."""


class SeatRow(NamedTuple):
    """One person's part in one game."""

    game: int
    time: int
    rules: str
    ending: str
    player: str
    side: int
    score: int
    won: int


def stored_record(db: sqlite3.Connection, table: bytes) -> bytes | None:
    row = db.execute("SELECT record FROM games WHERE table_id = ?", (table,)).fetchone()
    return bytes(row[0]) if row else None


def rate(db: sqlite3.Connection, result: RatedResult, record: bytes) -> int | None:
    """Store the game and move the ratings together. Gives its number, unless it was there."""
    with transaction(db):
        if stored_record(db, result.table):
            return None
        season = seasons(db)[-1].id
        players = [enrol(db, person.key, person.name).id for person in result.people]
        rated = min(players) > 0  # A game with a house bot is only kept.
        facts = (result.table, season, int(time.time()), result.rules, result.ending, record, rated)
        game = db.execute("INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", facts).lastrowid
        assert game is not None
        for seat, (player, side) in enumerate(zip(players, result.sides, strict=True)):
            won = result.ranks[side] == 0
            row = (game, seat, player, side, result.scores[side], won, seat == result.walked_out)
            db.execute("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, NULL)", row)
        if rated:
            move_ratings(db, season, game)
        return game


def void(db: sqlite3.Connection, game: int, reason: str) -> bool:
    """Rate the game's season again as if it had not been played. Its record is kept."""
    with transaction(db):
        row = db.execute("SELECT season FROM games WHERE id = ?", (game,)).fetchone()
        if row is None or void_reason(db, game) is not None:
            return False
        db.execute("INSERT INTO voids VALUES (?, ?)", (game, reason))
        rate_again(db, row[0])
        return True


def overrule(db: sqlite3.Connection, game: int, reason: str) -> None:
    """Make a game void for this reason, which replaces any earlier one."""
    if not void(db, game, reason):
        db.execute("UPDATE voids SET reason = ? WHERE game = ?", (reason, game))


def void_reason(db: sqlite3.Connection, game: int) -> str | None:
    row = db.execute("SELECT reason FROM voids WHERE game = ?", (game,)).fetchone()
    return str(row[0]) if row else None


def voided_games(db: sqlite3.Connection, season: Season, limit: int) -> list[tuple[int, str]]:
    query = "SELECT game, reason FROM voids JOIN games ON id = game WHERE season = ?"
    return db.execute(f"{query} ORDER BY game DESC LIMIT ?", (season.id, limit)).fetchall()


def record_of(db: sqlite3.Connection, game: int) -> bytes | None:
    row = db.execute("SELECT record FROM games WHERE id = ?", (game,)).fetchone()
    return bytes(row[0]) if row else None


def seat_rows(db: sqlite3.Connection, season: Season, games: int = -1) -> Iterator[SeatRow]:
    """A row for each seat of the season's latest games, newest first."""
    return _seat_rows(db, f"season = ? AND {COUNTS} ORDER BY id DESC LIMIT ?", season.id, games)


def _seat_rows(db: sqlite3.Connection, which_games: str, *values: int) -> Iterator[SeatRow]:
    rows = db.execute(
        "SELECT game, time, rules, ending, name, side, score, won FROM"
        f" (SELECT id, time, rules, ending FROM games WHERE {which_games}) g"
        " JOIN seats ON game = g.id JOIN players p ON p.id = player ORDER BY game DESC, side, seat",
        values,
    )
    return (SeatRow(*row) for row in rows)


def recent_games(db: sqlite3.Connection, season: Season, limit: int) -> list[RatedGame]:
    return list(_games(seat_rows(db, season, limit)))


def one_game(db: sqlite3.Connection, number: int) -> RatedGame | None:
    """Whether it is void or not."""
    return next(_games(_seat_rows(db, "id = ?", number)), None)


def _games(rows: Iterable[SeatRow]) -> Iterator[RatedGame]:
    for number, seats in groupby(rows, lambda row: row.game):
        sides = [list(of_side) for _, of_side in groupby(seats, lambda row: row.side)]
        yield RatedGame(
            sides[0][0].time,
            tuple(tuple(row.player for row in side) for side in sides),
            tuple(side[0].score for side in sides),
            tuple(side[0].side for side in sides if side[0].won),
            sides[0][0].ending,
            number,
            int(target[1]) if (target := re.search(r" to (\d+)$", sides[0][0].rules)) else 0,
        )
