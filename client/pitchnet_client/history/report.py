"""Past games and their statistics as lines of text."""

import sys
import time
from collections.abc import Sequence
from typing import Final

from pitchnet.rules.labels import POINT_LABELS
from pitchnet.wording.text import listed
from pitchnet_client.history.games import PastGame
from pitchnet_client.history.statistics import FORM_WINDOW, CountOutOf, Statistics
from pitchnet_client.runtime.console import say

NO_GAMES: Final = "No games yet. Each game that you finish is kept here."
_HEIGHTS: Final = "▁▂▃▄▅▆▇█"
_ASCII_HEIGHTS: Final = "_.-~^"
_BAR_WIDTH: Final = 20
_SHOWN_PARTNERS: Final = 10
_GAMES_PER_REPORT: Final = 20


def report_progress(done: int, count: int) -> None:
    """Say now and then, on standard error, how far the verifying of many records has got."""
    if count >= _GAMES_PER_REPORT and done % _GAMES_PER_REPORT == 0:
        say(f"Verifying records, once: {done} of {count}...", sys.stderr)


def when(seconds: int) -> str:
    try:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))
    except (OverflowError, OSError, ValueError):
        return "an unknown time"


def _sides(game: PastGame) -> list[int]:
    """The player's own side first."""
    count = len(game.scores)
    return [((game.seat or 0) + step) % count for step in range(count)]


def score_line(game: PastGame) -> str:
    return " to ".join(str(game.scores[side]) for side in _sides(game))


def company(game: PastGame) -> str:
    """`with Cleo against Ben and Dev`."""
    seats = range(len(game.names))
    ours, *others = (
        [game.names[seat] for seat in seats[side :: len(game.scores)] if seat != game.seat]
        for side in _sides(game)
    )
    against = f"against {listed([name for side in others for name in side])}"
    return f"{'with ' * (game.seat is not None)}{listed(ours)} {against}" if ours else against


def game_line(game: PastGame) -> str:
    told = f"{game.outcome} {score_line(game)}, {game.rules}, {company(game)}"
    return f"{when(game.time)}: {told}. {game.ending}".strip()


def sparkline(shares: Sequence[float], *, ascii: bool) -> str:
    heights = _ASCII_HEIGHTS if ascii else _HEIGHTS
    return "".join(heights[round(share * (len(heights) - 1))] for share in shares)


def form_line(figures: Statistics, *, ascii: bool) -> str:
    if not figures.won.of:
        return "No finished games yet."
    return f"Won {_fraction(figures.won)}. Form: {sparkline(figures.form, ascii=ascii)}"


def statistics_lines(figures: Statistics, *, ascii: bool, bars: bool) -> list[str]:
    lines = [form_line(figures, ascii=ascii)]
    if figures.form:
        lines.append(
            f"Each mark is the share won of the last {FORM_WINDOW} games at the time. "
            f"Now: {figures.form[-1]:.0%}."
        )
    partners = figures.partners[:_SHOWN_PARTNERS]
    sections = {
        "Your bids made": [(f"Bid {size}", tally) for size, tally in figures.bids.items()],
        "Points that your side took": [(POINT_LABELS[n], t) for n, t in figures.points.items()],
        "Games won, by partner": [(one.name + " (bot)" * one.bot, one.won) for one in partners],
    }
    for heading, rows in sections.items():
        if rows:
            lines += ["", heading]
        for label, tally in rows:
            bar = f"{_bar(tally.share, ascii=ascii)}  " * bars
            lines.append(f"  {bar}{label}: {_fraction(tally)}")
    return lines


def _fraction(tally: CountOutOf) -> str:
    return f"{tally.count} of {tally.of} ({tally.share:.0%})"


def _bar(share: float, *, ascii: bool) -> str:
    full, empty = "#." if ascii else "█░"
    return (full * round(share * _BAR_WIDTH)).ljust(_BAR_WIDTH, empty)
