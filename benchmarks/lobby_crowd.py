"""What the lobby's benchmarks share: a server in a subprocess, and simulated players.

The players are light enough that one process can run ten thousand. The server's CPU and memory are
read from `/proc`, so this needs Linux.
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
from dataclasses import dataclass
from ipaddress import IPv4Address
from pathlib import Path
from typing import NamedTuple, cast

from benchmarks.figure import Figure
from pitchnet.identity import Identity
from pitchnet.wire.codec import encode
from pitchnet.wire.greeting import answer_challenge
from pitchnet.wire.room import RoomSend, room_path

PAYLOAD_BYTES = 160
"""The size of each payload that a player sends, which is about that of a signed move."""

LOBBY = ["pitchnet_lobby", "--bind=127.0.0.1", "--port=0", "--trusted-proxies=127.0.0.1"]
"""The module and flags that run the real lobby.

Each player claims an address of its own, as if through a proxy, so the default limits can stay.
"""
BARE = ["benchmarks.lobby_bare"]
"""The module that runs the baseline relay."""

_STAMP = b"stamp"
"""Marks a timed payload. The 8 bytes after it are the time at which the payload was sent."""
_STAMP_TIME_BYTES = 8
_TABLES_AT_ONCE = 20

# The parts of a WebSocket frame's header (RFC 6455).
_BINARY = 2
_CLOSE = 8
_PING = 9
_PONG = 10
_OPCODE_BITS = 0x0F
_FINAL = 0x80
_MASKED = 0x80
_LONG_LENGTH = 126
"""In place of a frame's length, this says that the length is in the next two bytes."""

_numbers = itertools.count(1)


@dataclass(frozen=True)
class Server:
    """A running lobby or bare relay."""

    pid: int
    port: int
    is_lobby: bool
    """Whether it begins each connection with the lobby's greeting."""

    def cpu_seconds(self) -> float:
        """Return the CPU time that its main thread has used."""
        return int(Path(f"/proc/{self.pid}/schedstat").read_text().split()[0]) / 1e9

    def all_threads_cpu_seconds(self) -> float:
        """Return the CPU time that all its threads have used."""
        threads = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9

    def resident_kib(self) -> float:
        """Return how much memory it has resident."""
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * resource.getpagesize() / 1024


@contextmanager
def running_server(module: list[str]) -> Iterator[Server]:
    """Run `LOBBY` or `BARE`, with any flags that follow, until the block ends."""
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    command = [sys.executable, "-m", *module]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            port = int(process.stdout.readline().rpartition(":")[2])
            yield Server(process.pid, port, is_lobby=module[0] == LOBBY[0])
        finally:
            process.kill()


