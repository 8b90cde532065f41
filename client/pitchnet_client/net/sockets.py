"""WebSockets that never make the sender wait, and that notice soon when the far end is gone."""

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
PATIENCE_SECONDS: Final = 2.5
NEXT_ADDRESS_SECONDS: Final = 0.25
"""How long one address of a name is dialled alone, so that a dead one costs little."""
_TICK_SECONDS: Final = 0.5
_FRAME_OVERHEAD_BYTES: Final = 32
_MAX_UNREAD_BYTES: Final = 8 * 2**20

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
    """A connection that carries whole frames."""

    local_host = ""

    def __init__(self) -> None:
        self.fell_silent = False
        self._silent_seconds = 0.0
        self._pushed_bytes = self._read_bytes = 0
        self._pinging = False
        self._closing: asyncio.Task[None] | None = None

    @abstractmethod
    async def recv(self) -> bytes | str:
        """Give the next frame. Cancelling this loses none."""

    @abstractmethod
    def _send(self, frame: bytes) -> None: ...

    @abstractmethod
    async def _ping(self) -> asyncio.Future[Any]:
        """Send a ping, and give a future for its pong."""

    @abstractmethod
    async def _close(self) -> None: ...

    def push(self, frame: bytes) -> None:
        """Send now, or lose the frame with the connection."""
        if self._may_write(len(frame)):
            self._send(frame)

    def _may_write(self, size: int) -> bool:
        """Count a frame, and drop a connection whose far end has stopped reading."""
        self._pushed_bytes += size + _FRAME_OVERHEAD_BYTES
        if self._pushed_bytes - self._read_bytes > _MAX_UNREAD_BYTES:
            self.drop()
        return not self._closing

    async def caught_up(self) -> None:
        """Wait until the far end has read all that was pushed. Raises if the connection ends."""
        pong = await self._ping()
        pong.add_done_callback(partial(self._answered, self._pushed_bytes))
        await asyncio.shield(pong)

    @property
    def _is_behind(self) -> bool:
        return self._pushed_bytes - self._read_bytes > _MAX_UNREAD_BYTES / 8

    async def frames(
        self, quiet_seconds: float = QUIET_SECONDS, patience_seconds: float = PATIENCE_SECONDS
    ) -> AsyncIterator[bytes | str]:
        """Give each frame. Ping when it is quiet, and end when that brings nothing."""
        # Counting ticks, not reading a clock, keeps a stall of our own from looking like silence.
        while not self._closing and self._silent_seconds < quiet_seconds + patience_seconds:
            if not self._pinging and (self._silent_seconds >= quiet_seconds or self._is_behind):
                self._pinging = True
                pong = await self._ping()
                pong.add_done_callback(partial(self._answered, self._pushed_bytes))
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

    def _answered(self, pushed_bytes: int, pong: asyncio.Future[Any]) -> None:
        """A pong shows that the far end has read all that was pushed before its ping."""
        if not pong.cancelled() and not pong.exception():
            self._pinging, self._silent_seconds, self._read_bytes = False, 0.0, pushed_bytes

    def drop(self) -> None:
        """Close in the background, since a dead connection takes a second to give up on."""
        self._closing = self._closing or asyncio.create_task(self._close())

    async def hang_up(self) -> None:
        """Close, and give what was pushed a moment to arrive."""
        if not self._closing:
            await self._close()


class WebSocket(Socket):
    def __init__(self, connection: Connection) -> None:
        super().__init__()
        self.local_host = (connection.local_address or ("",))[0]
        self._connection = connection

    async def recv(self) -> bytes | str:
        return await self._connection.recv()

    def _send(self, frame: bytes) -> None:
        broadcast([self._connection], frame)

    async def _ping(self) -> asyncio.Future[Any]:
        return asyncio.ensure_future(await self._connection.ping())

    async def _close(self) -> None:
        await self._connection.close()


def backoff(longest_seconds: float) -> Iterator[float]:
    """Give growing pauses. They are random, so that clients do not all come back at once."""
    seconds = 0.1
    while True:
        yield random.uniform(seconds / 2, seconds)
        seconds = min(2 * seconds, longest_seconds)


def tls_context() -> ssl.SSLContext:
    """Trust the system's certificates, or else those in the file that `SSL_CERT_FILE` names."""
    if os.environ.get("SSL_CERT_FILE"):
        return ssl.create_default_context()
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def proxy_for(url: str) -> str | None:
    """Give the proxy that the environment sets for this address: a web proxy before a SOCKS one.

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
    if not (socks := proxies.get("socks")):
        return None
    # Systems and desktops write a SOCKS proxy with no scheme, or with one that names no version.
    scheme, _, address = socks.rpartition("://")
    return f"socks5h://{address}" if scheme in ("", "http", "socks") else socks


async def connect_websocket(
    url: str, tls: ssl.SSLContext | None, through_proxy: bool, **changes: Any
) -> ClientConnection:
    """Connect. `through_proxy` obeys the environment's proxy settings, if it has any."""
    parts = urlsplit(url)
    # With the address fixed, no redirect can send this client to one that nobody checked.
    route: dict[str, Any] = {"proxy": None, "host": parts.hostname, "port": parts.port or 443}
    if through_proxy and (proxy := proxy_for(url)):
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
    return WebSocket(await connect_websocket(url, tls, through_proxy, open_timeout=seconds))
