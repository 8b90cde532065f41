"""Puts past games and their statistics into lines of text, for the menu and `pitchnet history`."""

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
_SPARK_HEIGHTS: Final = "▁▂▃▄▅▆▇█"
_ASCII_SPARK_HEIGHTS: Final = "_.-~^"
_BAR_WIDTH: Final = 20
_SHOWN_PARTNERS: Final = 10
_GAMES_PER_REPORT: Final = 20


def report_progress(done: int, count: int) -> None:
    """Print on standard error, at intervals, how many of `count` records have been verified."""
    if count >= _GAMES_PER_REPORT and done % _GAMES_PER_REPORT == 0:
        say(f"Verifying records, once: {done} of {count}...", sys.stderr)


def local_time_text(seconds: int) -> str:
    """Format seconds since 1970 as a local date and time."""
    try:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))
    except (OverflowError, OSError, ValueError):
        return "an unknown time"


def _sides(game: PastGame) -> list[int]:
    """Return the numbers of the game's sides, starting with the player's own."""
    count = len(game.scores)
    return [((game.seat or 0) + step) % count for step in range(count)]


def score_line(game: PastGame) -> str:
    """Return the final scores with the player's side first, such as `11 to 7`."""
    return " to ".join(str(game.scores[side]) for side in _sides(game))


def other_players_text(game: PastGame) -> str:
    """Name the other players, such as `with Cleo against Ben and Dev`."""
    own_side, *other_sides = _sides(game)
    partners = _other_names(game, own_side)
    opponents = [name for side in other_sides for name in _other_names(game, side)]
    against = f"against {listed(opponents)}"
    if not partners:
        return against
    if game.seat is None:
        return f"{listed(partners)} {against}"
    return f"with {listed(partners)} {against}"


def _other_names(game: PastGame, side: int) -> list[str]:
    """Return the names on one side, without the player's own."""
    seats = range(side, len(game.names), len(game.scores))
    return [game.names[seat] for seat in seats if seat != game.seat]


def game_line(game: PastGame) -> str:
    """Describe a game in one line: its time, outcome, score, rules and players."""
    description = f"{game.outcome} {score_line(game)}, {game.rules}, {other_players_text(game)}"
    return f"{local_time_text(game.time)}: {description}. {game.ending}".strip()


def sparkline(shares: Sequence[float], *, ascii: bool) -> str:
    """Draw shares from 0 to 1 as a row of characters of different heights."""
    heights = _ASCII_SPARK_HEIGHTS if ascii else _SPARK_HEIGHTS
    return "".join(heights[round(share * (len(heights) - 1))] for share in shares)


def form_line(figures: Statistics, *, ascii: bool) -> str:
    """Return a line with the games won, and a sparkline of recent results."""
    if not figures.won.of:
        return "No finished games yet."
    return f"Won {_fraction(figures.won)}. Form: {sparkline(figures.form, ascii=ascii)}"


def statistics_lines(figures: Statistics, *, ascii: bool, bars: bool) -> list[str]:
    """Return all the statistics as lines. With `bars`, each row begins with a bar chart's bar."""
    lines = [form_line(figures, ascii=ascii)]
    if figures.form:
        lines.append(
            f"Each mark is the share won of the last {FORM_WINDOW} games at the time. "
            f"Now: {figures.form[-1]:.0%}."
        )
    bid_rows = [(f"Bid {size}", made) for size, made in figures.bids.items()]
    point_rows = [(POINT_LABELS[point], taken) for point, taken in figures.points.items()]
    partner_rows = [
        (f"{partner.name} (bot)" if partner.bot else partner.name, partner.won)
        for partner in figures.partners[:_SHOWN_PARTNERS]
    ]
    sections = {
        "Your bids made": bid_rows,
        "Points that your side took": point_rows,
        "Games won, by partner": partner_rows,
    }
    for heading, rows in sections.items():
        if rows:
            lines += ["", heading]
        for label, figure in rows:
            bar = f"{_bar(figure.share, ascii=ascii)}  " if bars else ""
            lines.append(f"  {bar}{label}: {_fraction(figure)}")
    return lines


def _fraction(figure: CountOutOf) -> str:
    return f"{figure.count} of {figure.of} ({figure.share:.0%})"


def _bar(share: float, *, ascii: bool) -> str:
    full, empty = "#." if ascii else "█░"
    return (full * round(share * _BAR_WIDTH)).ljust(_BAR_WIDTH, empty)