class Crowd:
    """The simulated players of one server. It counts the frames sent, and times their arrival."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.expected = 0
        """How many frames should have arrived, counting one for each recipient."""
        self.delays = array("d")
        """The seconds that each frame took, in order of arrival."""
        self._all_arrived = asyncio.Event()

    async def seat_table(self, size: int = 4) -> list["Player"]:
        """Connect this many players to a new room, and return them once all are in it."""
        path = room_path(f"t-{next(_numbers)}")
        loop = asyncio.get_running_loop()
        table = []
        for _ in range(size):
            _, player = await loop.create_connection(
                lambda: Player(self, path), "127.0.0.1", self.server.port
            )
            await player.seated
            table.append(player)
        return table

    async def seat_tables(self, count: int, size: int = 4) -> list[list["Player"]]:
        """Seat this many tables, a few at a time."""
        tables = []
        for first in range(0, count, _TABLES_AT_ONCE):
            batch_size = min(_TABLES_AT_ONCE, count - first)
            tables += await asyncio.gather(*(self.seat_table(size) for _ in range(batch_size)))
        return tables

    def record_arrival(self, delay: float) -> None:
        """Note that a frame has arrived, this many seconds after it was sent."""
        self.delays.append(delay)
        if len(self.delays) == self.expected:
            self._all_arrived.set()

    async def count_lost(self, patience_seconds: float = 10) -> int:
        """Wait for every frame that was sent, and return how many never came."""
        self._all_arrived.clear()
        if len(self.delays) < self.expected:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._all_arrived.wait(), patience_seconds)
        return self.expected - len(self.delays)

    async def wait_for_all(self) -> None:
        """Wait for every frame that was sent, and raise if any is lost."""
        if lost := await self.count_lost():
            raise RuntimeError(f"{lost} frames were lost.")

    async def time_frame(self, sender: "Player", receiver: "Player") -> "Delay":
        """Send one frame, and return how long it took to arrive."""
        cpu_before = self.server.all_threads_cpu_seconds()
        sender.send([receiver])
        await self.wait_for_all()
        cpu_seconds = self.server.all_threads_cpu_seconds() - cpu_before
        return Delay(clock_ms=1000 * self.delays[-1], cpu_ms=1000 * cpu_seconds)


class Delay(NamedTuple):
    """How long a frame took to pass through the server."""

    clock_ms: float
    cpu_ms: float
    """The CPU time that the server used while the frame waited. Other programs do not add to it."""


def worst_delay(delays: list[Delay]) -> Delay:
    """Return the longest clock time and the longest CPU time among these delays."""
    return Delay(max(delay.clock_ms for delay in delays), max(delay.cpu_ms for delay in delays))


def delay_figures(what: str, delay: Delay, baseline: str, baseline_delay: Delay) -> list[Figure]:
    """Report a delay twice: by the clock, and in the lobby's CPU time."""
    return [
        Figure(what, delay.clock_ms, "ms", baseline, baseline_delay.clock_ms),
        Figure(what, delay.cpu_ms, "ms of the lobby's CPU", baseline, baseline_delay.cpu_ms),
    ]


class Player(asyncio.Protocol):
    """A simulated player in one room. `seated` is a future that is done once it has entered.

    It is just enough of a WebSocket client: it handles short, unfragmented frames, and masks with
    zeros.
    """

    def __init__(self, crowd: Crowd, path: str) -> None:
        self._crowd = crowd
        self._path = path
        self._number = next(_numbers)
        self._identity = Identity(self._number.to_bytes(32))
        self._unread = b""
        self._upgraded = False
        self._greeted = False
        self.key = self._identity.key
        self.seated = asyncio.get_running_loop().create_future()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        """Ask to upgrade the new connection to a WebSocket."""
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
        """Skip the HTTP response, then handle each whole frame and keep the rest for later."""
        data = self._unread + data
        if not self._upgraded and b"\r\n\r\n" in data:
            self._upgraded = True
            data = data.partition(b"\r\n\r\n")[2]
            if not self._crowd.server.is_lobby:
                self.seated.set_result(None)
        while self._upgraded and len(data) >= 2:
            if data[1] == _LONG_LENGTH:
                start = 4
                end = start + int.from_bytes(data[2:4])
            else:
                start = 2
                end = start + data[1]
            if len(data) < end:
                break
            self._handle_frame(data[0] & _OPCODE_BITS, data[start:end])
            data = data[end:]
        self._unread = data

    def _handle_frame(self, opcode: int, frame: bytes) -> None:
        if opcode == _PING:
            self._write(_PONG, frame)
        elif frame.endswith(_STAMP, 0, -_STAMP_TIME_BYTES):
            sent_ns = int.from_bytes(frame[-_STAMP_TIME_BYTES:])
            self._crowd.record_arrival((time.monotonic_ns() - sent_ns) / 1e9)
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
        if len(frame) < _LONG_LENGTH:
            length = bytes([_MASKED | len(frame)])
        else:
            length = bytes([_MASKED | _LONG_LENGTH]) + len(frame).to_bytes(2)
        mask = bytes(4)
        if not self._transport.is_closing():
            self._transport.write(bytes([_FINAL | opcode]) + length + mask + frame)

    def send(self, to: list["Player"]) -> None:
        """Send a payload that is stamped with the time to these players of the same room."""
        payload = (_STAMP + time.monotonic_ns().to_bytes(_STAMP_TIME_BYTES)).rjust(PAYLOAD_BYTES)
        self._crowd.expected += len(to)
        self._write(_BINARY, encode(RoomSend(tuple(player.key for player in to), payload)))

    def leave(self) -> None:
        """Close the WebSocket in the normal way."""
        self._write(_CLOSE, (1000).to_bytes(2))
