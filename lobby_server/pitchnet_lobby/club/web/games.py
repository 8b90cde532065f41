"""Reads the club's recorded games as the `MatchRow`s that its site draws.

A game is known by its number in the database.
"""

import sqlite3
from typing import Final

from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.events import stored
from pitchnet_lobby.club.events.model import NumberedFixture
from pitchnet_lobby.club.web.matches import MatchRow, NamedPerson, Side, fixture_match
from pitchnet_lobby.club.web.paging import Paged, paged

GAMES_PER_PAGE: Final = 24
_LATEST_GAMES: Final = 6


def latest_matches(db: sqlite3.Connection, season: ladder.Season) -> list[MatchRow]:
    """List a season's last few games, the newest first."""
    return _newest(db, season, _LATEST_GAMES, 0)


def season_page(db: sqlite3.Connection, season: ladder.Season, page: int) -> Paged[MatchRow] | None:
    """Return one page of a season's games, the newest first, or None if there is no such page."""
    (count,) = db.execute("SELECT count(*) FROM games WHERE season = ?", (season.id,)).fetchone()
    span = paged(range(count), page, GAMES_PER_PAGE)
    if span is None:
        return None
    matches = _newest(db, season, GAMES_PER_PAGE, (page - 1) * GAMES_PER_PAGE)
    return Paged(matches, page, span.pages)


def _newest(
    db: sqlite3.Connection, season: ladder.Season, limit: int, offset: int
) -> list[MatchRow]:
    query = "SELECT id FROM games WHERE season = ? ORDER BY id DESC LIMIT ? OFFSET ?"
    numbers = db.execute(query, (season.id, limit, offset)).fetchall()
    return [counted_match(db, number) for (number,) in numbers]


def counted_match(db: sqlite3.Connection, number: int) -> MatchRow:
    """Describe a game by the result that counts, which an organiser may have changed or voided."""
    match = recorded_match(db, number)
    reason = ladder.void_reason(db, number)
    if reason is None:
        return match
    if found := stored.fixture_of_game(db, number):
        event, round_number, table, fixture = found
        corrected = fixture_match(event, NumberedFixture(round_number, table, fixture))
        return corrected._replace(time=match.time)
    sides = [Side(side.people) for side in match.sides]
    return match._replace(sides=sides, state="void", remarks=f"Voided by the organiser: {reason}")


def recorded_match(db: sqlite3.Connection, number: int) -> MatchRow:
    """Describe a game as it was played, whatever an organiser has ruled since."""
    game = ladder.one_game(db, number)
    assert game is not None
    sides = [Side([], score, side in game.winners) for side, score in enumerate(game.scores)]
    remarks = f"Won {game.how_won}." if game.how_won and game.winners else ""
    seats = seats_of(db, number)
    for person, side, walked_out in seats:
        sides[side].people.append(person)
        if walked_out:
            remarks = f"{person.name} {game.ending}."
    query = "SELECT id, name FROM event_games JOIN events ON id = event WHERE game = ?"
    event, event_name = db.execute(query, (number,)).fetchone() or (None, "")
    return MatchRow(
        sides=sides,
        time=game.time,
        remarks=remarks,
        game=number,
        event=event,
        event_name=event_name,
        named=[person for person, _, _ in seats],
    )


def seats_of(db: sqlite3.Connection, number: int) -> list[tuple[NamedPerson, int, bool]]:
    """List who had each seat of a game, with their side and whether they walked out."""
    rows = db.execute(
        "SELECT id, name, side, walked_out FROM seats JOIN players ON id = player"
        " WHERE game = ? ORDER BY seat",
        (number,),
    )
    return [(NamedPerson(person, name), side, bool(left)) for person, name, side, left in rows]
