"""Runs the client's event loop so that a signal stops it cleanly."""

import asyncio
import signal
from collections.abc import Coroutine
from contextlib import ExitStack
from functools import partial
from typing import Any, Final, TypeVar

from pitchnet_client.runtime.interrupts import on_ctrl_c
from pitchnet_lobby.event_loop import new_event_loop

T = TypeVar("T")

_SIGNALS: Final = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def run_stoppable(main: Coroutine[Any, Any, T]) -> T:
    """Run `main` as `asyncio.run` does, and cancel it on Ctrl-C, SIGTERM or SIGHUP.

    Once the task has cleaned up, Ctrl-C raises `KeyboardInterrupt`, and the other two raise
    `SystemExit` with the shell's usual status.
    """
    caught: list[int] = []
    old_handlers = {number: signal.getsignal(number) for number in _SIGNALS}

    async def run_main(stack: ExitStack) -> T:
        loop = asyncio.get_running_loop()
        task = asyncio.current_task()
        assert task is not None

        def stop(number: int, _frame: object = None) -> None:
            if not caught and not loop.is_closed():
                caught.append(number)
                loop.call_soon_threadsafe(task.cancel)

        stack.enter_context(on_ctrl_c(partial(stop, signal.SIGINT)))
        for number, handler in old_handlers.items():
            if handler != signal.SIG_IGN:  # As under nohup.
                signal.signal(number, stop)
        return await main

    try:
        with asyncio.Runner(loop_factory=new_event_loop) as runner, ExitStack() as stack:
            return runner.run(run_main(stack))
    except asyncio.CancelledError:
        if not caught:
            raise
        if caught[0] == signal.SIGINT:
            raise KeyboardInterrupt from None
        raise SystemExit(128 + caught[0]) from None
    finally:
        for number, handler in old_handlers.items():
            signal.signal(number, handler)
