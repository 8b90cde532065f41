"""What an organiser can do about one table: a substitute, a forfeit, a result or a void."""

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
    DoubtError,
    Event,
    EventError,
    Fixture,
    FixtureResult,
    Numbered,
)
from pitchnet_lobby.club.events.seating import substitute_in
from pitchnet_lobby.settings import LobbySettings

MAX_REASON_CHARS: Final = 120
_LONG_GAME: Final = 3
"""Where the rules set no bound, a score beyond this many times the target is doubted."""


def substitute(
    db: sqlite3.Connection, settings: LobbySettings, event: Event, act: wire.Substitute
) -> str:
    player = naming.seat_holder(event, act.player)
    other, warning = naming.person_to_enter(db, settings, act.substitute)
    number, table, fixture = _next_game(event, player.id, act.round)
    round_ = event.rounds[number - 1]
    if any(other.id in it.players for it in round_.tables):
        raise EventError(f"{other.name} already has a seat in round {number}.")
    if any(other.id in it.players and it.code for _, _, it in event.open_fixtures()):
        raise EventError(f"{other.name} is playing at another table.")
    said = [f"{other.name} plays for {player.name} in round {number}, at table {table}."]
    if fixture.began:
        said.append("The game starts again.")
    is_new = event.entry(other.id) is None
    stand_in = entries.entry_for(event, other)
    if is_new and not members.keys_of(db, other):  # They come to the table as it is played.
        stand_in.real_cards = event.needs_real_cards(fixture)
    fixture.result = None
    substitute_in(event, round_, fixture, player.id, other.id)
    entry = event.entry(player.id)
    if event.format in ("mixer", "swiss") and entry and entry.status != "out":
        entry.status = "replaced"
        said.append(f"{player.name} gets no more games until they come back or sign up again.")
    return " ".join(said) + warning


def forfeit(event: Event, act: wire.ForfeitGame) -> str:
    player = naming.seat_holder(event, act.player)
    number, table, fixture = _next_game(event, player.id, act.round)
    event.forfeit(fixture, [player.id], "forfeited, by an organiser's ruling.")
    return f"Round {number}, table {table}: {wording.remarks(event, fixture)}"


def set_result(db: sqlite3.Connection, event: Event, act: wire.SetResult) -> str:
    fixture = _fixture(event, act.round, act.table)
    sides = event.sides_of(fixture)
    scores = act.scores
    if len(scores) != len(sides):
        raise EventError(f"Give {len(sides)} scores, for {wording.versus(event, fixture)}.")
    winner = scores.index(max(scores)) if scores.count(max(scores)) == 1 else None
    if act.winner:
        winner = _side_of(event, fixture, act.winner)
    is_first = fixture.result is None or fixture.result.how == "forfeit"
    reason = "" if act.real_cards and is_first and not act.reason else _reason(act.reason)
    if not act.confirm:
        _check_possible(event.rules, scores)
    went_through = knockout.goes_through(event, fixture) if event.format == "knockout" else None
    game = _overrule(db, fixture, reason)
    fixture.result = FixtureResult(
        "real-cards" if act.real_cards else "set", scores, winner, reason, game
    )
    for entry in event.entries:  # They were at the table after all.
        is_away = entry.status in ("away", "replaced")
        if entry.person in fixture.players and is_away and act.real_cards:
            entry.status = "in"
    redrawn = ""
    if went_through and went_through != knockout.goes_through(event, fixture):
        redrawn = _undraw_after(event, act.round)
    names = (listed(event.names_of(side)) for side in sides)
    told = "; ".join(f"{side} {score}" for side, score in zip(names, scores, strict=True))
    remarks = wording.remarks(event, fixture)
    return f"Round {act.round}, table {act.table}: {told}. {remarks}{redrawn}"


