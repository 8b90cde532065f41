"""`pitchnet resume`: return to an unfinished game, list them, or give one up."""

import argparse
import sys
from typing import Final

from pitchnet.rules import rules_title
from pitchnet.wording.text import listed
from pitchnet_client.cli.at_table import run_at_table
from pitchnet_client.cli.flags.display import add_display_arguments, settings_from
from pitchnet_client.cli.flags.finding import pick_unfinished
from pitchnet_client.cli.flags.table import (
    add_network_arguments,
    add_seat_arguments,
    level_from,
    lobby_from,
    options_from,
    relays_from,
)
from pitchnet_client.history.report import local_time_text
from pitchnet_client.party import give_up
from pitchnet_client.party.requests import Resume
from pitchnet_client.runtime.console import say
from pitchnet_client.runtime.stopping import run_stoppable
from pitchnet_client.session import UnfinishedGame, unfinished_games

EXAMPLES: Final = """\
pitchnet resume                            the game that you played last
pitchnet resume --list                     every unfinished game
pitchnet resume maple-otter-42             that one
pitchnet resume maple-otter-42 --abandon   give it up, and keep its record so far
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `pitchnet resume`."""
    parser.add_argument("code", nargs="?", metavar="CODE", help="which game (default: the latest)")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--list", action="store_true", help="list the unfinished games")
    action.add_argument("--abandon", action="store_true", help="leave that game for good")
    add_seat_arguments(parser)
    add_display_arguments(parser)
    add_network_arguments(parser, "where the table's lobby is now, if it has moved")


def run(args: argparse.Namespace) -> int:
    """List the unfinished games, or abandon one, or with neither flag go back to one."""
    if args.list:
        _list_games()
        return 0
    game = pick_unfinished(args.code, to_play=not args.abandon)
    settings = settings_from(args)
    if args.abandon:
        record = run_stoppable(give_up(game, options_from(args, settings)))
        say(f"Abandoned {game.code}." + (f" The record is in {record}" if record else ""))
        return 0
    new_place = relays_from(args) or lobby_from(args)
    return run_at_table(Resume(game, level_from(args), new_place), settings, args)


def _list_games() -> None:
    games = unfinished_games()
    for game in games:
        say(_game_line(game))
    if not games:
        say("There is no unfinished game.", sys.stderr)


def _game_line(game: UnfinishedGame) -> str:
    saved = local_time_text(int(game.saved_at))
    title = rules_title(game.rules) if game.rules else "A table"
    players = listed(game.names) if game.started else "not started"
    about = game.problem or f"{title}: {players}"
    in_use = " (open in another window)" if game.in_use else ""
    return f"{game.code}  {saved}  {about}{in_use}"
