"""One connection. Sending never waits, so a peer that stops reading holds up nobody."""

import asyncio
import logging
import secrets
from contextlib import suppress
from socket import IPPROTO_TCP, TCP_NODELAY
from typing import Final, Protocol, cast

from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import State
from websockets.server import ServerProtocol

from pitchnet.errors import WireError
from pitchnet.wire.codec import Message, UnknownMessageError, encode
from pitchnet.wire.greeting import Person, RefusalCode, RefusedError, refusal
from pitchnet_lobby.addresses import Usage
from pitchnet_lobby.settings import LobbySettings
from pitchnet_lobby.tally import KeyedCounts, log

PING_AFTER_SECONDS: Final = 5
DEAD_AFTER_SECONDS: Final = 15
GREETING_SECONDS: Final = 15
FAREWELL_SECONDS: Final = 2
BURST_SECONDS: Final = 10
BYTES_PER_MESSAGE: Final = 4096

# websockets logs every stray request with a traceback, and at its debug level every frame.
_muted: Final = logging.Logger("pitchnet_lobby.websockets", logging.CRITICAL + 1)


def wire_frame(message: Message) -> bytes:
    """Encode a message as a whole WebSocket frame, once for any number of peers."""
    data = encode(message)
    size = len(data)
    if size < 126:
        return b"\x82%c%b" % (size, data)
    if size < 2**16:
        return b"\x82\x7e%b%b" % (size.to_bytes(2), data)
    return b"\x82\x7f%b%b" % (size.to_bytes(8), data)


class HallOrRoom(Protocol):
    """The hall, or a room."""

    def receive(self, peer: "Peer", frame: bytes | str) -> None: ...

    def leave(self, peer: "Peer") -> None: ...


class Keeper(Protocol):
    """Whoever keeps the list of connections."""

    settings: LobbySettings
    tally: KeyedCounts

    def connected(self, peer: "Peer") -> None: ...

    def route(self, peer: "Peer", request: Request) -> Response | None: ...

    def greet(self, peer: "Peer", hello: bytes | str) -> None: ...

    def disconnected(self, peer: "Peer") -> None: ...


