"""The ways in which a player can ask to come to a table."""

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
    """To play against bots, offline."""

    rules: Rules
    open_hands: bool = False


@dataclass(frozen=True)
class Host:
    """To open a table. With no `place` it is on this network."""

    terms: Terms
    place: MeetingPlace = None
    bots: int = 0
    public: bool = False
    rated: bool = False
    house_rules: bool = False
    """The rules of a club, or of the kept table, come before those of `terms`."""
    keep: str | None = None
    """The name of a regular table to found."""


@dataclass(frozen=True)
class Join:
    """To sit at an invite's table, or go back to an unfinished game there."""

    invite: Invite
    rules: Rules | None = None
    """The only rules that the player will sit down to."""


@dataclass(frozen=True)
class Watch:
    """To look on in silence."""

    invite: Invite


@dataclass(frozen=True)
class Resume:
    """To return to an unfinished game, under the name and with the bots that it began with."""

    game: UnfinishedGame
    level: str | None = None
    place: MeetingPlace = None
    """Where the table is now, if it has moved."""


@dataclass(frozen=True)
class Meet:
    """To find the others at a regular table, and host if nobody is there yet."""

    table: RegularTable
    bots: int | None = None
    """With None, the seats that the table has no players for begin with bots."""


@dataclass(frozen=True)
class QuickMatch:
    """To play with whoever else asks a lobby for the same rules. Arriving waits for the start."""

    lobby: LobbyAddress
    rules: Rules | None = None
    rated: bool = False
    on_waiting: Callable[[Pool], object] = lambda pool: None


@dataclass(frozen=True)
class PlayFixture:
    """To take the seat that a club's event has called the player to, or return to it."""

    lobby: LobbyAddress
    call: TableCall


VisitRequest: TypeAlias = Practice | Host | Join | Watch | Resume | Meet | QuickMatch | PlayFixture
