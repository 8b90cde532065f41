"""Handling of Ctrl-C, so that it stops the program cleanly however many times it arrives."""

import atexit
import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final

ECHO_SECONDS: Final = 1.0
"""A second Ctrl-C within this time is ignored. The standalone program gets each one twice: from the
terminal, and from its loader."""
_INTERRUPTED_STATUS: Final = 130


def _raise_interrupt() -> None:
    raise KeyboardInterrupt


_handlers: list[Callable[[], object]] = [_raise_interrupt]
"""A stack of responses to Ctrl-C. Only the last is called."""


def install_ctrl_c_handler() -> None:
    """Install a handler that acts on the first Ctrl-C, ignores its echo, and exits at a later one.

    A second `KeyboardInterrupt` would break into the clean-up of the first at any line, and can
    leave a task or a lock waiting for ever. Exiting loses nothing, as in a crash.
    """
    press_times: list[float] = []

    def handle(_number: int, _frame: object) -> None:
        press_times.append(time.monotonic())
        if len(press_times) == 1:
            _handlers[-1]()
        elif press_times[-1] - press_times[0] > ECHO_SECONDS:
            os._exit(_INTERRUPTED_STATUS)

    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # As in a script's background job.
        signal.signal(signal.SIGINT, handle)
        # Python drops its handlers as it exits, and an echo would then change the status.
        atexit.register(signal.signal, signal.SIGINT, signal.SIG_IGN)


@contextmanager
def on_ctrl_c(respond: Callable[[], object]) -> Iterator[None]:
    """Have Ctrl-C call `respond` within the block, instead of raising `KeyboardInterrupt`.

    This has an effect only after `install_ctrl_c_handler`.
    """
    _handlers.append(respond)
    try:
        yield
    finally:
        _handlers.pop()
