"""`pitchnet menu`, or just `pitchnet`: open the main menu.

It imports only what the first screen needs, so that the menu opens quickly.
"""

import argparse
from functools import partial
from typing import Final

from msgspec.structs import replace

from pitchnet.errors import UsageError
from pitchnet_client.cli.flags.display import add_display_arguments, settings_from
from pitchnet_client.cli.flags.rules import add_rules_arguments, rules_from_args
from pitchnet_client.cli.flags.table import (
    add_network_arguments,
    level_from,
    lobby_from,
    options_from,
)
from pitchnet_client.runtime.console import is_attended
from pitchnet_client.runtime.errors import NoAnswerError
from pitchnet_client.storage.settings import LEVEL_DESCRIPTIONS
from pitchnet_client.ui.controls.dialogs import Dialogs
from pitchnet_client.ui.menus.front_ends import run_dialogs
from pitchnet_client.ui.menus.main import main_menu

EXAMPLES: Final = """\
pitchnet                              the menu
pitchnet --lobby cards.example.org    with that lobby ready to enter
pitchnet --plain                      as numbered lines, for a screen reader
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `pitchnet menu`."""
    parser.add_argument("--name", help="what the others call you")
    parser.add_argument(
        "--level", help=f"of your bots: {', '.join(LEVEL_DESCRIPTIONS)} or exec:COMMAND"
    )
    add_rules_arguments(parser)
    add_display_arguments(parser)
    add_network_arguments(parser, "the lobby to offer, in place of the one used last")


async def open_menu(dialogs: Dialogs, args: argparse.Namespace) -> None:
    """Show the main menu. A new member, with `--lobby` and `--member-code`, starts in the lobby."""
    is_new_member = bool(args.lobby and args.member_code)
    await main_menu(dialogs, partial(options_from, args), at_lobby=is_new_member)


def run(args: argparse.Namespace) -> int:
    """Apply the flags to this run's settings, and show the menu until the player quits."""
    settings = settings_from(args)
    lobby = lobby_from(args)
    settings = replace(
        settings,
        lobby=str(lobby or settings.lobby),
        level=level_from(args) or settings.level,
        rules=rules_from_args(args) or settings.rules,
    )
    try:
        run_dialogs(settings, partial(open_menu, args=args))
    except NoAnswerError:
        if not is_attended():
            raise UsageError(
                "The menu's input ended. Run pitchnet in a terminal, or see pitchnet --help."
            ) from None
    return 0
