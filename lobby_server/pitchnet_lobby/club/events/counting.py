"""What a verified record counts for: the ladder, and the one fixture that it was played for."""

import sqlite3

from pitchnet.identity import Identity
from pitchnet.table.fixture import terms_of
from pitchnet.table.log.opening import display_names
from pitchnet.wire.events import FIXTURE_PREFIX
from pitchnet_lobby.club import ladder, members
from pitchnet_lobby.club.database import referee_of, transaction
from pitchnet_lobby.club.events import stored
from pitchnet_lobby.club.events.model import Event, Fixture, FixtureResult, is_house_bot
from pitchnet_lobby.club.events.seating import mark_away
from pitchnet_lobby.club.events.terms import call_for
from pitchnet_lobby.club.ladder import stories
from pitchnet_lobby.club.ladder.examine import Finding
from pitchnet_lobby.club.ladder.referee import UncountedError


def count(db: sqlite3.Connection, finding: Finding, *, rated: bool) -> str:
    """Store the game and all that follows from it, together.

    Gives a sentence for its players, or nothing if the club had the game already.
    """
    assert finding.result is not None
    is_fixture = finding.opening.code.startswith(FIXTURE_PREFIX)
    if not (rated or is_fixture):
        raise UncountedError("This lobby keeps no ladder.")
    for player in finding.opening.players:
        holder = members.holder_of(db, player.key)
        if player.kind != "human" and not (holder and is_house_bot(holder.id)):
            raise UncountedError("A game with a bot is not rated.")
    with transaction(db):
        if (game := ladder.rate(db, finding.result, finding.record)) is None:
            return ""
        stories.keep(db, game, finding.story)
        if is_fixture:
            return _count_for_fixture(db, finding, referee_of(db), game)
        return "The game is rated."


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
    if ending.seat is None:
        fixture.result = FixtureResult("played", result.scores, winner, ending.reason, game)
        return
    leaver = fixture.players[ending.seat]
    # The reason begins with their name, which the event must not keep: it may be changed.
    deed = ending.reason.removeprefix(display_names(finding.opening.players)[ending.seat]).strip()
    fixture.result = FixtureResult("played", result.scores, winner, "", game, (leaver,), deed)
    if entry := event.entry(leaver):
        mark_away(entry)
