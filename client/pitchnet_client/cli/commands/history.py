"""`pitchnet history`: show the player's past games, and statistics about them."""

import argparse
import json
import sys
from typing import Final

from msgspec import to_builtins

from pitchnet_client.cli.flags.display import add_display_arguments, settings_from
from pitchnet_client.history.reading import History, read_history
from pitchnet_client.history.records import record_path
from pitchnet_client.history.report import NO_GAMES, game_line, report_progress, statistics_lines
from pitchnet_client.history.statistics import statistics
from pitchnet_client.runtime.console import say
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.ui.menus.front_ends import run_dialogs
from pitchnet_client.ui.menus.history import browse_history

EXAMPLES: Final = """\
pitchnet history           choose a game to replay, or see your statistics
pitchnet history --plain   print the games, with their records, and the statistics
pitchnet history --json    the same for a program
"""
_JSON_KEYS: Final = ("table", "time", "rules", "names", "seat", "outcome", "scores", "hands")
"""The fields of a `PastGame` that `--json` prints. The others are internal, and may change."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `pitchnet history`."""
    add_display_arguments(parser, pace=False)
    parser.add_argument("--json", action="store_true", help="print games and statistics as JSON")


def run(args: argparse.Namespace) -> int:
    """Open the history menu, or in plain mode or with `--json` print the games and statistics."""
    settings = settings_from(args)
    if not (args.json or settings.plain):
        run_dialogs(settings, browse_history)
        return 0
    history = read_history(load_identity().key, report_progress)
    for fault in history.faults:
        say(fault, sys.stderr)
    if args.json:
        say(_as_json(history))
    else:
        say("\n".join(_as_lines(history, ascii=settings.ascii)))
    return 0


def _as_json(history: History) -> str:
    games = [
        {"file": str(record_path(game))} | {key: getattr(game, key) for key in _JSON_KEYS}
        for game in history.games
    ]
    figures = to_builtins(statistics(history.games))
    return json.dumps({"games": games, "statistics": figures, "skipped": history.faults})


def _as_lines(history: History, *, ascii: bool) -> list[str]:
    if not history.games:
        return [NO_GAMES]
    lines = [f"{game_line(game)}\n  {record_path(game)}" for game in reversed(history.games)]
    figures = statistics_lines(statistics(history.games), ascii=ascii, bars=False)
    return [*lines, "To step through a game: pitchnet replay RECORD", "", *figures]
