"""`pitchnet play`: a game against bots, offline."""

import argparse
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

from pitchnet.rules import DEFAULT_PRESET, PRESETS
from pitchnet_client.flags.display import add_display_arguments, settings_for
from pitchnet_client.flags.idle import allow_idle_flags
from pitchnet_client.flags.rules import add_rules_arguments, rules_from_args
from pitchnet_client.flags.table import add_seat_arguments, options_from
from pitchnet_client.menus.seating import run_seated
from pitchnet_client.session import Session, open_practice
from pitchnet_client.storage.settings import remember

EXAMPLES: Final = """\
pitchnet play                              Family Pitch with three bots
pitchnet play --rules smear --level easy   another game, against weaker bots
yes auto | pitchnet play --plain           a whole game of hinted moves, as lines
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules_arguments(parser)
    add_seat_arguments(parser)
    parser.add_argument("--open-hands", action="store_true", help="show the bots' cards")
    add_display_arguments(parser)
    allow_idle_flags(parser, "--no-discovery", "--relay-only")


def run(args: argparse.Namespace) -> int:
    settings, rules = settings_for(args), rules_from_args(args)
    options = options_from(args, settings)

    @asynccontextmanager
    async def opener() -> AsyncIterator[Session]:
        async with open_practice(rules or PRESETS[DEFAULT_PRESET], options) as session:
            remember(name=args.name and options.name, rules=rules)
            session.do(lambda table: table.peek(args.open_hands))
            yield session

    return run_seated(opener(), settings, args)
