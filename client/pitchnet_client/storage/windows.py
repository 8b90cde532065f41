"""Keeps one key to one window at a table, by a lock file for each table that a window is at."""

from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import BaseFileLock, FileLock, Timeout

from pitchnet.errors import PitchError
from pitchnet_client.storage.home import home_folder


class WindowLocks:
    """The tables that this window is at. They are all let go when the block ends."""

    def __init__(self) -> None:
        self._locks: dict[str, BaseFileLock] = {}

    def __enter__(self) -> Self:
        return self

    def hold(self, table: str) -> None:
        """Take the table of this code or id, or raise a `PitchError` if another window has it."""
        if table in self._locks:
            return
        lock = FileLock(home_folder("windows") / f"{table}.lock", mode=0o600, thread_local=False)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise PitchError(
                "You are already at that table in another window: one key takes one seat. "
                "Several players on one account each need their own PITCHNET_HOME."
            ) from None
        self._locks[table] = lock

    def __exit__(self, *_: object) -> None:
        for lock in self._locks.values():
            with suppress(OSError):
                Path(lock.lock_file).unlink()
            lock.release()
