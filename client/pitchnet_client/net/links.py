"""The two types that all kinds of link share: who is connecting, and who is given what arrives."""

from typing import NamedTuple, Protocol

from pitchnet.identity import Identity


class Caller(NamedTuple):
    """The key, name and membership code with which a client signs in to a lobby."""

    identity: Identity
    name: str
    member_code: str = ""


class Receiver(Protocol):
    """The object to which a link passes incoming messages and changes of connection."""

    def receive(self, sender: bytes, payload: bytes) -> None:
        """Take a message from the client whose key is `sender`."""

    def links_changed(self, *, resync: bool) -> None:
        """Note that the set of reachable clients, or the route to one of them, has changed.

        `resync` means that messages may have been lost, even if the same clients are reachable.
        """

    def notify(self, text: str, *, warning: bool = False) -> None:
        """Show the player a sentence about the connection."""
