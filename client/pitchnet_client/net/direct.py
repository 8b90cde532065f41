"""Direct links between a host and its guests, which bypass the lobby.

The host listens on a port, and sends each guest an encrypted offer of that address through the
room. The guest dials it, and the two prove their keys. A message goes over a direct link where
there is one, and otherwise through the room. See docs/link-protocol.md.
"""

import asyncio
import logging
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Final, NamedTuple

from websockets import Server, ServerConnection, WebSocketException, serve

from pitchnet.errors import WireError
from pitchnet.table.peer.rate_limit import RateLimiter
from pitchnet.wire.invite import LobbyAddress
from pitchnet_client.net.addresses import bound_address, is_loopback, may_dial, parse_ip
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
_MAX_HANDSHAKES: Final = 32
_FIRST_TRIES: Final = 3
_LONGEST_BACKOFF_SECONDS: Final = 1.0
_FAILURES: Final = (OSError, EOFError, WebSocketException, WireError)

_log: Final = logging.getLogger(__name__)


class _Link(NamedTuple):
    """A direct link whose handshake is done."""

    connection: Socket
    cipher: Cipher


class DirectLinks(RoomLinks):
    """A room's links, with direct links added wherever they can be made.

    It acts as the host or as a guest according to what `seat` last told it.
    """

    def __init__(
        self,
        lobby: LobbyAddress,
        code: str,
        caller: Caller,
        bind: str | None,
        port: int,
        opened: bool,
    ) -> None:
        """Prepare to listen on `bind` and `port`, should this client be the host.

        `opened` is whether this client opened the table. Only that client knows that the table is
        for invited friends, so any other makes offers only after it has received one itself.
        """
        super().__init__(lobby, code, caller)
        self.offer: Offer | None = None
        """The offer that this client makes, while it is listening."""
        self._identity = caller.identity
        self._code = code
        self._may_dial_loopback = is_loopback(lobby.host)
        self._bind = bind
        self._port = port
        self._may_offer = opened
        self._members: frozenset[bytes] = frozenset()
        self._host: bytes | None = None
        self._links: dict[bytes, _Link] = {}
        self._server: Server | None = None
        self._tasks: dict[bytes, asyncio.Task[None]] = {}
        """The task that dials each host, and under this client's own key the one that offers."""
        self._offered_to: set[bytes] = set()
        self._pending_offers: dict[bytes, bytes] = {}
        """The latest offer from each seat that has not been followed yet, still encrypted."""
        self._offer_limit = RateLimiter(burst=8, per_second=0.2)

    def send(self, to: Iterable[bytes], payload: bytes) -> None:
        """Send a payload directly to each key that has a link, and to the rest through the room."""
        through_room = []
        for key in to:
            if link := self._links.get(key):
                link.connection.push(link.cipher.seal(payload))
            else:
                through_room.append(key)
        super().send(through_room, payload)

    def seat(self, members: frozenset[bytes], host: bytes | None) -> None:
        """Set the other seats' keys and the host's, which decide who may link and who offers."""
        if (members, host) != (self._members, self._host):
            self._members = members
            self._host = host
            self._follow_offer()
            self.announce()

    async def run(self, receiver: Receiver) -> None:
        """Pass what arrives to `receiver`, and offer links while hosting, until cancelled."""
        self._tasks[self._identity.key] = asyncio.create_task(self._keep_offering(receiver))
        await super().run(receiver)

    async def close(self) -> None:
        """Stop listening and dialling, and close every link and the room's connection."""
        for task in self._tasks.values():
            task.cancel()
        if self._server:
            self._server.close()
        hang_ups = [link.connection.hang_up() for link in self._links.values()]
        await asyncio.gather(
            super().close(), *self._tasks.values(), *hang_ups, return_exceptions=True
        )

    def _report_change(self, *, resync: bool) -> None:
        self.direct = frozenset(self._links)
        self._offered_to &= self.in_room
        super()._report_change(resync=resync)

    async def _run_link(self, key: bytes, connection: Socket, cipher: Cipher) -> None:
        """Use a connection as the link to `key`, in place of any earlier one, until it ends."""
        if key in self._links:
            self._links[key].connection.drop()
        link = _Link(connection, cipher)
        self._links[key] = link
        try:
            self._report_change(resync=True)
            async for frame in connection.frames():
                self._pass_on(key, cipher.open(frame))
        except _FAILURES as error:
            _log.info("A direct link ended: %s", type(error).__name__)
        finally:
            if self._links.get(key) is link:
                del self._links[key]
                self._report_change(resync=True)

    # The host's side

    async def _keep_offering(self, receiver: Receiver) -> None:
        """Listen whenever this client is the host, and make an offer to each unlinked guest."""
        me = self._identity.key
        listening_at = None
        while await self.until(lambda: self.relayed and self._may_offer and self._host == me):
            address = bound_address(self._bind) or self.local_host
            if address != listening_at:
                listening_at = address
                try:
                    await self._listen(address)
                except (OSError, UnicodeError):
                    receiver.notify(
                        f"Cannot listen for direct links on {address}, port {self._port}, "
                        "so the game goes through the lobby."
                    )
            for guest in (self._members & self.in_room) - self._offered_to - self.direct:
                self._offered_to.add(guest)
                if self.offer:
                    with suppress(WireError):  # Not every key can be boxed for.
                        super().send((guest,), box_offer(self._identity, guest, self.offer))
            await self.changed()

    async def _listen(self, address: str) -> None:
        """Listen on `address` instead of any earlier one. Existing links stay up."""
        if self._server:
            self._server.close(close_connections=False)
        self._server = None
        self.offer = None
        self._offered_to = set()
        options: dict[str, Any] = {"server_header": None, "open_timeout": _HANDSHAKE_SECONDS}
        self._server = await serve(self._accept, address, self._port, **options, **SOCKET_OPTIONS)
        bound_host, bound_port, *_ = next(iter(self._server.sockets)).getsockname()
        self.offer = Offer(self._code, self._identity.key, (bound_host,), bound_port)

    async def _accept(self, accepted: ServerConnection) -> None:
        """Answer a guest's handshake, and run the link if that guest has a seat."""
        if not self._server:
            return
        unfinished_handshakes = len(self._server.connections) - len(self._links)
        if unfinished_handshakes > _MAX_HANDSHAKES:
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
            await self._run_link(key, connection, cipher)
        except _FAILURES as error:
            _log.info("Refused a direct link: %s", type(error).__name__)

    # A guest's side

    def _pass_on(self, sender: bytes, payload: bytes) -> None:
        if payload.startswith(OFFER_PREFIX) and sender in self._members:
            self._pending_offers[sender] = payload
            self._follow_offer()
        super()._pass_on(sender, payload)

    def _follow_offer(self) -> None:
        """Start dialling the host, if an offer from the host is pending.

        Offers from other seats stay pending, because a new host may make one before this client
        knows that the host has changed.
        """
        host = self._host or b""
        payload = self._pending_offers.pop(host, None)
        if not (payload and self._offer_limit.allows(host, time.monotonic())):
            return
        try:
            offer = unbox_offer(self._identity, host, self._code, payload)
        except WireError:
            _log.warning("Dropped an offer of a direct link that does not open.")
            return
        if earlier := self._tasks.get(host):
            earlier.cancel()
        self._tasks[host] = asyncio.create_task(self._keep_dialling(offer))
        self._may_offer = True

    async def _keep_dialling(self, offer: Offer) -> None:
        """Try each offered address a few times. Redial one that works whenever its link drops."""
        allowed = (
            host for host in offer.addresses if may_dial(host, loopback=self._may_dial_loopback)
        )
        hosts = [str(parse_ip(host)) for host in allowed]
        for host in hosts * _FIRST_TRIES:
            if await self._dial_and_run(offer, host):
                for pause in backoff(_LONGEST_BACKOFF_SECONDS):
                    await asyncio.sleep(pause)
                    if offer.host not in self._members:
                        return
                    await self._dial_and_run(offer, host)
            await asyncio.sleep(_LONGEST_BACKOFF_SECONDS)

    async def _dial_and_run(self, offer: Offer, host: str) -> bool:
        """Dial one address, and run the link until it ends. Return False if none was made."""
        url = LobbyAddress(host, offer.port).url + LINK_PATH
        with suppress(*_FAILURES):
            connection = await dial(url, _DIAL_SECONDS)
            try:
                handshake = Handshake(self._identity, self._code, os.urandom(32))
                connection.push(handshake.call(offer.host))
                async with asyncio.timeout(_HANDSHAKE_SECONDS):
                    cipher = handshake.finish(offer.host, await connection.recv())
                connection.push(cipher.seal(b""))  # This proves that the call was no replay.
                await self._run_link(offer.host, connection, cipher)
            finally:
                await connection.hang_up()
            return True
        return False
