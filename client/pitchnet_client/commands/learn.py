"""`pitchnet learn`: the tutorial."""

import argparse
from typing import Final

from pitchnet_client.menus.dialogs import Dialogs, run_dialogs
from pitchnet_client.settings import add_display_arguments, settings_for

EXAMPLES: Final = """\
pitchnet learn           two hands and three bids, with the reason for every move
pitchnet learn --plain   the same lesson as lines, for a screen reader
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_display_arguments(parser, pace=False)


def run(args: argparse.Namespace) -> int:
    async def learn(dialogs: Dialogs) -> None:
        await dialogs.learn()

    run_dialogs(settings_for(args), learn)
    return 0
