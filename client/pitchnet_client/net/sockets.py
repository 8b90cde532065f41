"""WebSockets that never make the sender wait, and that notice soon when the far end is gone."""

import asyncio
import logging
import random
import ssl
from collections.abc import AsyncIterator, Iterator
from functools import partial
from typing import Any, Final
from urllib.parse import urlsplit
from urllib.request import getproxies

from websockets.asyncio.client import connect
from websockets.asyncio.connection import Connection
from websockets.asyncio.server import broadcast
from websockets.protocol import State

from pitchnet.wire.codec import MAX_FRAME_BYTES

QUIET_SECONDS: Final = 2.0
PATIENCE_SECONDS: Final = 2.5
_TICK_SECONDS: Final = 0.5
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


class Socket:
    def __init__(self, connection: Connection) -> None:
        self.local_host: str = (connection.local_address or ("",))[0]
        self.silent_seconds = 0.0
        self.recv = connection.recv
        self._connection = connection
        self._pushed_bytes = self._read_bytes = 0
        self._pinging = False
        self._closing: asyncio.Task[None] | None = None

    def push(self, frame: bytes) -> None:
        """Send now, or lose the frame with the connection."""
        self._pushed_bytes += len(frame)
        if self._pushed_bytes - self._read_bytes > _MAX_UNREAD_BYTES:
            self.drop()
        else:
            broadcast([self._connection], frame)

    async def drain(self) -> None:
        """Wait until the far end has read what was pushed, if that is much, or is gone."""
        while self._is_behind and self._connection.state is State.OPEN:
            await asyncio.sleep(_TICK_SECONDS / 10)

    @property
    def _is_behind(self) -> bool:
        return self._pushed_bytes - self._read_bytes > _MAX_UNREAD_BYTES / 8

    async def frames(
        self, quiet_seconds: float = QUIET_SECONDS, patience_seconds: float = PATIENCE_SECONDS
    ) -> AsyncIterator[bytes | str]:
        """Give each frame. Ping when it is quiet, and end when that brings nothing."""
        # Counting ticks, not reading a clock, keeps a stall of our own from looking like silence.
        while not self._closing and self.silent_seconds < quiet_seconds + patience_seconds:
            if not self._pinging and (self.silent_seconds >= quiet_seconds or self._is_behind):
                self._pinging = True
                pong = asyncio.ensure_future(await self._connection.ping())
                pong.add_done_callback(partial(self._answered, self._pushed_bytes))
            try:
                async with asyncio.timeout(_TICK_SECONDS):
                    frame = await self.recv()
            except TimeoutError:
                self.silent_seconds += _TICK_SECONDS
            else:
                self.silent_seconds = 0.0
                yield frame
        self.drop()

    def _answered(self, pushed_bytes: int, pong: asyncio.Future[float]) -> None:
        """A pong shows that the far end has read all that was pushed before its ping."""
        if not pong.cancelled() and not pong.exception():
            self._pinging, self.silent_seconds, self._read_bytes = False, 0.0, pushed_bytes

    def drop(self) -> None:
        """Close in the background, since a dead connection takes a second to give up on."""
        self._closing = self._closing or asyncio.create_task(self._connection.close())

    async def hang_up(self) -> None:
        """Close, and give what was pushed a moment to arrive."""
        if not self._closing:
            await self._connection.close()


def backoff(longest_seconds: float) -> Iterator[float]:
    """Give growing pauses. They are random, so that clients do not all come back at once."""
    seconds = 0.1
    while True:
        yield random.uniform(seconds / 2, seconds)
        seconds = min(2 * seconds, longest_seconds)


async def dial(
    url: str, seconds: float, tls: ssl.SSLContext | None = None, through_proxy: bool = False
) -> Socket:
    """Open a WebSocket. `through_proxy` obeys the environment's proxy settings, if it has any."""
    parts = urlsplit(url)
    # With the address fixed, no redirect can send this client to one that nobody checked.
    route: dict[str, Any] = {"proxy": None, "host": parts.hostname, "port": parts.port or 443}
    if through_proxy and getproxies().keys() - {"no"}:
        route = {"proxy": True}
    options = {**SOCKET_OPTIONS, **route, "ssl": tls, "user_agent_header": None}
    return Socket(await connect(url, open_timeout=seconds, **options))
