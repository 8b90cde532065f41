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
"""Why a knock is refused. `no-journal` means that the key is seated under another commitment."""


class Knock(Message, frozen=True):
    """Asks for a seat, or to watch. It is repeated until the sender has a seat in the game."""

    player: Player
    watching: bool = False
    """Whether the sender wants only to watch."""
    accepts_open_hands: bool = False
    rules: Rules | None = None
    """The only rules that the sender will play, if it has asked for any."""
    or_watch: bool = False
    """Whether the sender stays if it gets no seat, and takes one that it is given later."""
    sitting_down: bool = False
    """Whether the sender asks for any bot's seat in the game under way."""


class Seating(Message, frozen=True):
    """Shows a guest the waiting room: the terms, and who has each seat."""

    terms: Terms
    seats: Annotated[tuple[Player | None, ...], Meta(max_length=6)]
    creator: Seat
    unwilling: tuple[Seat, ...] = ()
    """The seats that have yet to accept open hands."""


class Refusal(Message, frozen=True):
    """Turns away whoever knocked."""

    commitment: Bytes32
    """The commitment in the knock, so that the refusal cannot be replayed to another."""
    reason: RefusalReason


class Start(Message, frozen=True):
    """Starts the game, or gives a latecomer its encoded opening."""

    opening: Annotated[bytes, Meta(max_length=4096)]
    signature: Signature
    """The creator's signature, so that any seat can pass the opening on but none can forge one."""


class LogPosition(Struct, frozen=True, array_like=True):
    """A step of a log, with the digest of the log before that step."""

    step: Step
    after: Bytes32


class Have(Message, frozen=True):
    """Says how far the sender's log goes. Whoever lacks some of it answers with a `Fetch`."""

    marks: Annotated[tuple[LogPosition, ...], Meta(min_length=1, max_length=40)]
    """The sender's open step, then earlier ones at growing distances, and last step 0."""
    tags: tuple[Annotated[bytes, Meta(max_length=8)], ...]
    """The `Entry.tag` of each entry that the sender holds for its open step."""
    present: tuple[Seat, ...]
    """The seats that the sender can reach."""
    ask: bool
    """Whether the sender wants a `Have` in return."""


class Fetch(Message, frozen=True):
    """Asks for all the entries from this step on."""

    step: Step


class TakeBackAnswer(Message, frozen=True, tag="answer"):
    """A person's yes or no to taking back a move. The asker's own yes is the request."""

    asker: Seat
    step: Step
    """The step of the move."""
    subject: Bytes32
    """The digest that is signed: see `TableState.take_back_subject`."""
    consent: Signature | None
    """The person's signature of the subject, or None to refuse."""


class Hinted(Message, frozen=True):
    """The sender has taken a hint for its turn at this step."""

    table_id: Bytes32
    step: Step
    count: Step
    """On how many turns of this game the sender has taken a hint."""


class Leaving(Message, frozen=True):
    """The sender is leaving this game for good, so nobody need wait for it to come back."""

    table_id: Bytes32
    after_hand: bool = False
    """Whether the sender stays until a bot has finished the hand and taken its seat."""


RelayedMessage: TypeAlias = TakeBackAnswer | Hinted
"""The messages that the host passes on. Any other counts only if it comes from its author."""
TableMessage: TypeAlias = (
    Knock | Seating | Refusal | Start | Have | Fetch | Leaving | RelayedMessage
)
"""What a `Letter` may hold."""


class Letter(Message, frozen=True):
    """An encoded `TableMessage`, with the key and the signature of its author."""

    key: Key
    content: bytes
    signature: Signature


class Entries(Message, frozen=True):
    """Carries entries of the log, whoever wrote them."""

    entries: tuple[Entry, ...]
    fetched: bool = False
    """Whether these are the answer to a `Fetch`."""
    more: Step | None = None
    """The step to fetch next, if these were not all."""


decode_payload: Final = Decoder[Letter | Entries](Letter | Entries, MAX_PAYLOAD_BYTES)
"""Decodes what a link delivers."""
decode_content: Final = Decoder[TableMessage](TableMessage)
"""Decodes the `content` of a letter."""
