"""All of one client's ways to the others at its table: the room, and any direct links."""

import asyncio
from collections.abc import Iterable
from typing import Protocol

from pitchnet.wire import room as wire
from pitchnet.wire.invite import LobbyAddress
from pitchnet_client.net.addresses import is_loopback, one_address
from pitchnet_client.net.cipher import OFFER_PREFIX
from pitchnet_client.net.direct import DirectLinks
from pitchnet_client.net.lobby import Caller, LobbyConnection
from pitchnet_client.runtime.observable import Observable


class Receiver(Protocol):
    def receive(self, sender: bytes, payload: bytes) -> None: ...

    def links_changed(self, *, resync: bool) -> None:
        """`resync`: frames may have been lost, though the same keys may be in reach."""

    def notify(self, text: str, *, warning: bool = False) -> None: ...


class Links(Observable):
    def __init__(
        self, lobby: LobbyAddress, code: str, caller: Caller, *, allow_direct: bool
    ) -> None:
        super().__init__()
        self.room = LobbyConnection[wire.FromRoom](
            lobby, wire.room_path(code), caller, wire.decode_from_room
        )
        self.in_room: set[bytes] = set()
        self.relayed = False
        self._allow_direct = allow_direct
        self._direct = DirectLinks(
            caller.identity,
            code,
            self._pass_on,
            self._direct_changed,
            loopback=is_loopback(lobby.host),
        )
        self._me = caller.identity.key
        self._host: bytes | None = None
        self._invited = False
        self._offered: set[bytes] = set()
        self._offers_heard: dict[bytes, bytes] = {}
        self._receiver: Receiver | None = None

    @property
    def direct(self) -> frozenset[bytes]:
        return frozenset(self._direct.channels)

    @property
    def present(self) -> frozenset[bytes]:
        return self.direct | self.in_room

    @property
    def online(self) -> bool:
        return self.relayed or bool(self._direct.channels)

    def send(self, to: Iterable[bytes], payload: bytes) -> None:
        if relayed := tuple(key for key in to if not self._direct.send(key, payload)):
            self.room.send(wire.Send(relayed, payload))

    def seat(self, members: frozenset[bytes], host: bytes | None) -> None:
        """Who else has a seat, which is nobody for a client without one, and who hosts."""
        if (members, host) != (self._direct.members, self._host):
            self._direct.members, self._host = members, host
            self._take_offer()
            self.announce()

    def _take_offer(self) -> None:
        """A new host may make its offer before this client has missed the old one."""
        if self._host and (offer := self._offers_heard.pop(self._host, None)):
            self._invited |= self._direct.hear_offer(self._host, offer)

    async def run(self, receiver: Receiver) -> None:
        self._receiver = receiver
        await self.room.run(self)

    async def close(self) -> None:
        self._receiver = None
        await asyncio.gather(self._direct.close(), self.room.close())

    async def keep_offering(self, bind: str | None, port: int, *, opened_table: bool) -> None:
        """Whenever this client hosts. Only its creator knows that a table is for invited friends,
        so another seat offers only once it has had an offer itself."""
        self._invited |= opened_table
        listening_at = None
        while self._allow_direct:
            await self.until(lambda: self.relayed and self._invited and self._host == self._me)
            assert self.room.socket is not None
            address = one_address(bind) or self.room.socket.local_address[0]
            if address != listening_at:
                listening_at = address
                self._offered.clear()
                await self._listen(address, port)
            for guest in (self._direct.members & self.in_room) - self._offered - self.direct:
                self._offered.add(guest)
                if offer := self._direct.offer_for(guest):
                    self.room.send(wire.Send((guest,), offer))
            await self.changed()

    async def _listen(self, address: str, port: int) -> None:
        try:
            await self._direct.listen(address, port)
        except (OSError, UnicodeError):
            if self._receiver:
                self._receiver.notify(
                    f"Cannot listen for direct links on {address}, port {port}, "
                    "so the game goes through the lobby."
                )

    def hear(self, message: wire.FromRoom) -> None:
        match message:
            case wire.Delivery(sender, payload):
                if not payload.startswith(OFFER_PREFIX):
                    self._pass_on(sender, payload)
                elif self._allow_direct and sender in self._direct.members:
                    self._offers_heard[sender] = payload
                    self._take_offer()
            case wire.Entered(present):
                self.relayed = True
                self.in_room = {person.key for person in present}
                self._changed(resync=True)
            case wire.Arrived(key) if len(self.in_room) < wire.MAX_ROOM_MEMBERS:
                self.in_room.add(key)
                self._changed(resync=False)
            case wire.Left(key):
                self.in_room.discard(key)
                self._changed(resync=False)

    def lost(self) -> None:
        self.relayed = False
        self.in_room = set()
        self._changed(resync=False)

    def _pass_on(self, sender: bytes, payload: bytes) -> None:
        if self._receiver:
            self._receiver.receive(sender, payload)

    def _direct_changed(self) -> None:
        self._changed(resync=True)

    def _changed(self, *, resync: bool) -> None:
        self._offered &= self.in_room
        if self._receiver:
            self._receiver.links_changed(resync=resync)
        self.announce()
