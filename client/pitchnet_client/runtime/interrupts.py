"""Ctrl-C, which must stop the program once and cleanly, however many times it arrives."""

import atexit
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final

ECHO_SECONDS: Final = 1.0
"""The built program gets each Ctrl-C twice: from the terminal, and from its loader."""
_STATUS: Final = 130


def _raise_interrupt() -> None:
    raise KeyboardInterrupt


_responses: list[Callable[[], object]] = [_raise_interrupt]


def take_ctrl_c() -> None:
    """From now on, respond to the first Ctrl-C, ignore its echo, and exit at a later one.

    A second `KeyboardInterrupt` would break into the clean-up of the first at any line, and can
    leave a task or a lock waiting for ever. Exiting loses nothing, as in a crash.
    """
    arrivals: list[float] = []

    def handle(_number: int, _frame: object) -> None:
        arrivals.append(time.monotonic())
        if len(arrivals) == 1:
            _responses[-1]()
        elif arrivals[-1] - arrivals[0] > ECHO_SECONDS:
            os._exit(_STATUS)

    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # As in a script's background job.
        signal.signal(signal.SIGINT, handle)
        # Python drops its handlers as it exits, and an echo would then change the status.
        atexit.register(signal.signal, signal.SIGINT, signal.SIG_IGN)


@contextmanager
def on_ctrl_c(respond: Callable[[], object]) -> Iterator[None]:
    """Within the block, have Ctrl-C call this instead of raising `KeyboardInterrupt`."""
    _responses.append(respond)
    try:
        yield
    finally:
        _responses.pop()
