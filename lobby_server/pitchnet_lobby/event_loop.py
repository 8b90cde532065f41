"""Makes the asyncio event loop for a program that listens: a lobby, or a client.

It exists to work round faults of the standard loops on Windows.
"""

import asyncio
import selectors
import sys
import time
from typing import Final

MAX_SOCKETS_PER_SELECT: Final = 500
"""Windows's `select` raises an error when it is given more than 512."""
_LONGEST_WAIT_SECONDS: Final = 0.2
"""On Windows, Ctrl-C is only noticed between two waits."""
_POLL_SECONDS: Final = 0.005

_Ready = list[tuple[selectors.SelectorKey, int]]


def new_event_loop() -> asyncio.AbstractEventLoop:
    """Make the system's usual loop, except on Windows.

    The usual loop there closes a listening socket for good when one connection is reset while it
    is being accepted. The selector loop does not, but it cannot start subprocesses.
    """
    if sys.platform == "win32":
        return asyncio.SelectorEventLoop(WindowsSelector())
    return asyncio.new_event_loop()


class WindowsSelector(selectors.SelectSelector):
    """A selector that watches any number of sockets, so that a crowd cannot crash the loop."""

    def select(self, timeout: float | None = None) -> _Ready:
        """Wait briefly for ready sockets. Too many for one `select` are polled in batches."""
        wait = _LONGEST_WAIT_SECONDS if timeout is None else min(timeout, _LONGEST_WAIT_SECONDS)
        if len(self.get_map()) <= MAX_SOCKETS_PER_SELECT:
            return super().select(wait)
        keys = list(self.get_map().values())
        ready: _Ready = []
        for start in range(0, len(keys), MAX_SOCKETS_PER_SELECT):
            with selectors.SelectSelector() as batch:
                for key in keys[start : start + MAX_SOCKETS_PER_SELECT]:
                    batch.register(key.fileobj, key.events, key.data)
                ready += batch.select(0)
        if not ready and wait > 0:
            time.sleep(min(wait, _POLL_SECONDS))
        return ready
