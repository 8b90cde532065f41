"""Runs CPU-bound jobs, such as verifying records, in worker processes on all cores."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Final, ParamSpec, TypeVar

from pitchnet.errors import PitchError

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")

_JOBS_PER_WORKER: Final = 4
"""The fewest jobs that repay the cost of starting a process."""
_MAX_WORKERS: Final = 60
"""Windows allows no more."""


def worker_count(jobs: int) -> int:
    """Return how many processes to use for this many jobs."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores, jobs // _JOBS_PER_WORKER, _MAX_WORKERS))


@contextmanager
def process_pool(jobs: int) -> Iterator[Executor | None]:
    """Yield a pool sized for this many jobs, or None if this process should do them itself."""
    pool = _new_pool(worker_count(jobs))
    if pool is None:
        yield None
        return
    try:
        yield pool
    except BrokenExecutor:
        raise PitchError("One of pitchnet's processes stopped before it was done.") from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def map_on_all_cores(
    work: Callable[[T], R], jobs: Iterable[T], count: int
) -> Generator[R, None, None]:
    """Yield `work(job)` for each of the `count` jobs, in order, using worker processes.

    Only a few jobs are taken from `jobs` ahead of time, since they may be large.
    """
    with process_pool(count) as pool:
        if pool is None:
            yield from map(work, jobs)
            return
        pending: deque[Future[R]] = deque()
        for job in jobs:
            pending.append(pool.submit(work, job))
            if len(pending) > _JOBS_PER_WORKER * worker_count(count):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


class _Pool(ProcessPoolExecutor):
    """A pool that blocks Ctrl-C while a worker starts, so that no import prints a traceback."""

    def submit(self, work: Callable[P, R], /, *args: P.args, **options: P.kwargs) -> Future[R]:
        _block_ctrl_c(True)
        try:
            return super().submit(work, *args, **options)
        finally:
            _block_ctrl_c(False)


def _block_ctrl_c(blocked: bool) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if blocked else signal.SIG_UNBLOCK, [signal.SIGINT])


def _new_pool(workers: int) -> Executor | None:
    if workers == 1:
        return None
    try:
        return _Pool(workers, multiprocessing.get_context("spawn"), _start_worker)
    except (OSError, NotImplementedError):  # Some sandboxes have no semaphores.
        return None


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, and prints nothing.
    _block_ctrl_c(False)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Exit when the parent has been killed, and so cannot say that the work is over."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
