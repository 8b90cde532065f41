"""`pitchnet watch`: follow a game, and learn no card before the players show it."""

import argparse
from typing import Final

from pitchnet_client.cli.flags.display import add_display_arguments, settings_for
from pitchnet_client.cli.flags.idle import allow_idle_flags
from pitchnet_client.cli.flags.table import (
    add_lobby_arguments,
    add_seat_arguments,
    invite_from,
)
from pitchnet_client.cli.seated import run_seated
from pitchnet_client.party.requests import Watch

EXAMPLES: Final = """\
pitchnet watch maple-otter-42@cards.example.org           at any point of the game
pitchnet watch maple-otter-42@cards.example.org --plain   as lines
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("invite", metavar="INVITE", help="the same that the players got")
    add_seat_arguments(parser, level=False)
    add_display_arguments(parser)
    add_lobby_arguments(parser, "the lobby of a bare code")
    allow_idle_flags(parser, "--relay-only", "--no-discovery")
    parser.add_argument("--bind", help=argparse.SUPPRESS)  # Idle too: a spectator never listens.


def run(args: argparse.Namespace) -> int:
    settings = settings_for(args)
    return run_seated(Watch(invite_from(args)), settings, args)
