"""The tables that have been found on the LAN."""

from typing import NamedTuple

from pitchnet.wire.invite import Invite
from pitchnet_client.runtime.observable import Observable


class NearbyTable(NamedTuple):
    invite: Invite
    host: str
    rules: str
    """Their title."""
    free_seats: int
    started: bool
    sign: bytes = b""
    """In place of a table: what a player of a regular table tells the others, encrypted."""


class Nearby(Observable):
    def __init__(self) -> None:
        super().__init__()
        self._by_service: dict[str, NearbyTable] = {}

    @property
    def tables(self) -> list[NearbyTable]:
        """Those with a free seat come first. A host that came back is listed once."""
        unique = {table.invite: table for table in self._by_service.values() if not table.sign}
        return sorted(unique.values(), key=lambda table: not table.free_seats)

    @property
    def signs(self) -> list[NearbyTable]:
        return [table for table in self._by_service.values() if table.sign]

    def update(self, service: str, table: NearbyTable | None) -> None:
        if table:
            self._by_service[service] = table
        else:
            self._by_service.pop(service, None)
        self.announce()
