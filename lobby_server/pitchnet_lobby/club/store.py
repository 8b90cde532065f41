"""A running lobby's access to its database: reads on the event loop, writes on a thread."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from pitchnet.identity import Identity
from pitchnet_lobby.club.database import (
    FILE_NAME,
    explaining_errors,
    open_database,
    referee_identity,
)

T = TypeVar("T")


class Store:
    """A running lobby's two connections to the club's database, one to read and one to write."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.reader = open_database(folder)
        """The connection for quick reads on the event loop. Never write with it."""
        self._thread = ThreadPoolExecutor(1, "club-writer")
        self._writer: sqlite3.Connection | None = None

    async def write(self, change: Callable[[sqlite3.Connection], T]) -> T:
        """Run `change` with the writing connection on its thread, and return the result.

        Waiting there for the disk, or for a command's lock, holds up no table.
        """
        return await asyncio.wrap_future(self._thread.submit(self._write, change))

    def _write(self, change: Callable[[sqlite3.Connection], T]) -> T:
        self._writer = self._writer or open_database(self._folder)
        with explaining_errors(self._folder / FILE_NAME):
            return change(self._writer)

    def revision(self) -> int:
        """Return a number that changes whenever this process or another has written."""
        return int(self.reader.execute("PRAGMA data_version").fetchone()[0])

    def referee(self) -> Identity:
        """Return the club's own key pair. It is read each time, since a restore can change it."""
        return referee_identity(self.reader)

    def close(self) -> None:
        """Wait for the writes that are queued, and close both connections."""
        if self._writer:
            self._thread.submit(self._writer.close)
        self._thread.shutdown()
        self.reader.close()
