"""Lays out a member's rating over a season, for a template to draw as SVG."""

import math
from typing import Final, NamedTuple

from pitchnet_lobby.club.ladder import FIRST_RATING

WIDTH: Final = 420
HEIGHT: Final = 160
"""The size of the plot, without its labels."""
_GRID_STEPS: Final = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
_MAX_GRID_STEPS: Final = 4


class Chart(NamedTuple):
    """A line chart of a rating, in SVG coordinates, where y grows downwards."""

    points: list[tuple[float, float]]
    """The (x, y) of the rating before the first game, and after each game."""
    grid_lines: list[tuple[int, float]]
    """Round ratings, each with the y of its line."""
    first_time: int
    last_time: int
    lowest: int
    highest: int
    width: int = WIDTH
    height: int = HEIGHT


def rating_chart(history: list[tuple[int, int, int]]) -> Chart:
    """Lay out the chart of one or more games, each given as (number, time, rating after it)."""
    ratings = [FIRST_RATING, *(rating for _, _, rating in history)]
    lowest = min(ratings)
    highest = max(ratings)
    step = next(
        (size for size in _GRID_STEPS if highest - lowest <= size * _MAX_GRID_STEPS),
        _GRID_STEPS[-1],
    )
    bottom = math.floor(lowest / step) * step
    top = max(math.ceil(highest / step) * step, bottom + step)

    def height_of(rating: int) -> float:
        return round(HEIGHT * (top - rating) / (top - bottom), 1)

    points = [
        (round(WIDTH * games / len(history), 1), height_of(rating))
        for games, rating in enumerate(ratings)
    ]
    grid_lines = [(rating, height_of(rating)) for rating in range(bottom, top + 1, step)]
    times = [time for _, time, _ in history]
    return Chart(points, grid_lines, times[0], times[-1], lowest, highest)
