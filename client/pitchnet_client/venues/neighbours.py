"""What a party shows its LAN by multicast DNS, and what a regular table looks for there."""

from collections.abc import Callable
from contextlib import suppress

from pitchnet.errors import WireError
from pitchnet.identity import digest
from pitchnet.rules import rules_title
from pitchnet.wire.hall import Advert
from pitchnet.wire.invite import Invite, LobbyAddress
from pitchnet_client.net.cipher import lock, unlock
from pitchnet_client.net.nearby import Nearby, NearbyTable
from pitchnet_client.runtime.observable import Observable


class Neighbours(Observable):
    """Its three tasks touch the network only once they have something to show or to look for."""

    def __init__(self, bind: str | None, me: bytes, notify: Callable[[str], None]) -> None:
        super().__init__()
        self._bind = bind
        self._me = me
        self._notify = notify
        self._table: NearbyTable | None = None
        self._sign: NearbyTable | None = None
        self._meeting: tuple[bytes, int | None, bool] = (b"", None, False)
        self._sign_key = b""
        self._looking = False
        self._nearby = Nearby()

    def show_table(self, advert: Advert | None, invite: Invite | None, host_name: str) -> None:
        """Announce a table to anyone who looks, or with None withdraw it."""
        table = None
        if advert and invite:
            title = rules_title(advert.rules)
            table = NearbyTable(invite, host_name, title, advert.free_seats, advert.started)
        if table != self._table:
            self._table = table
            self.announce()

    def meet(self, secret: bytes, port: int | None, *, looking: bool) -> None:
        """Show a regular table's members that we lead on `port`, and look for others who lead."""
        if not secret or (secret, port, looking) == self._meeting:
            return
        self._meeting = (secret, port, looking)
        self._sign_key = digest("meeting-key", secret)
        self._looking = looking
        self._sign = None
        if port:
            invite = Invite("", LobbyAddress("", port))
            self._sign = NearbyTable(invite, "", "", 0, False, lock(self._sign_key, self._me))
        self.announce()

    @property
    def leaders(self) -> dict[bytes, LobbyAddress]:
        """The others who show this regular table's sign, each with their lobby."""
        found = {}
        for table in self._nearby.signs:
            with suppress(WireError):  # It is another regular table's.
                key = unlock(self._sign_key, table.sign)
                if key != self._me and isinstance(table.invite.lobby, LobbyAddress):
                    found[key] = table.invite.lobby
        return found

    async def announce_table(self) -> None:
        await self._keep_announcing(lambda: self._table)

    async def announce_sign(self) -> None:
        await self._keep_announcing(lambda: self._sign)

    async def _keep_announcing(self, wanted: Callable[[], NearbyTable | None]) -> None:
        await self.until(wanted)
        from pitchnet_client.net.discovery import DiscoveryError, announcer

        try:
            async with announcer(self._bind) as announce:
                while True:
                    shown = wanted()
                    await announce(shown)
                    await self.until(lambda: wanted() != shown)  # noqa: B023
        except DiscoveryError as error:
            self._notify(f"{error} Guests need the invite.")

    async def look_for_signs(self) -> None:
        await self.until(lambda: self._looking)
        from pitchnet_client.net.discovery import DiscoveryError, browse

        with suppress(DiscoveryError):  # Announcing fails too, and says so.
            async with browse(self._bind) as self._nearby:
                await self.until(lambda: False)
