"""Something that runs tasks on the event loop until it stops or one of them fails."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from pitchnet.errors import PitchError
from pitchnet_client.runtime.observable import Observable


class TaskOwner(Observable):
    """Owns its tasks. A `PitchError` in one becomes `error`, and any other is raised by `close`."""

    def __init__(self) -> None:
        super().__init__()
        self.error: PitchError | None = None
        self.stopped = False
        self._tasks: set[asyncio.Task[None]] = set()
        self._fault: BaseException | None = None

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something until this stops. If it fails, so does this."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        if self.stopped:
            task.cancel()
        return task

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            if not isinstance(error, PitchError):
                self._fault = error
                error = PitchError("pitchnet met a fault of its own.")
            self.fail(error)

    def fail(self, error: PitchError) -> None:
        self.error = self.error or error
        self.stop()

    def stop(self) -> None:
        if not self.stopped:
            self.stopped = True
            for task in self._tasks:
                task.cancel()
        self.announce()

    async def close(self) -> None:
        """Stop, wait for the tasks to end, and raise any fault of our own that one of them met."""
        self._callbacks.clear()
        self.stop()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if fault := self._fault:
            self._fault = None
            raise fault
