"""WebSockets that never make the sender wait, and that notice soon when the far end is gone."""

import asyncio
import logging
import random
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from typing import Any, Final, cast

from websockets.asyncio.client import ClientConnection, connect
from websockets.asyncio.connection import Connection
from websockets.asyncio.server import ServerConnection
from websockets.protocol import State

from pitchnet.wire.codec import MAX_FRAME_BYTES

QUIET_SECONDS: Final = 2.0
PATIENCE_SECONDS: Final = 2.5
_TICK_SECONDS: Final = 0.5
_CLOSE_SECONDS: Final = 1.0
_MAX_BUFFER_BYTES: Final = 8 * 2**20

SOCKET_OPTIONS: Final[dict[str, Any]] = {
    "compression": None,
    "max_size": MAX_FRAME_BYTES,
    "ping_interval": None,
    "close_timeout": _CLOSE_SECONDS,
    # websockets would write its tracebacks over the screen.
    "logger": logging.Logger("pitchnet_client.websockets", logging.CRITICAL + 1),
}


class Socket(Connection):
    silent_seconds = 0.0

    def data_received(self, data: bytes) -> None:
        self.silent_seconds = 0.0
        super().data_received(data)

    @property
    def is_open(self) -> bool:
        return self.protocol.state is State.OPEN and not self.transport.is_closing()

    def push(self, frame: bytes) -> None:
        """Send now, or lose the frame with the connection."""
        if self.transport.get_write_buffer_size() > _MAX_BUFFER_BYTES:
            self.transport.abort()
        elif self.is_open:
            self.protocol.send_binary(frame)
            self.send_data()

    @asynccontextmanager
    async def kept(
        self, quiet_seconds: float = QUIET_SECONDS, patience_seconds: float = PATIENCE_SECONDS
    ) -> AsyncIterator[None]:
        """Ping when it is quiet, cut it off when that brings nothing, and close it at the end."""
        watchdog = asyncio.create_task(self._watch(quiet_seconds, patience_seconds))
        try:
            yield
        finally:
            watchdog.cancel()
            await self.hang_up()

    async def _watch(self, quiet_seconds: float, patience_seconds: float) -> None:
        # Counting ticks, not reading a clock, keeps a stall of our own from looking like silence.
        while self.silent_seconds < quiet_seconds + patience_seconds:
            await asyncio.sleep(_TICK_SECONDS)
            self.silent_seconds += _TICK_SECONDS
            if self.silent_seconds >= quiet_seconds and self.is_open:
                self.protocol.send_ping(b"")
                self.send_data()
        self.transport.abort()

    async def hang_up(self) -> None:
        """Give what was pushed a moment to arrive."""
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(_CLOSE_SECONDS):
                    await self.close()
        finally:
            self.transport.abort()


class DialledSocket(Socket, ClientConnection):
    pass


class AcceptedSocket(Socket, ServerConnection):
    pass


def backoff(longest_seconds: float) -> Iterator[float]:
    """Random, so that a lobby's clients do not all come back in the same instant."""
    seconds = 0.1
    while True:
        yield random.uniform(seconds / 2, seconds)
        seconds = min(2 * seconds, longest_seconds)


class _Connect(connect):
    def process_redirect(self, exc: Exception) -> Exception | str:
        """Whoever was dialled may not send this client to an address that nobody checked."""
        return exc


async def dial(
    url: str, seconds: float, tls: ssl.SSLContext | None = None, through_proxy: bool = False
) -> DialledSocket:
    """`through_proxy` obeys the environment's proxy settings, if it has any."""
    connection = await _Connect(
        url,
        ssl=tls,
        proxy=True if through_proxy else None,
        open_timeout=seconds,
        create_connection=DialledSocket,
        user_agent_header=None,
        **SOCKET_OPTIONS,
    )
    return cast(DialledSocket, connection)
