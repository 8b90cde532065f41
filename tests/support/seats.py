"""Several real clients in one event loop, each with a home folder of its own."""

import asyncio
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractAsyncContextManager, contextmanager
from contextvars import ContextVar, copy_context
from pathlib import Path
from typing import Any, TypeVar
from unittest import mock

from pitchnet_client.party import Visit, visiting
from pitchnet_client.party.requests import VisitRequest
from pitchnet_client.session import Options, Session

T = TypeVar("T")

_home: ContextVar[Path] = ContextVar("home")


@contextmanager
def separate_homes() -> Iterator[None]:
    """Make the home folder depend on which `Seat` is running, within this block.

    A process has only one environment, so `PITCHNET_HOME` cannot do that.
    """
    with mock.patch.dict(os.environ), mock.patch("platformdirs.user_data_path", _own_home):
        os.environ.pop("PITCHNET_HOME", None)
        yield


def _own_home(*_: object) -> Path:
    return _home.get()


class Seat:
    """One player's client, which runs in a task of its own with its own home folder."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self._context = copy_context()
        self._context.run(_home.set, home)
        self._task: asyncio.Task[None] | None = None

    def run(self, call: Callable[..., T], *args: Any) -> T:
        """Call a function as this player, so that it and any task it starts use this home."""
        return self._context.copy().run(call, *args)

    @property
    def session(self) -> Session:
        return self.visit.session

    async def open(self, request: VisitRequest, options: Options) -> Visit:
        """Start a visit, and keep it open until `leave` or `interrupt`."""
        self.visit = await self.enter(visiting(request, options))
        return self.visit

    async def enter(self, opener: AbstractAsyncContextManager[T]) -> T:
        """Enter a context manager as this player, and stay in it until `leave` or `interrupt`."""
        entered = asyncio.Event()
        self._leaving = asyncio.Event()
        opened: list[T] = []

        async def stay() -> None:
            try:
                async with opener as value:
                    opened.append(value)
                    entered.set()
                    await self._leaving.wait()
            finally:
                entered.set()

        self._task = self.run(asyncio.create_task, stay())
        await entered.wait()
        if self._task.done():
            await self.leave()
        return opened[0]

    def autoplay(self, on: bool = True) -> None:
        """Let a bot make this player's moves, or stop it."""
        self.run(setattr, self.session.mover, "autoplay", on)

    async def leave(self) -> None:
        """Leave in the normal way, and raise any error that the session ended with."""
        self._leaving.set()
        if task := self._task:
            self._task = None
            await task

    async def interrupt(self) -> None:
        """Cancel the client's task, as Ctrl-C does."""
        if task := self._task:
            self._task = None
            task.cancel()
            await asyncio.wait([task])
            if not task.cancelled():
                task.result()
