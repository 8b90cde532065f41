"""Connections that never make the sender wait, and that soon notice when the far end is gone.

`Socket` holds that logic, and `WebSocket` puts it over a WebSocket. The functions after them dial
one, with the right certificates and proxy.
"""

import asyncio
import logging
import os
import random
import ssl
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator
from functools import partial
from typing import Any, Final
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import truststore
from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.connection import Connection
from websockets.asyncio.server import broadcast

from pitchnet.wire.codec import MAX_FRAME_BYTES

QUIET_SECONDS: Final = 2.0
"""How long a connection may be silent before it is pinged."""
PATIENCE_SECONDS: Final = 2.5
"""How much longer it may then stay silent before it is dropped."""
NEXT_ADDRESS_SECONDS: Final = 0.25
"""How long to dial one of a name's addresses before trying the next one as well."""
_TICK_SECONDS: Final = 0.5
_FRAME_OVERHEAD_BYTES: Final = 32
_MAX_UNREAD_BYTES: Final = 8 * 2**20
"""The connection is dropped once the far end is this far behind in reading."""

SOCKET_OPTIONS: Final[dict[str, Any]] = {
    "compression": None,
    "max_size": MAX_FRAME_BYTES,
    "ping_interval": None,
    "close_timeout": 1.0,
    "write_limit": 4 * _MAX_UNREAD_BYTES,  # Never reached, so pings and closing never wait on it.
    # websockets would write its tracebacks over the screen.
    "logger": logging.Logger("pitchnet_client.websockets", logging.CRITICAL + 1),
}


class Socket(ABC):
    """A connection that carries whole frames, and drops itself if it goes silent or stops reading.

    A subclass supplies the transport: `recv`, `_send`, `_ping` and `_close`.
    """

    local_host = ""
    """This end's IP address, if the transport has one."""

    def __init__(self) -> None:
        self.fell_silent = False
        """Whether `frames` ended because the far end stopped answering."""
        self._silent_seconds = 0.0
        self._pushed_bytes = 0
        self._read_bytes = 0
        """How many of the pushed bytes the far end is known to have read."""
        self._pinging = False
        self._closing: asyncio.Task[None] | None = None

    @abstractmethod
    async def recv(self) -> bytes | str:
        """Return the next frame. Cancelling the call loses no frame."""

    @abstractmethod
    def _send(self, frame: bytes) -> None: ...

    @abstractmethod
    async def _ping(self) -> asyncio.Future[Any]:
        """Send a ping, and return a future for its pong."""

    @abstractmethod
    async def _close(self) -> None: ...

    def push(self, frame: bytes) -> None:
        """Send a frame without waiting. It is lost if the connection is closing or breaks."""
        if self._may_write(len(frame)):
            self._send(frame)

    def _may_write(self, size: int) -> bool:
        """Count `size` more bytes as sent, and return whether they may be written.

        The connection is dropped if the far end has stopped reading.
        """
        self._pushed_bytes += size + _FRAME_OVERHEAD_BYTES
        if self._pushed_bytes - self._read_bytes > _MAX_UNREAD_BYTES:
            self.drop()
        return not self._closing

    async def caught_up(self) -> None:
        """Wait until the far end has read all that was pushed. Raises if the connection ends."""
        pong = await self._ping()
        pong.add_done_callback(partial(self._on_pong, self._pushed_bytes))
        await asyncio.shield(pong)

    @property
    def _is_behind(self) -> bool:
        """Whether so much is unconfirmed that it is time to ask, by a ping, what has been read."""
        return self._pushed_bytes - self._read_bytes > _MAX_UNREAD_BYTES / 8

    async def frames(
        self, quiet_seconds: float = QUIET_SECONDS, patience_seconds: float = PATIENCE_SECONDS
    ) -> AsyncIterator[bytes | str]:
        """Yield each frame that arrives, until the connection is dropped or goes silent.

        After `quiet_seconds` of silence the far end is pinged, and after `patience_seconds` more
        the connection is dropped.
        """
        # Counting ticks, not reading a clock, keeps a stall of our own from looking like silence.
        while not self._closing and self._silent_seconds < quiet_seconds + patience_seconds:
            if not self._pinging and (self._silent_seconds >= quiet_seconds or self._is_behind):
                self._pinging = True
                pong = await self._ping()
                pong.add_done_callback(partial(self._on_pong, self._pushed_bytes))
            try:
                async with asyncio.timeout(_TICK_SECONDS):
                    frame = await self.recv()
            except TimeoutError:
                self._silent_seconds += _TICK_SECONDS
            else:
                self._silent_seconds = 0.0
                yield frame
        self.fell_silent = not self._closing
        self.drop()

    def _on_pong(self, pushed_bytes: int, pong: asyncio.Future[Any]) -> None:
        """Note that the far end is alive, and has read the `pushed_bytes` sent before the ping."""
        if not pong.cancelled() and not pong.exception():
            self._pinging = False
            self._silent_seconds = 0.0
            self._read_bytes = pushed_bytes

    def drop(self) -> None:
        """Close in the background, since a dead connection takes a second to give up on."""
        self._closing = self._closing or asyncio.create_task(self._close())

    async def hang_up(self) -> None:
        """Close the connection, waiting briefly so that what was pushed can arrive."""
        if not self._closing:
            await self._close()


