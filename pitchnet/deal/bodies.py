"""The messages that a seat publishes during a deal. Each is the body of an entry in the log."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from pitchnet.wire.codec import Bytes32, Message, Signature


class Commit(Message, frozen=True):
    """Opens a deal: binds the seat to its seed before anyone has seen another's."""

    commitment: Bytes32
    """The hash of the seat's seed."""
    key: Bytes32
    """The seat's public key for this hand. The deck is encrypted under the sum of these keys."""


class Mask(Message, frozen=True):
    """The deck, after the seat has shuffled it and encrypted every card afresh."""

    deck: bytes
    """For each position, the two points of its ciphertext."""


class Shares(Message, frozen=True):
    """The seat's part of the decryption of each card that is being dealt to another seat."""

    points: bytes
    """One for each position that the author owes, in the order of `Deal.owed_by`."""


class Act(Message, frozen=True):
    """Any action but a discard, in the notation of sheets."""

    action: Annotated[str, Meta(max_length=12)]


class Drop(Message, frozen=True):
    """A face-down discard: positions in the deck, in rising order."""

    positions: tuple[int, ...]


class TakeBack(Message, frozen=True):
    """In place of an action: play returns to the turn that was taken at `step`."""

    step: Annotated[int, Meta(ge=0, lt=2**32)]
    consents: Annotated[tuple[Signature, ...], Meta(max_length=6)]
    """One from each seated person, by seat."""


class Challenge(Message, frozen=True):
    """Stops a hand in which the seat has seen cheating, and reveals its seed for the audit."""

    seed: Bytes32


class Reveal(Message, frozen=True):
    """Publishes the seat's seed for the audit, once the hand is over or has been challenged."""

    seed: Bytes32


DealBody: TypeAlias = Act | Commit | Mask | Shares | Drop | TakeBack | Challenge | Reveal


class PublishedBody(Struct, frozen=True):
    """A body, with who published it at which step of the log."""

    step: int
    seat: int
    body: DealBody
