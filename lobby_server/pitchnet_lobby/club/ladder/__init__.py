"""The club's ladder: its seasons, verified games and ratings, and the referee who takes records.

The names here read and write the database. A running lobby also uses `referee.py` and `hall.py`.

games.py: the stored games
    add_game                 stores a `RatedResult`, and updates its players' ratings
    void, overrule           make a game count for nothing; `overrule` accepts one that is void
    void_reason              returns why a game is void, or None
    one_game, recent_games   return a game by its number, and a season's latest rated games
    record_of                returns a game's record by number, and `record_of_table` by table id
    seat_rows                returns a `SeatRow` for each seat of a season's rated games
ratings.py: ratings, which start each season at `FIRST_RATING`
    standings                lists a season's ladder, best first
    rating_history           lists one person's rating after each of their games
    rate_again               works out a season's ratings afresh
    fill_in_history          does that for each season that an earlier release stored less of
season.py: each `Season` lasts until the next is started
    seasons, find_season     list them, and find one by name or else the current one
    start_season             starts the next
"""

from pitchnet_lobby.club.ladder.games import (
    RatedResult,
    SeatRow,
    add_game,
    one_game,
    overrule,
    recent_games,
    record_of,
    record_of_table,
    seat_rows,
    void,
    void_reason,
)
from pitchnet_lobby.club.ladder.ratings import (
    FIRST_RATING,
    fill_in_history,
    rate_again,
    rating_history,
    standings,
)
from pitchnet_lobby.club.ladder.season import Season, find_season, seasons, start_season

__all__ = [
    "FIRST_RATING",
    "RatedResult",
    "Season",
    "SeatRow",
    "add_game",
    "fill_in_history",
    "find_season",
    "one_game",
    "overrule",
    "rate_again",
    "rating_history",
    "recent_games",
    "record_of",
    "record_of_table",
    "seasons",
    "seat_rows",
    "standings",
    "start_season",
    "void",
    "void_reason",
]
