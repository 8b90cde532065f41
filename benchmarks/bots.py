"""Measures the bots' strength in `family`, and how long they think about a move.

Strength is measured over duplicate deals, in which the two bots play the same cards from each side
in turn.
"""

import statistics
import time

from benchmarks.figure import Figure
from benchmarks.yardstick import Yardstick
from pitchnet.actions import Action
from pitchnet.engine import View
from pitchnet.rules import PRESETS
from pitchnet_client.bots import Bot, make_bot
from pitchnet_client.bots.arena import Mean, RandomBot, duplicate_deal

UNIT = "points a hand"


class _TimedBot(Bot):
    """A bot of the given level that records the CPU time of each move in which it had a choice."""

    def __init__(self, level: str) -> None:
        self._bot = make_bot(level, 1)
        self.milliseconds: list[float] = []

    def choose(self, view: View) -> Action:
        """Choose as the wrapped bot does, and record how long that took."""
        start = time.thread_time()
        action = self._bot.choose(view)
        if view.forced is None:
            self.milliseconds.append(1000 * (time.thread_time() - start))
        return action

    @property
    def slow_move_ms(self) -> float:
        """The 99th percentile of the recorded times."""
        return statistics.quantiles(self.milliseconds, n=100, method="inclusive")[-1]


def _net_points(first: Bot, second: Bot, deals: int) -> Mean:
    """Return the points a hand by which the first bot beats the second."""
    rules = PRESETS["family"]
    return Mean.of([duplicate_deal(rules, first, second, 1, number) for number in range(deals)])


def _strength(what: str, mean: Mean, baseline: str, baseline_mean: Mean) -> Figure:
    what = f"{what} (standard error {mean.error:.2f})"
    return Figure(what, mean.value, UNIT, baseline, baseline_mean.value)


def measure(quick: bool) -> list[Figure]:
    """Return the strength of `easy` and `normal`, and the time of a slow move at each level."""
    deals = 100 if quick else 3000
    expert_deals = 3 if quick else 50
    easy = _TimedBot("easy")
    normal = _TimedBot("normal")
    expert = _TimedBot("expert")
    yardstick = Yardstick()
    figures = [
        _strength(
            "easy against random play",
            _net_points(easy, RandomBot(1), deals),
            "the yardstick against random play",
            _net_points(yardstick, RandomBot(1), deals),
        ),
        _strength(
            "normal against the yardstick",
            _net_points(normal, yardstick, deals),
            "easy against the yardstick",
            _net_points(easy, yardstick, deals),
        ),
    ]
    # Expert is only timed. Telling its strength from normal's takes the arena thousands of deals.
    _net_points(expert, yardstick, expert_deals)
    for name, bot in (("normal", normal), ("expert", expert)):
        what = f"a move by {name}, 99th percentile"
        figures.append(Figure(what, bot.slow_move_ms, "ms", "by easy", easy.slow_move_ms))
    return figures
