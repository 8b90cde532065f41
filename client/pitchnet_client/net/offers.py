"""Links through a room, in which the host offers direct links that then take the room's place."""

import asyncio
from collections.abc import Iterable

from pitchnet.wire.invite import LobbyAddress
from pitchnet_client.net.addresses import is_loopback, one_address
from pitchnet_client.net.cipher import OFFER_PREFIX
from pitchnet_client.net.direct import DirectLinks
from pitchnet_client.net.links import Receiver
from pitchnet_client.net.lobby import Caller
from pitchnet_client.net.room import RoomLinks


class OfferingLinks(RoomLinks):
    def __init__(
        self,
        lobby: LobbyAddress,
        code: str,
        caller: Caller,
        bind: str | None,
        port: int,
        *,
        opened_table: bool,
    ) -> None:
        super().__init__(lobby, code, caller)
        self._direct = DirectLinks(
            caller.identity, code, self._pass_on, self._relink, loopback=is_loopback(lobby.host)
        )
        self._bind, self._port, self._me = bind, port, caller.identity.key
        self._host: bytes | None = None
        # Only its creator knows that a table is for invited friends, so another seat makes
        # offers only once it has had one itself.
        self._invited = opened_table
        self._offered: set[bytes] = set()
        self._offers_heard: dict[bytes, bytes] = {}

    def send(self, to: Iterable[bytes], payload: bytes) -> None:
        super().send((key for key in to if not self._direct.send(key, payload)), payload)

    def seat(self, members: frozenset[bytes], host: bytes | None) -> None:
        if (members, host) != (self._direct.members, self._host):
            self._direct.members, self._host = members, host
            self._take_offer()
            self.announce()

    async def run(self, receiver: Receiver) -> None:
        offering = asyncio.create_task(self._keep_offering(receiver))
        try:
            await super().run(receiver)
        finally:
            offering.cancel()

    async def close(self) -> None:
        await asyncio.gather(super().close(), self._direct.close())

    async def _keep_offering(self, receiver: Receiver) -> None:
        listening_at = None
        while True:
            await self.until(lambda: self.relayed and self._invited and self._host == self._me)
            assert self._room.socket is not None
            address = one_address(self._bind) or self._room.socket.local_host
            if address != listening_at:
                listening_at = address
                self._offered.clear()
                try:
                    await self._direct.listen(address, self._port)
                except (OSError, UnicodeError):
                    receiver.notify(
                        f"Cannot listen for direct links on {address}, port {self._port}, "
                        "so the game goes through the lobby."
                    )
            for guest in (self._direct.members & self.in_room) - self._offered - self.direct:
                self._offered.add(guest)
                if offer := self._direct.offer_for(guest):
                    super().send((guest,), offer)
            await self.changed()

    def _take_offer(self) -> None:
        """Follow the host's offer. A new host may make one before this client knows it as host."""
        if self._host and (offer := self._offers_heard.pop(self._host, None)):
            self._invited |= self._direct.hear_offer(self._host, offer)

    def _pass_on(self, sender: bytes, payload: bytes) -> None:
        if payload.startswith(OFFER_PREFIX) and sender in self._direct.members:
            self._offers_heard[sender] = payload
            self._take_offer()
        super()._pass_on(sender, payload)

    def _relink(self) -> None:
        self.direct = frozenset(self._direct.channels)
        self._changed(resync=True)

    def _changed(self, *, resync: bool) -> None:
        self._offered &= self.in_room
        super()._changed(resync=resync)