def void_result(db: sqlite3.Connection, event: Event, act: wire.VoidResult) -> str:
    fixture = _fixture(event, act.round, act.table)
    reason = _reason(act.reason)
    place = f"Round {act.round}, table {act.table}"
    is_past = event.state == "finished" or (
        event.format != "league" and act.round < len(event.rounds)
    )
    if act.replay and is_past:
        raise EventError(f"Round {act.round} is over, so its games cannot be played again.")
    # A knockout cannot go on without a winner.
    if act.replay or (event.format == "knockout" and not is_past):
        _overrule(db, fixture, reason)
        fixture.call_off()
        fixture.result = None
        return f"{place} will be played again: {reason}"
    _make_void(event, fixture, reason, _overrule(db, fixture, reason))
    return f"{place} is void: {reason}"


def void_game(db: sqlite3.Connection, act: wire.VoidGame) -> tuple[int | None, str]:
    """Take a game off the ladder, and out of any event that it was played for. Gives that event."""
    reason = _reason(act.reason)
    if not ladder.void(db, act.game, reason):
        raise EventError(f"There is no game {act.game} on the ladder, or it is already void.")
    done = f"Game {act.game} is void, and the ratings are worked out without it: {reason}"
    if (found := stored.fixture_of_game(db, act.game)) is None:
        return None, done
    with stored.changing(db, found[0].id) as event:
        _make_void(event, _fixture(event, found[1], found[2]), reason, act.game)
    return event.id, done


def _make_void(event: Event, fixture: Fixture, reason: str, game: int | None) -> None:
    """In a knockout, whoever went through stays through."""
    void = FixtureResult("void", reason=reason, game=game)
    if event.format == "knockout" and fixture.result:
        void = replace(void, winner=fixture.result.winner)
    fixture.result = void


def _undraw_after(event: Event, number: int) -> str:
    """Drop a knockout's later rounds, now that another team goes through."""
    later = [found.fixture for found in event.fixtures() if found.round > number]
    if not later:
        return ""
    if event.state == "finished" or any(fixture.is_touched for fixture in later):
        raise EventError("The next round has been played, so the same team must win this game.")
    del event.rounds[number:]
    event.redraws += 1
    return " The next round is drawn again."


def _next_game(event: Event, person: int, number: int) -> Numbered:
    """Find the game that a person has yet to play: the one that is on, or else the first."""
    games = [
        found
        for found in event.fixtures()
        if person in found.fixture.players
        and number in (0, found.round)
        and (event.format == "league" or found.round == len(event.rounds))
        and (found.fixture.result is None or found.fixture.result.deed == WITHDREW)
    ]
    if not games:
        raise EventError(f"{event.name_of(person)} has no game waiting in {event.name}.")
    return max(games, key=lambda found: bool(found.fixture.code))


def _fixture(event: Event, number: int, table: int) -> Fixture:
    if not 1 <= number <= len(event.rounds):
        raise EventError(f"{event.name} has {counted(len(event.rounds), 'round')} so far.")
    tables = event.rounds[number - 1].tables
    if not 1 <= table <= len(tables):
        raise EventError(f"Round {number} has {counted(len(tables), 'table')}.")
    return tables[table - 1]


def _side_of(event: Event, fixture: Fixture, typed: str) -> int:
    names = [members.folded(name) for name in event.names_of(fixture.players)]
    if members.folded(typed) not in names:
        raise EventError(f"{naming.entrant(event, typed).name} is not at that table.")
    return event.rules.side_of(names.index(members.folded(typed)))


def _overrule(db: sqlite3.Connection, fixture: Fixture, reason: str) -> int | None:
    """Stop a table, or take its record off the ladder. Gives the number of that record."""
    game = fixture.result.game if fixture.result else None
    if game:
        ladder.overrule(db, game, reason)
    else:
        fixture.call_off()
    return game


def _reason(typed: str) -> str:
    reason = clean_text(typed, MAX_REASON_CHARS + 1)
    if not 0 < len(reason) <= MAX_REASON_CHARS:
        raise EventError(f"Give a reason, of up to {MAX_REASON_CHARS} characters, for all to see.")
    return reason if reason[-1] in ".!?" else f"{reason}."


def _check_possible(rules: Rules, scores: tuple[int, ...]) -> None:
    """Doubt a score that no game under these rules can end with."""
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
            raise DoubtError(f"A score of {score} looks wrong for {game}.")
