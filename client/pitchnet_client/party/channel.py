"""Lets a party and its open games share one venue's connections.

Every payload begins with a prefix that says whose it is: `PARTY_PREFIX` for the party's own
messages, or a `Channel`'s prefix, made from the game's code, for that game's.
"""

from collections.abc import Iterable
from typing import Final

from pitchnet.identity import digest
from pitchnet_client.venues import Venue

PARTY_PREFIX: Final = b"\x00"
GAME_PREFIX_BYTES: Final = 9


class Channel:
    """One game's share of a venue's connections. It is the `Links` of that game's session."""

    def __init__(self, venue: Venue, code: str) -> None:
        self.prefix = (b"\x01" + digest("channel", code.encode()))[:GAME_PREFIX_BYTES]
        self.present: frozenset[bytes] = frozenset()
        """The keys in reach that have this game open."""
        self.has_hall = venue.has_hall
        self.is_current = True
        """Whether the player is at this game. Only that game may steer the direct links."""
        self._venue = venue

    @property
    def relayed(self) -> bool:
        """Whether anyone who came to the table would be in reach."""
        return self._venue.connected

    @property
    def direct(self) -> frozenset[bytes]:
        """The keys that are in reach even without the lobby."""
        return self._venue.direct

    def send(self, to: Iterable[bytes], payload: bytes) -> None:
        """Send a payload of this game to those keys, under the game's prefix."""
        self._venue.send(to, self.prefix + payload)

    def seat(self, members: frozenset[bytes], host: bytes | None) -> None:
        """Tell the venue the other seated players and the host, if this is the current game."""
        if self.is_current:
            self._venue.seat(members, host)
