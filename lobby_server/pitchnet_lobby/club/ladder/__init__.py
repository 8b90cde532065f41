"""The ladder: seasons, verified games and ratings, and the referee who takes the records."""

from pitchnet_lobby.club.ladder.games import (
    RatedResult,
    SeatRow,
    one_game,
    overrule,
    rate,
    recent_games,
    record_of,
    seat_rows,
    stored_record,
    void,
    void_reason,
    voided_games,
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
    "fill_in_history",
    "find_season",
    "one_game",
    "overrule",
    "rate",
    "rate_again",
    "rating_history",
    "recent_games",
    "record_of",
    "seasons",
    "seat_rows",
    "standings",
    "start_season",
    "stored_record",
    "void",
    "void_reason",
    "voided_games",
]
