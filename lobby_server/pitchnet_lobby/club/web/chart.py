"""Lays out a member's rating over a season, for a template to draw as SVG."""

import math
from typing import Final, NamedTuple

from pitchnet_lobby.club.ladder import FIRST_RATING

WIDTH: Final = 420
HEIGHT: Final = 160
"""The size of the plot, without its labels."""
_STEPS: Final = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
_MOST_STEPS: Final = 4


class Chart(NamedTuple):
    """A line with one point before the first game and one after each, in the plot's own units."""

    points: list[tuple[float, float]]
    levels: list[tuple[int, float]]
    """Round ratings, each with the height of its grid line."""
    first_time: int
    last_time: int
    lowest: int
    highest: int
    width: int = WIDTH
    height: int = HEIGHT


def rating_chart(history: list[tuple[int, int, int]]) -> Chart:
    """`history` has each game's number, its time, and the rating after it."""
    ratings = [FIRST_RATING, *(rating for _, _, rating in history)]
    lowest = min(ratings)
    highest = max(ratings)
    step = next((it for it in _STEPS if highest - lowest <= it * _MOST_STEPS), _STEPS[-1])
    bottom = math.floor(lowest / step) * step
    top = max(math.ceil(highest / step) * step, bottom + step)

    def height_of(rating: int) -> float:
        return round(HEIGHT * (top - rating) / (top - bottom), 1)

    points = [
        (round(WIDTH * games / len(history), 1), height_of(rating))
        for games, rating in enumerate(ratings)
    ]
    levels = [(rating, height_of(rating)) for rating in range(bottom, top + 1, step)]
    return Chart(points, levels, history[0][1], history[-1][1], lowest, highest)
