"""What a seat publishes during a hand."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from pitchnet.wire.codec import Bytes32, Message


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


class Challenge(Message, frozen=True):
    seed: Bytes32


class Reveal(Message, frozen=True):
    seed: Bytes32


DealBody: TypeAlias = Act | Commit | Mask | Shares | Drop | Challenge | Reveal


class Move(Struct, frozen=True):
    """A body, with who published it at which step of the log."""

    step: int
    seat: int
    body: DealBody
