"""What a regular table needs of the party that is its meeting."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Protocol

from pitchnet.party.party import Party
from pitchnet.table import Log
from pitchnet_client.history.results import GameResult
from pitchnet_client.session.plan import PartyLocation
from pitchnet_client.storage.windows import WindowLocks


class PartyDriver(Protocol):
    """The part of a visit that a meeting uses."""

    key: bytes
    party: Party
    locks: WindowLocks

    @property
    def site(self) -> PartyLocation: ...

    @property
    def log(self) -> Log | None:
        """That of the game which the player is at, once it has started."""

    @property
    def results(self) -> tuple[GameResult, ...]:
        """Those of the evening's games."""

    def do(self, call: Callable[[Party], object] = ...) -> None: ...

    def notify(self, text: str, *, warning: bool = False) -> None: ...

    def announce(self) -> None: ...

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]: ...

    async def until(
        self, condition: Callable[[], object], seconds: float | None = None
    ) -> bool: ...
