"""Announces a party on the LAN by multicast DNS, and finds a regular table's other hosts there.

There are two announcements. The *table* is public, and lets anyone nearby join. The *sign* is a
leader's key, encrypted so that only the members of its regular table can read it.
"""

from collections.abc import Callable
from contextlib import suppress

from pitchnet.errors import WireError
from pitchnet.identity import digest
from pitchnet.rules import rules_title
from pitchnet.wire.hall import Advert
from pitchnet.wire.invite import Invite, LobbyAddress
from pitchnet_client.net.cipher import decrypt_shared, encrypt_shared
from pitchnet_client.net.nearby import Nearby, NearbyTable
from pitchnet_client.runtime.observable import Observable


class LanDiscovery(Observable):
    """Holds what a `LanVenue` announces and has found.

    The venue runs the three coroutines as tasks. Each touches the network only once `set_table`
    or `set_meeting` has given it something to announce or to look for.
    """

    def __init__(self, bind: str | None, own_key: bytes, notify: Callable[[str], None]) -> None:
        super().__init__()
        self._bind = bind
        self._own_key = own_key
        self._notify = notify
        self._table: NearbyTable | None = None
        self._sign: NearbyTable | None = None
        self._meeting_arguments: tuple[bytes, int | None, bool] | None = None
        """Those of the last call of `set_meeting`."""
        self._cipher_key = b""
        self._is_looking = False
        self._nearby = Nearby()

    def set_table(self, advert: Advert | None, invite: Invite | None, host_name: str) -> None:
        """Set the table that is announced to anyone who looks. None withdraws it."""
        table = None
        if advert and invite:
            title = rules_title(advert.rules)
            table = NearbyTable(invite, host_name, title, advert.free_seats, advert.started)
        if table != self._table:
            self._table = table
            self.announce()

    def set_meeting(self, secret: bytes, port: int | None, *, looking: bool) -> None:
        """Set what is announced and sought for the regular table with this secret.

        With a `port`, a sign says that this client leads there. Once `looking` has been true,
        others' signs are gathered. With no secret there is no regular table, and nothing is done.
        """
        arguments = (secret, port, looking)
        if not secret or arguments == self._meeting_arguments:
            return
        self._meeting_arguments = arguments
        self._cipher_key = digest("meeting-key", secret)
        self._is_looking = looking
        self._sign = None
        if port:
            invite = Invite("", LobbyAddress("", port))  # The finder sees our address for itself.
            locked_key = encrypt_shared(self._cipher_key, self._own_key)
            self._sign = NearbyTable(invite, "", "", 0, False, locked_key)
        self.announce()

    @property
    def leaders(self) -> dict[bytes, LobbyAddress]:
        """By key, the lobby of each other member who shows this regular table's sign."""
        found = {}
        for table in self._nearby.signs:
            with suppress(WireError):  # The sign is another regular table's.
                key = decrypt_shared(self._cipher_key, table.sign)
                if key != self._own_key and isinstance(table.invite.lobby, LobbyAddress):
                    found[key] = table.invite.lobby
        return found

    async def announce_table(self) -> None:
        """Keep the table's announcement up to date, until cancelled."""
        await self._keep_announcing(lambda: self._table)

    async def announce_sign(self) -> None:
        """Keep the sign's announcement up to date, until cancelled."""
        await self._keep_announcing(lambda: self._sign)

    async def _keep_announcing(self, wanted: Callable[[], NearbyTable | None]) -> None:
        await self.until(wanted)
        from pitchnet_client.net.discovery import DiscoveryError, announcer

        try:
            async with announcer(self._bind) as publish:
                while True:
                    shown = wanted()
                    await publish(shown)
                    await self.until(lambda: wanted() != shown)  # noqa: B023
        except DiscoveryError as error:
            self._notify(f"{error} Guests need the invite.")

    async def look_for_signs(self) -> None:
        """Gather the signs on the LAN for `leaders`, until cancelled."""
        await self.until(lambda: self._is_looking)
        from pitchnet_client.net.discovery import DiscoveryError, browse

        with suppress(DiscoveryError):  # Announcing fails too, and says so.
            async with browse(self._bind) as nearby:
                self._nearby = nearby
                await self.until(lambda: False)
