"""A TCP forwarder on loopback that stands in for a network: it can delay, fail, or end TLS."""

import asyncio
import ssl
from contextlib import suppress
from typing import Literal, Self


class Cable:
    """Forwards connections from its own `port` to the given one, while in `async with`.

    Bytes are delayed by `one_way_seconds` in each direction, and `carried` collects all that were
    delivered.
    """

    def __init__(
        self, port: int, one_way_seconds: float = 0.0, tls: ssl.SSLContext | None = None
    ) -> None:
        self._tls = tls
        self.one_way_seconds = one_way_seconds
        self.carried = bytearray()
        self._target = port
        self._fault: Literal["reset", "silent"] | None = None
        self._writers: set[asyncio.StreamWriter] = set()
        self._dead: set[asyncio.StreamWriter] = set()
        self._handlers: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0, ssl=self._tls)
        self.port: int = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()
        self._dead.clear()
        self.cut("reset")
        await asyncio.gather(*self._handlers)

    @property
    def connections(self) -> int:
        """The number of connections that are open now."""
        return len(self._handlers)

    def cut(self, fault: Literal["reset", "silent"]) -> None:
        """Break the network until `mend`, by resetting connections or by silently losing bytes.

        A connection that was open during a silent cut never carries a byte again, as when a router
        forgets it or the machine comes back with a new address.
        """
        self._fault = fault
        for writer in self._writers:
            if fault == "reset":
                writer.transport.abort()
            else:
                self._dead.add(writer)

    def garble(self) -> None:
        """Put bytes that nobody sent into every connection."""
        for writer in self._writers:
            writer.write(b"\0\0\0\x20" + bytes(range(32)))

    def mend(self) -> None:
        """End the cut, so that new connections work."""
        self._fault = None

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        handler = asyncio.create_task(self._connect(reader, writer))
        self._handlers.add(handler)
        handler.add_done_callback(self._handlers.discard)

    async def _connect(self, reader: asyncio.StreamReader, near: asyncio.StreamWriter) -> None:
        ends = {near}
        with suppress(OSError):
            far_reader, far = await asyncio.open_connection("127.0.0.1", self._target)
            ends.add(far)
            self._writers |= ends
            if self._fault == "silent":
                self._dead |= ends
            if self._fault != "reset":
                await asyncio.gather(self._pump(reader, far), self._pump(far_reader, near))
        self._writers -= ends
        for end in ends:
            end.close()

    async def _pump(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        loop = asyncio.get_running_loop()

        def deliver(data: bytes) -> None:
            if writer in self._dead or writer.is_closing():
                return
            self.carried += data
            if data:
                writer.write(data)
            else:
                writer.close()

        with suppress(OSError):
            while data := await reader.read(65536):
                loop.call_later(self.one_way_seconds, deliver, data)
        await asyncio.sleep(self.one_way_seconds)
        deliver(b"")
