"""Creating, editing and deleting events, and creating the next night of a weekly one.

A *plan* is the settings that an organiser's `Create` or `Edit` carries. These functions raise
`EventError` to refuse one, and return a sentence that tells the organiser what was done.
"""

import sqlite3
import time
from datetime import tzinfo
from importlib.util import find_spec
from typing import Final

from msgspec.structs import replace

from pitchnet.rules import DEFAULT_PRESET, PRESETS
from pitchnet.wire import events as wire
from pitchnet.wording.text import clean_text, counted
from pitchnet_lobby.club.events import entries, house_bots, league, stored, wording
from pitchnet_lobby.club.events.model import MAX_LEAGUE_TEAMS, MAX_ROUNDS, Event, EventError
from pitchnet_lobby.club.events.seeding import seed
from pitchnet_lobby.club.times import (
    day_and_time,
    day_words,
    days_after,
    local_datetime,
    read_time,
    zone_of,
)
from pitchnet_lobby.config import house_rules
from pitchnet_lobby.settings import LobbySettings

DEFAULT_ROUNDS: Final = 5
"""The rounds of a mixer or a Swiss whose plan gives no number."""
MAX_NAME_CHARS: Final = 40
MAX_UNFINISHED: Final = 30
"""The most events that a club can have in play or still to come."""
_DAY_SECONDS: Final = 86_400
_PLAIN_SETTINGS: Final = (
    "break_seconds",
    "round_seconds",
    "grace_seconds",
    "every_days",
    "weekly",
    "house_bots",
)
"""The settings that a plan and an event hold under the same name and in the same form."""


def create(db: sqlite3.Connection, settings: LobbySettings, plan: wire.Create) -> tuple[int, str]:
    """Store a new event, and return its id and a sentence that describes it."""
    if not (find_spec("networkx") and find_spec("openskill")):
        raise EventError(
            "Events need the club extra. In pitchnet's folder, run: pip install '.[club]'"
        )
    check_event_limit(db)
    event = Event(
        name=_free_name(db, plan.event),
        format="mixer",
        rules=house_rules(settings) or PRESETS[DEFAULT_PRESET],
        round_count=DEFAULT_ROUNDS,
        dated=int(time.time()),
    )
    remark = _apply_plan(db, event, plan, zone_of(settings))
    stored.add(db, event)
    return event.id, f"Created {event.name}. {_describe(event, zone_of(settings))}{remark}"


def check_event_limit(db: sqlite3.Connection) -> None:
    """Raise `EventError` if the club cannot have another unfinished event."""
    if len(stored.unfinished(db)) >= MAX_UNFINISHED:
        raise EventError(f"The club already has {MAX_UNFINISHED} events to play. End one first.")


def edit(db: sqlite3.Connection, event: Event, plan: wire.Edit, zone: tzinfo | None) -> str:
    """Change an event's name, settings or one league night. The caller stores the event."""
    old_name = event.name
    moved = ""
    if plan.new_name:
        event.name = _free_name(db, plan.new_name, event)
    if plan.round:
        moved = _move_night(event, plan, zone)
        plan = replace(plan, at=None)
    remark = _apply_plan(db, event, plan, zone)
    renamed = f" It is now called {event.name}." if event.name != old_name else ""
    return f"Changed {old_name}.{renamed} {moved or _describe(event, zone)}{remark}"


def delete(db: sqlite3.Connection, number: int, zone: tzinfo | None) -> str:
    """Delete the event with this id, unless it has results or games in play."""
    event = stored.get(db, number)
    if any(fixture.result for _, _, fixture in event.fixtures()):
        raise EventError(f"{event.name} has results, so it stays. You can end it, or rename it.")
    if any(fixture.began for _, _, fixture in event.open_fixtures()):
        raise EventError(f"{event.name} has games in play. End it first.")
    stored.delete(db, number)
    return f"Deleted {wording.dated_name(event, zone)}."


def create_next_week(db: sqlite3.Connection, event: Event, zone: tzinfo | None) -> str:
    """Create the next night of a weekly event that has been stored as finished, and say when it is.

    The new night has the same settings and real-card players. Does nothing, and returns nothing to
    say, if the event is not weekly or an unfinished event has its name.
    """
    if not event.weekly or stored.is_name_taken(db, event.name):
        return ""
    when = days_after(event.when, 7, zone)
    while when <= time.time():
        when = days_after(when, 7, zone)
    following = Event(
        name=event.name,
        format=event.format,
        rules=event.rules,
        round_count=event.round_count,
        at=when if event.at else 0,
        dated=when,
        **{name: getattr(event, name) for name in _PLAIN_SETTINGS},
    )
    following.entries = [
        replace(entry, status="in")
        for entry in event.entries
        if entry.real_cards and entry.status != "out"
    ]
    stored.add(db, following)
    return f"The next {event.name} is on {day_words(when, zone)}."


def plan_of(event: Event, zone: tzinfo | None) -> wire.Create:
    """Return the plan that would create an event with the same settings as this one."""
    return wire.Create(
        event=event.name,
        format=event.format,
        rules=event.rules,
        rounds=event.round_count,
        at=f"{local_datetime(event.at, zone):%Y-%m-%d %H:%M}" if event.at else "",
        **{name: getattr(event, name) for name in _PLAIN_SETTINGS},
    )


def _describe(event: Event, zone: tzinfo | None) -> str:
    if event.state != "signing-up":
        return wording.about(event)
    start = day_and_time(event.at, zone) if event.at else "when an organiser says so"
    return f"{wording.about(event)} It starts {start}."


