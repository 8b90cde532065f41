"""A party's contact with the world: encrypting what it sends, and decrypting what arrives.

Each message goes in a NaCl *box*, which only its sender and its one recipient can open.
"""

from collections.abc import Callable
from contextlib import suppress

from msgspec import Struct

from pitchnet.errors import WireError
from pitchnet.identity import BOX_NONCE_BYTES, Identity
from pitchnet.party.messages import Envelope, PartyMessage, decode_envelope
from pitchnet.table import Send
from pitchnet.table.peer.mailbox import PeerFault
from pitchnet.wire.codec import encode


class PartyOutput(Struct):
    """What the caller must do after an input to a party: messages to send, and things to report."""

    sends: list[Send] = []
    private: list[tuple[bytes, bytes]] = []
    """What each `Private` message said, with its sender's key."""
    faults: list[tuple[bytes, PeerFault]] = []
    """What was dropped, each with the key of the peer that sent it."""


class PartyMailbox:
    """Knows who is in reach, boxes and opens messages, and gathers the next `PartyOutput`."""

    def __init__(self, identity: Identity, random: Callable[[int], bytes]) -> None:
        self.identity = identity
        self.random = random
        self.present: frozenset[bytes] = frozenset()
        """The keys that are in reach."""
        self.output = PartyOutput()

    def send(self, to: bytes, content: PartyMessage) -> None:
        """Box a message for one key. It is lost if that key is out of reach."""
        if to not in self.present:
            return
        message = encode(Envelope(self.identity.key, content))
        with suppress(WireError):  # A lobby can name any bytes as a key.
            boxed = self.identity.box(to, message, self.random(BOX_NONCE_BYTES))
            self.output.sends.append(Send((to,), boxed))

    def open(self, sender: bytes, boxed: bytes) -> PartyMessage:
        """Decrypt and return what that key wrote, or raise `WireError`."""
        envelope = decode_envelope(self.identity.unbox(sender, boxed))
        if envelope.sender != sender:
            raise WireError("A message came back to its own writer.")
        return envelope.content

    def drain(self) -> PartyOutput:
        """Return the output so far, and start a new one."""
        output = self.output
        self.output = PartyOutput()
        return output
