"""Tunes the lobby's process for thousands of connections. `run.py` applies each of these."""

import asyncio
import gc
import itertools
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from pitchnet_lobby.event_loop import new_event_loop

FULL_COLLECTION_SECONDS: Final = 900
"""The longest time between two garbage collections that look at every object."""
_SWITCH_INTERVAL_SECONDS: Final = 0.001


def fastest_loop_factory() -> Callable[[], asyncio.AbstractEventLoop]:
    """Return the function that makes uvloop's event loop, or without uvloop the standard one."""
    try:
        import uvloop
    except ImportError:
        return new_event_loop
    return uvloop.new_event_loop


def shorten_thread_switch_interval() -> None:
    """Make Python switch threads every millisecond, rather than every five.

    While another thread makes a page, each frame has to wait for a switch.
    """
    sys.setswitchinterval(_SWITCH_INTERVAL_SECONDS)


def raise_open_file_limit(connections: int) -> None:
    """Raise the limit on open files to fit this many connections, as far as the system allows.

    The usual limit of 1,024 is far below what a lobby can serve.
    """
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = connections + 256
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if 0 <= soft < allowed:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


async def collect_garbage_in_small_steps() -> None:
    """Collect garbage every second, for ever, among only the objects made since the last time.

    Survivors are frozen, and are looked at again only rarely, or if memory doubles. Walking the
    objects of 10,000 connections stops the relay for a third of a second, and finds little: a
    connection that closes leaves only websockets' own protocol object behind.
    """
    blocks_after_full = 0
    for second in itertools.count():
        is_due = second % FULL_COLLECTION_SECONDS == 0
        full = is_due or sys.getallocatedblocks() > 2 * blocks_after_full
        if full:
            gc.unfreeze()
        gc.collect()
        gc.freeze()
        if full:
            blocks_after_full = sys.getallocatedblocks()
        await asyncio.sleep(1)
