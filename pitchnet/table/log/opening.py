"""The opening of a game: who sits at the table, and on what terms.

The hash of the opening is the table's id. This file also makes players' names safe to show.
"""

import unicodedata
from collections.abc import Sequence
from typing import Annotated, Final, Literal, TypeAlias

from msgspec import Meta, Struct

from pitchnet.errors import UpgradeError, WireError
from pitchnet.identity import digest
from pitchnet.rules import Rules
from pitchnet.wire.codec import Bytes32, Decoder, Key, Name
from pitchnet.wording.text import clean_name

Seat: TypeAlias = Annotated[int, Meta(ge=0, le=5)]
Seconds: TypeAlias = Annotated[int, Meta(ge=0, le=86_400)]
Kind: TypeAlias = Literal["human", "program", "bot"]
"""A `program` is a bot with its own client and key. A `bot` is run by another seat's client."""

GAME_FORMAT: Final = 3
"""The format of a new game's opening, and so of its record. Every earlier one is still read."""

_BOT_NAMES: Final = ("Wren", "Finch", "Heron", "Plover", "Lark", "Swift")
_RESERVED_NAMES: Final = ("you", "us", "them", "nobody", "pitchnet", "invite", "hint", "warning")
"""Words that the program's own text uses. A player with such a name is shown with a number."""


class Player(Struct, frozen=True):
    """Whoever holds a seat. A bot has the key and the commitment of the client that runs it."""

    key: Key
    commitment: Bytes32
    """The hash of the nonce in the client's journal. Only that journal signs for this player."""
    name: Name
    kind: Kind = "human"

    @property
    def has_client(self) -> bool:
        """Whether this player has a client of its own, as a person or a program does."""
        return self.kind != "bot"

    def runs(self, other: "Player") -> bool:
        """Return whether one client signs for both players: `other` is this player or its bot."""
        return (self.key, self.commitment) == (other.key, other.commitment)


class Terms(Struct, frozen=True, forbid_unknown_fields=True):
    """All that a player agrees to by sitting down."""

    rules: Rules
    spectators: bool = True
    """Whether anyone may watch."""
    open_hands: bool = False
    """Whether everyone sees every seat's cards."""
    turn_seconds: Seconds = 0
    """After this long a player's own client moves for it. 0 is no timer."""
    grace_seconds: Seconds = 60
    """How long the table waits for a seat before the others may vote."""
    referee: Key | None = None
    """The referee's key at a rated table, and otherwise None."""
    time_limit: Bytes32 | None = None
    """The hash of a secret that the club tells the seats when their time is up."""
    hints: bool = True
    """Whether a player may ask for hints. A rated table has none, whatever this says."""

    @property
    def rated(self) -> bool:
        return self.referee is not None

    @property
    def allows_hints(self) -> bool:
        return self.hints and not self.rated


class Opening(Struct, frozen=True):
    """What a game starts with. Its bytes are signed and hashed, so they are never encoded again."""

    protocol: Annotated[int, Meta(ge=1)]
    """The `GAME_FORMAT` in which the game was opened."""
    code: Annotated[str, Meta(max_length=100)]
    """The table's invite code."""
    opened_at: Annotated[int, Meta(ge=0, le=2**35)]
    """Seconds since 1970, by the creator's clock."""
    terms: Terms
    players: tuple[Player, ...]
    creator: Seat
    regular: Annotated[bytes, Meta(max_length=32)] = b""
    """The id of the regular table whose tally this game is for. It changes nothing in play."""


class _Format(Struct):
    """The one field that is read first, since a newer opening may not decode as a whole."""

    protocol: int


_decode_format: Final = Decoder[_Format](_Format)
_decode_opening: Final = Decoder[Opening](Opening)


def read_opening(data: bytes) -> Opening:
    """Decode an opening and check its players, or raise a `PitchError`."""
    if _decode_format(data).protocol > GAME_FORMAT:
        raise UpgradeError("That game needs a newer pitchnet. Upgrade yours to open it.")
    opening = _decode_opening(data)
    players = opening.players
    clients = [player for player in players if player.has_client]
    if len(players) != opening.terms.rules.players:
        raise WireError("The roster does not fit the rules.")
    if len({client.key for client in clients}) < len(clients):
        raise WireError("The roster gives one key two seats.")
    if not all(any(client.runs(player) for client in clients) for player in players):
        raise WireError("The roster has a bot that nobody runs.")
    if opening.creator >= len(players) or not players[opening.creator].has_client:
        raise WireError("The table's creator is not in its roster.")
    return opening


def time_limit_of(secret: bytes) -> bytes:
    """Return the hash that goes in `Terms.time_limit` for a club's secret."""
    return digest("time-limit", secret)


def nonce_commitment(nonce: bytes) -> bytes:
    """Return the hash that goes in `Player.commitment` for a client's nonce."""
    return digest("nonce", nonce)


def bot_of(runner: Player, seat: int) -> Player:
    """Return the bot that `runner`'s client would run in this seat."""
    return Player(runner.key, runner.commitment, _BOT_NAMES[seat], "bot")


def comparable_name(name: str) -> str:
    """Normalise a name, so that two which a reader could confuse compare as equal."""
    return unicodedata.normalize("NFKC", name).casefold()


def display_names(players: Sequence[Player | None]) -> tuple[str, ...]:
    """Return a name for each seat that is safe to show and unlike the others.

    A second Ben becomes "Ben (2)". The name of an empty seat is "".
    """
    taken = list(_RESERVED_NAMES)
    names = []
    for player in players:
        name = clean_name(player.name) if player else ""
        earlier = taken.count(comparable_name(name))
        taken.append(comparable_name(name))
        names.append(f"{name} ({earlier + 1})" if name and earlier else name)
    return tuple(names)
