"""The club's ladder: its seasons, verified games and ratings, and the referee who takes records.

The names here read and write the database. A running lobby also uses `referee.py` and `hall.py`.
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
