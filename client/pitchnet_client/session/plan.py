"""The values with which a session is opened.

`Options` are the player's choices, `PartyLocation` says where the party meets, and `GamePlan` is
what a journal stores so that its game can be resumed. All but `Options` are written to disk, so
their field names must not change.
"""

import os
from collections.abc import Callable
from typing import Final, Literal

from msgspec import Struct

from pitchnet.party.messages import Roll
from pitchnet.table import Setup
from pitchnet.wire.codec import Decoder, Key
from pitchnet.wire.invite import (
    LobbyAddress,
    MeetingPlace,
    Relays,
    new_code,
    parse_relays,
    relay_code,
)
from pitchnet_client.bots import DEFAULT_LEVEL
from pitchnet_client.history.results import GameResult


class Options(Struct, frozen=True):
    """The player's choices, from flags and settings, which apply at whichever table they go to."""

    name: str
    """The name that the other players see."""
    level: str = DEFAULT_LEVEL
    """The level of the bots that this client runs and of the player's automatic moves, or else the
    command of an outside bot."""
    pace: float = 0.8
    """The seconds that a bot's move takes."""
    kind: Literal["human", "program"] = "human"
    """Whether a person or a program plays this client's own seat."""
    attended: bool = True
    """Whether a person is at the keyboard, rather than a pipe."""
    auto_start: bool = False
    """Whether a table that this client opens starts as soon as it is full."""
    member_code: str = ""
    """The code that admits the player to a club."""
    relay_only: bool = False
    """Whether to send everything through the lobby, and make no direct links."""
    discovery: bool = True
    """Whether to announce and look for tables on the LAN."""
    bind: str | None = None
    """The local address to listen on, or None for the default."""
    port: int | None = None
    """The port of the embedded lobby or, at another lobby, the port for direct links."""
    transit: str = ""
    """The player's usual transit relays."""
    explain: Callable[[str], bool] = lambda sentence: False
    """Called to show the player a sentence before there is a table. It returns False if the table
    must show the sentence too."""

    def relays_or_default(self, relays: Relays) -> Relays:
        """Return `relays`, or the player's usual relays if it names none."""
        return relays if relays.urls else parse_relays(self.transit)


class Entrance(Struct, frozen=True):
    """The embedded lobby through which a guest joined a party on a LAN."""

    owner: Key
    """The key of the player whose client runs that lobby."""
    lobby: LobbyAddress


class PartyLocation(Struct, frozen=True, kw_only=True):
    """Where a party meets, and how this client may use the network there."""

    lobby: LobbyAddress | None = None
    """The lobby's address, which on a LAN is this client's own. None for practice and at relays."""
    relays: Relays | None = None
    """The transit relays, for play over the internet with no server."""
    embedded: bool = False
    """Whether the lobby runs inside a player's client. Without `relays`, that means a LAN."""
    entrance: Entrance | None = None
    direct: bool = False
    """Whether to try direct links, which bypass the lobby."""
    discovery: bool = False
    """Whether to announce the party on the LAN."""
    bind: str | None = None
    """The local address to listen on, or None for the default."""
    port: int = 0
    """The port for direct links, or for a guest's own lobby. With 0 the system picks one."""

    @property
    def on_lan(self) -> bool:
        return self.embedded and self.relays is None

    @property
    def place(self) -> MeetingPlace:
        """The relays or the lobby that an invite would name, or None for practice."""
        return self.relays or (self.entrance.lobby if self.entrance else self.lobby)

    def random_code(self) -> str:
        """Return a random code for a new invite: five words at relays, or else a lobby's kind."""
        make_code = relay_code if self.relays else new_code
        return make_code(os.urandom(16))


class GamePlan(PartyLocation, frozen=True, kw_only=True):
    """The head of a journal: all that is needed, besides its notes, to resume the game."""

    key: Key
    """The public key with which the game is played."""
    setup: Setup
    """How this client came to the table: its code, the player's name, and any hosting settings."""
    level: str | None
    """The bots' level. None if an outside program played, since a file never names a command to
    run."""
    roll: Roll | None = None
    """The party as it was when the game was opened. Journals of formats 1 and 2 have none."""
    public: bool = False
    """Whether the table is listed in the hall. Only journals of formats 1 and 2 say so here; later
    ones say it in `roll`."""
    regular: bytes = b""
    """The id of the regular table that this client came to, or empty if there is none."""
    earlier: tuple[GameResult, ...] = ()
    """The results of the evening's games before this one."""


decode_plan: Final = Decoder[GamePlan](GamePlan)
"""Reads a plan from the msgpack in a journal, or raises `WireError`."""
