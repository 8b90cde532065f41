"""`pitchnet watch`: follow a game as a spectator, who sees no card before the players show it."""

import argparse
from typing import Final

from pitchnet_client.cli.at_table import run_at_table
from pitchnet_client.cli.flags.display import add_display_arguments, settings_from
from pitchnet_client.cli.flags.ignored import add_ignored_flags
from pitchnet_client.cli.flags.table import (
    add_lobby_arguments,
    add_seat_arguments,
    invite_from,
)
from pitchnet_client.party.requests import Watch

EXAMPLES: Final = """\
pitchnet watch maple-otter-42@cards.example.org           at any point of the game
pitchnet watch maple-otter-42@cards.example.org --plain   as lines
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `pitchnet watch`."""
    parser.add_argument("invite", metavar="INVITE", help="the same that the players got")
    add_seat_arguments(parser, level=False)
    add_display_arguments(parser)
    add_lobby_arguments(parser, "the lobby of a bare code")
    add_ignored_flags(parser, "--relay-only", "--no-discovery")
    parser.add_argument("--bind", help=argparse.SUPPRESS)  # Ignored too: spectators never listen.


def run(args: argparse.Namespace) -> int:
    """Watch the invite's table until the spectator leaves."""
    settings = settings_from(args)
    return run_at_table(Watch(invite_from(args)), settings, args)
