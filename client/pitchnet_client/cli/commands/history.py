"""`pitchnet history`: past games, and statistics over them."""

import argparse
import json
import sys
from typing import Final

from msgspec import to_builtins

from pitchnet_client.cli.flags.display import add_display_arguments, settings_for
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
"""The rest of a `PastGame` only feeds the statistics, and is free to change."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_display_arguments(parser, pace=False)
    parser.add_argument("--json", action="store_true", help="print games and statistics as JSON")


def run(args: argparse.Namespace) -> int:
    settings = settings_for(args)
    if not (args.json or settings.plain):
        run_dialogs(settings, browse_history)
        return 0
    history = read_history(load_identity().key, report_progress)
    for fault in history.faults:
        say(fault, sys.stderr)
    say(_as_json(history) if args.json else "\n".join(_as_lines(history, ascii=settings.ascii)))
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
