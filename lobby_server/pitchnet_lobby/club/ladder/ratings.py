"""Ratings: how a game moves them, and the standings that they make."""

import sqlite3
from itertools import groupby
from typing import Final, NamedTuple

from pitchnet.wire.hall import LadderStanding
from pitchnet_lobby.club.database import transaction
from pitchnet_lobby.club.ladder.season import Season

FIRST_RATING: Final = 1000
POINTS_PER_MU: Final = 40
COUNTS: Final = "games.rated AND games.id NOT IN (SELECT game FROM voids)"
"""In SQL, that a game is on the ladder."""


class _Seat(NamedTuple):
    number: int
    player: int
    side: int
    won: bool
    walked_out: bool


def _as_rating(skill: float) -> int:
    """Scale the skill that a player almost surely has, mu less three sigma, to start at 1000."""
    return round(FIRST_RATING + POINTS_PER_MU * skill)


def move_ratings(db: sqlite3.Connection, season: int, game: int) -> None:
    """Rate one stored game. The partners of someone who walked out keep their ratings."""
    from openskill.models import PlackettLuce

    query = (
        "SELECT seat, player, side, won, walked_out FROM seats WHERE game = ? ORDER BY side, seat"
    )
    seats = [_Seat(*row) for row in db.execute(query, (game,))]
    sides = [list(side) for _, side in groupby(seats, lambda seat: seat.side)]
    model = PlackettLuce()
    query = "SELECT mu, sigma FROM ratings WHERE season = ? AND player = ?"
    stored = {seat: db.execute(query, (season, seat.player)).fetchone() or () for seat in seats}
    before = [[model.rating(*stored[seat]) for seat in side] for side in sides]
    after = model.rate(before, ranks=[float(not side[0].won) for side in sides])
    for side, ratings in zip(sides, after, strict=True):
        was_left = any(seat.walked_out for seat in side)
        for seat, moved in zip(side, ratings, strict=True):
            rating = model.rating(*stored[seat]) if was_left and not seat.walked_out else moved
            db.execute(
                "INSERT INTO ratings VALUES (?, ?, ?, ?, 1, ?) ON CONFLICT (season, player)"
                " DO UPDATE SET mu = excluded.mu, sigma = excluded.sigma, games = games + 1,"
                " wins = wins + excluded.wins",
                (season, seat.player, rating.mu, rating.sigma, seat.won),
            )
            db.execute(
                "UPDATE seats SET rating = ? WHERE game = ? AND seat = ?",
                (_as_rating(rating.mu - 3 * rating.sigma), game, seat.number),
            )


def rate_again(db: sqlite3.Connection, season: int) -> None:
    """Work a season's ratings out from its first game on."""
    with transaction(db):
        db.execute("DELETE FROM ratings WHERE season = ?", (season,))
        query = f"SELECT id FROM games WHERE season = ? AND {COUNTS} ORDER BY id"
        for (game,) in db.execute(query, (season,)).fetchall():
            move_ratings(db, season, game)


def fill_in_history(db: sqlite3.Connection) -> None:
    """Store the rating after each game that an earlier release rated."""
    query = (
        "SELECT DISTINCT season FROM games JOIN seats ON game = games.id"
        f" WHERE rating IS NULL AND {COUNTS}"
    )
    for (season,) in db.execute(query).fetchall():
        rate_again(db, season)


def rating_history(db: sqlite3.Connection, season: int, person: int) -> list[tuple[int, int, int]]:
    """List a person's games in a season, each with its time and their rating after it."""
    query = (
        "SELECT game, time, rating FROM seats JOIN games ON games.id = game"
        f" WHERE player = ? AND season = ? AND rating IS NOT NULL AND {COUNTS} ORDER BY game"
    )
    return db.execute(query, (person, season)).fetchall()


def standings(db: sqlite3.Connection, season: Season, limit: int = -1) -> list[LadderStanding]:
    """List the best first. With several other sides, the points against are the best one's."""
    rows = db.execute(
        "SELECT name, mu - 3 * sigma AS skill, ratings.games, wins, sum(score), sum("
        " (SELECT max(score) FROM seats them WHERE them.game = us.game AND them.side != us.side))"
        " FROM games JOIN seats us ON game = games.id JOIN ratings USING (season, player)"
        f" JOIN players p ON p.id = player WHERE season = ? AND status != 'banned' AND {COUNTS}"
        " GROUP BY player ORDER BY skill DESC, folded_name LIMIT ?",
        (season.id, limit),
    )
    return [LadderStanding(name, _as_rating(skill), *figures) for name, skill, *figures in rows]
