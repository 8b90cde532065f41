"""The bots' strength over duplicate deals of `family`, and how long they think."""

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


class Timed(Bot):
    """A level, with the CPU time of each move at which it had a choice."""

    def __init__(self, level: str) -> None:
        self._bot = make_bot(level, 1)
        self.milliseconds: list[float] = []

    def choose(self, view: View) -> Action:
        start = time.thread_time()
        action = self._bot.choose(view)
        if view.forced is None:
            self.milliseconds.append(1000 * (time.thread_time() - start))
        return action

    @property
    def slow_move(self) -> float:
        return statistics.quantiles(self.milliseconds, n=100, method="inclusive")[-1]


def _net(first: Bot, second: Bot, deals: int) -> Mean:
    return Mean.of([duplicate_deal(PRESETS["family"], first, second, 1, n) for n in range(deals)])


def _strength(what: str, mean: Mean, baseline: str, its: float, goal: float) -> Figure:
    what = f"{what} (standard error {mean.error:.2f})"
    return Figure(what, mean.value, UNIT, baseline, its, f"{goal:+} or more", mean.value >= goal)


def measure(quick: bool) -> list[Figure]:
    deals, searched = (100, 3) if quick else (3000, 50)
    easy, normal, expert, yardstick = Timed("easy"), Timed("normal"), Timed("expert"), Yardstick()
    figures = [
        _strength(
            "easy against random play",
            _net(easy, RandomBot(1), deals),
            "the yardstick against random play",
            _net(yardstick, RandomBot(1), deals).value,
            1.8,
        ),
        _strength(
            "normal against the yardstick",
            _net(normal, yardstick, deals),
            "easy against the yardstick",
            _net(easy, yardstick, deals).value,
            0.88,
        ),
    ]
    # Telling expert's strength from normal's takes thousands of deals: that is the arena's job.
    _net(expert, yardstick, searched)
    for name, bot, limit in ("normal", normal, 2), ("expert", expert, 500):
        what, slow = f"a move by {name}, 99th percentile", bot.slow_move
        figures.append(
            Figure(what, slow, "ms", "by easy", easy.slow_move, f"under {limit} ms", slow < limit)
        )
    return figures
