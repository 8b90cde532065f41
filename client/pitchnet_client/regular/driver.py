"""The interface through which a regular table's meeting uses the player's visit.

`Visit` implements it. It is a protocol because `party/`, which defines `Visit`, imports this
package, and so cannot be imported here.
"""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, Protocol

from pitchnet.party.party import Party
from pitchnet.table import Log
from pitchnet.table.charter import MemberMessage
from pitchnet.wire.codec import encode
from pitchnet_client.history.results import GameResult
from pitchnet_client.session.plan import PartyLocation
from pitchnet_client.storage.window_locks import WindowLocks


class PartyDriver(Protocol):
    """The members of a `Visit` that a meeting, and an exchange of records, use."""

    key: bytes
    """This player's public key."""
    party: Party
    locks: WindowLocks
    """The locks that keep the player's other windows away from this table."""

    @property
    def location(self) -> PartyLocation:
        """Where the party meets."""

    @property
    def log(self) -> Log | None:
        """The log of the player's current game, or None until that game has started."""

    @property
    def results(self) -> tuple[GameResult, ...]:
        """The results of the games that have finished during this visit."""

    def call_party(self, call: Callable[[Party], object] = ...) -> None:
        """Run `call` on the party, and then update the links and the games to match the party."""

    def notify(self, text: str, *, warning: bool = False) -> None:
        """Show the player a notice."""

    def announce(self) -> None:
        """Tell the visit's listeners, including callers of `until`, that something has changed."""

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run `work` in the background, until the visit closes at the latest."""

    async def until(self, condition: Callable[[], object], seconds: float | None = None) -> bool:
        """Wait until `condition` is true. Return False if `seconds` pass first."""


def send_to(driver: PartyDriver, peer: bytes, message: MemberMessage) -> None:
    """Send a private message to one person of the party."""
    data = encode(message)
    driver.call_party(lambda party: party.send_private(peer, data))
