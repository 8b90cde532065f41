"""The organiser's commands. They work on the database, whether or not the lobby is running."""

import json
import os
from argparse import Namespace
from collections.abc import Iterator
from datetime import tzinfo
from typing import Any

from msgspec.structs import replace

from pitchnet.rules import Rules
from pitchnet.rules.file import read_change
from pitchnet.rules.read import all_options, read_rules
from pitchnet.wording.standings import standings_lines
from pitchnet.wording.text import counted
from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.cli.commands import act_from, note, opened, perform, print_csv
from pitchnet_lobby.club.events import news, series, stored, wording
from pitchnet_lobby.club.events.model import Event, Fixture
from pitchnet_lobby.club.events.standings import Row, as_number, standings
from pitchnet_lobby.club.export import event_csv, total_csv
from pitchnet_lobby.club.joining import entry_line, public_address
from pitchnet_lobby.club.times import date_of, day_and_time, day_words, zone_of
from pitchnet_lobby.config import house_rules, load_settings
from pitchnet_lobby.settings import LobbySettings


def create(settings: LobbySettings, args: Namespace) -> None:
    done = perform(settings, act_from(args, rules=_rules(settings, args, args.like)))
    line = entry_line(public_address(settings), args.event, done.event or 0)
    note(f"Players enter with:\n    {line}")


def edit(settings: LobbySettings, args: Namespace) -> None:
    perform(settings, act_from(args, rules=_rules(settings, args, args.like or args.event)))


def _rules(settings: LobbySettings, args: Namespace, model: str) -> Rules | None:
    """Give the rules that the flags ask for, if any.

    A preset that is named stands alone. Changes alone are made to the rules of the event `model`,
    or without one to the house rules.
    """
    changes = settings.rule if "rule" in args else ()
    if "rules" in args:
        return house_rules(replace(settings, rule=changes))
    if not changes:
        return None
    if model:
        with opened(settings) as db:
            rules = stored.get(db, stored.number_of(db, model)).rules
        return read_rules(all_options(rules), *map(read_change, changes))
    others = {flag: value for flag, value in vars(args).items() if flag != "rule"}
    return house_rules(replace(settings, rule=load_settings(others, os.environ).rule + changes))


def list_events(settings: LobbySettings, args: Namespace) -> None:
    zone = zone_of(settings)
    with opened(settings) as db:
        events = stored.listed_events(db)
    for event in events:
        label = f"{f'event-{event.id}':9} {date_of(event.when, zone)}  {event.name}"
        print(f"{label}: {wording.status(event, zone)} {wording.about(event)}")
    if not events:
        note("The club has no events yet. Try `pitchnet-lobby event create NAME`.")


def total(settings: LobbySettings, args: Namespace) -> None:
    with opened(settings) as db:
        named = stored.get(db, stored.number_of(db, args.event))
        season = ladder.find_season(db, args.season)
        is_numbered = stored.NUMBERED.fullmatch(args.event) and not args.season
        nights = stored.series(db, named.name, named.season if is_numbered else season.id)
    summed = series.total(nights, args.best) if nights else series.SeriesTotal(named.name, 0, [])
    if args.json:
        rows = [_row_as_json(row) | {"nights": row.nights} for row in summed.rows]
        print(json.dumps({"name": summed.name, "nights": summed.nights, "standings": rows}))
    elif args.csv:
        print_csv(total_csv(summed))
    elif summed.rows:
        best = f", of which each entrant's best {args.best} count" if args.best else ""
        print(f"{summed.name}: {counted(summed.nights, 'night')}{best}.")
        print("\n".join(standings_lines(news.as_placings(summed.rows))))
    else:
        print(f"{named.name} has no results in {season.name}.")


def show(settings: LobbySettings, args: Namespace) -> None:
    with opened(settings) as db:
        event = stored.get(db, stored.number_of(db, args.event))
    if args.json:
        print(json.dumps(_as_json(event, zone_of(settings))))
    elif args.csv:
        print_csv(event_csv(event))
    else:
        print("\n".join(_lines(event, zone_of(settings))))


def _row_as_json(row: Row) -> dict[str, Any]:
    return {
        "rank": row.rank,
        "players": row.players,
        "points": as_number(row.points),
        "points_against": as_number(row.against),
        "wins": as_number(row.wins),
        "games": row.games,
    }


def _as_json(event: Event, zone: tzinfo | None) -> dict[str, Any]:
    def table(fixture: Fixture) -> dict[str, Any]:
        result = fixture.result
        return {
            "players": event.names_of(fixture.players),
            "scores": result.scores if result else None,
            "winner": result.winner if result else None,
            "how": result.how if result else None,
            "remarks": wording.remarks(event, fixture),
        }

    return {
        "name": event.name,
        "number": event.id,
        "date": date_of(event.when, zone).isoformat(),
        "format": event.format,
        "state": event.state,
        "paused": bool(event.paused_at),
        "rounds": [
            {
                "tables": [*map(table, round_.tables)],
                "sitting_out": event.names_of(round_.sitting_out),
            }
            for round_ in event.rounds
        ],
        "standings": [_row_as_json(row) for row in standings(event)],
        "substitutes": wording.substitutes(event),
    }


def _lines(event: Event, zone: tzinfo | None) -> Iterator[str]:
    yield f"{event.name}: {wording.status(event, zone)}"
    yield f"It is event-{event.id}, of {day_words(event.when, zone)}. {wording.about(event)}"
    for number, round_ in enumerate(event.rounds, 1):
        yield f"\nRound {number}{f', {day_and_time(round_.night, zone)}' if round_.night else ''}"
        for table, fixture in enumerate(round_.tables, 1):
            told = f"{wording.versus(event, fixture)}: {wording.outcome(event, fixture)}."
            yield f"  Table {table}. {told} {wording.remarks(event, fixture)}".rstrip()
        if round_.sitting_out:
            yield f"  Sitting out: {', '.join(event.names_of(round_.sitting_out))}"
    yield ""
    yield from standings_lines(news.placings(event).rows)
    if names := wording.substitutes(event):
        yield f"\nSubstitutes: {', '.join(names)}"


def print_log(settings: LobbySettings, args: Namespace) -> None:
    with opened(settings) as db:
        acts = stored.acts(db, event=stored.number_of(db, args.event) if args.event else None)
    for logged in acts:
        print(f"{day_and_time(logged.time, zone_of(settings))}  {logged.who}: {logged.text}")
