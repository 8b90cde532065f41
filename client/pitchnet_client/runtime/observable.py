"""Something that changes on the event loop, and tells whoever is looking."""

import asyncio
from collections.abc import Callable


class Observable:
    def __init__(self) -> None:
        self._callbacks: dict[object, Callable[[], object]] = {}

    def subscribe(self, callback: Callable[[], object]) -> Callable[[], None]:
        """Call back after each change, until the function that this gives is called."""
        ticket = object()
        self._callbacks[ticket] = callback

        def unsubscribe() -> None:
            self._callbacks.pop(ticket, None)

        return unsubscribe

    async def changed(self) -> None:
        """Wait for the next change."""
        event = asyncio.Event()
        unsubscribe = self.subscribe(event.set)
        try:
            await event.wait()
        finally:
            unsubscribe()

    async def until(self, condition: Callable[[], object], seconds: float | None = None) -> bool:
        """Wait for the condition to hold. False if the time runs out first."""
        try:
            async with asyncio.timeout(seconds):
                while not condition():
                    await self.changed()
        except TimeoutError:
            return False
        return True

    def announce(self) -> None:
        for callback in list(self._callbacks.values()):
            callback()
