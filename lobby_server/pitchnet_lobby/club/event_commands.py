"""The organiser's commands. They work on the database, whether or not the lobby is running."""

import json
import os
from argparse import Namespace
from collections.abc import Iterator
from datetime import tzinfo
from typing import Any

from msgspec.structs import replace

from pitchnet.wire import events as wire
from pitchnet.wording.standings import standings_lines
from pitchnet_lobby.club.commands import note, opened, print_csv
from pitchnet_lobby.club.events import news, organiser, stored, wording
from pitchnet_lobby.club.events.model import Event, Fixture
from pitchnet_lobby.club.events.standings import as_number, standings
from pitchnet_lobby.club.export import event_csv
from pitchnet_lobby.club.joining import entry_line, public_address
from pitchnet_lobby.club.times import day_and_time, zone_of
from pitchnet_lobby.config import house_rules, load_settings
from pitchnet_lobby.settings import Settings


def act(settings: Settings, args: Namespace) -> None:
    """Each of these commands names its arguments after the fields of `args.act`."""
    given = {name: vars(args)[name] for name in args.act.__struct_fields__ if name in args}
    _perform(settings, args.act(**given))


def _perform(settings: Settings, wanted: wire.Act) -> None:
    with opened(settings) as db:
        print(organiser.perform(db, settings, wanted, organiser.COMMAND_LINE))


def create(settings: Settings, args: Namespace) -> None:
    # A preset that is named stands alone, and changes alone are added to the house rules.
    others = {flag: value for flag, value in vars(args).items() if flag != "rule"}
    usual = () if "rules" in args else load_settings(others, os.environ).rule
    own = replace(settings, rule=usual + (settings.rule if "rule" in args else ()))
    times = (args.at, args.break_seconds, args.round_seconds, args.grace_seconds, args.every_days)
    _perform(settings, wire.Create(args.event, args.format, house_rules(own), args.rounds, *times))
    with opened(settings) as db:
        line = entry_line(public_address(settings), args.event, stored.number_of(db, args.event))
    note(f"Players enter with:\n    {line}")


def list_events(settings: Settings, args: Namespace) -> None:
    with opened(settings) as db:
        events = stored.listed_events(db)
    for event in events:
        print(f"{event.name}: {wording.status(event, zone_of(settings))} {wording.about(event)}")
    if not events:
        note("The club has no events yet. Try `pitchnet-lobby event create NAME`.")


def show(settings: Settings, args: Namespace) -> None:
    with opened(settings) as db:
        event = stored.load(db, stored.number_of(db, args.event))
    assert event is not None
    if args.json:
        print(json.dumps(_as_json(event)))
    elif args.csv:
        print_csv(event_csv(event))
    else:
        print("\n".join(_lines(event, zone_of(settings))))


def _as_json(event: Event) -> dict[str, Any]:
    def table(fixture: Fixture) -> dict[str, Any]:
        result = fixture.result
        return {
            "players": fixture.players,
            "scores": result.scores if result else None,
            "winner": result.winner if result else None,
            "how": result.how if result else None,
            "remarks": wording.remarks(event, fixture),
        }

    return {
        "name": event.name,
        "format": event.format,
        "state": event.state,
        "paused": bool(event.paused_at),
        "rounds": [
            {"tables": [*map(table, round_.tables)], "sitting_out": round_.sitting_out}
            for round_ in event.rounds
        ],
        "standings": [
            {
                "rank": row.rank,
                "players": row.players,
                "points": as_number(row.points),
                "points_against": as_number(row.against),
                "wins": row.wins,
                "games": row.games,
            }
            for row in standings(event)
        ],
        "substitutes": wording.substitutes(event),
    }


def _lines(event: Event, zone: tzinfo | None) -> Iterator[str]:
    yield f"{event.name}: {wording.status(event, zone)}"
    yield wording.about(event)
    for number, round_ in enumerate(event.rounds, 1):
        yield f"\nRound {number}{f', {day_and_time(round_.night, zone)}' if round_.night else ''}"
        for table, fixture in enumerate(round_.tables, 1):
            told = f"{wording.versus(event, fixture)}: {wording.outcome(event, fixture)}."
            yield f"  Table {table}. {told} {wording.remarks(event, fixture)}".rstrip()
        if round_.sitting_out:
            yield f"  Sitting out: {', '.join(round_.sitting_out)}"
    yield ""
    yield from standings_lines(news.placings(event).rows)
    if names := wording.substitutes(event):
        yield f"\nSubstitutes: {', '.join(names)}"


def print_log(settings: Settings, args: Namespace) -> None:
    with opened(settings) as db:
        acts = stored.acts(db, event=stored.number_of(db, args.event) if args.event else None)
    for logged in acts:
        print(f"{day_and_time(logged.time, zone_of(settings))}  {logged.who}: {logged.text}")


def appoint(settings: Settings, args: Namespace) -> None:
    with opened(settings) as db:
        print(organiser.appoint(db, args.who, organiser=not args.remove))
