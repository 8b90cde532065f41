"""Counting a game whose record the club has verified.

The game goes on the ladder. If it was played for an event, it also becomes its fixture's result.
"""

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
from pitchnet_lobby.club.events.table_call import call_for
from pitchnet_lobby.club.ladder import stories
from pitchnet_lobby.club.ladder.examine import Finding
from pitchnet_lobby.club.ladder.referee import UncountedError


def count(db: sqlite3.Connection, finding: Finding, *, rated: bool) -> str:
    """Store a verified game with its ratings and any fixture's result, in one transaction.

    Returns a sentence for its players, or "" if the club had the game already. `rated` says whether
    the lobby keeps a ladder. Raises `UncountedError`, and stores nothing, if the game cannot count.
    """
    assert finding.result is not None
    is_fixture = finding.opening.code.startswith(FIXTURE_PREFIX)
    if not (rated or is_fixture):
        raise UncountedError("This lobby keeps no ladder.")
    for player in finding.opening.players:
        holder = members.holder_of(db, player.key)
        is_clubs_bot = holder is not None and is_house_bot(holder.id)
        if player.kind != "human" and not is_clubs_bot:
            raise UncountedError("A game with a bot is not rated.")
    with transaction(db):
        game = ladder.rate(db, finding.result, finding.record)
        if game is None:
            return ""
        stories.keep(db, game, finding.story)
        if is_fixture:
            return _count_for_fixture(db, finding, referee_of(db), game)
        return "The game is rated."


def _count_for_fixture(
    db: sqlite3.Connection, finding: Finding, referee: Identity, game: int
) -> str:
    """Find the open fixture that has the game's room code, and give it the result."""
    for event_id in stored.unfinished(db):
        with stored.changing(db, event_id) as event:
            for _, _, fixture in event.open_fixtures():
                if fixture.code == finding.opening.code:
                    _check_match(event, fixture, finding, referee)
                    _enter_result(event, fixture, finding, game)
                    return f"The game counts for {event.name}."
    raise UncountedError("The game does not count: its fixture was called off, or has a result.")


def _check_match(event: Event, fixture: Fixture, finding: Finding, referee: Identity) -> None:
    """Refuse a game whose terms or seats differ from those that the club called for."""
    call = call_for(event, fixture, referee)
    opening = finding.opening
    keys = tuple(player.key for player in opening.players)
    if opening.terms != terms_of(call) or keys != call.keys:
        raise UncountedError("The game does not count: its seats or rules are not its fixture's.")


def _enter_result(event: Event, fixture: Fixture, finding: Finding, game: int) -> None:
    """Give a fixture the game's result, and mark as away any player who walked out."""
    result = finding.result
    ending = finding.ending
    assert result is not None and ending is not None
    winner = result.ranks.index(0) if result.ranks.count(0) == 1 else None
    if ending.seat is None:
        fixture.result = FixtureResult("played", result.scores, winner, ending.reason, game)
        return
    leaver = fixture.players[ending.seat]
    # The reason begins with their name, which the event must not keep: it may be changed.
    leaver_name = display_names(finding.opening.players)[ending.seat]
    what_they_did = ending.reason.removeprefix(leaver_name).strip()
    fixture.result = FixtureResult(
        "played", result.scores, winner, game=game, absent=(leaver,), deed=what_they_did
    )
    if entry := event.entry(leaver):
        mark_away(entry)
