"""A base class for objects whose changes others can subscribe to or wait for."""

import asyncio
from collections.abc import Callable


class Observable:
    """An object on the event loop that calls `announce` after each change of its state.

    A subscriber is told only that something changed, and reads the new state itself.
    """

    def __init__(self) -> None:
        self._callbacks: dict[object, Callable[[], object]] = {}

    def subscribe(self, callback: Callable[[], object]) -> Callable[[], None]:
        """Call `callback` after each change. Return a function that ends the subscription."""
        subscription = object()
        self._callbacks[subscription] = callback

        def unsubscribe() -> None:
            self._callbacks.pop(subscription, None)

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
        """Wait until `condition` returns something true. Return False if `seconds` pass first."""
        try:
            async with asyncio.timeout(seconds):
                while not condition():
                    await self.changed()
        except TimeoutError:
            return False
        return True

    def announce(self) -> None:
        """Call every subscriber, in the order in which they subscribed."""
        for callback in list(self._callbacks.values()):
            callback()
