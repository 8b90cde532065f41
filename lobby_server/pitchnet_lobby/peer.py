"""One connection. Sending never waits, so a peer that stops reading holds up nobody."""

import asyncio
from contextlib import suppress
from socket import IPPROTO_TCP, TCP_NODELAY
from typing import Final, Protocol

from websockets.asyncio.server import ServerConnection
from websockets.frames import DATA_OPCODES, CloseCode, Frame, Opcode
from websockets.protocol import Event, State

from pitchnet.errors import WireError
from pitchnet.wire.codec import Message, UnknownMessageError, encode
from pitchnet.wire.greeting import Person, Reason, RefusedError, refusal
from pitchnet_lobby.settings import Settings
from pitchnet_lobby.tally import Tally, log
from pitchnet_lobby.usage import Usage

PING_AFTER_SECONDS: Final = 5
DEAD_AFTER_SECONDS: Final = 15
GREETING_SECONDS: Final = 15
FAREWELL_SECONDS: Final = 2
BURST_SECONDS: Final = 10
BYTES_PER_MESSAGE: Final = 4096

_OPEN: Final = State.OPEN
_BINARY: Final = Opcode.BINARY


def wire_frame(message: Message) -> bytes:
    """A message as a whole WebSocket frame, made once for any number of peers."""
    data = encode(message)
    size = len(data)
    if size < 126:
        return b"\x82%c%b" % (size, data)
    if size < 2**16:
        return b"\x82\x7e%b%b" % (size.to_bytes(2), data)
    return b"\x82\x7f%b%b" % (size.to_bytes(8), data)


class Place(Protocol):
    """The hall, or a room."""

    def receive(self, peer: "Peer", frame: bytes | str) -> None: ...

    def leave(self, peer: "Peer") -> None: ...


class Keeper(Protocol):
    """Whoever keeps the list of connections."""

    settings: Settings
    tally: Tally

    def connected(self, peer: "Peer") -> None: ...

    def disconnected(self, peer: "Peer") -> None: ...


