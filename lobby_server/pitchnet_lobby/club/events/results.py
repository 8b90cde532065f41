"""An organiser's acts on one game: seating a substitute, a forfeit, setting a result, and a void.

`organiser.py` calls these inside a transaction. Each returns a sentence that says what was done, or
raises `EventError` to refuse. All but `void_game` change an event that the caller stores.
"""

import sqlite3
from typing import Final

from msgspec.structs import replace

from pitchnet.rules import Rules
from pitchnet.wire import events as wire
from pitchnet.wording.text import clean_text, counted, listed
from pitchnet_lobby.club import ladder, members
from pitchnet_lobby.club.events import entries, knockout, naming, stored, wording
from pitchnet_lobby.club.events.model import (
    WITHDREW,
    Event,
    EventError,
    Fixture,
    FixtureResult,
    NumberedFixture,
    UnconfirmedError,
)
from pitchnet_lobby.club.events.seating import substitute_in
from pitchnet_lobby.settings import LobbySettings

MAX_REASON_CHARS: Final = 120
_LONG_GAME: Final = 3
"""The allowance for a long game: this many times the target score, or this many extra hands."""


def substitute(
    db: sqlite3.Connection, settings: LobbySettings, event: Event, act: wire.Substitute
) -> str:
    """Put a substitute in a player's seat for one game, which starts again if it had begun."""
    player = naming.seat_holder(event, act.player)
    stand_in, warning = naming.person_to_enter(db, settings, act.substitute)
    number, table, fixture = _next_game(event, player.id, act.round)
    round_ = event.rounds[number - 1]
    if any(stand_in.id in other.players for other in round_.tables):
        raise EventError(f"{stand_in.name} already has a seat in round {number}.")
    if any(stand_in.id in other.players and other.code for _, _, other in event.open_fixtures()):
        raise EventError(f"{stand_in.name} is playing at another table.")
    sentences = [f"{stand_in.name} plays for {player.name} in round {number}, at table {table}."]
    if fixture.began:
        sentences.append("The game starts again.")
    is_new = event.entry(stand_in.id) is None
    stand_in_entry = entries.find_or_add_entry(event, stand_in)
    # A newcomer who has no key plays in whichever way this table does.
    if is_new and not members.keys_of(db, stand_in):
        stand_in_entry.real_cards = event.needs_real_cards(fixture)
    fixture.result = None
    substitute_in(event, round_, fixture, player.id, stand_in.id)
    entry = event.entry(player.id)
    if event.format in ("mixer", "swiss") and entry and entry.status != "out":
        entry.status = "replaced"
        sentences.append(f"{player.name} gets no more games until they come back or sign up again.")
    return " ".join(sentences) + warning


def forfeit(event: Event, act: wire.ForfeitGame) -> str:
    """Forfeit one game for a player's side."""
    player = naming.seat_holder(event, act.player)
    number, table, fixture = _next_game(event, player.id, act.round)
    event.forfeit(fixture, [player.id], "forfeited, by an organiser's ruling.")
    return f"Round {number}, table {table}: {wording.remarks(event, fixture)}"


def set_result(db: sqlite3.Connection, event: Event, act: wire.SetResult) -> str:
    """Enter or correct a fixture's result. A record that it replaces leaves the ladder.

    Raises `UnconfirmedError` for a score that the rules could not give, unless the act confirms it.
    """
    fixture = _fixture(event, act.round, act.table)
    sides = event.sides_of(fixture)
    scores = act.scores
    if len(scores) != len(sides):
        raise EventError(f"Give {len(sides)} scores, for {wording.versus(event, fixture)}.")
    winner = _winning_side(event, fixture, act)
    is_first_score = fixture.result is None or fixture.result.how == "forfeit"
    needs_no_reason = act.real_cards and is_first_score
    reason = "" if needs_no_reason and not act.reason else _checked_reason(act.reason)
    if not act.confirm:
        _check_possible(event.rules, scores)

    went_through = knockout.advancing_team(event, fixture) if event.format == "knockout" else None
    game = _overrule(db, fixture, reason)
    fixture.result = FixtureResult(
        "real-cards" if act.real_cards else "set", scores, winner, reason, game
    )
    if act.real_cards:
        _mark_present(event, fixture)
    redrawn = ""
    if went_through and went_through != knockout.advancing_team(event, fixture):
        redrawn = _undraw_after(event, act.round)

    names = (listed(event.names_of(side)) for side in sides)
    scoreline = "; ".join(f"{side} {score}" for side, score in zip(names, scores, strict=True))
    remarks = wording.remarks(event, fixture)
    return f"Round {act.round}, table {act.table}: {scoreline}. {remarks}{redrawn}"


def void_result(db: sqlite3.Connection, event: Event, act: wire.VoidResult) -> str:
    """Make a fixture count for nothing, or have it played again."""
    fixture = _fixture(event, act.round, act.table)
    reason = _checked_reason(act.reason)
    place = f"Round {act.round}, table {act.table}"
    is_earlier_round = event.format != "league" and act.round < len(event.rounds)
    is_past = event.state == "finished" or is_earlier_round
    if act.replay and is_past:
        raise EventError(f"Round {act.round} is over, so its games cannot be played again.")
    # A knockout cannot go on without a winner.
    if act.replay or (event.format == "knockout" and not is_past):
        _overrule(db, fixture, reason)
        fixture.call_off()
        fixture.result = None
        return f"{place} will be played again: {reason}"
    game = _overrule(db, fixture, reason)
    _make_void(event, fixture, reason, game)
    return f"{place} is void: {reason}"


