"""The ways in which a player can ask to come to a table. `visiting` takes any of them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from pitchnet.rules import Rules
from pitchnet.table import Terms
from pitchnet.wire.events import TableCall
from pitchnet.wire.hall import Pool
from pitchnet.wire.invite import Invite, LobbyAddress, MeetingPlace
from pitchnet_client.session import UnfinishedGame
from pitchnet_client.storage.regular_tables import RegularTable


@dataclass(frozen=True)
class Practice:
    """A request to play against bots, offline."""

    rules: Rules
    open_hands: bool = False
    """Whether the bots' cards are shown."""


@dataclass(frozen=True)
class Host:
    """A request to open a table. With no `place` it is on the LAN."""

    terms: Terms
    place: MeetingPlace = None
    bots: int = 0
    public: bool = False
    """Whether the table is listed in the lobby's hall, for anyone to join."""
    rated: bool = False
    house_rules: bool = False
    """Whether the club's rules, or the regular table's, replace those of `terms`."""
    keep: str | None = None
    """The name of the regular table to host, which is founded if the player has none so named."""


@dataclass(frozen=True)
class Join:
    """A request to sit at an invite's table, or go back to an unfinished game there."""

    invite: Invite
    rules: Rules | None = None
    """The only rules that the player will sit down to."""


@dataclass(frozen=True)
class Watch:
    """A request to watch the games at an invite's table, with no seat and no chat."""

    invite: Invite


@dataclass(frozen=True)
class Resume:
    """A request to return to an unfinished game, under the name that it began with."""

    game: UnfinishedGame
    level: str | None = None
    """The level of this client's bots. With None it is as the game began."""
    place: MeetingPlace = None
    """Where the table is now, if it has moved."""


@dataclass(frozen=True)
class Meet:
    """A request to find the others at a regular table, and to host if nobody is there yet."""

    table: RegularTable
    bots: int | None = None
    """With None, the seats that the table has no players for begin with bots."""


@dataclass(frozen=True)
class QuickMatch:
    """A request to play with whoever else asks a lobby for the same rules.

    `visiting` then yields only once the game has started.
    """

    lobby: LobbyAddress
    rules: Rules | None = None
    rated: bool = False
    on_waiting: Callable[[Pool], object] = lambda pool: None
    """Called whenever the number of players who are waiting changes."""


@dataclass(frozen=True)
class PlayFixture:
    """A request to take the seat to which a club's event calls the player, or to return to it."""

    lobby: LobbyAddress
    call: TableCall


VisitRequest: TypeAlias = Practice | Host | Join | Watch | Resume | Meet | QuickMatch | PlayFixture
