"""Measures the CPU to verify and to resume a long game, beside one that is a tenth as long.

A ratio near 10 shows that the cost grows in proportion to a game's length.
"""

import gc
import os
import time
from collections.abc import Callable
from functools import partial
from statistics import mean

from benchmarks.figure import Figure
from benchmarks.tables import tables_after
from pitchnet.table import Table, read_record

_Job = Callable[[], object]


def _jobs(hands: int) -> dict[str, _Job]:
    """Play a game of this many hands, and return the jobs to time on it, by name.

    The jobs hold only bytes, as a new process would, because the garbage collector would walk any
    table that was kept alive.
    """
    client = tables_after(hands)[1]
    resume = partial(Table, client.identity, client.setup, time.monotonic, os.urandom)
    return {
        "verifying": partial(read_record, client.record),
        "resuming": partial(resume, client.journal),
    }


def _cpu_seconds(job: _Job) -> float:
    gc.collect()  # Each run pays for the collections that it causes, and for no other run's.
    start = time.process_time()
    job()
    return time.process_time() - start


def measure(quick: bool) -> list[Figure]:
    """Return the mean CPU time to verify the long game, and to resume it."""
    hands = 2 if quick else 10
    short_jobs = _jobs(hands)
    long_jobs = _jobs(10 * hands)
    figures = []
    for name in short_jobs:
        short_times = []
        long_times = []
        # Five short runs on either side of each long one, so that drift falls on both alike.
        for _ in range(2 if quick else 7):
            short_times += [_cpu_seconds(short_jobs[name]) for _ in range(5)]
            long_times.append(_cpu_seconds(long_jobs[name]))
            short_times += [_cpu_seconds(short_jobs[name]) for _ in range(5)]
        what = f"{name} a game of {10 * hands} hands"
        figures.append(Figure(what, mean(long_times), "s", f"one of {hands}", mean(short_times)))
    return figures
