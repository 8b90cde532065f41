"""`pitchnet meet`: sit at a regular table, see its tally, or change its rules or players."""

import argparse
import json
import sys
import time
from typing import Final

from pitchnet.errors import UsageError
from pitchnet_client.cli.at_table import run_at_table
from pitchnet_client.cli.flags.display import add_display_arguments, settings_from
from pitchnet_client.cli.flags.rules import add_rules_arguments, rules_from_args
from pitchnet_client.cli.flags.table import (
    add_network_arguments,
    add_seat_arguments,
    int_between,
    lobby_from,
    relays_from,
)
from pitchnet_client.history.reading import read_history
from pitchnet_client.history.report import report_progress
from pitchnet_client.history.tally import (
    full_lines,
    games_of,
    missing_game_lines,
    regular_table_tally,
)
from pitchnet_client.party.requests import Meet
from pitchnet_client.regular.members import key_named, set_dropped, set_same_player
from pitchnet_client.runtime.console import say
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.regular_tables import (
    RegularTable,
    forget_table,
    pick_table,
    read_tables,
    save_table,
)

EXAMPLES: Final = """\
pitchnet meet                           the regular table that you used last
pitchnet meet Family                    that one; you host if nobody is there yet
pitchnet meet Family --tally            who has won how many games
pitchnet meet Family --rules smear      change its rules, and sit down
pitchnet meet Family --same Benny Ben   Benny is Ben, on a new computer
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `pitchnet meet`."""
    parser.add_argument("table", nargs="?", metavar="NAME", help="which (default: the latest)")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--list", action="store_true", help="list your regular tables")
    action.add_argument("--tally", action="store_true", help="show its tally")
    action.add_argument("--forget", action="store_true", help="take it off your own list")
    action.add_argument("--drop", metavar="PLAYER", help="drop a player from it, for everyone")
    action.add_argument("--take-back", metavar="PLAYER", help="undo --drop")
    action.add_argument(
        "--same",
        nargs=2,
        metavar=("NEW", "OLD"),
        help="count a newcomer as that player on a new computer; NEW NEW undoes it",
    )
    parser.add_argument("--json", action="store_true", help="with --tally: print it as JSON")
    parser.add_argument(
        "--bots",
        metavar="N",
        type=int_between(0, 5),
        help="if you host, give the last N seats to bots (default: those with no player)",
    )
    add_rules_arguments(parser)
    add_seat_arguments(parser)
    add_display_arguments(parser)
    add_network_arguments(parser, "where the table's lobby is now, if it has moved")


def run(args: argparse.Namespace) -> int:
    """Do what a flag such as `--tally` or `--drop` asks, or with none of them sit at the table."""
    if args.json and not args.tally:
        raise UsageError("--json goes with --tally.")
    if args.list:
        _list_tables()
        return 0
    table = pick_table(args.table)
    if args.tally:
        say(_tally(table, as_json=args.json))
    elif args.forget:
        forget_table(table)
        say(f"Forgot {table.name}. Its games stay in your history.")
    elif args.drop is not None or args.take_back is not None:
        key = key_named(table.charter, args.drop or args.take_back or "")
        say(set_dropped(table, key, dropped=args.drop is not None))
    elif args.same:
        new_key, old_key = (key_named(table.charter, name) for name in args.same)
        say(set_same_player(table, new_key, old_key))
    else:
        return _sit(table, args)
    return 0


def _list_tables() -> None:
    tables, faults = read_tables()
    for table in tables:
        say(f"{table.name}: {table.summary}")
    for fault in faults:
        say(fault, sys.stderr)
    if not (tables or faults):
        say("You have no regular table.", sys.stderr)


def _tally(table: RegularTable, *, as_json: bool) -> str:
    """Return the table's tally as text or JSON. Say on standard error if it may lack games."""
    history = read_history(load_identity().key, report_progress)
    for line in missing_game_lines(table.charter, history):
        say(line, sys.stderr)
    games = games_of(table.charter, history)
    if not as_json:
        return "\n".join(full_lines(table.charter, games, time.time()))
    tally = regular_table_tally(table.charter, games)
    players = [
        {"name": row.names[0], "games": row.games, "wins": row.wins} for row in tally.players
    ]
    pairs = [{"players": row.names, "games": row.games, "wins": row.wins} for row in tally.pairs]
    return json.dumps({"games": tally.games, "players": players, "pairs": pairs})


def _sit(table: RegularTable, args: argparse.Namespace) -> int:
    """Save any change of rules, and go to the table's meeting."""
    settings = settings_from(args)
    rules = rules_from_args(args)
    lobby = lobby_from(args)
    table = table.with_rules(rules)
    save_table(table)
    # A new place is saved only once it has answered, so that a mistyped one replaces nothing.
    moved = table.at(relays_from(args) or lobby or table.place)
    return run_at_table(Meet(moved, args.bots), settings, args)
