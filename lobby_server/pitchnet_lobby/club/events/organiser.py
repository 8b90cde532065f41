"""What an organiser can do, from the command line or from a client. Each act is logged."""

import sqlite3
import time
from importlib.util import find_spec
from typing import Final

from pitchnet.parsing.typed import nearest_name, shown
from pitchnet.rules import DEFAULT_PRESET, PRESETS
from pitchnet.wire import events as wire
from pitchnet.wording.text import clean_name, clean_text, counted, listed
from pitchnet_lobby.club import ladder, members
from pitchnet_lobby.club.database import transaction
from pitchnet_lobby.club.events import entries, rounds, stored, wording
from pitchnet_lobby.club.events.model import MAX_ROUNDS, Event, EventError, Fixture, Result
from pitchnet_lobby.club.events.seating import substitute_in
from pitchnet_lobby.club.times import day_and_time, read_time, zone_of
from pitchnet_lobby.config import house_rules
from pitchnet_lobby.settings import Settings

COMMAND_LINE: Final = "command line"
"""Who is logged for a command. Whoever can run one can already write to the database."""
DEFAULT_ROUNDS: Final = 5
MAX_NAME_CHARS: Final = 40
MAX_UNFINISHED: Final = 30
MAX_REASON_CHARS: Final = 120
_DAY_SECONDS: Final = 86_400


def organisers_keys(db: sqlite3.Connection) -> set[bytes]:
    query = "SELECT key FROM organisers JOIN keys USING (player) WHERE NOT retired"
    return {key for (key,) in db.execute(query)}


def appoint(db: sqlite3.Connection, who: str, *, organiser: bool) -> str:
    with transaction(db):
        player = members.find(db, who)
        db.execute("DELETE FROM organisers WHERE player = ?", (player.id,))
        if organiser:
            db.execute("INSERT INTO organisers VALUES (?)", (player.id,))
        done = f"{player.name} is {'now' if organiser else 'no longer'} an organiser."
        stored.log_act(db, COMMAND_LINE, None, done)
    return done


def club_name(db: sqlite3.Connection, settings: Settings, typed: str, *, known: bool = True) -> str:
    """A name as the club spells it. At an open club it may be of someone who has yet to come."""
    if player := members.named(db, clean_name(typed)):
        return player.name
    if known and settings.membership != "open":
        near = nearest_name(typed, [player.name for player in members.players(db)])
        advice = f" Did you mean {near}?" if near else ""
        raise EventError(f"The club has no member {shown(typed)}.{advice}")
    if not clean_text(typed):
        raise EventError("A player's name cannot be empty.")
    return clean_name(typed)


def perform(db: sqlite3.Connection, settings: Settings, act: wire.Act, who: str) -> str:
    """Do it and log it, or do nothing and raise. Gives a sentence that says what was done."""
    number: int | None
    with transaction(db):
        if isinstance(act, wire.VoidGame):
            number, done = _void_game(db, act)
        elif isinstance(act, wire.Create):
            number, done = _create(db, settings, act)
        else:
            number = stored.number_of(db, act.event)
            with stored.changing(db, number) as event:
                done = _Organiser(db, settings, event).do(act)
        stored.log_act(db, who, number, done)
    return done


def _create(db: sqlite3.Connection, settings: Settings, act: wire.Create) -> tuple[int, str]:
    if not (find_spec("networkx") and find_spec("openskill")):
        raise EventError(
            "Events need the club extra. In pitchnet's folder, run: pip install '.[club]'"
        )
    name, zone = clean_text(act.event), zone_of(settings)
    rules = act.rules or house_rules(settings) or PRESETS[DEFAULT_PRESET]
    if not 0 < len(name) <= MAX_NAME_CHARS:
        raise EventError(f"An event's name has 1 to {MAX_NAME_CHARS} characters.")
    if act.format != "mixer" and rules.sides != 2:
        raise EventError(
            f"These rules make {rules.sides} sides, and only a mixer can have more than two."
        )
    if act.rounds > MAX_ROUNDS or not 1 <= act.every_days <= 366:
        raise EventError(f"An event has up to {MAX_ROUNDS} rounds, from 1 to 366 days apart.")
    if max(act.break_seconds, act.round_seconds, act.grace_seconds) > _DAY_SECONDS:
        raise EventError("A break, a round and a grace time can each last a day at most.")
    if len(stored.unfinished(db)) >= MAX_UNFINISHED:
        raise EventError(f"The club already has {MAX_UNFINISHED} events to play. End one first.")
    event = Event(
        name=name,
        format=act.format,
        rules=rules,
        round_count=act.rounds or (0 if act.format == "league" else DEFAULT_ROUNDS),
        at=read_time(act.at, zone, time.time()) if act.at else 0,
        break_seconds=act.break_seconds,
        round_seconds=act.round_seconds,
        grace_seconds=act.grace_seconds,
        every_days=act.every_days,
    )
    stored.add(db, event)
    start = day_and_time(event.at, zone) if event.at else "when an organiser says so"
    return event.id, f"Created {name}. {wording.about(event)} It starts {start}."


