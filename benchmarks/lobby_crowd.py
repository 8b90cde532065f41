"""A server under test, and players light enough that one process can be ten thousand of them.

It reads `/proc`, so it needs Linux.
"""

import asyncio
import itertools
import resource
import subprocess
import sys
import time
from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import IPv4Address
from pathlib import Path
from typing import cast

from pitchnet.identity import Identity
from pitchnet.wire.codec import encode
from pitchnet.wire.greeting import answer_challenge
from pitchnet.wire.room import RoomSend, room_path

PAYLOAD_BYTES = 160
"""About the size of a signed move."""

# Each player comes from an address of its own, as through a proxy, so the default limits hold.
LOBBY = ["pitchnet_lobby", "--bind=127.0.0.1", "--port=0", "--trusted-proxies=127.0.0.1"]
BARE = ["benchmarks.lobby_bare"]

_STAMP = b"stamp"
_PING, _PONG, _BINARY, _CLOSE = 9, 10, 2, 8
_numbers = itertools.count(1)


class Server:
    def __init__(self, pid: int, port: int, greets: bool) -> None:
        self.pid, self.port, self.greets = pid, port, greets

    def cpu_seconds(self) -> float:
        return int(Path(f"/proc/{self.pid}/schedstat").read_text().split()[0]) / 1e9

    def resident_kib(self) -> float:
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * resource.getpagesize() / 1024


@contextmanager
def started(module: list[str]) -> Iterator[Server]:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    command = [sys.executable, "-m", *module]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            port = int(process.stdout.readline().rpartition(":")[2])
            yield Server(process.pid, port, greets=module is LOBBY)
        finally:
            process.kill()


class Crowd:
    """Counts what was sent, and times what arrives."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.expected = 0
        self.delays = array("d")
        self._all_arrived = asyncio.Event()

    async def seat_table(self, size: int = 4) -> list["Player"]:
        path, loop, table = room_path(f"t-{next(_numbers)}"), asyncio.get_running_loop(), []
        for _ in range(size):
            _, player = await loop.create_connection(
                lambda: Player(self, path), "127.0.0.1", self.server.port
            )
            await player.seated
            table.append(player)
        return table

    async def seat_tables(self, count: int, size: int = 4) -> list[list["Player"]]:
        tables = []
        for first in range(0, count, 20):
            batch = (self.seat_table(size) for _ in range(min(20, count - first)))
            tables += await asyncio.gather(*batch)
        return tables

    def arrived(self, delay: float) -> None:
        self.delays.append(delay)
        if len(self.delays) == self.expected:
            self._all_arrived.set()

    async def lost(self, patience_seconds: float = 10) -> int:
        """Wait for all that was sent, and give the number of frames that never came."""
        self._all_arrived.clear()
        if len(self.delays) < self.expected:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._all_arrived.wait(), patience_seconds)
        return self.expected - len(self.delays)


class Player(asyncio.Protocol):
    """Just enough of a WebSocket client: short unfragmented frames, with a mask of zeros."""

    def __init__(self, crowd: Crowd, path: str) -> None:
        self._crowd, self._path, self._number = crowd, path, next(_numbers)
        self._identity = Identity(self._number.to_bytes(32))
        self._unread = b""
        self._upgraded = self._greeted = False
        self.key = self._identity.key
        self.seated = asyncio.get_running_loop().create_future()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._transport.write(
            f"GET {self._path} HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\n"
            f"Connection: Upgrade\r\nSec-WebSocket-Key: {'A' * 22}==\r\n"
            "Sec-WebSocket-Version: 13\r\nUser-Agent: pitchnet\r\n"
            f"X-Forwarded-For: {IPv4Address('10.0.0.0') + self._number}\r\n\r\n".encode()
        )

    def connection_lost(self, error: Exception | None) -> None:
        if not self.seated.done():
            self.seated.set_exception(ConnectionError("The server did not seat a player."))

    def data_received(self, data: bytes) -> None:
        data = self._unread + data
        if not self._upgraded and b"\r\n\r\n" in data:
            self._upgraded, data = True, data.partition(b"\r\n\r\n")[2]
            if not self._crowd.server.greets:
                self.seated.set_result(None)
        while self._upgraded and len(data) >= 2:
            start, size = (4, int.from_bytes(data[2:4])) if data[1] == 126 else (2, data[1])
            if len(data) < start + size:
                break
            self._take(data[0] & 15, data[start : start + size])
            data = data[start + size :]
        self._unread = data

    def _take(self, opcode: int, frame: bytes) -> None:
        if opcode == _PING:
            self._write(_PONG, frame)
        elif frame[-13:-8] == _STAMP:
            self._crowd.arrived((time.monotonic_ns() - int.from_bytes(frame[-8:])) / 1e9)
        elif opcode == _BINARY and not self._greeted:
            self._greeted = True
            hello = answer_challenge(
                frame,
                self._identity,
                name="Player",
                host="127.0.0.1",
                path=self._path,
                intent="return",
            )
            self._write(_BINARY, encode(hello))
        elif b"entered" in frame[:16]:
            self.seated.set_result(None)

    def _write(self, opcode: int, frame: bytes) -> None:
        size = bytes([128 | len(frame)]) if len(frame) < 126 else b"\xfe" + len(frame).to_bytes(2)
        if not self._transport.is_closing():
            self._transport.write(bytes([128 | opcode]) + size + bytes(4) + frame)

    def send(self, to: list["Player"]) -> None:
        payload = (_STAMP + time.monotonic_ns().to_bytes(8)).rjust(PAYLOAD_BYTES)
        self._crowd.expected += len(to)
        self._write(_BINARY, encode(RoomSend(tuple(player.key for player in to), payload)))

    def leave(self) -> None:
        self._write(_CLOSE, (1000).to_bytes(2))
