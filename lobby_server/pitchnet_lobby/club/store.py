"""The database as a running lobby uses it: reads on the loop, writes on a thread of their own."""

import asyncio
import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from pitchnet.identity import Identity
from pitchnet_lobby.club.database import FILE_NAME, explained, open_database, referee_of

T = TypeVar("T")


class Store:
    """The running lobby's two connections to the database."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.reader = open_database(folder)
        self._thread = ThreadPoolExecutor(1, "club-writer")
        self._writer: sqlite3.Connection | None = None

    async def write(self, change: Callable[[sqlite3.Connection], T]) -> T:
        """Waiting for the disk or for a command's lock holds up no table."""
        return await asyncio.wrap_future(self._thread.submit(self._write, change))

    def _write(self, change: Callable[[sqlite3.Connection], T]) -> T:
        self._writer = self._writer or open_database(self._folder)
        with explained(self._folder / FILE_NAME):
            return change(self._writer)

    def revision(self) -> int:
        """A number that changes whenever this process or another has written."""
        return int(self.reader.execute("PRAGMA data_version").fetchone()[0])

    def referee(self) -> Identity:
        return referee_of(self.reader)

    def close(self) -> None:
        if self._writer:
            self._thread.submit(self._writer.close)
        self._thread.shutdown()
        self.reader.close()
