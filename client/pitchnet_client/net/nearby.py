"""The list of tables that have been found on the LAN. `discovery.browse` keeps it up to date."""

from typing import NamedTuple

from pitchnet.wire.invite import Invite
from pitchnet_client.runtime.observable import Observable


class NearbyTable(NamedTuple):
    """One announcement on the LAN: usually a table, but see `sign`."""

    invite: Invite
    host: str
    """The host's name."""
    rules: str
    """The title of the table's rules."""
    free_seats: int
    started: bool
    sign: bytes = b""
    """If not empty, this announces no table. It is an encrypted note by which a member of a regular
    table lets the other members find them."""


class Nearby(Observable):
    """The announcements now on the LAN. Subscribers are told when one comes, changes or goes."""

    def __init__(self) -> None:
        super().__init__()
        self._by_service: dict[str, NearbyTable] = {}

    @property
    def tables(self) -> list[NearbyTable]:
        """The announced tables, with those that have a free seat first.

        A host that came back under a new service name is listed only once.
        """
        unique = {table.invite: table for table in self._by_service.values() if not table.sign}
        return sorted(unique.values(), key=lambda table: not table.free_seats)

    @property
    def signs(self) -> list[NearbyTable]:
        """The announcements by members of regular tables, which carry a `sign`."""
        return [table for table in self._by_service.values() if table.sign]

    def update(self, service: str, table: NearbyTable | None) -> None:
        """Set what the mDNS service of this name announces. None removes it."""
        if table:
            self._by_service[service] = table
        else:
            self._by_service.pop(service, None)
        self.announce()
