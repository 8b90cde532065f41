"""Verifying and resuming must take time in proportion to a game's length."""

import gc
import os
import time
from collections.abc import Callable
from functools import partial
from statistics import mean

from benchmarks.figure import Figure
from benchmarks.tables import party_after
from pitchnet.table import Table, read_record

_Job = Callable[[], object]


def _jobs(hands: int) -> dict[str, _Job]:
    """They keep only bytes, as a new process would: the collector walks any tables kept alive."""
    client = party_after(hands)[1]
    resume = partial(Table, client.identity, client.setup, time.monotonic, os.urandom)
    return {
        "Verifying": partial(read_record, client.record),
        "Resuming": partial(resume, client.journal),
    }


def _cpu_seconds(job: _Job) -> float:
    gc.collect()  # Each run pays for the collections that it causes, and for no other run's.
    start = time.process_time()
    job()
    return time.process_time() - start


def measure(quick: bool) -> list[Figure]:
    hands = 2 if quick else 10
    short, long = _jobs(hands), _jobs(10 * hands)
    figures = []
    for name in short:
        # Five short runs on either side of each long one, so that drift falls on both alike.
        baselines, values = [], []
        for _ in range(2 if quick else 7):
            baselines += [_cpu_seconds(short[name]) for _ in range(5)]
            values.append(_cpu_seconds(long[name]))
            baselines += [_cpu_seconds(short[name]) for _ in range(5)]
        value, baseline = mean(values), mean(baselines)
        what, against = f"{name} a game of {10 * hands} hands", f"one of {hands}"
        goal = "11 times or less"
        figures.append(Figure(what, value, "s", against, baseline, goal, value <= 11 * baseline))
    return figures
