"""Seasons, games and ratings, as the database holds them."""

import re
import sqlite3
import time
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Final, NamedTuple

from msgspec import Struct

from pitchnet.parsing.typed import shown
from pitchnet.wire.greeting import Person
from pitchnet.wire.hall import RatedGame, Standing
from pitchnet.wording.text import clean_text
from pitchnet_lobby.club.database import ClubError, transaction
from pitchnet_lobby.club.members import enrol

# A rating is the skill that a player almost surely has (mu less three sigma), on a scale where a
# newcomer stands at 1000.
FIRST_RATING: Final = 1000
POINTS_PER_MU: Final = 40
MAX_SEASON_CHARS: Final = 40
_COUNTS: Final = "games.id NOT IN (SELECT game FROM voids)"


class Season(NamedTuple):
    id: int
    name: str
    started: int


class Result(Struct, frozen=True):
    """A verified game. `people` and `sides` are by seat; `scores` and `ranks` (0 won) by side."""

    table: bytes
    rules: str
    people: tuple[Person, ...]
    sides: tuple[int, ...]
    scores: tuple[int, ...]
    ranks: tuple[int, ...]
    ending: str


class SeatRow(NamedTuple):
    game: int
    time: int
    rules: str
    ending: str
    player: str
    side: int
    score: int
    won: int


def seasons(db: sqlite3.Connection) -> list[Season]:
    """The last is the current one."""
    return [Season(*row) for row in db.execute("SELECT id, name, started FROM seasons ORDER BY id")]


def find_season(db: sqlite3.Connection, name: str | None) -> Season:
    known = seasons(db)
    for season in reversed(known):
        if name is None or season.name.casefold() == name.strip().casefold():
            return season
    raise ClubError(f"There is no season {shown(name)}. See `pitchnet-lobby season list`.")


def start_season(db: sqlite3.Connection, name: str) -> str:
    cleaned = clean_text(name)
    if not 0 < len(cleaned) <= MAX_SEASON_CHARS:
        raise ClubError(f"A season's name has 1 to {MAX_SEASON_CHARS} characters.")
    with transaction(db):
        # The season that a new database comes with gives way, unless it has been played in.
        db.execute(
            "DELETE FROM seasons WHERE id = 1 AND name = 'Season 1'"
            " AND NOT EXISTS (SELECT 1 FROM games WHERE season = 1)"
        )
        if any(season.name.casefold() == cleaned.casefold() for season in seasons(db)):
            raise ClubError(f"There is already a season {shown(name)}.")
        db.execute("INSERT INTO seasons VALUES (NULL, ?, ?)", (cleaned, int(time.time())))
    return cleaned


def stored_record(db: sqlite3.Connection, table: bytes) -> bytes | None:
    row = db.execute("SELECT record FROM games WHERE table_id = ?", (table,)).fetchone()
    return bytes(row[0]) if row else None


def rate(db: sqlite3.Connection, result: Result, record: bytes) -> int | None:
    """Store the game and move the ratings together. Gives its number, unless it was there."""
    with transaction(db):
        if stored_record(db, result.table):
            return None
        season = seasons(db)[-1].id
        facts = (result.table, season, int(time.time()), result.rules, result.ending)
        game = db.execute(
            "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?)", (*facts, record)
        ).lastrowid
        teams: list[list[int]] = [[] for _ in result.scores]
        for seat, (person, side) in enumerate(zip(result.people, result.sides, strict=True)):
            player = enrol(db, person.key, person.name).id
            teams[side].append(player)
            row = (game, seat, player, side, result.scores[side], result.ranks[side] == 0)
            db.execute("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?)", row)
        _move_ratings(db, season, teams, result.ranks)
        return game


def void(db: sqlite3.Connection, game: int, reason: str) -> bool:
    """Rate the game's season again as if it had not been played. Its record is kept."""
    with transaction(db):
        query = f"SELECT season FROM games WHERE id = ? AND {_COUNTS}"
        if (row := db.execute(query, (game,)).fetchone()) is None:
            return False
        db.execute("INSERT INTO voids VALUES (?, ?)", (game, reason))
        db.execute("DELETE FROM ratings WHERE season = ?", row)
        seats = db.execute(
            "SELECT game, side, player, won FROM games JOIN seats ON game = games.id"
            f" WHERE season = ? AND {_COUNTS} ORDER BY game, side, seat",
            row,
        ).fetchall()
        for _, of_game in groupby(seats, itemgetter(0)):
            sides = [list(of_side) for _, of_side in groupby(of_game, itemgetter(1))]
            teams = [[player for _, _, player, _ in side] for side in sides]
            _move_ratings(db, row[0], teams, tuple(int(not side[0][3]) for side in sides))
        return True


def void_reason(db: sqlite3.Connection, game: int) -> str | None:
    row = db.execute("SELECT reason FROM voids WHERE game = ?", (game,)).fetchone()
    return str(row[0]) if row else None


def voided_games(db: sqlite3.Connection, season: Season, limit: int) -> list[tuple[int, str]]:
    query = "SELECT game, reason FROM voids JOIN games ON id = game WHERE season = ?"
    return db.execute(f"{query} ORDER BY game DESC LIMIT ?", (season.id, limit)).fetchall()


def record_of(db: sqlite3.Connection, game: int) -> bytes | None:
    row = db.execute("SELECT record FROM games WHERE id = ?", (game,)).fetchone()
    return bytes(row[0]) if row else None


def _move_ratings(
    db: sqlite3.Connection, season: int, teams: list[list[int]], ranks: tuple[int, ...]
) -> None:
    from openskill.models import PlackettLuce

    model = PlackettLuce()
    query = "SELECT mu, sigma FROM ratings WHERE season = ? AND player = ?"
    before = [
        [model.rating(*db.execute(query, (season, player)).fetchone() or ()) for player in team]
        for team in teams
    ]
    after = model.rate(before, ranks=[float(rank) for rank in ranks])
    for side, team in enumerate(teams):
        for player, rating in zip(team, after[side], strict=True):
            db.execute(
                "INSERT INTO ratings VALUES (?, ?, ?, ?, 1, ?) ON CONFLICT (season, player)"
                " DO UPDATE SET mu = excluded.mu, sigma = excluded.sigma, games = games + 1,"
                " wins = wins + excluded.wins",
                (season, player, rating.mu, rating.sigma, ranks[side] == 0),
            )


def standings(db: sqlite3.Connection, season: Season, limit: int = -1) -> list[Standing]:
    """Where there are several other sides, the points against are the best one's."""
    rows = db.execute(
        "SELECT name, mu - 3 * sigma AS skill, ratings.games, wins, sum(score), sum("
        " (SELECT max(score) FROM seats them WHERE them.game = us.game AND them.side != us.side))"
        " FROM games JOIN seats us ON game = games.id JOIN ratings USING (season, player)"
        f" JOIN players p ON p.id = player WHERE season = ? AND status != 'banned' AND {_COUNTS}"
        " GROUP BY player ORDER BY skill DESC, folded_name LIMIT ?",
        (season.id, limit),
    )
    return [
        Standing(name, round(FIRST_RATING + POINTS_PER_MU * skill), *figures)
        for name, skill, *figures in rows
    ]


def seat_rows(db: sqlite3.Connection, season: Season, games: int = -1) -> Iterator[SeatRow]:
    """A row for each seat of the season's latest games, newest first."""
    return _seat_rows(db, f"season = ? AND {_COUNTS} ORDER BY id DESC LIMIT ?", season.id, games)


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
