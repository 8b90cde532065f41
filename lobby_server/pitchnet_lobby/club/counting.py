"""What a verified record counts for: the ladder, and the one fixture that it was played for."""

import sqlite3

from pitchnet.errors import PitchError
from pitchnet.identity import Identity
from pitchnet.table.fixture import terms_of
from pitchnet.wire.events import FIXTURE_PREFIX
from pitchnet_lobby.club import ladder, stories
from pitchnet_lobby.club.database import transaction
from pitchnet_lobby.club.events import stored
from pitchnet_lobby.club.events.model import Event, Fixture, Result
from pitchnet_lobby.club.events.terms import call_for
from pitchnet_lobby.club.examine import Finding


class UncountedError(PitchError):
    """A sound record that does not count here."""


def count(db: sqlite3.Connection, finding: Finding, referee: Identity, *, rated: bool) -> str:
    """Store the game and all that follows from it, together.

    Gives a sentence for its players, or nothing if the club had the game already.
    """
    assert finding.result is not None
    is_fixture = finding.opening.code.startswith(FIXTURE_PREFIX)
    if not (rated or is_fixture):
        raise UncountedError("This lobby keeps no ladder.")
    with transaction(db):
        if (game := ladder.rate(db, finding.result, finding.record)) is None:
            return ""
        stories.keep(db, game, finding.story)
        return (
            _count_for_fixture(db, finding, referee, game) if is_fixture else "The game is rated."
        )


def _count_for_fixture(
    db: sqlite3.Connection, finding: Finding, referee: Identity, game: int
) -> str:
    for number in stored.unfinished(db):
        with stored.changing(db, number) as event:
            for _, _, fixture in event.open_fixtures():
                if fixture.code == finding.opening.code:
                    _check_match(event, fixture, finding, referee)
                    _enter_result(event, fixture, finding, game)
                    return f"The game counts for {event.name}."
    raise UncountedError("The game does not count: its fixture was called off, or has a result.")


def _check_match(event: Event, fixture: Fixture, finding: Finding, referee: Identity) -> None:
    call, opening = call_for(event, fixture, referee), finding.opening
    keys = tuple(player.key for player in opening.players)
    if (opening.terms, keys) != (terms_of(call), call.keys):
        raise UncountedError("The game does not count: its seats or rules are not its fixture's.")


def _enter_result(event: Event, fixture: Fixture, finding: Finding, game: int) -> None:
    result, ending = finding.result, finding.ending
    assert result is not None and ending is not None
    winner = result.ranks.index(0) if result.ranks.count(0) == 1 else None
    fixture.result = Result("played", result.scores, winner, ending.reason, game)
    if ending.kind == "forfeited" and ending.seat is not None:
        absentee = event.entry(fixture.players[ending.seat])
        if absentee and absentee.status == "in":
            absentee.status = "away"
