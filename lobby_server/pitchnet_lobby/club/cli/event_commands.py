"""Runs the subcommands of `pitchnet-lobby event` that do more than send one organiser's act.

Each public function is one subcommand, whose flags are in `event_arguments.py`. They work on the
database, whether or not the lobby is running.
"""

import json
import os
from argparse import Namespace
from collections.abc import Iterator
from datetime import tzinfo
from typing import Any

from msgspec.structs import replace

from pitchnet.rules import Rules
from pitchnet.rules.file import read_rule_flag
from pitchnet.rules.read import all_options, read_rules
from pitchnet.wording.standings import standings_lines
from pitchnet.wording.text import counted
from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.cli.common import (
    act_from_arguments,
    club_database,
    perform,
    print_csv,
    print_note,
)
from pitchnet_lobby.club.events import news, series, stored, wording
from pitchnet_lobby.club.events.model import Event, Fixture
from pitchnet_lobby.club.events.standings import StandingsRow, as_number, standings
from pitchnet_lobby.club.export import event_csv, total_csv
from pitchnet_lobby.club.joining import public_address, sign_up_command
from pitchnet_lobby.club.times import date_of, day_and_time, day_words, zone_of
from pitchnet_lobby.config import house_rules, load_settings
from pitchnet_lobby.settings import LobbySettings


def create(settings: LobbySettings, args: Namespace) -> None:
    """Create an event, and print the command with which players sign up."""
    rules = _rules_from_flags(settings, args, args.like)
    done = perform(settings, act_from_arguments(args, rules=rules))
    line = sign_up_command(public_address(settings), args.event, done.event or 0)
    print_note(f"Players enter with:\n    {line}")


def edit(settings: LobbySettings, args: Namespace) -> None:
    """Change an event's settings, or move one night of a league."""
    rules = _rules_from_flags(settings, args, args.like or args.event)
    perform(settings, act_from_arguments(args, rules=rules))


def _rules_from_flags(settings: LobbySettings, args: Namespace, base_event: str) -> Rules | None:
    """Return the rules that `--rules` and `--rule` ask for, or None if neither was given.

    The changes in `--rule` are made to `--rules` if that is given, or else to the rules of the
    event named `base_event`, or else to the house rules.
    """
    changes = settings.rule if "rule" in args else ()
    if "rules" in args:
        return house_rules(replace(settings, rule=changes))
    if not changes:
        return None
    if base_event:
        with club_database(settings) as db:
            rules = stored.get(db, stored.number_of(db, base_event)).rules
        return read_rules(all_options(rules), *map(read_rule_flag, changes))
    # The flag --rule has replaced the club's own changes in `settings`, so read those again.
    other_flags = {flag: value for flag, value in vars(args).items() if flag != "rule"}
    club_changes = load_settings(other_flags, os.environ).rule
    return house_rules(replace(settings, rule=club_changes + changes))


def list_events(settings: LobbySettings, args: Namespace) -> None:
    """Print one line for each event, with its number, date and state."""
    zone = zone_of(settings)
    with club_database(settings) as db:
        events = stored.listed_events(db)
    for event in events:
        number = f"event-{event.id}"
        label = f"{number:9} {date_of(event.when, zone)}  {event.name}"
        print(f"{label}: {wording.status(event, zone)} {wording.about(event)}")
    if not events:
        print_note("The club has no events yet. Try `pitchnet-lobby event create NAME`.")


def total(settings: LobbySettings, args: Namespace) -> None:
    """Print a season's standings over all nights of one name, as text, JSON or CSV."""
    with club_database(settings) as db:
        named = stored.get(db, stored.number_of(db, args.event))
        season = ladder.find_season(db, args.season)
        # An event given as event-N means its own season, unless --season says otherwise.
        is_numbered = stored.EVENT_NUMBER_PATTERN.fullmatch(args.event) and not args.season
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
    """Print an event's rounds and standings as text or JSON, or only its standings as CSV."""
    with club_database(settings) as db:
        event = stored.get(db, stored.number_of(db, args.event))
    if args.json:
        print(json.dumps(_event_as_json(event, zone_of(settings))))
    elif args.csv:
        print_csv(event_csv(event))
    else:
        print("\n".join(_event_lines(event, zone_of(settings))))


def _row_as_json(row: StandingsRow) -> dict[str, Any]:
    return {
        "rank": row.rank,
        "players": row.players,
        "points": as_number(row.points),
        "points_against": as_number(row.against),
        "wins": as_number(row.wins),
        "games": row.games,
    }


def _event_as_json(event: Event, zone: tzinfo | None) -> dict[str, Any]:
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
                "tables": [table(fixture) for fixture in round_.tables],
                "sitting_out": event.names_of(round_.sitting_out),
            }
            for round_ in event.rounds
        ],
        "standings": [_row_as_json(row) for row in standings(event)],
        "substitutes": wording.substitutes(event),
    }


def _event_lines(event: Event, zone: tzinfo | None) -> Iterator[str]:
    yield f"{event.name}: {wording.status(event, zone)}"
    yield f"It is event-{event.id}, of {day_words(event.when, zone)}. {wording.about(event)}"
    for number, round_ in enumerate(event.rounds, 1):
        night = f", {day_and_time(round_.night, zone)}" if round_.night else ""
        yield f"\nRound {number}{night}"
        for table, fixture in enumerate(round_.tables, 1):
            result = f"{wording.versus(event, fixture)}: {wording.outcome(event, fixture)}."
            yield f"  Table {table}. {result} {wording.remarks(event, fixture)}".rstrip()
        if round_.sitting_out:
            yield f"  Sitting out: {', '.join(event.names_of(round_.sitting_out))}"
    yield ""
    yield from standings_lines(news.placings(event).rows)
    if names := wording.substitutes(event):
        yield f"\nSubstitutes: {', '.join(names)}"


def print_log(settings: LobbySettings, args: Namespace) -> None:
    """Print what organisers have done, in one event or in the whole club."""
    with club_database(settings) as db:
        acts = stored.acts(db, event=stored.number_of(db, args.event) if args.event else None)
    for logged in acts:
        print(f"{day_and_time(logged.time, zone_of(settings))}  {logged.who}: {logged.text}")
