"""Lets a party and its games share one venue's links. A prefix says whose each payload is."""

from collections.abc import Iterable
from typing import Final

from pitchnet.identity import digest
from pitchnet_client.venues import Venue

PARTY_PREFIX: Final = b"\x00"
GAME_PREFIX_BYTES: Final = 9


class Channel:
    """One game's share of the links. Only those who have that game open count as present."""

    def __init__(self, venue: Venue, code: str) -> None:
        self.prefix = (b"\x01" + digest("channel", code.encode()))[:GAME_PREFIX_BYTES]
        self.present: frozenset[bytes] = frozenset()
        self.has_hall = venue.has_hall
        self.is_current = True
        """Only the game that the player is at may steer the direct links."""
        self._venue = venue

    @property
    def relayed(self) -> bool:
        return self._venue.connected

    @property
    def direct(self) -> frozenset[bytes]:
        return self._venue.direct

    def send(self, to: Iterable[bytes], payload: bytes) -> None:
        self._venue.send(to, self.prefix + payload)

    def seat(self, members: frozenset[bytes], host: bytes | None) -> None:
        if self.is_current:
            self._venue.seat(members, host)
