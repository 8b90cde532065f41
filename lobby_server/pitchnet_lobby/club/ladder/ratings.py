"""Works out players' ratings from the stored games, and the ladder's standings from those.

Each season has its own ratings. openskill's Plackett-Luce model gives each player an estimated
skill, mu, and its uncertainty, sigma. The rating that people see is made from mu - 3 * sigma.
"""

import sqlite3
from itertools import groupby
from typing import Final, NamedTuple

from pitchnet.wire.hall import LadderStanding
from pitchnet_lobby.club.database import transaction
from pitchnet_lobby.club.ladder.season import Season

FIRST_RATING: Final = 1000
"""The rating with which everyone starts a season."""
POINTS_PER_MU: Final = 40
"""The rating points for one unit of the model's skill."""
IS_ON_LADDER: Final = "games.rated AND games.id NOT IN (SELECT game FROM voids)"
"""An SQL condition on the table `games`: the game is rated, and is not void."""


class _Seat(NamedTuple):
    number: int
    player: int
    side: int
    won: bool
    walked_out: bool


def _as_rating(skill: float) -> int:
    """Scale the skill that a player almost surely has, mu less three sigma, to start at 1000."""
    return round(FIRST_RATING + POINTS_PER_MU * skill)


def update_ratings(db: sqlite3.Connection, season: int, game: int) -> None:
    """Update the ratings of one stored game's players. A leaver's partners keep theirs."""
    from openskill.models import PlackettLuce

    query = (
        "SELECT seat, player, side, won, walked_out FROM seats WHERE game = ? ORDER BY side, seat"
    )
    seats = [_Seat(*row) for row in db.execute(query, (game,))]
    sides = [list(side) for _, side in groupby(seats, lambda seat: seat.side)]
    model = PlackettLuce()
    query = "SELECT mu, sigma FROM ratings WHERE season = ? AND player = ?"
    # A new player has no row, and so gets the model's default mu and sigma.
    stored = {seat: db.execute(query, (season, seat.player)).fetchone() or () for seat in seats}
    before = [[model.rating(*stored[seat]) for seat in side] for side in sides]
    after = model.rate(before, ranks=[0.0 if side[0].won else 1.0 for side in sides])
    for side, ratings in zip(sides, after, strict=True):
        has_leaver = any(seat.walked_out for seat in side)
        for seat, new_rating in zip(side, ratings, strict=True):
            keeps_rating = has_leaver and not seat.walked_out
            rating = model.rating(*stored[seat]) if keeps_rating else new_rating
            _store_rating(db, season, game, seat, rating.mu, rating.sigma)


def _store_rating(
    db: sqlite3.Connection, season: int, game: int, seat: _Seat, mu: float, sigma: float
) -> None:
    """Store a player's skill for the season, and their rating after this game."""
    db.execute(
        "INSERT INTO ratings VALUES (?, ?, ?, ?, 1, ?) ON CONFLICT (season, player)"
        " DO UPDATE SET mu = excluded.mu, sigma = excluded.sigma, games = games + 1,"
        " wins = wins + excluded.wins",
        (season, seat.player, mu, sigma, seat.won),
    )
    db.execute(
        "UPDATE seats SET rating = ? WHERE game = ? AND seat = ?",
        (_as_rating(mu - 3 * sigma), game, seat.number),
    )


def rate_again(db: sqlite3.Connection, season: int) -> None:
    """Work out a season's ratings afresh, from its first game on."""
    with transaction(db):
        db.execute("DELETE FROM ratings WHERE season = ?", (season,))
        query = f"SELECT id FROM games WHERE season = ? AND {IS_ON_LADDER} ORDER BY id"
        for (game,) in db.execute(query, (season,)).fetchall():
            update_ratings(db, season, game)


def fill_in_history(db: sqlite3.Connection) -> None:
    """Rate again each season in which an earlier release stored no rating after each game."""
    query = (
        "SELECT DISTINCT season FROM games JOIN seats ON game = games.id"
        f" WHERE rating IS NULL AND {IS_ON_LADDER}"
    )
    for (season,) in db.execute(query).fetchall():
        rate_again(db, season)


def rating_history(db: sqlite3.Connection, season: int, person: int) -> list[tuple[int, int, int]]:
    """List a person's rated games in a season, oldest first, as (number, time, rating after)."""
    query = (
        "SELECT game, time, rating FROM seats JOIN games ON games.id = game"
        f" WHERE player = ? AND season = ? AND rating IS NOT NULL AND {IS_ON_LADDER} ORDER BY game"
    )
    return db.execute(query, (person, season)).fetchall()


def standings(db: sqlite3.Connection, season: Season, limit: int = -1) -> list[LadderStanding]:
    """List a season's ladder, best first, without banned players. A `limit` of -1 means all.

    In a game with several other sides, the points against a player are the best side's.
    """
    rows = db.execute(
        "SELECT name, mu - 3 * sigma AS skill, ratings.games, wins, sum(score), sum("
        " (SELECT max(score) FROM seats them WHERE them.game = us.game AND them.side != us.side))"
        " FROM games JOIN seats us ON game = games.id JOIN ratings USING (season, player)"
        " JOIN players p ON p.id = player"
        f" WHERE season = ? AND status != 'banned' AND {IS_ON_LADDER}"
        " GROUP BY player ORDER BY skill DESC, folded_name LIMIT ?",
        (season.id, limit),
    )
    return [LadderStanding(name, _as_rating(skill), *figures) for name, skill, *figures in rows]
