"""`pitchnet arena`: measure one bot against another.

Each deal or game is played from every side, so that the luck of the cards cancels out.
"""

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
from pitchnet_client.bots.match import RANDOM_LEVEL, BotMatch
from pitchnet_client.cli.flags.rules import add_rules_arguments
from pitchnet_client.cli.flags.table import int_between
from pitchnet_client.runtime.console import is_terminal, say
from pitchnet_client.storage.house_rules import load_rules

EXAMPLES: Final = """\
pitchnet arena normal easy                      net points a hand, over duplicate deals
pitchnet arena expert normal --games 50         whole games
pitchnet arena easy random --rules ten-point    against a bot that passes and plays at random
pitchnet arena "exec:python bot.py" normal --json
"""
_DEFAULT_DEALS: Final = 500
_BAR_WIDTH: Final = 30
_REDRAW_SECONDS: Final = 0.1
_POSITIVE_INT: Final = int_between(1, 10**9)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `pitchnet arena`."""
    levels = f"{', '.join(LEVELS)}, {RANDOM_LEVEL} or exec:COMMAND"
    parser.add_argument("first", metavar="A", help=f"the bot to measure: {levels}")
    parser.add_argument("second", metavar="B", help="its opponent")
    size = parser.add_mutually_exclusive_group()
    size.add_argument(
        "--deals",
        type=_POSITIVE_INT,
        default=_DEFAULT_DEALS,
        metavar="N",
        help=f"play N deals, each from every side (default: {_DEFAULT_DEALS})",
    )
    size.add_argument(
        "--games", type=_POSITIVE_INT, metavar="N", help="play N whole games, each from every side"
    )
    add_rules_arguments(parser)
    parser.add_argument("--seed", type=int, default=1, help="picks the deals (default: 1)")
    parser.add_argument(
        "--jobs", type=_POSITIVE_INT, metavar="N", help="processes (default: all cores)"
    )
    parser.add_argument("--json", action="store_true", help="print the result as one line of JSON")
    parser.add_argument("--plain", action="store_true", help="show no progress bar")


def run(args: argparse.Namespace) -> int:
    """Play the match, and print the first bot's mean result with its standard error."""
    match = BotMatch(
        rules=load_rules(args.rules, args.rule),
        first=_checked_level(args.first),
        second=_checked_level(args.second),
        count=args.games or args.deals,
        whole_games=args.games is not None,
        seed=args.seed,
    )
    with closing(match.results(args.jobs or _core_count())) as results:
        if is_terminal(sys.stderr) and not args.plain:
            mean = Mean.of(_collect_with_progress_bar(results, match.count))
        else:
            mean = Mean.of(list(results))
    say(json.dumps(_as_json(match, mean)) if args.json else _in_words(match, mean))
    return 0


def _checked_level(name: str) -> str:
    try:
        return RANDOM_LEVEL if name.strip().lower() == RANDOM_LEVEL else check_level(name)
    except BotError as error:
        raise UsageError(f"{error} The arena also has {RANDOM_LEVEL}.") from None


def _core_count() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _collect_with_progress_bar(results: Iterable[float], count: int) -> list[float]:
    """Return the `count` results as a list, with a bar on standard error while they come."""
    collected: list[float] = []
    started_at = drawn_at = time.monotonic()
    line = ""
    try:
        for result in results:
            collected.append(result)
            now = time.monotonic()
            if len(collected) == 1 or now - drawn_at >= _REDRAW_SECONDS:
                # The padding wipes out the end of a longer line.
                line = _progress_line(len(collected), count, now - started_at).ljust(len(line))
                drawn_at = now
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
    finally:
        print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
    return collected


def _progress_line(done: int, count: int, elapsed_seconds: float) -> str:
    bar = "#" * (_BAR_WIDTH * done // count)
    seconds_left = elapsed_seconds * (count / done - 1)
    return f"[{bar:-<{_BAR_WIDTH}}] {done}/{count}, {seconds_left:.0f} s left"


def _as_json(match: BotMatch, mean: Mean) -> dict[str, object]:
    count_key = "games" if match.whole_games else "deals"
    mean_key = "win_rate" if match.whole_games else "net_points"
    return {
        "a": match.first,
        "b": match.second,
        "rules": rules_title(match.rules),
        "seed": match.seed,
        count_key: match.count,
        mean_key: mean.value,
        "standard_error": mean.error,
    }


def _in_words(match: BotMatch, mean: Mean) -> str:
    if match.whole_games:
        figure = f"wins {mean.value:.1%} of games"
        unit = "game"
        error_format = ".1%"
    else:
        figure = f"{mean.value:+.2f} net points a hand"
        unit = "deal"
        error_format = ".2f"
    error = "" if mean.error is None else f" (standard error {mean.error:{error_format}})"
    return (
        f"{match.first} against {match.second}: {figure}{error}\n"
        f"{rules_title(match.rules)}: {counted(match.count, unit)}, each played from every side."
    )
