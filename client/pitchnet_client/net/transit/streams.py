"""Connects to a transit relay by TCP or by WebSocket, and hides which behind one `Stream`."""

import asyncio
import socket
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Final
from urllib.parse import urlsplit

from websockets import ClientConnection, ConnectionClosed, broadcast

from pitchnet.errors import WireError
from pitchnet_client.net.addresses import is_local_host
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
    """A connection as a stream of bytes. Reading raises `ConnectionError` once it has closed."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    async def peek(self, count: int) -> bytes:
        """Wait for the next `count` bytes and leave them unread, so that cancelling loses none."""
        while len(self._buffer) < count:
            self._buffer += await self._receive()
        return bytes(self._buffer[:count])

    async def read(self, count: int) -> bytes:
        """Wait for exactly `count` bytes, and return them."""
        data = await self.peek(count)
        del self._buffer[:count]
        return data

    @abstractmethod
    async def _receive(self) -> bytes:
        """Wait for more bytes and return them, or raise `ConnectionError`."""

    @abstractmethod
    def write(self, data: bytes) -> None:
        """Send without waiting. On a closed connection the bytes are lost."""

    @abstractmethod
    async def close(self, seconds: float = _CLOSE_SECONDS) -> None:
        """Close the connection, after allowing what was written `seconds` to arrive."""

    @abstractmethod
    def abort(self) -> None:
        """Close the connection at once, and lose anything that has yet to be sent."""


class _TcpStream(Stream):
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        super().__init__()
        self._reader = reader
        self._writer = writer
        self._closed = False
        # A connection that waits for its partner may send nothing, so only keep-alive
        # probes can show that it has died.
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
            self.abort()

    def abort(self) -> None:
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

    def abort(self) -> None:
        self._connection.transport.abort()


async def open_stream(url: str) -> Stream:
    """Connect to the relay at a `tcp://`, `ws://` or `wss://` URL."""
    parts = urlsplit(url)
    if parts.scheme == "tcp":
        reader, writer = await asyncio.open_connection(
            parts.hostname, parts.port, happy_eyeballs_delay=NEXT_ADDRESS_SECONDS
        )
        return _TcpStream(reader, writer)
    connection = await connect_websocket(
        url,
        tls_context() if parts.scheme == "wss" else None,
        not is_local_host(parts.hostname or ""),
        max_size=_MAX_MESSAGE_BYTES,
        ping_interval=_KEEPALIVE_SECONDS,
        ping_timeout=_KEEPALIVE_SECONDS,
    )
    return _WebSocketStream(connection)
