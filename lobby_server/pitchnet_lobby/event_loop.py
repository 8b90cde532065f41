"""The event loop for a program that listens: a lobby, or a client with its direct links."""

import asyncio
import selectors
import sys
import time
from typing import Final

MOST_SOCKETS_AT_ONCE: Final = 500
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
    """Watches any number of sockets, so that a crowd of connections cannot end the loop."""

    def select(self, timeout: float | None = None) -> _Ready:
        wait = _LONGEST_WAIT_SECONDS if timeout is None else min(timeout, _LONGEST_WAIT_SECONDS)
        if len(self.get_map()) <= MOST_SOCKETS_AT_ONCE:
            return super().select(wait)
        keys, ready = list(self.get_map().values()), _Ready()
        for start in range(0, len(keys), MOST_SOCKETS_AT_ONCE):
            with selectors.SelectSelector() as batch:
                for key in keys[start : start + MOST_SOCKETS_AT_ONCE]:
                    batch.register(key.fileobj, key.events, key.data)
                ready += batch.select(0)
        if not ready and wait > 0:
            time.sleep(min(wait, _POLL_SECONDS))
        return ready
