"""A base class for objects that run background tasks, and stop when one of them fails."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from pitchnet.errors import PitchError
from pitchnet_client.runtime.observable import Observable


class TaskOwner(Observable):
    """Runs tasks on the event loop, and cancels them all when it stops.

    A task that raises stops the owner and sets `error`. An exception other than a `PitchError` is a
    bug, so `close` also raises it again.
    """

    def __init__(self) -> None:
        super().__init__()
        self.error: PitchError | None = None
        """The first error that stopped this owner, in a form to show to the player."""
        self.stopped = False
        self._tasks: set[asyncio.Task[None]] = set()
        self._unexpected_error: BaseException | None = None

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Start a task that runs until this owner stops. If the task fails, so does the owner."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._on_task_done)
        if self.stopped:
            task.cancel()
        return task

    def _on_task_done(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if task.cancelled():
            return
        error = task.exception()
        if isinstance(error, PitchError):
            self.fail(error)
        elif error:
            self._unexpected_error = error
            self.fail(PitchError("pitchnet met a fault of its own."))

    def fail(self, error: PitchError) -> None:
        """Stop because of `error`. An earlier error is not replaced."""
        self.error = self.error or error
        self.stop()

    def stop(self) -> None:
        """Cancel every task without waiting for it, and tell the subscribers."""
        if not self.stopped:
            self.stopped = True
            for task in self._tasks:
                task.cancel()
        self.announce()

    async def close(self) -> None:
        """Stop, wait for the tasks to end, and raise any unexpected error that one of them met."""
        self._callbacks.clear()
        self.stop()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if error := self._unexpected_error:
            self._unexpected_error = None
            raise error
