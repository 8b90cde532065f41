"""Entries of the log: what they may say, and how they are signed."""

from typing import Annotated, Final, TypeAlias

from msgspec import Meta, Struct

from pitchnet.deal.steps import DealBody
from pitchnet.identity import Identity, digest, is_signed
from pitchnet.table.log.opening import Player, Seat
from pitchnet.wire.codec import Bytes32, Decoder, Message, Signature, encode

REFEREE: Final = 255
"""The `seat` of an entry that the hall signed."""
MAX_BODY_BYTES: Final = 4096
MAX_ROUNDS: Final = 64

Step: TypeAlias = Annotated[int, Meta(ge=0, lt=2**32)]


class Nonce(Message, frozen=True):
    """Step 0. Signing it accepts the opening, and the nonces draw the first dealer."""

    nonce: Bytes32


class Resign(Message, frozen=True):
    """In place of a seat's own entry."""


class HandOver(Message, frozen=True):
    """In place of a commit: a player gives the seat to a bot, or a bot gives it to a person."""

    to: Player


class Motion(Struct, frozen=True):
    """To end the game against a seat, or else to void the hand and seat another there."""

    against: Seat
    end: bool = False
    newcomer: Player | None = None
    """Who takes the seat. With none, a bot does."""


class Ballot(Message, frozen=True):
    round: Annotated[int, Meta(ge=0, lt=MAX_ROUNDS)]
    motion: Motion | None
    """None is a vote to wait."""


class Forfeit(Message, frozen=True):
    """The referee's word that this seat did not answer."""

    seat: Seat


class TimeUp(Message, frozen=True):
    """In place of a commit. The secret behind the terms' `time_limit` ends the game there."""

    secret: Bytes32


Body: TypeAlias = DealBody | Nonce | Resign | HandOver | Ballot | Forfeit | TimeUp
decode_body: Final = Decoder[Body](Body, MAX_BODY_BYTES)


class Entry(Struct, frozen=True, array_like=True):
    step: Step
    seat: Annotated[int, Meta(ge=0, le=REFEREE)]
    after: Bytes32
    """The digest of the log before this step."""
    body: Annotated[bytes, Meta(max_length=MAX_BODY_BYTES)]
    signature: Signature

    @classmethod
    def signed(
        cls, author: Identity, table_id: bytes, step: int, seat: int, after: bytes, body: Body
    ) -> "Entry":
        data = encode(body)
        return cls(step, seat, after, data, author.sign("entry", table_id, step, seat, after, data))

    def is_signed_by(self, key: bytes, table_id: bytes) -> bool:
        covered = (table_id, self.step, self.seat, self.after, self.body)
        return is_signed(key, self.signature, "entry", *covered)

    @property
    def tag(self) -> bytes:
        """Tells the entries of one step apart, in few bytes."""
        return digest("tag", self.seat, self.body)[:8]


class Statement(Struct, frozen=True):
    """An entry that has been checked, beside its decoded body."""

    entry: Entry
    body: Body
