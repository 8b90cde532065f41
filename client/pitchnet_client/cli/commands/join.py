"""`pitchnet join`: sit at a table, by invite, by quick match, or on the LAN."""

import argparse
from typing import Final

from pitchnet.errors import UsageError
from pitchnet_client.cli.at_table import run_at_table
from pitchnet_client.cli.commands import menu
from pitchnet_client.cli.flags.display import add_display_arguments, settings_from
from pitchnet_client.cli.flags.finding import request_from
from pitchnet_client.cli.flags.rules import add_rules_arguments, rules_from_args
from pitchnet_client.cli.flags.table import (
    add_network_arguments,
    add_seat_arguments,
    invite_from,
    options_from,
)
from pitchnet_client.runtime.console import is_attended
from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.controls.dialogs import Dialogs
from pitchnet_client.ui.menus.front_ends import run_dialogs
from pitchnet_client.ui.menus.preferences import welcome
from pitchnet_client.venues.places import guest_settings

EXAMPLES: Final = """\
pitchnet join acorn-banjo-cabin-maple-otter      the five words that the host read out
pitchnet join maple-otter-42@cards.example.org   a table at a lobby
pitchnet join                                    a table on this network
pitchnet join --lobby cards.example.org          a quick match with whoever is waiting
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `pitchnet join`."""
    parser.add_argument("invite", nargs="?", metavar="INVITE", help="as the host gave it to you")
    add_rules_arguments(parser)
    parser.add_argument("--rated", action="store_true", help="a quick match for the club's ladder")
    add_seat_arguments(parser)
    add_display_arguments(parser)
    add_network_arguments(parser, "where to seek a quick match, or the table of a bare code")


def run(args: argparse.Namespace) -> int:
    """Find the table, and stay at it until the player leaves.

    A person who gives only a lobby and a member code is taken to the club's lobby menu instead.
    """
    if args.rated and args.invite is None and args.lobby is None:
        raise UsageError("A rated game needs a club: give --lobby URL.")
    asks_for_game = args.invite or args.rated or rules_from_args(args)
    if args.lobby and args.member_code and not asks_for_game and is_attended():
        return menu.run(args)  # A new member wants the club, not a queue. A script wants a game.
    settings = settings_from(args)
    to_remember = {"lobby": args.lobby}
    if args.invite is not None:
        to_remember |= guest_settings(invite_from(args).lobby, settings)
    if not settings.name and is_attended():
        settings = _with_name_asked(settings)
    request = request_from(args, options_from(args, settings), rated=args.rated)
    return run_at_table(request, settings, args, **to_remember)


def _with_name_asked(settings: Settings) -> Settings:
    """Ask a new player for a name, and return the settings with that name."""

    async def ask(dialogs: Dialogs) -> None:
        nonlocal settings
        await welcome(dialogs)
        settings = dialogs.settings

    run_dialogs(settings, ask)
    return settings
