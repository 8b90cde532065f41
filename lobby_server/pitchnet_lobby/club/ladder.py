"""Seasons, games and ratings, as the database holds them."""

import sqlite3
import time
from collections.abc import Iterator
from itertools import groupby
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
        if any(season.name.casefold() == cleaned.casefold() for season in seasons(db)):
            raise ClubError(f"There is already a season {shown(name)}.")
        db.execute("INSERT INTO seasons VALUES (NULL, ?, ?)", (cleaned, int(time.time())))
    return cleaned


def stored_record(db: sqlite3.Connection, table: bytes) -> bytes | None:
    row = db.execute("SELECT record FROM games WHERE table_id = ?", (table,)).fetchone()
    return bytes(row[0]) if row else None


def rate(db: sqlite3.Connection, result: Result, record: bytes) -> bool:
    """Store the game and move the ratings together. False if the game was there already."""
    with transaction(db):
        if stored_record(db, result.table):
            return False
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
        return True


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
    rows = db.execute(
        "SELECT name, mu - 3 * sigma AS skill, games, wins FROM ratings JOIN players ON id = player"
        " WHERE season = ? AND status != 'banned' ORDER BY skill DESC, folded_name LIMIT ?",
        (season.id, limit),
    )
    return [
        Standing(name, round(FIRST_RATING + POINTS_PER_MU * skill), games, wins)
        for name, skill, games, wins in rows
    ]


def seat_rows(db: sqlite3.Connection, season: Season, games: int = -1) -> Iterator[SeatRow]:
    """A row for each seat of the season's latest games, newest first."""
    rows = db.execute(
        "SELECT game, time, rules, ending, name, side, score, won FROM"
        " (SELECT id, time, rules, ending FROM games WHERE season = ? ORDER BY id DESC LIMIT ?) g"
        " JOIN seats ON game = g.id JOIN players p ON p.id = player ORDER BY game DESC, side, seat",
        (season.id, games),
    )
    return (SeatRow(*row) for row in rows)


def recent_games(db: sqlite3.Connection, season: Season, limit: int) -> list[RatedGame]:
    games = []
    for _, seats in groupby(seat_rows(db, season, limit), lambda row: row.game):
        sides = [list(rows) for _, rows in groupby(seats, lambda row: row.side)]
        games.append(
            RatedGame(
                sides[0][0].time,
                tuple(tuple(row.player for row in side) for side in sides),
                tuple(side[0].score for side in sides),
                tuple(side[0].side for side in sides if side[0].won),
                sides[0][0].ending,
            )
        )
    return games