class Peer(asyncio.Protocol):
    """Feeds websockets' Sans-I/O protocol, and forwards each message with no task in between.

    Its clocks count the lobby's ticks, so a lobby that was suspended drops nobody on waking.
    """

    person: Person
    usage: Usage

    def __init__(self, keeper: Keeper) -> None:
        self.keeper = keeper
        self.protocol = ServerProtocol(max_size=keeper.settings.max_frame_bytes, logger=_muted)
        self.path, self.nonce = "", secrets.token_bytes(32)
        self.place: HallOrRoom | None = None
        self.dismissed = False
        self.idle_seconds = self.silent_seconds = 0
        self._fragments: list[Frame] = []
        self._early: list[bytes | str] = []
        """The hello, and whatever came while the lobby was deciding on it."""
        self._outbox: list[bytes] = []
        self._spent = 0.0
        self._allowance = BURST_SECONDS * keeper.settings.messages_per_second
        self._deadline: int | None = GREETING_SECONDS
        self._loop = asyncio.get_running_loop()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        with suppress(OSError):  # asyncio leaves Nagle on for a listener that it did not make.
            transport.get_extra_info("socket").setsockopt(IPPROTO_TCP, TCP_NODELAY, 1)
        self.keeper.connected(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self.protocol.receive_eof()
        self.dismissed = True
        self.vacate()
        self.keeper.disconnected(self)

    def data_received(self, data: bytes) -> None:
        if self.dismissed and self._spent > 2 * self._allowance:
            self.transport.pause_reading()  # Until its farewell runs out.
        self.silent_seconds = 0
        self._spent += len(data) / BYTES_PER_MESSAGE
        self.protocol.receive_data(data)
        for event in self.protocol.events_received():
            self.spend(1)  # Pings and fragments count too.
            if self.dismissed:
                break
            if isinstance(event, Frame):
                self._read(event)
            elif isinstance(event, Request) and not self.protocol.close_expected():
                self._route(event)
        if not self.dismissed and self.protocol.close_expected():
            if self.protocol.state is State.CONNECTING:
                self.dismissed = True  # It has its refusal, and until the deadline to read it.
            else:  # websockets has answered a broken or oversized frame with a close that says why.
                self.keeper.tally.refusals[RefusalCode.MALFORMED] += 1
                self.close(CloseCode.PROTOCOL_ERROR)
        self._write_protocol_data()

    def _route(self, request: Request) -> None:
        if response := self.keeper.route(self, request):
            self.protocol.send_response(response)
        else:
            self.dismissed = True  # It wants a page, so nothing more that it sends matters.
            self.transport.pause_reading()

    def respond(self, response: Response) -> None:
        """Send the page that was asked for. The peer has until its deadline to read it."""
        if not self.transport.is_closing():
            self.protocol.send_response(response)
            self._write_protocol_data()
            self.transport.resume_reading()

    def _read(self, frame: Frame) -> None:
        if frame.fin and frame.opcode is Opcode.BINARY:
            self._take(bytes(frame.data))
        elif frame.opcode is Opcode.CLOSE:
            self.close(CloseCode.NORMAL_CLOSURE)
        elif frame.opcode not in (Opcode.PING, Opcode.PONG):
            self._fragments.append(frame)
            if frame.fin:
                pieces, self._fragments = self._fragments, []
                data = b"".join(piece.data for piece in pieces)
                self._take(data if pieces[0].opcode is Opcode.BINARY else "text")

    def _take(self, message: bytes | str) -> None:
        self.idle_seconds = 0
        if self.place:
            try:
                self.place.receive(self, message)
            except UnknownMessageError:
                pass
            except Exception as error:
                self.dismiss_for(error)
        elif not self.dismissed:
            self._early.append(message)
            if len(self._early) == 1:
                self.transport.pause_reading()
                self.keeper.greet(self, message)

    def resume(self) -> None:
        """Go on reading, once the lobby has answered the hello."""
        self.transport.resume_reading()
        early, self._early = self._early[1:], []
        for message in early:
            self._take(message)

    def dismiss_for(self, error: Exception) -> None:
        if isinstance(error, RefusedError):
            self.dismiss(error)
        elif isinstance(error, WireError):
            self.dismiss(refusal(RefusalCode.MALFORMED, str(error)))
        else:
            log.error("A fault closed one connection", exc_info=error)
            self.dismiss(refusal(RefusalCode.UNAVAILABLE, "The lobby met a fault. Try again."))

    @property
    def key(self) -> bytes:
        return self.person.key

    def settle_in(self, place: HallOrRoom) -> None:
        self.place, self._deadline = place, None

    def spend(self, messages: int) -> None:
        self._spent += messages
        if self._spent > self._allowance:
            self.dismiss(
                refusal(RefusalCode.LIMIT, "You sent messages faster than this lobby allows.")
            )

    def tell(self, message: Message) -> None:
        self.push(wire_frame(message))

    def push(self, frame: bytes) -> None:
        """Send what `wire_frame` made. One turn of the loop makes one write for each peer."""
        if not self._outbox:
            self._loop.call_soon(self._flush)
        self._outbox.append(frame)

    def _flush(self) -> None:
        transport, frames, self._outbox = self.transport, self._outbox, []
        if not frames or self.protocol.state is not State.OPEN or transport.is_closing():
            return
        if transport.get_write_buffer_size() > self.keeper.settings.send_buffer_bytes:
            self.drop("stopped-reading")
        else:
            transport.write(b"".join(frames))

    def _write_protocol_data(self) -> None:
        """Write what websockets has to send. Empty bytes ask for the end of the stream."""
        for data in self.protocol.data_to_send():
            if self.transport.is_closing():
                return
            if data:
                self.transport.write(data)
            elif self.transport.can_write_eof():
                with suppress(OSError):
                    self.transport.write_eof()
            else:
                self.transport.close()

    def dismiss(self, error: RefusedError) -> None:
        """Say why, and close. The peer is out of its place at once."""
        if self.dismissed:
            return
        self.keeper.tally.refused(self.usage.address, error.refused.reason)
        self.tell(error.refused)
        self.close(CloseCode.POLICY_VIOLATION, error.refused.reason)

    def close(self, code: CloseCode, reason: str = "") -> None:
        self.dismissed, self._deadline = True, FAREWELL_SECONDS
        self._flush()
        if self.protocol.state is State.OPEN:
            self.protocol.send_close(code, reason)
            self._write_protocol_data()
        elif self.protocol.state is State.CONNECTING:
            self.transport.abort()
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
            self.dismiss(refusal(RefusalCode.IDLE, "The lobby closed this connection as idle."))
        elif self.silent_seconds % PING_AFTER_SECONDS == 0 and self.protocol.state is State.OPEN:
            self.protocol.send_ping(b"")
            self._write_protocol_data()
