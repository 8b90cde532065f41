"""What every venue offers a party. As it stands, it is the offline one, with nobody else there."""

from collections.abc import Iterable
from typing import NamedTuple

from pitchnet.party.messages import Address, Roll
from pitchnet.wire.greeting import Intent
from pitchnet.wire.hall import Advert
from pitchnet.wire.invite import Invite
from pitchnet_client.net.links import Receiver
from pitchnet_client.runtime.task_owner import TaskOwner
from pitchnet_client.session.plan import PartyLocation


class Route(NamedTuple):
    """What a venue must know of the party in order to keep its people in reach of each other."""

    home: str
    """The code under which everyone gathers. Before there is a roll, the one that we came by."""
    doors: tuple[str, ...] = ()
    """Further codes, at which the leader waits for newcomers."""
    leader: bytes | None = None
    """Whom the others connect to."""
    roll: Roll | None = None
    welcome: frozenset[bytes] = frozenset()
    """The keys in reach that belong to the party."""
    barred: frozenset[bytes] = frozenset()
    table_secret: bytes = b""
    """That of the regular table, if this is one."""


class Venue(TaskOwner):
    """A place. It fails, with `error`, only when there is no use in trying again."""

    is_online = False
    """Whether it is a place on a network."""
    has_hall = False
    address: Address | None = None
    """Where this client can be dialled by the others."""
    present: frozenset[bytes] = frozenset()

    def __init__(self, site: PartyLocation) -> None:
        super().__init__()
        self.site = site
        """How to come back here."""

    @property
    def connected(self) -> bool:
        """Whether anyone who came to this place would be in reach."""
        return False

    @property
    def direct(self) -> frozenset[bytes]:
        return frozenset()

    @property
    def carried(self) -> frozenset[bytes]:
        """Those who reach each other through this client's own lobby."""
        return frozenset()

    async def open(self, code: str, intent: Intent | None) -> "Venue":
        """Get ready, and give the venue that this has turned out to be."""
        return self

    def start(self, receiver: Receiver) -> None:
        """Pass on what arrives from now on."""

    def follow(self, route: Route) -> None:
        """Make and drop links to suit the party. Call it on each change, and every second."""

    def send(self, to: Iterable[bytes], payload: bytes) -> None:
        """Send without waiting. The payload is lost for a key that is out of reach."""

    def seat(self, members: frozenset[bytes], host: bytes | None) -> None:
        """Learn who else has a seat in the game, and who passes its entries on."""

    def invite(self, code: str) -> Invite | None:
        """Give what a newcomer must type."""
        return None

    def advertise(self, advert: Advert | None, host_name: str) -> None:
        """Make the table known to strangers, as far as this place does. None withdraws it."""
