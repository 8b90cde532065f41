"""`pitchnet learn`: run the tutorial, which teaches Pitch by playing two hands with the learner."""

import argparse
import sys
from typing import Final

from pitchnet_client.cli.flags.display import add_display_arguments, settings_from
from pitchnet_client.runtime.console import say
from pitchnet_client.ui.menus.front_ends import run_dialogs

EXAMPLES: Final = """\
pitchnet learn           two hands and three bids, with the reason for every move
pitchnet learn --plain   the same lesson as lines, for a screen reader
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `pitchnet learn`."""
    add_display_arguments(parser, pace=False)


def run(args: argparse.Namespace) -> int:
    """Show the tutorial, and then say how to start a real game."""
    run_dialogs(settings_from(args), lambda dialogs: dialogs.learn())
    say("For a game against three bots, with hints: pitchnet play", sys.stderr)
    return 0
