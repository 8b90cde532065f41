"""What the people of a party tell each other. Each message is encrypted for one recipient.

Every client keeps telling the others its `Presence`. The host's presence carries the `Roll`, which
the others copy.
"""

from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct

from pitchnet.table.log.opening import Terms
from pitchnet.wire.codec import Bytes32, Decoder, Key, Message, Name, Signature
from pitchnet.wire.hall import Code
from pitchnet.wire.room import MAX_PAYLOAD_BYTES
from pitchnet.wording.text import MAX_CHAT_CHARS

MAX_PEOPLE: Final = 32
MAX_REMOVED: Final = 32
"""How many removed keys a roll remembers."""
MAX_SECRETS: Final = 8
MAX_OTHER_GAMES: Final = 8
BOT: Final = b""
"""Stands in place of a key, in a seat that a bot has."""

Role: TypeAlias = Literal["person", "player", "program", "watcher"]
"""A `person` stays though there is no seat. A `player`, such as a script, wants a seat or nothing,
and so does a `program`, which plays only one game. A `watcher` is silent and never on the roll."""
Seats: TypeAlias = tuple[bytes | None, ...]
"""By seat: a key, `BOT`, or None where it is empty."""
PartyRefusalReason: TypeAlias = Literal["removed", "dropped", "old-invite", "full", "closed"]
"""`removed` is by the host, and `dropped` is from the regular table that is meeting."""


class Address(Struct, frozen=True, array_like=True):
    """Where someone's own lobby listens, on a LAN."""

    host: Annotated[str, Meta(max_length=60)]
    port: Annotated[int, Meta(ge=1, le=65535)]


class RollEntry(Struct, frozen=True):
    """One person on the roll."""

    key: Key
    name: Name
    role: Role
    arrived: Annotated[int, Meta(ge=0, lt=2**60)]
    """When the person came, in milliseconds since 1970. Only the order matters."""
    address: Address | None = None


class PartyGame(Struct, frozen=True):
    """One game of the evening, as far as the party needs to know it."""

    code: Code
    creator: Key
    terms: Terms
    seats: Annotated[
        tuple[Annotated[bytes, Meta(max_length=32)] | None, ...], Meta(min_length=2, max_length=6)
    ]
    """By seat: a key, `BOT`, or None where it is empty."""
    stage: Literal["waiting", "playing", "over"] = "waiting"
    seated: bool = False
    """Whether the sender has a seat in this game, and the journal to play that seat."""

    @property
    def players(self) -> frozenset[bytes]:
        """The keys that have seats."""
        return frozenset(key for key in self.seats if key)


class Roll(Struct, frozen=True):
    """What the host has settled: who belongs, how to come in, and which game is on."""

    host: Key
    home: Code
    """The code under which the party's people find each other all evening: its first invite."""
    invite: Code
    """The code that lets a newcomer in. It changes when someone is removed."""
    people: Annotated[tuple[RollEntry, ...], Meta(min_length=1, max_length=MAX_PEOPLE)]
    """Everyone who has come, in order of arrival, whether or not they are still here."""
    game: PartyGame
    """The game that the party is called to."""
    terms: Terms
    """The terms of the next game."""
    secrets: Annotated[tuple[Bytes32, ...], Meta(max_length=MAX_SECRETS)] = ()
    """Passwords that only those on the roll know, to prove it. The last is the one in force."""
    removed: Annotated[tuple[Key, ...], Meta(max_length=MAX_REMOVED)] = ()
    """The keys that a host has sent away."""
    public: bool = False
    """Whether the host lists the table in the lobby's hall."""
    seats_only: bool = False
    """Whether only those who have a seat stay and talk, as among strangers."""
    regular: Annotated[bytes, Meta(max_length=32)] = b""
    """The id of the regular table that this party is a meeting of."""

    def __repr__(self) -> str:
        return f"Roll({[person.name for person in self.people]}, {self.game.stage})"

    def person(self, key: bytes) -> RollEntry | None:
        """Return this key's entry, or None if it is not on the roll."""
        return next((person for person in self.people if person.key == key), None)


class Presence(Message, frozen=True, tag="standing"):
    """All that one client has to say about itself. Each replaces the one before."""

    run: Annotated[bytes, Meta(max_length=8)]
    """Identifies one run of the client. It begins with the time, so a later run sorts last."""
    number: int
    """Counts up within a run, so that a message which arrives late can be dropped."""
    name: Name
    role: Role
    passes: Annotated[tuple[Bytes32, ...], Meta(max_length=MAX_SECRETS + 2)]
    """Proofs that the sender knows an invite or a secret. A stranger is sent nothing more."""
    whole: bool = False
    """Whether the fields below are filled in."""
    roll: Roll | None = None
    """The sender's copy of the roll."""
    hosting: bool = False
    """Whether the sender acts as the host. If not, it follows the host that its roll names."""
    address: Address | None = None
    game: PartyGame | None = None
    """The game that the sender is at."""
    other_games: Annotated[tuple[PartyGame, ...], Meta(max_length=MAX_OTHER_GAMES)] = ()
    """Games that the sender left unfinished, or keeps open for a seat that missed the end."""
    wants_seat: bool = True
    ready: bool = False
    """Whether the player has asked for the next game."""
    leaving: bool = False
    """Whether the sender is leaving the party."""

    def report_of(self, code: str) -> PartyGame | None:
        """Return what the sender says of the game with that code, or None if it lacks it."""
        games = (self.game, *self.other_games)
        return next((game for game in games if game and game.code == code), None)


class PartyRefusal(Message, frozen=True, tag="refusal"):
    """Tells someone that they are not, or no longer, of the party."""

    run: Annotated[bytes, Meta(max_length=8)]
    """The `Presence.run` of the refused client, so that this cannot be replayed to a later run."""
    reason: PartyRefusalReason


class Said(Message, frozen=True):
    """A line of chat. Its author signs it, so that the host can pass it on."""

    author: Key
    id: Annotated[bytes, Meta(max_length=8)]
    """Random bytes, by which a line that is sent again is recognised."""
    text: Annotated[str, Meta(max_length=MAX_CHAT_CHARS)]
    to: Annotated[tuple[Key, ...], Meta(max_length=MAX_PEOPLE)]
    """The keys that the line is for."""
    signature: Signature


class Heard(Message, frozen=True):
    """Acknowledges the line of chat with this id."""

    id: Annotated[bytes, Meta(max_length=8)]


class Private(Message, frozen=True):
    """Carries a message between two members of a regular table. The party does not read it."""

    data: bytes


PartyMessage: TypeAlias = Presence | PartyRefusal | Said | Heard | Private


class Envelope(Struct, frozen=True, array_like=True):
    """A message before it is encrypted. Both ends could have made a box, so it names its sender."""

    sender: Key
    content: PartyMessage


decode_envelope: Final = Decoder[Envelope](Envelope, MAX_PAYLOAD_BYTES)
