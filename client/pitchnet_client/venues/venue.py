"""The interface between a party and the network: `Venue`, and the `Route` that steers it."""

from collections.abc import Iterable
from typing import NamedTuple

from pitchnet.party.messages import Address, Roll
from pitchnet.wire.greeting import Intent
from pitchnet.wire.hall import Advert
from pitchnet.wire.invite import Invite
from pitchnet_client.net.links import Receiver
from pitchnet_client.runtime.task_owner import TaskOwner
from pitchnet_client.session.plan import PartyLocation


class RoomName(NamedTuple):
    """Identifies a room, by the player whose client runs its lobby and by its code."""

    owner: bytes
    """That player's key. It is empty for a room at a lobby that is a server of its own."""
    code: str


class Route(NamedTuple):
    """What a venue must know of the party in order to keep its people connected."""

    home: str
    """The code of the room in which everyone gathers. Before there is a roll, the code typed."""
    entry_codes: tuple[str, ...] = ()
    """Further codes at which the leader waits for arrivals: a changed invite, a meeting code."""
    leader: bytes | None = None
    """The key to which the others connect: the host or, if there is none, the next in line."""
    roll: Roll | None = None
    welcome: frozenset[bytes] = frozenset()
    """The keys in reach that belong to the party."""
    barred: frozenset[bytes] = frozenset()
    """The keys that were removed or dropped, and are never dialled."""
    table_secret: bytes = b""
    """The regular table's secret, if the party is a meeting of one."""
    rival_homes: tuple[RoomName, ...] = ()
    """The home rooms of other members who host, as two may who came to a regular table at once.

    A host enters them all. Which host stands depends on who follows each, so unless both see the
    other's followers, each may judge that it stands.
    """


class Venue(TaskOwner):
    """Connects one client to the others of its party. This base class is the offline venue.

    A venue mends lost connections by itself. It sets `error` only when retrying is of no use.
    """

    is_online = False
    """Whether the venue uses a network."""
    has_hall = False
    """Whether the venue is a lobby with a hall, where there can be a referee."""
    address: Address | None = None
    """Where the others can dial this client, if they can."""
    present: frozenset[bytes] = frozenset()
    """The keys that are in reach."""

    def __init__(self, location: PartyLocation) -> None:
        super().__init__()
        self.location = location
        """How to come back to this venue. A journal stores it."""

    @property
    def connected(self) -> bool:
        """Whether anyone who came to this venue would be in reach."""
        return False

    @property
    def direct(self) -> frozenset[bytes]:
        """The keys that are reached by a direct link, and so without the lobby."""
        return frozenset()

    @property
    def carried(self) -> frozenset[bytes]:
        """The keys that reach each other through the lobby that this client runs."""
        return frozenset()

    async def open(self, code: str, intent: Intent | None) -> "Venue":
        """Prepare the venue, and with an `intent` reach the room of `code` or raise.

        Return the venue to use, which is another if the invite turns out to lead to a LAN party.
        """
        return self

    def start(self, receiver: Receiver) -> None:
        """Begin to pass messages and changes of presence to `receiver`."""

    def follow(self, route: Route) -> None:
        """Make and drop connections to suit the route. Call it on each change, and every second."""

    def send(self, to: Iterable[bytes], payload: bytes) -> None:
        """Send without waiting. The payload is lost for a key that is out of reach."""

    def seat(self, members: frozenset[bytes], host: bytes | None) -> None:
        """Note the other seated players and the game's host, so as to link to them directly."""

    def invite(self, code: str) -> Invite | None:
        """Return the invite that leads a newcomer to `code` here, or None if nobody can come."""
        return None

    def advertise(self, advert: Advert | None, host_name: str) -> None:
        """List the table for strangers to find, where the venue can. None withdraws the listing."""
