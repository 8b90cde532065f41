"""Stops a player from sitting at one table in two terminal windows at once.

Each running client holds a lock file for each table that it is at.
"""

from contextlib import suppress
from pathlib import Path
from typing import Self

from filelock import BaseFileLock, FileLock, Timeout

from pitchnet.errors import PitchError
from pitchnet_client.storage.home import home_folder


class WindowLocks:
    """A context manager that holds this client's table locks, and releases them all at its end."""

    def __init__(self) -> None:
        self._locks: dict[str, BaseFileLock] = {}

    def __enter__(self) -> Self:
        return self

    def hold(self, table: str) -> None:
        """Lock the table with this code or id. Raises `PitchError` if another window holds it."""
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
