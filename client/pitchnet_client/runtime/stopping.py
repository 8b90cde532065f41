"""Running an event loop that a signal stops cleanly."""

import asyncio
import signal
from collections.abc import Coroutine
from typing import Any, Final, TypeVar

from pitchnet_lobby.event_loop import new_event_loop

T = TypeVar("T")

_SIGNALS: Final = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def run_stoppable(main: Coroutine[Any, Any, T]) -> T:
    """`asyncio.run`, where SIGTERM and a closed terminal cancel the task as Ctrl-C does."""
    caught: list[int] = []
    before = {number: signal.getsignal(number) for number in _SIGNALS}

    async def guarded() -> T:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task is not None

        def stop(number: int, _frame: object) -> None:
            if not caught and not loop.is_closed():
                caught.append(number)
                loop.call_soon_threadsafe(task.cancel)

        for number, handler in before.items():
            if handler != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, stop)
        return await main

    try:
        with asyncio.Runner(loop_factory=new_event_loop) as runner:
            return runner.run(guarded())
    except asyncio.CancelledError:
        if not caught:
            raise
        raise SystemExit(128 + caught[0]) from None
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
