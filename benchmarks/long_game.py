"""Verifying and resuming must take time in proportion to a game's length."""

import time
from collections.abc import Callable
from functools import partial
from statistics import mean

from benchmarks.figure import Figure
from benchmarks.tables import party_after
from pitchnet.table import read_record


def _cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(quick: bool) -> list[Figure]:
    hands = 2 if quick else 10
    short, long = party_after(hands)[1], party_after(10 * hands)[1]
    jobs = {
        "Verifying": [partial(read_record, client.record) for client in (short, long)],
        "Resuming": [short.restart, long.restart],
    }
    figures = []
    for name, (short_job, long_job) in jobs.items():
        # Ten short runs to each long one, in turns, so that noise falls on both alike.
        baselines, values = [], []
        for _ in range(2 if quick else 7):
            baselines.append(sum(_cpu_seconds(short_job) for _ in range(10)) / 10)
            values.append(_cpu_seconds(long_job))
        value, baseline = mean(values), mean(baselines)
        what, against = f"{name} a game of {10 * hands} hands", f"one of {hands}"
        goal = "11 times or less"
        figures.append(Figure(what, value, "s", against, baseline, goal, value <= 11 * baseline))
    return figures