def _free_name(db: sqlite3.Connection, typed: str, event: Event | None = None) -> str:
    """Return a cleaned name for a new event or for `event`, or raise if it cannot be used.

    A name is free again once its event has finished.
    """
    name = clean_text(typed)
    if not 0 < len(name) <= MAX_NAME_CHARS:
        raise EventError(f"An event's name has 1 to {MAX_NAME_CHARS} characters.")
    if stored.EVENT_NUMBER_PATTERN.fullmatch(name):
        raise EventError(f"{name} is how events are numbered. Choose another name.")
    is_over = event is not None and event.state == "finished"
    if not is_over and stored.is_name_taken(db, name, event.id if event else 0):
        raise EventError(f"There is already an event {name}. End it, or choose another name.")
    return name


def _apply_plan(
    db: sqlite3.Connection, event: Event, plan: wire.EventSettings, zone: tzinfo | None
) -> str:
    """Apply a plan to an event, or raise if it does not suit. Return any remark on the seeding."""
    before = replace(event)
    if plan.like:
        template = stored.get(db, stored.number_of(db, plan.like))
        _copy_settings(event, replace(plan_of(template, zone), at=None), zone)
    _copy_settings(event, plan, zone)
    _check_settings(event)
    _check_change(before, event)
    if event.team_size != before.team_size:
        entries.split_teams(event)
    if event.format == "league" and (event.at, event.every_days) != (before.at, before.every_days):
        league.space_nights(event, time.time(), zone)
    if event.format != "knockout":
        event.seeded_from = ""
    if event.house_bots:
        house_bots.enrol(db)
    if plan.seeds_from:
        return seed(db, event, plan, zone)
    if plan.top or plan.best:
        raise EventError("Say which standings the best are taken from, with --seeds-from.")
    return ""


def _copy_settings(event: Event, plan: wire.EventSettings, zone: tzinfo | None) -> None:
    """Copy the settings that a plan gives. A change of format resets those that no longer apply."""
    if plan.format and plan.format != event.format:
        if {plan.format, event.format} != {"mixer", "swiss"}:
            event.round_count = 0
        event.format = plan.format
        event.house_bots = False
        if plan.format not in ("mixer", "swiss"):
            event.weekly = False
    event.rules = plan.rules or event.rules
    if plan.rounds is not None:
        event.round_count = plan.rounds
    if event.format in ("mixer", "swiss"):
        event.round_count = event.round_count or DEFAULT_ROUNDS
    if plan.at is not None:
        event.at = read_time(plan.at, zone, time.time()) if plan.at else 0
    for name in _PLAIN_SETTINGS:
        if getattr(plan, name) is not None:
            setattr(event, name, getattr(plan, name))


def _check_settings(event: Event) -> None:
    """Refuse settings that are out of bounds, or that do not suit the event's format."""
    if event.format != "mixer" and event.rules.sides != 2:
        raise EventError(
            f"These rules make {event.rules.sides} sides, and only a mixer can have more than two."
        )
    if event.round_count > MAX_ROUNDS or not 1 <= event.every_days <= 366:
        raise EventError(f"An event has up to {MAX_ROUNDS} rounds, from 1 to 366 days apart.")
    if max(event.break_seconds, event.round_seconds, event.grace_seconds) > _DAY_SECONDS:
        raise EventError("A break, a round and a grace time can each last a day at most.")
    if event.house_bots and event.format != "mixer":
        raise EventError("House bots fill only a mixer's last table.")
    if event.format == "knockout" and event.round_count:
        raise EventError("A knockout has as many rounds as its teams need, so give no number.")
    playing = sum(entry.team is not None for entry in event.entries)
    if event.format == "league" and playing > MAX_LEAGUE_TEAMS * event.team_size:
        raise EventError(f"A league has room for {MAX_LEAGUE_TEAMS} teams.")


def _check_change(before: Event, event: Event) -> None:
    """Refuse a change that would make nonsense of the rounds that have been drawn."""
    if not event.rounds:
        return

    def format_and_seats(version: Event) -> tuple[object, ...]:
        return version.format, version.rules.players, version.rules.sides

    def table_terms(version: Event) -> tuple[object, ...]:
        return version.rules, version.grace_seconds, bool(version.round_seconds)

    if format_and_seats(event) != format_and_seats(before):
        raise EventError(f"{event.name} has been drawn, so its format and its seats stay.")
    has_open_table = any(fixture.code for _, _, fixture in event.open_fixtures())
    if table_terms(event) != table_terms(before) and has_open_table:
        raise EventError(
            "The rules, the grace time and whether there is a time limit can change only while "
            "no table is open. Pause the event, and change them in the break."
        )
    if event.round_count == before.round_count:
        return
    if event.format == "league":
        raise EventError(f"{event.name} has been drawn, so its number of rounds stays.")
    if event.round_count < len(event.rounds):
        raise EventError(f"{event.name} already has {counted(len(event.rounds), 'round')}.")


def _move_night(event: Event, plan: wire.Edit, zone: tzinfo | None) -> str:
    if event.format != "league" or not plan.at:
        raise EventError("A round is named only to move a league's night, to the time in --at.")
    when = read_time(plan.at, zone, time.time())
    pushed = league.move_night(event, plan.round, when, zone)
    later = " The later nights move by as many days." if pushed else ""
    return f"Round {plan.round} is now on {day_and_time(when, zone)}.{later}"
