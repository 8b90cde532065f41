"""Who is calling on a link, and what hears from it."""

from typing import NamedTuple, Protocol

from pitchnet.identity import Identity


class Caller(NamedTuple):
    """What a client signs in to a lobby with."""

    identity: Identity
    name: str
    member_code: str = ""


class Receiver(Protocol):
    """Whatever a link passes its news on to."""

    def receive(self, sender: bytes, payload: bytes) -> None: ...

    def links_changed(self, *, resync: bool) -> None:
        """`resync`: frames may have been lost, though the same keys may be in reach."""

    def notify(self, text: str, *, warning: bool = False) -> None: ...