class Peer(ServerConnection):
    """Its clocks count the lobby's ticks, so a lobby that was suspended drops nobody on waking."""

    # Slots keep the base class's attributes in a dictionary that all instances share keys with.
    __slots__ = (
        "_allowance", "_deadline", "_outbox", "_queued", "_spent", "dismissed", "idle_seconds",
        "keeper", "person", "place", "silent_seconds", "usage",
    )  # fmt: skip

    keeper: Keeper
    person: Person
    usage: Usage

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        with suppress(OSError):  # asyncio leaves Nagle on for a listener that it did not make.
            transport.get_extra_info("socket").setsockopt(IPPROTO_TCP, TCP_NODELAY, 1)
        self.place: Place | None = None
        self.dismissed = False
        self.idle_seconds = 0
        self.silent_seconds = 0
        self._outbox: list[bytes] = []
        self._queued = 0
        self._spent = 0.0
        self._allowance = BURST_SECONDS * self.keeper.settings.messages_per_second
        self._deadline: int | None = GREETING_SECONDS
        self.keeper.connected(self)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        # These refer back to the connection, which would then wait for a full garbage collection.
        self.protocol.parser.close()
        self.protocol.parser_exc = self.protocol.handshake_exc = None
        if exc:
            exc.__traceback__ = exc.__context__ = None
        self.keeper.disconnected(self)

    def data_received(self, data: bytes) -> None:
        if self.dismissed and self._spent > 2 * self._allowance:
            self.transport.pause_reading()  # Until its farewell runs out.
        self.silent_seconds = 0
        self._spent += len(data) / BYTES_PER_MESSAGE
        super().data_received(data)
        if self.protocol.parser_exc is not None and not self.dismissed:
            # websockets has answered a broken or oversized frame with a close that says why.
            self.keeper.tally.refusals[Reason.MALFORMED] += 1
            self.dismissed, self._deadline = True, FAREWELL_SECONDS

    def process_event(self, event: Event) -> None:
        """Count every frame, pings and fragments too, and read nothing more from a flood."""
        self.spend(1)
        if self.dismissed:
            return
        if isinstance(event, Frame) and event.fin and event.opcode in DATA_OPCODES:
            if self.place and not self._queued and event.opcode is _BINARY:
                # Waking the connection's task would cost more than the forwarding itself.
                self.take(bytes(event.data))
                return
            self._queued += 1
        super().process_event(event)

    async def next_frame(self) -> bytes | str:
        """The hello, and the rare message that `process_event` leaves to websockets."""
        frame = await self.recv()
        self._queued -= 1
        return frame

    def take(self, frame: bytes | str) -> None:
        self.idle_seconds = 0
        try:
            if self.place:
                self.place.receive(self, frame)
        except UnknownMessageError:
            pass
        except Exception as error:
            self.dismiss_for(error)

    def dismiss_for(self, error: Exception) -> None:
        if isinstance(error, RefusedError):
            self.dismiss(error)
        elif isinstance(error, WireError):
            self.dismiss(refusal(Reason.MALFORMED, str(error)))
        else:
            log.error("A fault closed one connection", exc_info=error)
            self.dismiss(refusal(Reason.UNAVAILABLE, "The lobby met a fault. Try again."))

    @property
    def key(self) -> bytes:
        return self.person.key

    @property
    def buffered_bytes(self) -> int:
        return self.transport.get_write_buffer_size()

    def settle_in(self, place: Place) -> None:
        self.place, self._deadline = place, None

    def spend(self, messages: int) -> None:
        self._spent += messages
        if self._spent > self._allowance:
            self.dismiss(refusal(Reason.LIMIT, "You sent messages faster than this lobby allows."))

    def tell(self, message: Message) -> None:
        self.push(wire_frame(message))

    def push(self, frame: bytes) -> None:
        """Send what `wire_frame` made. One turn of the loop makes one write for each peer."""
        if not self._outbox:
            self.loop.call_soon(self._flush)
        self._outbox.append(frame)

    def _flush(self) -> None:
        transport, frames, self._outbox = self.transport, self._outbox, []
        if not frames or self.protocol.state is not _OPEN or transport.is_closing():
            return
        if transport.get_write_buffer_size() > self.keeper.settings.send_buffer_bytes:
            self.drop("stopped-reading")
        else:
            transport.write(b"".join(frames))

    def dismiss(self, error: RefusedError) -> None:
        """Say why, and close. The peer is out of its place at once."""
        if self.dismissed:
            return
        self.dismissed, self._deadline = True, FAREWELL_SECONDS
        self.keeper.tally.refused(self.usage.address, error.refused.reason)
        self.tell(error.refused)
        self._flush()
        if self.protocol.state is _OPEN and not self.transport.is_closing():
            self.protocol.send_close(CloseCode.POLICY_VIOLATION, error.refused.reason)
            self.send_data()
        self.vacate()

    def drop(self, reason: str) -> None:
        """Cut off a peer that cannot be told why."""
        if not self.transport.is_closing() and not self.dismissed:
            self.keeper.tally.refused(self.usage.address, reason)
        self.dismissed = True
        self.transport.abort()

    def vacate(self) -> None:
        place, self.place = self.place, None
        if place is not None:
            place.leave(self)

    def tick(self) -> None:
        settings = self.keeper.settings
        self.silent_seconds += 1
        self.idle_seconds += 1
        self._spent = max(0.0, self._spent - settings.messages_per_second)
        if self._deadline is not None:
            self._deadline -= 1
            if self._deadline < 0:
                self.drop("no-greeting")
        elif self.silent_seconds >= DEAD_AFTER_SECONDS:
            self.drop("silent")
        elif self.idle_seconds > settings.idle_seconds:
            self.dismiss(refusal(Reason.IDLE, "The lobby closed this connection as idle."))
        elif self.silent_seconds % PING_AFTER_SECONDS == 0 and self.protocol.state is _OPEN:
            self.protocol.send_ping(b"")
            self.send_data()
