"""What a seat publishes during a hand."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from pitchnet.wire.codec import Bytes32, Message, Signature


class Commit(Message, frozen=True):
    commitment: Bytes32
    key: Bytes32


class Mask(Message, frozen=True):
    deck: bytes
    """For each position, the two points of its ciphertext."""


class Shares(Message, frozen=True):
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
    seed: Bytes32


class Reveal(Message, frozen=True):
    seed: Bytes32


DealBody: TypeAlias = Act | Commit | Mask | Shares | Drop | TakeBack | Challenge | Reveal


class PublishedBody(Struct, frozen=True):
    """A body, with who published it at which step of the log."""

    step: int
    seat: int
    body: DealBody
