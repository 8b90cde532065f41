"""How a client comes to a table: what the player chose, and what a journal keeps of that."""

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
    """What the player has chosen, whichever table they go to."""

    name: str
    level: str = DEFAULT_LEVEL
    """Of the bots that this client runs, and of its own automatic moves."""
    pace: float = 0.8
    """The seconds that a bot's move takes."""
    kind: Literal["human", "program"] = "human"
    attended: bool = True
    """A person is at the keyboard, as against a pipe."""
    auto_start: bool = False
    """A table that this client opens starts as soon as it is full."""
    member_code: str = ""
    relay_only: bool = False
    discovery: bool = True
    bind: str | None = None
    port: int | None = None
    """Of the embedded lobby or, at another lobby, for direct links."""
    transit: str = ""
    """The player's usual transit relays."""
    explain: Callable[[str], bool] = lambda sentence: False
    """Says a sentence before there is a table. It gives False if the table must show it too."""

    def complete(self, relays: Relays) -> Relays:
        """Fill in the usual relays where none are named."""
        return relays if relays.urls else parse_relays(self.transit)


class Entrance(Struct, frozen=True):
    """The player's own lobby by which a guest came into a party on a LAN."""

    owner: Key
    lobby: LobbyAddress


class PartyLocation(Struct, frozen=True, kw_only=True):
    """Where a party is, and how this client may use the network there."""

    lobby: LobbyAddress | None = None
    """On a LAN it is this client's own. It is None for practice, and at relays."""
    relays: Relays | None = None
    embedded: bool = False
    """Without `relays`, it says that the party is on a LAN."""
    entrance: Entrance | None = None
    direct: bool = False
    discovery: bool = False
    bind: str | None = None
    port: int = 0
    """For direct links, or for a guest's own lobby."""

    @property
    def on_lan(self) -> bool:
        return self.embedded and self.relays is None

    @property
    def place(self) -> MeetingPlace:
        """Where the table is, or None for practice."""
        return self.relays or (self.entrance.lobby if self.entrance else self.lobby)

    def draw_code(self) -> str:
        """Make a new invite's code, of the kind that this place needs."""
        return (relay_code if self.relays else new_code)(os.urandom(16))


class GamePlan(PartyLocation, frozen=True, kw_only=True):
    """What a journal keeps of one game, so that its player can come back to it."""

    key: Key
    setup: Setup
    level: str | None
    """None where a program played. A file never names a command to run."""
    roll: Roll | None = None
    """The party as it was when the game was called. Journals of formats 1 and 2 have none."""
    public: bool = False
    """Only those journals say this here. The roll now does."""
    regular: bytes = b""
    """The id of the regular table that this client came to."""
    earlier: tuple[GameResult, ...] = ()
    """The evening's games before this one."""


decode_plan: Final = Decoder[GamePlan](GamePlan)