def void_game(db: sqlite3.Connection, act: wire.VoidGame) -> tuple[int | None, str]:
    """Take a game off the ladder, and void any fixture that it was played for.

    Returns the id of that fixture's event, or None, and the sentence.
    """
    reason = _checked_reason(act.reason)
    if not ladder.void(db, act.game, reason):
        raise EventError(f"There is no game {act.game} on the ladder, or it is already void.")
    sentence = f"Game {act.game} is void, and the ratings are worked out without it: {reason}"
    played_for = stored.fixture_of_game(db, act.game)
    if played_for is None:
        return None, sentence
    event, number, table, _ = played_for
    with stored.changing(db, event.id) as changed:
        _make_void(changed, _fixture(changed, number, table), reason, act.game)
    return event.id, sentence


def _winning_side(event: Event, fixture: Fixture, act: wire.SetResult) -> int | None:
    """Return the side that the act names as the winner, or else the one with the highest score."""
    if act.winner:
        return _side_of(event, fixture, act.winner)
    highest = max(act.scores)
    return act.scores.index(highest) if act.scores.count(highest) == 1 else None


def _mark_present(event: Event, fixture: Fixture) -> None:
    """Put a fixture's players back in the draw, since they were at its table after all."""
    for entry in event.entries:
        if entry.person in fixture.players and entry.status in ("away", "replaced"):
            entry.status = "in"


def _make_void(event: Event, fixture: Fixture, reason: str, game: int | None) -> None:
    """Set a fixture's result to void. In a knockout, whoever went through stays through."""
    void = FixtureResult("void", reason=reason, game=game)
    if event.format == "knockout" and fixture.result:
        void = replace(void, winner=fixture.result.winner)
    fixture.result = void


def _undraw_after(event: Event, number: int) -> str:
    """Drop a knockout's later rounds, now that another team goes through."""
    later = [numbered.fixture for numbered in event.fixtures() if numbered.round > number]
    if not later:
        return ""
    if event.state == "finished" or any(fixture.has_been_played for fixture in later):
        raise EventError("The next round has been played, so the same team must win this game.")
    del event.rounds[number:]
    event.redraws += 1
    return " The next round is drawn again."


def _next_game(event: Event, person: int, round_number: int) -> NumberedFixture:
    """Find a game that a person has yet to play: the one whose table is open, or else the first.

    A `round_number` other than 0 limits the search to that round. A game that was forfeited only
    by a withdrawal counts as still to play.
    """
    games = []
    for game in event.fixtures():
        result = game.fixture.result
        is_theirs = person in game.fixture.players and round_number in (0, game.round)
        is_current = event.format == "league" or game.round == len(event.rounds)
        is_to_play = result is None or result.deed == WITHDREW
        if is_theirs and is_current and is_to_play:
            games.append(game)
    if not games:
        raise EventError(f"{event.name_of(person)} has no game waiting in {event.name}.")
    return next((game for game in games if game.fixture.code), games[0])


def _fixture(event: Event, number: int, table: int) -> Fixture:
    """Return the fixture at a table of round `number`, or raise if there is none."""
    if not 1 <= number <= len(event.rounds):
        advice = "" if event.rounds else " For an earlier night, give its number, as in event-1."
        raise EventError(f"{event.name} has {counted(len(event.rounds), 'round')} so far.{advice}")
    tables = event.rounds[number - 1].tables
    if not 1 <= table <= len(tables):
        raise EventError(f"Round {number} has {counted(len(tables), 'table')}.")
    return tables[table - 1]


def _side_of(event: Event, fixture: Fixture, typed: str) -> int:
    """Return the side of the player with the typed name."""
    names = [members.name_for_comparison(name) for name in event.names_of(fixture.players)]
    if members.name_for_comparison(typed) not in names:
        raise EventError(f"{naming.entrant(event, typed).name} is not at that table.")
    return event.rules.side_of(names.index(members.name_for_comparison(typed)))


def _overrule(db: sqlite3.Connection, fixture: Fixture, reason: str) -> int | None:
    """Take a fixture's record off the ladder and return its number, or else call off its table."""
    game = fixture.result.game if fixture.result else None
    if game:
        ladder.overrule(db, game, reason)
    else:
        fixture.call_off()
    return game


def _checked_reason(typed: str) -> str:
    """Return a typed reason as a clean sentence, or raise if it is empty or too long."""
    reason = clean_text(typed, MAX_REASON_CHARS + 1)
    if not 0 < len(reason) <= MAX_REASON_CHARS:
        raise EventError(f"Give a reason, of up to {MAX_REASON_CHARS} characters, for all to see.")
    return reason if reason[-1] in ".!?" else f"{reason}."


def _check_possible(rules: Rules, scores: tuple[int, ...]) -> None:
    """Raise `UnconfirmedError` for a score that no game under these rules is likely to end with."""
    biggest_bid = max(map(rules.worth_of, rules.bids))
    biggest_gain = max(rules.total_points, biggest_bid) + (biggest_bid if rules.set_bonus else 0)
    if rules.hands:
        game = f"a game of {counted(rules.hands, 'hand')}"
        # Level sides play on, so the longest game has more hands than the rules name.
        is_close = max(scores) - sorted(scores)[-2] <= 2 * biggest_gain
        hands = rules.hands + (_LONG_GAME if is_close else 0)
        possible = range(-hands * biggest_bid, hands * biggest_gain + 1)
    else:
        game = f"a game to {rules.target}"
        bound = _LONG_GAME * rules.target + biggest_gain
        highest = rules.target + 2 * biggest_gain if rules.win == "bidder-first" else bound
        possible = range(-bound, highest + 1)
    for score in scores:
        if score not in possible:
            raise UnconfirmedError(f"A score of {score} looks wrong for {game}.")
