"""The entries of a game's log: what they may say, and how they are signed.

An entry's *body* is one of the messages here, or one of the deal's (`pitchnet.deal.bodies`).
"""

from typing import Annotated, Final, TypeAlias

from msgspec import Meta, Struct

from pitchnet.deal.bodies import DealBody
from pitchnet.identity import Identity, digest, is_signed
from pitchnet.table.log.opening import Player, Seat
from pitchnet.wire.codec import Bytes32, Decoder, Message, Signature, encode

REFEREE: Final = 255
"""The `seat` of an entry that the referee signed."""
MAX_BODY_BYTES: Final = 4096
MAX_ROUNDS: Final = 64
"""The most rounds of voting on one step."""

Step: TypeAlias = Annotated[int, Meta(ge=0, lt=2**32)]
"""The number of a step in the log, from 0."""


class Nonce(Message, frozen=True):
    """Each client's entry at step 0. It accepts the opening, and helps to draw the first dealer."""

    nonce: Bytes32


class Resign(Message, frozen=True):
    """Gives up the game. It is signed in place of the seat's next entry."""


class HandOver(Message, frozen=True):
    """Passes a seat from a player to a bot, or back. It is signed in place of a commit."""

    to: Player


class Motion(Struct, frozen=True):
    """What to do about a seat that keeps the table waiting."""

    against: Seat
    end: bool = False
    """Whether that seat loses the game. Otherwise the hand is void and the seat changes hands."""
    newcomer: Player | None = None
    """Who takes the seat. With none, a bot does."""


class Ballot(Message, frozen=True):
    """One person's vote, in one round of voting on a step."""

    round: Annotated[int, Meta(ge=0, lt=MAX_ROUNDS)]
    motion: Motion | None
    """The motion that the voter backs. None is a vote to go on waiting."""


class Forfeit(Message, frozen=True):
    """The referee's ruling that a seat did not answer, and so loses the game."""

    seat: Seat


class TimeUp(Message, frozen=True):
    """Ends a game whose time limit has passed. It is signed in place of a commit."""

    secret: Bytes32
    """The secret whose hash is the terms' `time_limit`. The club gives it out when time is up."""


Body: TypeAlias = DealBody | Nonce | Resign | HandOver | Ballot | Forfeit | TimeUp
decode_body: Final = Decoder[Body](Body, MAX_BODY_BYTES)


class Entry(Struct, frozen=True, array_like=True):
    """One signed statement in the log, such as a bid, a card or a shuffled deck."""

    step: Step
    seat: Annotated[int, Meta(ge=0, le=REFEREE)]
    """The author's seat, or `REFEREE`."""
    after: Bytes32
    """The digest of the log before this step."""
    body: Annotated[bytes, Meta(max_length=MAX_BODY_BYTES)]
    """An encoded `Body`."""
    signature: Signature

    @classmethod
    def signed(
        cls, author: Identity, table_id: bytes, step: int, seat: int, after: bytes, body: Body
    ) -> "Entry":
        """Make an entry with this body, signed by `author`."""
        data = encode(body)
        return cls(step, seat, after, data, author.sign("entry", table_id, step, seat, after, data))

    def is_signed_by(self, key: bytes, table_id: bytes) -> bool:
        """Return whether that key signed this entry for that table."""
        covered = (table_id, self.step, self.seat, self.after, self.body)
        return is_signed(key, self.signature, "entry", *covered)

    @property
    def tag(self) -> bytes:
        """A short hash that tells the entries of one step apart, for comparing logs."""
        return digest("tag", self.seat, self.body)[:8]


class Statement(Struct, frozen=True):
    """An entry that has been checked, beside its decoded body."""

    entry: Entry
    body: Body
