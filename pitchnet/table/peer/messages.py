"""What the clients at a table say to each other, over any link.

Entries carry their own signatures. Everything else travels in a signed `Letter`.
"""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct

from pitchnet.rules import Rules
from pitchnet.table.log.entries import Entry, Step
from pitchnet.table.log.opening import Player, Seat, Terms
from pitchnet.wire.codec import Bytes32, Decoder, Key, Message, Signature
from pitchnet.wire.room import MAX_PAYLOAD_BYTES

RefusalReason: TypeAlias = Literal[
    "full",
    "started",
    "reserved",
    "no-spectators",
    "no-journal",
    "terms",
    "dropped",
]


class Knock(Message, frozen=True):
    """Asks for a seat, or to watch. It is repeated until answered."""

    player: Player
    watching: bool = False
    accepts_open_hands: bool = False
    rules: Rules | None = None
    """The only rules that it will play, if it has asked for any."""
    or_watch: bool = False
    """It stays if it gets no seat, and takes one that it is given."""
    sitting_down: bool = False
    """It asks for any bot's seat in the game under way."""


class Seating(Message, frozen=True):
    """The waiting room as the host has it."""

    terms: Terms
    seats: Annotated[tuple[Player | None, ...], Meta(max_length=6)]
    creator: Seat
    unwilling: tuple[Seat, ...] = ()
    """The seats that have yet to accept open hands."""


class Refusal(Message, frozen=True):
    commitment: Bytes32
    """That of the knock, so that it cannot be replayed to another."""
    reason: RefusalReason


class Start(Message, frozen=True):
    opening: Annotated[bytes, Meta(max_length=4096)]
    signature: Signature
    """The creator's, so that any seat can pass the opening on and nobody can make one up."""


class LogPosition(Struct, frozen=True, array_like=True):
    step: Step
    after: Bytes32


class Have(Message, frozen=True):
    """How far the sender's log goes. Whoever lacks some of it sends a `Fetch`."""

    marks: Annotated[tuple[LogPosition, ...], Meta(min_length=1, max_length=40)]
    """Its open step, earlier ones at growing distances, and last step 0."""
    tags: tuple[Annotated[bytes, Meta(max_length=8)], ...]
    """Of the entries that it holds for its open step."""
    present: tuple[Seat, ...]
    """The seats that it can reach."""
    ask: bool
    """Whether it wants a `Have` in return."""


class Fetch(Message, frozen=True):
    step: Step


class TakeBackAnswer(Message, frozen=True, tag="answer"):
    """A person's word on a take-back. The asker's own is the request."""

    asker: Seat
    step: Step
    subject: Bytes32
    consent: Signature | None
    """None is a refusal."""


class Hinted(Message, frozen=True):
    """The sender has taken a hint for its turn at this step."""

    table_id: Bytes32
    step: Step
    count: Step
    """On how many turns of this game it has taken one."""


class Leaving(Message, frozen=True):
    """The sender is leaving this game for good, so nobody need wait for it to come back."""

    table_id: Bytes32
    after_hand: bool = False
    """It stays until a bot has finished the hand and taken its seat."""


TableMessage: TypeAlias = (
    Knock | Seating | Refusal | Start | Have | Fetch | TakeBackAnswer | Hinted | Leaving
)


class Letter(Message, frozen=True):
    key: Key
    content: bytes
    signature: Signature


class Entries(Message, frozen=True):
    entries: tuple[Entry, ...]
    fetched: bool = False
    more: Step | None = None
    """The step to fetch next, if these were not all."""


decode_payload: Final = Decoder[Letter | Entries](Letter | Entries, MAX_PAYLOAD_BYTES)
decode_content: Final = Decoder[TableMessage](TableMessage)
