"""Counting a game whose record the club has verified.

The game goes on the ladder. If it was played for an event, it also becomes its fixture's result.
"""

import sqlite3

from pitchnet.identity import Identity
from pitchnet.table.fixture import terms_of
from pitchnet.table.log.opening import display_names
from pitchnet.wire.events import FIXTURE_PREFIX
from pitchnet_lobby.club import ladder, members
from pitchnet_lobby.club.database import referee_identity, transaction
from pitchnet_lobby.club.events import stored
from pitchnet_lobby.club.events.model import Event, Fixture, FixtureResult, is_house_bot
from pitchnet_lobby.club.events.seating import mark_away
from pitchnet_lobby.club.events.table_call import call_for
from pitchnet_lobby.club.ladder import transcripts
from pitchnet_lobby.club.ladder.referee import UncountedError
from pitchnet_lobby.club.ladder.verifier import VerifiedRecord


def count_game(db: sqlite3.Connection, verified: VerifiedRecord, *, rated: bool) -> str:
    """Store a verified game with its ratings and any fixture's result, in one transaction.

    Returns a sentence for its players, or "" if the club had the game already. `rated` says whether
    the lobby keeps a ladder. Raises `UncountedError`, and stores nothing, if the game cannot count.
    """
    assert verified.result is not None
    is_fixture = verified.opening.code.startswith(FIXTURE_PREFIX)
    if not (rated or is_fixture):
        raise UncountedError("This lobby keeps no ladder.")
    for player in verified.opening.players:
        holder = members.by_key(db, player.key)
        is_clubs_bot = holder is not None and is_house_bot(holder.id)
        if player.kind != "human" and not is_clubs_bot:
            raise UncountedError("A game with a bot is not rated.")
    with transaction(db):
        game = ladder.add_game(db, verified.result, verified.record)
        if game is None:
            return ""
        transcripts.save_transcript(db, game, verified.transcript)
        if is_fixture:
            return _count_for_fixture(db, verified, referee_identity(db), game)
        return "The game is rated."


def _count_for_fixture(
    db: sqlite3.Connection, verified: VerifiedRecord, referee: Identity, game: int
) -> str:
    """Find the open fixture that has the game's room code, and give it the result."""
    for event_id in stored.unfinished(db):
        with stored.changing(db, event_id) as event:
            for _, _, fixture in event.open_fixtures():
                if fixture.code == verified.opening.code:
                    _check_match(event, fixture, verified, referee)
                    _enter_result(event, fixture, verified, game)
                    return f"The game counts for {event.name}."
    raise UncountedError("The game does not count: its fixture was called off, or has a result.")


def _check_match(
    event: Event, fixture: Fixture, verified: VerifiedRecord, referee: Identity
) -> None:
    """Refuse a game whose terms or seats differ from those that the club called for."""
    call = call_for(event, fixture, referee)
    opening = verified.opening
    keys = tuple(player.key for player in opening.players)
    if opening.terms != terms_of(call) or keys != call.keys:
        raise UncountedError("The game does not count: its seats or rules are not its fixture's.")


def _enter_result(event: Event, fixture: Fixture, verified: VerifiedRecord, game: int) -> None:
    """Give a fixture the game's result, and mark as away any player who walked out."""
    result = verified.result
    ending = verified.ending
    assert result is not None and ending is not None
    winner = result.ranks.index(0) if result.ranks.count(0) == 1 else None
    if ending.seat is None:
        fixture.result = FixtureResult("played", result.scores, winner, ending.reason, game)
        return
    leaver = fixture.players[ending.seat]
    # The reason begins with their name, which the event must not keep: it may be changed.
    leaver_name = display_names(verified.opening.players)[ending.seat]
    what_they_did = ending.reason.removeprefix(leaver_name).strip()
    fixture.result = FixtureResult(
        "played", result.scores, winner, game=game, absent=(leaver,), deed=what_they_did
    )
    if entry := event.entry(leaver):
        mark_away(entry)
