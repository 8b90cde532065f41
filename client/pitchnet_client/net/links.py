"""The interface through which a session reaches the others at its table."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from pitchnet.identity import Identity
from pitchnet.wire.greeting import Intent
from pitchnet_client.runtime.observable import Observable


class Caller(NamedTuple):
    identity: Identity
    name: str
    member_code: str = ""


class Receiver(Protocol):
    def receive(self, sender: bytes, payload: bytes) -> None: ...

    def links_changed(self, *, resync: bool) -> None:
        """`resync`: frames may have been lost, though the same keys may be in reach."""

    def notify(self, text: str, *, warning: bool = False) -> None: ...


class Links(Observable, ABC):
    relayed = False
    """Whether this client is in the table's room."""
    in_room: frozenset[bytes] = frozenset()
    direct: frozenset[bytes] = frozenset()
    relay_host: bytes | None = None
    """Once a guest's links through a transit relay are open, the key that answered there."""

    @property
    def present(self) -> frozenset[bytes]:
        return self.direct | self.in_room

    @property
    def online(self) -> bool:
        return self.relayed or bool(self.direct)

    def seat(self, members: frozenset[bytes], host: bytes | None) -> None:
        """Learn who else has a seat, which is nobody for a client without one, and who hosts."""

    @abstractmethod
    async def open(self, intent: Intent) -> None:
        """Reach the table now, or raise a `PitchError` that says why not."""

    @abstractmethod
    async def run(self, receiver: Receiver) -> None:
        """Pass on what arrives, and mend what breaks, until cancelled."""

    @abstractmethod
    def send(self, to: Iterable[bytes], payload: bytes) -> None:
        """Send without waiting. The payload is lost for a key that is out of reach."""

    @abstractmethod
    async def close(self) -> None: ...
