"""Spreads work that needs only the processor over all its cores."""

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
"""Fewer would not repay the start of a process."""
_MOST_WORKERS: Final = 60
"""Windows allows no more."""


def worker_count(jobs: int) -> int:
    """Say how many of this many jobs to do at once."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores, jobs // _JOBS_PER_WORKER, _MOST_WORKERS))


@contextmanager
def process_pool(jobs: int) -> Iterator[Executor | None]:
    """Give a pool for this many jobs, or None if this process should do them itself."""
    if (pool := _new_pool(worker_count(jobs))) is None:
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
    """Like `map`, for `count` jobs. It takes only a few jobs ahead, since they may be large."""
    with process_pool(count) as pool:
        if pool is None:
            yield from map(work, jobs)
            return
        begun: deque[Future[R]] = deque()
        for job in jobs:
            begun.append(pool.submit(work, job))
            if len(begun) > _JOBS_PER_WORKER * worker_count(count):
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()


class _Pool(ProcessPoolExecutor):
    """Starts each worker with Ctrl-C held back, or it could print a traceback as it imports."""

    def submit(self, work: Callable[P, R], /, *args: P.args, **options: P.kwargs) -> Future[R]:
        _hold_ctrl_c(True)
        try:
            return super().submit(work, *args, **options)
        finally:
            _hold_ctrl_c(False)


def _hold_ctrl_c(held: bool) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if held else signal.SIG_UNBLOCK, [signal.SIGINT])


def _new_pool(workers: int) -> Executor | None:
    if workers == 1:
        return None
    try:
        return _Pool(workers, multiprocessing.get_context("spawn"), _start_worker)
    except (OSError, NotImplementedError):  # Some sandboxes have no semaphores.
        return None


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, and prints nothing.
    _hold_ctrl_c(False)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Exit when the parent has been killed, and so cannot say that the work is over."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
