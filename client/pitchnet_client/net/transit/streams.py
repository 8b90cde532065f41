"""A connection to a transit relay as a stream of bytes, over TCP or over a WebSocket."""

import asyncio
import socket
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Final
from urllib.parse import urlsplit

from websockets import ClientConnection, ConnectionClosed, broadcast

from pitchnet.errors import WireError
from pitchnet_client.net.addresses import is_nearby
from pitchnet_client.net.sockets import NEXT_ADDRESS_SECONDS, connect_websocket, tls_context

_CLOSE_SECONDS: Final = 1.0
_READ_BYTES: Final = 2**16
_MAX_MESSAGE_BYTES: Final = 2**20
"""A relay may join what it read from a TCP peer into one WebSocket message."""
_KEEPALIVE_SECONDS: Final = 10
_KEEPALIVE: Final = {
    "TCP_KEEPIDLE": _KEEPALIVE_SECONDS,
    "TCP_KEEPALIVE": _KEEPALIVE_SECONDS,  # macOS's name for the same.
    "TCP_KEEPINTVL": 2,
    "TCP_KEEPCNT": 3,
}


class Stream(ABC):
    def __init__(self) -> None:
        self._buffer = bytearray()

    async def peek(self, count: int) -> bytes:
        """Wait for the next `count` bytes and leave them unread, so that cancelling loses none."""
        while len(self._buffer) < count:
            self._buffer += await self._receive()
        return bytes(self._buffer[:count])

    async def read(self, count: int) -> bytes:
        data = await self.peek(count)
        del self._buffer[:count]
        return data

    @abstractmethod
    async def _receive(self) -> bytes:
        """Give more bytes, or raise `ConnectionError`."""

    @abstractmethod
    def write(self, data: bytes) -> None: ...

    @abstractmethod
    async def close(self, seconds: float = _CLOSE_SECONDS) -> None:
        """Close, and give what was written that long to arrive."""


class _TcpStream(Stream):
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        super().__init__()
        self._reader, self._writer, self._closed = reader, writer, False
        # A connection that waits for its partner may send nothing, so only these show its death.
        link = writer.get_extra_info("socket")
        with suppress(OSError):
            link.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            for name in _KEEPALIVE.keys() & vars(socket):
                link.setsockopt(socket.IPPROTO_TCP, vars(socket)[name], _KEEPALIVE[name])

    async def _receive(self) -> bytes:
        with suppress(OSError):
            if data := await self._reader.read(_READ_BYTES):
                return data
        raise ConnectionResetError

    def write(self, data: bytes) -> None:
        if not (self._closed or self._writer.is_closing()):
            self._writer.write(data)

    async def close(self, seconds: float = _CLOSE_SECONDS) -> None:
        self._closed = True
        try:
            # Closing with bytes unread would reset the connection, and could lose the last sent.
            with suppress(OSError, RuntimeError):  # RuntimeError: another task is still reading.
                self._writer.write_eof()
                async with asyncio.timeout(seconds):
                    while True:
                        await self._receive()
        finally:
            self._writer.transport.abort()


class _WebSocketStream(Stream):
    def __init__(self, connection: ClientConnection) -> None:
        super().__init__()
        self._connection = connection

    async def _receive(self) -> bytes:
        try:
            message = await self._connection.recv()
        except ConnectionClosed:
            raise ConnectionResetError from None
        if isinstance(message, str):
            raise WireError("A transit relay sent text.")
        return message

    def write(self, data: bytes) -> None:
        broadcast([self._connection], data)

    async def close(self, seconds: float = _CLOSE_SECONDS) -> None:
        await self._connection.close()


async def open_stream(url: str) -> Stream:
    parts = urlsplit(url)
    if parts.scheme == "tcp":
        ends = await asyncio.open_connection(
            parts.hostname, parts.port, happy_eyeballs_delay=NEXT_ADDRESS_SECONDS
        )
        return _TcpStream(*ends)
    connection = await connect_websocket(
        url,
        tls_context() if parts.scheme == "wss" else None,
        not is_nearby(parts.hostname or ""),
        max_size=_MAX_MESSAGE_BYTES,
        ping_interval=_KEEPALIVE_SECONDS,
        ping_timeout=_KEEPALIVE_SECONDS,
    )
    return _WebSocketStream(connection)
