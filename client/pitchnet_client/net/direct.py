"""Direct links, which take the room's place: the host listens and offers, and its guests dial."""

import asyncio
import logging
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Final

from websockets import Server, ServerConnection, WebSocketException, serve

from pitchnet.errors import WireError
from pitchnet.table.peer.mailbox import Allowance
from pitchnet.wire.invite import LobbyAddress
from pitchnet_client.net.addresses import is_loopback, literal, may_dial, one_address
from pitchnet_client.net.cipher import (
    OFFER_PREFIX,
    Cipher,
    Handshake,
    Offer,
    box_offer,
    unbox_offer,
)
from pitchnet_client.net.links import Caller, Receiver
from pitchnet_client.net.room import RoomLinks
from pitchnet_client.net.sockets import SOCKET_OPTIONS, Socket, WebSocket, backoff, dial

LINK_PATH: Final = "/link"
_DIAL_SECONDS: Final = 2.5
_HANDSHAKE_SECONDS: Final = 5.0
_MAX_STRANGERS: Final = 32
_FIRST_TRIES: Final = 3
_LONGEST_BACKOFF_SECONDS: Final = 1.0
_FAILURES: Final = (OSError, EOFError, WebSocketException, WireError)

_log: Final = logging.getLogger(__name__)


class DirectLinks(RoomLinks):
    def __init__(
        self,
        lobby: LobbyAddress,
        code: str,
        caller: Caller,
        bind: str | None,
        port: int,
        opened: bool,
    ) -> None:
        """`opened` is whether this client opened the table. Only then does it know that the table
        is for invited friends, so another seat makes offers only once it has had one itself."""
        super().__init__(lobby, code, caller)
        self.offer: Offer | None = None
        """This client's own, while it listens."""
        self._identity, self._code, self._loopback = caller.identity, code, is_loopback(lobby.host)
        self._bind, self._port, self._invited = bind, port, opened
        self._members: frozenset[bytes] = frozenset()
        self._host: bytes | None = None
        self._channels: dict[bytes, tuple[Socket, Cipher]] = {}
        self._server: Server | None = None
        self._tasks: dict[bytes, asyncio.Task[None]] = {}
        """The task that dials each host, and under this client's own key the one that offers."""
        self._offered: set[bytes] = set()
        self._offers_heard: dict[bytes, bytes] = {}
        self._offers_followed = Allowance(burst=8, per_second=0.2)

    def send(self, to: Iterable[bytes], payload: bytes) -> None:
        keys = tuple(to)
        for connection, cipher in filter(None, map(self._channels.get, keys)):
            connection.push(cipher.seal(payload))
        super().send((key for key in keys if key not in self._channels), payload)

    def seat(self, members: frozenset[bytes], host: bytes | None) -> None:
        if (members, host) != (self._members, self._host):
            self._members, self._host = members, host
            self._follow_offer()
            self.announce()

    async def run(self, receiver: Receiver) -> None:
        self._tasks[self._identity.key] = asyncio.create_task(self._keep_offering(receiver))
        await super().run(receiver)

    async def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()
        if self._server:
            self._server.close()
        ends = [connection.hang_up() for connection, _ in self._channels.values()]
        await asyncio.gather(super().close(), *self._tasks.values(), *ends, return_exceptions=True)

    def _changed(self, *, resync: bool) -> None:
        self.direct = frozenset(self._channels)
        self._offered &= self.in_room
        super()._changed(resync=resync)

    async def _carry(self, key: bytes, connection: Socket, cipher: Cipher) -> None:
        if key in self._channels:
            self._channels[key][0].drop()
        self._channels[key] = channel = (connection, cipher)
        try:
            self._changed(resync=True)
            async for frame in connection.frames():
                self._pass_on(key, cipher.open(frame))
        except _FAILURES as error:
            _log.info("A direct link ended: %s", type(error).__name__)
        finally:
            if self._channels.get(key) is channel:
                del self._channels[key]
                self._changed(resync=True)

    # The host's side

    async def _keep_offering(self, receiver: Receiver) -> None:
        me, listening_at = self._identity.key, None
        while await self.until(lambda: self.relayed and self._invited and self._host == me):
            address = one_address(self._bind) or self.local_host
            if address != listening_at:
                listening_at = address
                try:
                    await self._listen(address)
                except (OSError, UnicodeError):
                    receiver.notify(
                        f"Cannot listen for direct links on {address}, port {self._port}, "
                        "so the game goes through the lobby."
                    )
            for guest in (self._members & self.in_room) - self._offered - self.direct:
                self._offered.add(guest)
                if self.offer:
                    with suppress(WireError):  # Not every key can be boxed for.
                        super().send((guest,), box_offer(self._identity, guest, self.offer))
            await self.changed()

    async def _listen(self, address: str) -> None:
        """Listen there in place of anywhere else. Links that are up stay up."""
        if self._server:
            self._server.close(close_connections=False)
        self._server, self.offer, self._offered = None, None, set()
        options: dict[str, Any] = {"server_header": None, "open_timeout": _HANDSHAKE_SECONDS}
        self._server = await serve(self._accept, address, self._port, **options, **SOCKET_OPTIONS)
        bound = next(iter(self._server.sockets)).getsockname()
        self.offer = Offer(self._code, self._identity.key, (bound[0],), bound[1])

    async def _accept(self, accepted: ServerConnection) -> None:
        if not self._server or len(self._server.connections) - len(self._channels) > _MAX_STRANGERS:
            return
        connection = WebSocket(accepted)
        try:
            async with asyncio.timeout(_HANDSHAKE_SECONDS):
                handshake = Handshake(self._identity, self._code, os.urandom(32))
                key, reply, cipher = handshake.answer(await connection.recv())
                if key not in self._members:
                    raise WireError("The caller has no seat.")
                connection.push(reply)
                cipher.open(await connection.recv())  # A replayed call cannot send this.
            await self._carry(key, connection, cipher)
        except _FAILURES as error:
            _log.info("Refused a direct link: %s", type(error).__name__)

    # A guest's side

    def _pass_on(self, sender: bytes, payload: bytes) -> None:
        if payload.startswith(OFFER_PREFIX) and sender in self._members:
            self._offers_heard[sender] = payload
            self._follow_offer()
        super()._pass_on(sender, payload)

    def _follow_offer(self) -> None:
        """Follow the host's offer. A new host may make one before this client knows it as host."""
        host = self._host or b""
        payload = self._offers_heard.pop(host, None)
        if not (payload and self._offers_followed.allows(host, time.monotonic())):
            return
        try:
            offer = unbox_offer(self._identity, host, self._code, payload)
        except WireError:
            _log.warning("Dropped an offer of a direct link that does not open.")
            return
        if earlier := self._tasks.get(host):
            earlier.cancel()
        self._tasks[host], self._invited = asyncio.create_task(self._keep_dialling(offer)), True

    async def _keep_dialling(self, offer: Offer) -> None:
        """Dial each address a few times, and one that has worked whenever its link is down."""
        allowed = (host for host in offer.addresses if may_dial(host, loopback=self._loopback))
        hosts = [str(literal(host)) for host in allowed]
        for host in hosts * _FIRST_TRIES:
            if await self._call(offer, host):
                for pause in backoff(_LONGEST_BACKOFF_SECONDS):
                    await asyncio.sleep(pause)
                    if offer.host not in self._members:
                        return
                    await self._call(offer, host)
            await asyncio.sleep(_LONGEST_BACKOFF_SECONDS)

    async def _call(self, offer: Offer, host: str) -> bool:
        """Carry a link for as long as it lasts. False if none came about."""
        url = LobbyAddress(host, offer.port).url + LINK_PATH
        with suppress(*_FAILURES):
            connection = await dial(url, _DIAL_SECONDS)
            try:
                handshake = Handshake(self._identity, self._code, os.urandom(32))
                connection.push(handshake.call(offer.host))
                async with asyncio.timeout(_HANDSHAKE_SECONDS):
                    cipher = handshake.finish(offer.host, await connection.recv())
                connection.push(cipher.seal(b""))
                await self._carry(offer.host, connection, cipher)
            finally:
                await connection.hang_up()
            return True
        return False