def _reason(typed: str) -> str:
    reason = clean_text(typed, MAX_REASON_CHARS + 1)
    if not 0 < len(reason) <= MAX_REASON_CHARS:
        raise EventError(f"Give a reason, of up to {MAX_REASON_CHARS} characters, for all to see.")
    return reason if reason[-1] in ".!?" else f"{reason}."


def _void_game(db: sqlite3.Connection, act: wire.VoidGame) -> tuple[int | None, str]:
    """A game that was played for an event is void there too. Gives that event, if any."""
    reason = _reason(act.reason)
    if not ladder.void(db, act.game, reason):
        raise EventError(f"There is no game {act.game} on the ladder, or it is already void.")
    done = f"Game {act.game} is void, and the ratings are worked out without it: {reason}"
    for event in stored.listed_events(db):
        for number, table, fixture in event.fixtures():
            if fixture.result and fixture.result.game == act.game:
                with stored.changing(db, event.id) as changed:
                    result = Result("void", reason=reason, game=act.game)
                    changed.rounds[number - 1].tables[table - 1].result = result
                return event.id, done
    return None, done


class _Organiser:
    """The acts on one event. Each gives a sentence that everyone may read."""

    def __init__(self, db: sqlite3.Connection, settings: Settings, event: Event) -> None:
        self._db, self._settings, self._event = db, settings, event
        self._now = time.time()

    def do(self, act: wire.EventAct) -> str:
        event = self._event
        if event.state == "finished" and not isinstance(act, wire.SetResult | wire.VoidResult):
            raise EventError(f"{event.name} has finished.")
        match act:
            case wire.Start():
                done = self._start()
            case wire.Pause():
                event.paused_at = event.paused_at or self._now
                done = f"{event.name} is paused. Games in play go on, and no others begin."
            case wire.End():
                event.state, event.paused_at = "finished", 0
                done = f"{event.name} is ended. Games without a result do not count."
            case wire.Enter():
                done = self._enter(act)
            case wire.Withdraw():
                name = self._entered(act.player)
                entries.drop_out(event, name)
                done = f"{name} is withdrawn from {event.name}."
            case wire.Substitute():
                done = self._substitute(act)
            case wire.SetResult():
                done = self._set_result(act)
            case wire.VoidResult():
                done = self._void(act)
        if event.state == "playing":
            rounds.advance(event, self._now, zone_of(self._settings))
        return done

    def _start(self) -> str:
        event = self._event
        if event.state == "signing-up":
            if not rounds.has_enough(event):
                entered = sum(entry.team is not None for entry in event.entries)
                raise EventError(
                    f"{event.name} needs {event.rules.players} players, and has {entered}."
                )
            event.state, event.paused_at = "playing", 0
            return f"{event.name} has started."
        if event.paused_at:
            paused, event.paused_at = self._now - event.paused_at, 0
            event.next_round_at = min(event.next_round_at, self._now)
            for _, _, fixture in event.open_fixtures():
                fixture.ends_at += paused if fixture.ends_at else 0
            return f"{event.name} goes on."
        if event.open_fixtures():
            raise EventError(f"{event.name} has started, and has games still to play.")
        event.next_round_at = self._now
        return f"The break is over, and round {len(event.rounds) + 1} of {event.name} begins."

    def _entered(self, typed: str) -> str:
        if entry := self._event.entry(typed):
            return entry.name
        near = nearest_name(typed, [entry.name for entry in self._event.entries])
        advice = f" Did you mean {near}?" if near else ""
        raise EventError(f"{shown(typed)} is not in {self._event.name}.{advice}")

    def _enter(self, act: wire.Enter) -> str:
        known = not act.real_cards
        names = [club_name(self._db, self._settings, it, known=known) for it in act.players]
        if not names:
            raise EventError("Name the player to sign up.")
        for entry in entries.sign_up(self._event, names[0], names[1:]):
            entry.confirmed, entry.real_cards = True, act.real_cards
        how = ", playing with real cards" if act.real_cards else ""
        return f"Signed up {listed(names)} for {self._event.name}{how}."

    def _substitute(self, act: wire.Substitute) -> str:
        event, player = self._event, self._entered(act.player)
        standing_by = event.entry(act.substitute)
        name = (
            standing_by.name if standing_by else club_name(self._db, self._settings, act.substitute)
        )
        games = [it for it in event.open_fixtures() if player in it[2].players]
        games = [it for it in games if act.round in (0, it[0])]
        if not games:
            raise EventError(f"{player} has no game waiting in {event.name}.")
        number, table, fixture = max(games, key=lambda game: bool(game[2].code))
        if any(name in other.players for other in event.rounds[number - 1].tables):
            raise EventError(f"{name} already has a seat in round {number}.")
        again = " The game starts again." if fixture.began else ""
        substitute_in(event, event.rounds[number - 1], fixture, player, name)
        return f"{name} plays for {player} in round {number}, at table {table}.{again}"

    def _fixture(self, number: int, table: int) -> Fixture:
        event = self._event
        if not 1 <= number <= len(event.rounds):
            raise EventError(f"{event.name} has {counted(len(event.rounds), 'round')} so far.")
        tables = event.rounds[number - 1].tables
        if not 1 <= table <= len(tables):
            raise EventError(f"Round {number} has {counted(len(tables), 'table')}.")
        return tables[table - 1]

    def _overrule(self, fixture: Fixture, reason: str) -> int | None:
        """A record that no longer counts in the event leaves the ladder too."""
        game = fixture.result.game if fixture.result else None
        if game:
            ladder.void(self._db, game, reason)
        else:
            fixture.call_off()
        return game

    def _set_result(self, act: wire.SetResult) -> str:
        event, fixture = self._event, self._fixture(act.round, act.table)
        sides, scores = event.sides_of(fixture), act.scores
        if len(scores) != len(sides):
            raise EventError(f"Give {len(sides)} scores, for {wording.versus(event, fixture)}.")
        winner = scores.index(max(scores)) if scores.count(max(scores)) == 1 else None
        if act.winner:
            name = self._entered(act.winner)
            if name not in fixture.players:
                raise EventError(f"{name} is not at that table.")
            winner = event.rules.side_of(fixture.players.index(name))
        is_first = fixture.result is None or fixture.result.how == "forfeit"
        reason = "" if act.real_cards and is_first and not act.reason else _reason(act.reason)
        game = self._overrule(fixture, reason)
        fixture.result = Result(
            "real-cards" if act.real_cards else "set", scores, winner, reason, game
        )
        for entry in event.entries:  # They were at the table after all.
            if entry.name in fixture.players and entry.status == "away" and act.real_cards:
                entry.status = "in"
        told = "; ".join(f"{listed(side)} {n}" for side, n in zip(sides, scores, strict=True))
        return f"Round {act.round}, table {act.table}: {told}. {wording.remarks(event, fixture)}"

    def _void(self, act: wire.VoidResult) -> str:
        event, fixture = self._event, self._fixture(act.round, act.table)
        reason, place = _reason(act.reason), f"Round {act.round}, table {act.table}"
        is_past = event.format != "league" and act.round < len(event.rounds)
        if act.replay and (is_past or event.state == "finished"):
            raise EventError(f"Round {act.round} is over, so its games cannot be played again.")
        game = self._overrule(fixture, reason)
        if not act.replay:
            fixture.result = Result("void", reason=reason, game=game)
            return f"{place} is void: {reason}"
        fixture.call_off()
        fixture.result, fixture.time_up = None, False
        fixture.ends_at = self._now + event.round_seconds if fixture.ends_at else 0
        return f"{place} will be played again: {reason}"
