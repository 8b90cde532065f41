"""Direct links: the host listens and makes offers, and its guests dial."""

import asyncio
import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Final, NamedTuple

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.exceptions import WebSocketException

from pitchnet.errors import WireError
from pitchnet.identity import Identity
from pitchnet.table.mailbox import Allowance
from pitchnet.wire.invite import LobbyAddress
from pitchnet_client.net.addresses import literal, may_dial
from pitchnet_client.net.cipher import Cipher, Handshake, Offer, box_offer, unbox_offer
from pitchnet_client.net.sockets import SOCKET_OPTIONS, Socket, backoff, dial

LINK_PATH: Final = "/link"
_DIAL_SECONDS: Final = 2.5
_HANDSHAKE_SECONDS: Final = 5.0
_MAX_STRANGERS: Final = 32
_FIRST_TRIES: Final = 3
_LONGEST_BACKOFF_SECONDS: Final = 1.0
_FAILURES: Final = (OSError, EOFError, WebSocketException, WireError)

_log: Final = logging.getLogger(__name__)


class _Channel(NamedTuple):
    socket: Socket
    cipher: Cipher


class DirectLinks:
    def __init__(
        self,
        identity: Identity,
        code: str,
        on_payload: Callable[[bytes, bytes], None],
        on_change: Callable[[], None],
        *,
        loopback: bool,
    ) -> None:
        """`loopback` is whether the lobby is on this machine."""
        self.members: frozenset[bytes] = frozenset()
        self.channels: dict[bytes, _Channel] = {}
        self.offer: Offer | None = None
        """This client's own, while it listens."""
        self._identity = identity
        self._code = code
        self._on_payload = on_payload
        self._on_change = on_change
        self._loopback = loopback
        self._server: Server | None = None
        self._accepted: set[Socket] = set()
        self._diallers: dict[bytes, asyncio.Task[None]] = {}
        self._offers = Allowance(burst=8, per_second=0.2)

    def send(self, key: bytes, payload: bytes) -> bool:
        """Send over the link to that key, or give False if there is none."""
        if channel := self.channels.get(key):
            channel.socket.push(channel.cipher.seal(payload))
        return channel is not None

    async def close(self) -> None:
        for dialler in self._diallers.values():
            dialler.cancel()
        if self._server:
            self._server.close()
        await asyncio.gather(
            *self._diallers.values(),
            *(connection.hang_up() for connection in self._accepted),
            return_exceptions=True,
        )

    async def _carry(self, key: bytes, channel: _Channel) -> None:
        if stale := self.channels.get(key):
            stale.socket.drop()
        self.channels[key] = channel
        try:
            self._on_change()
            async for frame in channel.socket.frames():
                self._on_payload(key, channel.cipher.open(frame))
        except _FAILURES as error:
            _log.info("A direct link ended: %s", type(error).__name__)
        finally:
            if self.channels.get(key) is channel:
                del self.channels[key]
                self._on_change()

    # The host's side

    async def listen(self, address: str, port: int) -> None:
        """Listen there in place of anywhere else. Links that are up stay up."""
        if self._server:
            self._server.close(close_connections=False)
        self._server = self.offer = None
        self._server = await serve(
            self._accept,
            address,
            port,
            server_header=None,
            open_timeout=_HANDSHAKE_SECONDS,
            **SOCKET_OPTIONS,
        )
        bound = next(iter(self._server.sockets)).getsockname()
        self.offer = Offer(self._code, self._identity.key, (bound[0],), bound[1])

    def offer_for(self, guest: bytes) -> bytes | None:
        with suppress(WireError):
            return box_offer(self._identity, guest, self.offer) if self.offer else None
        return None

    async def _accept(self, accepted: ServerConnection) -> None:
        if len(self._accepted) - len(self.channels) >= _MAX_STRANGERS:
            return
        self._accepted.add(connection := Socket(accepted))
        try:
            async with asyncio.timeout(_HANDSHAKE_SECONDS):
                handshake = Handshake(self._identity, self._code, os.urandom(32))
                key, reply, cipher = handshake.answer(await connection.recv())
                if key not in self.members:
                    raise WireError("The caller has no seat.")
                connection.push(reply)
                cipher.open(await connection.recv())  # A replayed call cannot send this.
            await self._carry(key, _Channel(connection, cipher))
        except _FAILURES as error:
            _log.info("Refused a direct link: %s", type(error).__name__)
        finally:
            self._accepted.remove(connection)

    # A guest's side

    def hear_offer(self, sender: bytes, payload: bytes) -> bool:
        """Follow an offer, and give whether it was a member's true one."""
        if sender not in self.members or not self._offers.allows(sender, time.monotonic()):
            return False
        try:
            offer = unbox_offer(self._identity, sender, self._code, payload)
        except WireError:
            _log.warning("Dropped an offer of a direct link that does not open.")
            return False
        if earlier := self._diallers.get(sender):
            earlier.cancel()
        self._diallers[sender] = asyncio.create_task(self._keep_dialling(offer))
        return True

    async def _keep_dialling(self, offer: Offer) -> None:
        """Dial each address a few times, and one that has worked whenever its link is down."""
        allowed = (host for host in offer.addresses if may_dial(host, loopback=self._loopback))
        hosts = [str(literal(host)) for host in allowed]
        for host in hosts * _FIRST_TRIES:
            if await self._call(offer, host):
                for pause in backoff(_LONGEST_BACKOFF_SECONDS):
                    await asyncio.sleep(pause)
                    if offer.host not in self.members:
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
                await self._carry(offer.host, _Channel(connection, cipher))
            finally:
                await connection.hang_up()
            return True
        return False
