"""Fitting the process to thousands of connections: its loop, threads, open files and collector."""

import asyncio
import gc
import itertools
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from pitchnet_lobby.event_loop import new_event_loop

FULL_COLLECTION_SECONDS: Final = 900
_THREAD_TURN_SECONDS: Final = 0.001


def fastest_loop() -> Callable[[], asyncio.AbstractEventLoop]:
    try:
        import uvloop
    except ImportError:
        return new_event_loop
    return uvloop.new_event_loop


def keep_threads_brief() -> None:
    """A frame waits for each turn of a thread that makes a page, and Python's turn is 5 ms."""
    sys.setswitchinterval(_THREAD_TURN_SECONDS)


def allow_many_files(connections: int) -> None:
    """The usual limit of 1,024 open files is far below what a lobby can serve."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = connections + 256
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if 0 <= soft < allowed:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))


async def collect_in_small_steps() -> None:
    """Set aside what has survived one collection, and look again rarely, or if memory doubles.

    Walking the objects of 10,000 connections stops the relay for a third of a second, and finds
    little: a connection that closes leaves only websockets' own protocol object behind.
    """
    blocks = 0
    for second in itertools.count():
        full = second % FULL_COLLECTION_SECONDS == 0 or sys.getallocatedblocks() > 2 * blocks
        if full:
            gc.unfreeze()
        gc.collect()
        gc.freeze()
        if full:
            blocks = sys.getallocatedblocks()
        await asyncio.sleep(1)