class WebSocket(Socket):
    """A `Socket` over a connection of the `websockets` library."""

    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self.local_host = (connection.local_address or ("",))[0]
        self._connection = connection

    async def recv(self) -> bytes | str:
        return await self._connection.recv()

    def _send(self, frame: bytes) -> None:
        broadcast([self._connection], frame)  # Unlike `send`, this never waits.

    async def _ping(self) -> asyncio.Future[Any]:
        return asyncio.ensure_future(await self._connection.ping())

    async def _close(self) -> None:
        await self._connection.close()


def backoff(longest_seconds: float) -> Iterator[float]:
    """Yield ever longer pauses, up to `longest_seconds`, for use between attempts.

    They are random, so that clients do not all come back at once.
    """
    seconds = 0.1
    while True:
        yield random.uniform(seconds / 2, seconds)
        seconds = min(2 * seconds, longest_seconds)


def tls_context() -> ssl.SSLContext:
    """Return a context that trusts the system's certificates, or those of `SSL_CERT_FILE`."""
    if os.environ.get("SSL_CERT_FILE"):
        return ssl.create_default_context()
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def proxy_for(url: str) -> str | None:
    """Return the environment's proxy for this URL, if any. A web proxy is preferred to SOCKS.

    websockets would take `socks_proxy` first, though that is often set for some other program.
    """
    parts = urlsplit(url)
    if proxy_bypass(parts.netloc):
        return None
    proxies = getproxies()
    kinds = ("wss", "https") if parts.scheme == "wss" else ("ws", "https", "http")
    for kind in kinds:
        if proxy := proxies.get(kind):
            return proxy if "://" in proxy else f"http://{proxy}"
    socks = proxies.get("socks")
    if not socks:
        return None
    # Systems and desktops write a SOCKS proxy with no scheme, or with one that names no version.
    scheme, _, address = socks.rpartition("://")
    return f"socks5h://{address}" if scheme in ("", "http", "socks") else socks


async def connect_websocket(
    url: str, tls: ssl.SSLContext | None, through_proxy: bool, **changes: Any
) -> ClientConnection:
    """Open a connection of the `websockets` library, with `changes` to the usual options.

    With `through_proxy`, the environment's proxy is used if it sets one.
    """
    parts = urlsplit(url)
    # With the address fixed, no redirect can send this client to one that nobody checked.
    route: dict[str, Any] = {"proxy": None, "host": parts.hostname, "port": parts.port or 443}
    proxy = proxy_for(url) if through_proxy else None
    if proxy:
        route = {"proxy": proxy}
    return await connect(
        url,
        ssl=tls,
        user_agent_header=None,
        happy_eyeballs_delay=NEXT_ADDRESS_SECONDS,
        **SOCKET_OPTIONS | route | changes,
    )


async def dial(
    url: str, seconds: float, tls: ssl.SSLContext | None = None, through_proxy: bool = False
) -> Socket:
    """Connect to a WebSocket URL within `seconds`, and return the connection as a `Socket`."""
    return WebSocket(await connect_websocket(url, tls, through_proxy, open_timeout=seconds))
