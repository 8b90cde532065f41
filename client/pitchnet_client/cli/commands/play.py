"""`pitchnet play`: play against bots, offline."""

import argparse
from typing import Final

from pitchnet.rules import DEFAULT_PRESET, PRESETS
from pitchnet_client.cli.at_table import run_at_table
from pitchnet_client.cli.flags.display import add_display_arguments, settings_from
from pitchnet_client.cli.flags.ignored import add_ignored_flags
from pitchnet_client.cli.flags.rules import add_rules_arguments, rules_from_args
from pitchnet_client.cli.flags.table import add_seat_arguments
from pitchnet_client.party.requests import Practice

EXAMPLES: Final = """\
pitchnet play                              Family Pitch with three bots
pitchnet play --rules smear --level easy   another game, against weaker bots
yes auto | pitchnet play --plain           a whole game of hinted moves, as lines
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `pitchnet play`."""
    add_rules_arguments(parser)
    add_seat_arguments(parser)
    parser.add_argument("--open-hands", action="store_true", help="show the bots' cards")
    add_display_arguments(parser)
    add_ignored_flags(parser, "--no-discovery", "--relay-only")


def run(args: argparse.Namespace) -> int:
    """Start a game with a bot in every other seat, and stay until the player leaves."""
    settings = settings_from(args)
    rules = rules_from_args(args)
    request = Practice(rules or PRESETS[DEFAULT_PRESET], args.open_hands)
    return run_at_table(request, settings, args, rules=rules)
