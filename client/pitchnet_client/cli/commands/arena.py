"""`pitchnet arena`: measure one bot against another."""

import argparse
import json
import os
import sys
import time
from collections.abc import Iterable
from contextlib import closing
from typing import Final

from pitchnet.errors import UsageError
from pitchnet.rules import rules_title
from pitchnet.wording.text import counted
from pitchnet_client.bots import LEVELS, BotError, check_level
from pitchnet_client.bots.arena import Mean
from pitchnet_client.bots.match import RANDOM, BotMatch
from pitchnet_client.cli.flags.rules import add_rules_arguments
from pitchnet_client.cli.flags.table import between
from pitchnet_client.runtime.console import is_terminal, say
from pitchnet_client.storage.house_rules import load_rules

EXAMPLES: Final = """\
pitchnet arena normal easy                      net points a hand, over duplicate deals
pitchnet arena expert normal --games 50         whole games
pitchnet arena easy random --rules ten-point    against a bot that passes and plays at random
pitchnet arena "exec:python bot.py" normal --json
"""
_DEALS: Final = 500
_BAR_WIDTH: Final = 30
_REDRAW_SECONDS: Final = 0.1
_POSITIVE: Final = between(1, 10**9)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    levels = f"{', '.join(LEVELS)}, {RANDOM} or exec:COMMAND"
    parser.add_argument("first", metavar="A", help=f"the bot to measure: {levels}")
    parser.add_argument("second", metavar="B", help="its opponent")
    size = parser.add_mutually_exclusive_group()
    size.add_argument(
        "--deals",
        type=_POSITIVE,
        default=_DEALS,
        metavar="N",
        help=f"play N deals, each from every side (default: {_DEALS})",
    )
    size.add_argument(
        "--games", type=_POSITIVE, metavar="N", help="play N whole games, each from every side"
    )
    add_rules_arguments(parser)
    parser.add_argument("--seed", type=int, default=1, help="picks the deals (default: 1)")
    parser.add_argument(
        "--jobs", type=_POSITIVE, metavar="N", help="processes (default: all cores)"
    )
    parser.add_argument("--json", action="store_true", help="print the result as one line of JSON")
    parser.add_argument("--plain", action="store_true", help="show no progress bar")


def run(args: argparse.Namespace) -> int:
    rules, games = load_rules(args.rules, args.rule), args.games is not None
    first, second = _level(args.first), _level(args.second)
    match = BotMatch(rules, first, second, args.games or args.deals, games, args.seed)
    with closing(match.results(args.jobs or _cores())) as results:
        shown = is_terminal(sys.stderr) and not args.plain
        mean = Mean.of(_with_progress(results, match.count) if shown else list(results))
    say(json.dumps(_as_json(match, mean)) if args.json else _in_words(match, mean))
    return 0


def _level(name: str) -> str:
    try:
        return RANDOM if name.strip().lower() == RANDOM else check_level(name)
    except BotError as error:
        raise UsageError(f"{error} The arena also has {RANDOM}.") from None


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _with_progress(results: Iterable[float], count: int) -> list[float]:
    done: list[float] = []
    start = drawn = time.monotonic()
    line = ""
    try:
        for result in results:
            done.append(result)
            if (now := time.monotonic()) - drawn >= _REDRAW_SECONDS or len(done) == 1:
                bar = "#" * (_BAR_WIDTH * len(done) // count)
                left = (now - start) * (count / len(done) - 1)
                text = f"[{bar:-<{_BAR_WIDTH}}] {len(done)}/{count}, {left:.0f} s left"
                line, drawn = text.ljust(len(line)), now
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
    finally:
        print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
    return done


def _as_json(match: BotMatch, mean: Mean) -> dict[str, object]:
    unit, figure = ("games", "win_rate") if match.whole_games else ("deals", "net_points")
    return {
        "a": match.first,
        "b": match.second,
        "rules": rules_title(match.rules),
        "seed": match.seed,
        unit: match.count,
        figure: mean.value,
        "standard_error": mean.error,
    }


def _in_words(match: BotMatch, mean: Mean) -> str:
    if match.whole_games:
        figure, unit, form = f"wins {mean.value:.1%} of games", "game", ".1%"
    else:
        figure, unit, form = f"{mean.value:+.2f} net points a hand", "deal", ".2f"
    error = "" if mean.error is None else f" (standard error {mean.error:{form}})"
    return (
        f"{match.first} against {match.second}: {figure}{error}\n"
        f"{rules_title(match.rules)}: {counted(match.count, unit)}, each played from every side."
    )
