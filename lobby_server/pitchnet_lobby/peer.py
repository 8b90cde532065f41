"""One client's connection to the lobby: the WebSocket, its rate limit and its timeouts.

A connection goes through three stages. It sends an HTTP request, which the lobby either answers
with a page or upgrades to a WebSocket. It then sends a hello, on which the lobby decides. From then
on it is in the hall or in a room, which receives each of its messages.

Sending never waits, so a peer that stops reading holds up nobody.
"""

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
from pitchnet_lobby.addresses import AddressUsage
from pitchnet_lobby.monitoring import LobbyStats, log
from pitchnet_lobby.settings import LobbySettings

PING_AFTER_SECONDS: Final = 5
"""A peer is pinged each time that it has sent nothing for this long."""
DEAD_AFTER_SECONDS: Final = 15
"""A peer that has sent nothing for this long, not even a pong, is dropped."""
GREETING_SECONDS: Final = 15
"""How long a new connection has to get into the hall or a room, or to read its page."""
CLOSING_SECONDS: Final = 2
"""How long a peer has to finish the closing handshake before it is dropped."""
BURST_SECONDS: Final = 10
"""A peer may send this many seconds' worth of `messages_per_second` at once."""
BYTES_PER_MESSAGE: Final = 4096
"""This many bytes count as one more message against the rate limit."""

# websockets logs every stray request with a traceback, and at its debug level every frame.
_muted_logger: Final = logging.Logger("pitchnet_lobby.websockets", logging.CRITICAL + 1)


def wire_frame(message: Message) -> bytes:
    """Encode a message as a whole WebSocket frame, which can be sent to any number of peers."""
    data = encode(message)
    size = len(data)
    # 0x82 marks a final binary frame. The length follows in one of RFC 6455's three forms.
    if size < 126:
        return b"\x82%c%b" % (size, data)
    if size < 2**16:
        return b"\x82\x7e%b%b" % (size.to_bytes(2), data)
    return b"\x82\x7f%b%b" % (size.to_bytes(8), data)


class HallOrRoom(Protocol):
    """The place that an admitted peer is in, and to which its messages go."""

    def receive(self, peer: "Peer", frame: bytes | str) -> None:
        """Handle one message from the peer. Raising `RefusedError` closes its connection."""

    def leave(self, peer: "Peer") -> None:
        """Forget a peer whose connection is closing."""


class PeerManager(Protocol):
    """What a peer needs from the lobby that accepted its connection. `Lobby` implements this."""

    settings: LobbySettings
    stats: LobbyStats

    def connected(self, peer: "Peer") -> None:
        """Register a new connection."""

    def route(self, peer: "Peer", request: Request) -> Response | None:
        """Return the answer to a WebSocket handshake, or None if a page will be sent later."""

    def greet(self, peer: "Peer", hello: bytes | str) -> None:
        """Start to decide on the peer's hello, and call `peer.resume` once that is done."""

    def disconnected(self, peer: "Peer") -> None:
        """Forget a connection that has closed."""


class Peer(asyncio.Protocol):
    """The lobby's end of one connection.

    It feeds websockets' Sans-I/O protocol, and forwards each message with no task in between. Its
    timeouts count the lobby's ticks, so a lobby that was suspended drops nobody on waking.
    """

    person: Person
    """The proven key and the name. The lobby sets this when it reads the hello."""
    usage: AddressUsage
    """What the peer's address has used of the limits. The lobby sets this on connection."""

    def __init__(self, manager: PeerManager) -> None:
        self.manager = manager
        self.protocol = ServerProtocol(
            max_size=manager.settings.max_frame_bytes, logger=_muted_logger
        )
        self.path = ""
        """The path that the peer asked for, without the lobby's sub-path."""
        self.nonce = secrets.token_bytes(32)
        """The challenge that the peer signs to prove its key."""
        self.place: HallOrRoom | None = None
        self.is_closing = False
        """Whether the connection is ending, so that whatever the peer sends is ignored."""
        self.idle_seconds = 0
        """The time since the peer last sent a message, or was sent one by its room."""
        self.silent_seconds = 0
        """The time since any bytes came from the peer."""
        self._fragments: list[Frame] = []
        self._early_messages: list[bytes | str] = []
        """The hello, and whatever came while the lobby was deciding on it."""
        self._outbox: list[bytes] = []
        self._rate_used = 0.0
        """A leaky bucket of messages, which each tick drains by `messages_per_second`."""
        self._burst_limit = BURST_SECONDS * manager.settings.messages_per_second
        self._seconds_until_drop: int | None = GREETING_SECONDS
        """The time left for the greeting or for closing. It is None in between."""
        self._loop = asyncio.get_running_loop()

    @property
    def key(self) -> bytes:
        """The peer's proven public key."""
        return self.person.key

    # Receiving

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        """Register the connection with the lobby. asyncio calls this and the next two."""
        self.transport = cast(asyncio.Transport, transport)
        with suppress(OSError):  # asyncio leaves Nagle on for a listener that it did not make.
            transport.get_extra_info("socket").setsockopt(IPPROTO_TCP, TCP_NODELAY, 1)
        self.manager.connected(self)

    def connection_lost(self, exc: Exception | None) -> None:
        """Take the peer out of its hall or room, and out of the lobby."""
        self.protocol.receive_eof()
        self.is_closing = True
        self._leave_place()
        self.manager.disconnected(self)

    def data_received(self, data: bytes) -> None:
        """Parse bytes from the socket, and handle each request or frame that they complete."""
        if self.is_closing and self._rate_used > 2 * self._burst_limit:
            self.transport.pause_reading()  # It floods on, so wait for its closing time to run out.
        self.silent_seconds = 0
        self._rate_used += len(data) / BYTES_PER_MESSAGE
        self.protocol.receive_data(data)
        for event in self.protocol.events_received():
            self.charge(1)  # Pings and fragments count too.
            if self.is_closing:
                break
            if isinstance(event, Frame):
                self._handle_frame(event)
            elif isinstance(event, Request) and not self.protocol.close_expected():
                self._handle_request(event)
        if not self.is_closing and self.protocol.close_expected():
            self._handle_protocol_error()
        self._write_protocol_data()

    def _handle_protocol_error(self) -> None:
        """Wind up a connection that websockets has itself decided to close."""
        if self.protocol.state is State.CONNECTING:
            self.is_closing = True  # It has an HTTP error, and the greeting's time to read that.
        else:  # websockets has answered a broken or oversized frame with a close that says why.
            self.manager.stats.refusals[RefusalCode.MALFORMED] += 1
            self.close(CloseCode.PROTOCOL_ERROR)

    def _handle_request(self, request: Request) -> None:
        if response := self.manager.route(self, request):
            self.protocol.send_response(response)
        else:
            self.is_closing = True  # It wants a page, so nothing more that it sends matters.
            self.transport.pause_reading()

    def _handle_frame(self, frame: Frame) -> None:
        if frame.fin and frame.opcode is Opcode.BINARY:
            self._handle_message(bytes(frame.data))
        elif frame.opcode is Opcode.CLOSE:
            self.close(CloseCode.NORMAL_CLOSURE)
        elif frame.opcode not in (Opcode.PING, Opcode.PONG):
            self._fragments.append(frame)
            if frame.fin:
                self._handle_message(self._join_fragments())

    def _join_fragments(self) -> bytes | str:
        fragments = self._fragments
        self._fragments = []
        if fragments[0].opcode is not Opcode.BINARY:
            return "text"  # The decoders refuse any text, so its content does not matter.
        return b"".join(fragment.data for fragment in fragments)

    def _handle_message(self, message: bytes | str) -> None:
        self.idle_seconds = 0
        if self.place:
            try:
                self.place.receive(self, message)
            except UnknownMessageError:
                pass
            except Exception as error:
                self.refuse_for(error)
        elif not self.is_closing:
            self._early_messages.append(message)
            if len(self._early_messages) == 1:
                self.transport.pause_reading()
                self.manager.greet(self, message)

    def enter(self, place: HallOrRoom) -> None:
        """Pass the peer's messages to this hall or room from now on. This ends the greeting."""
        self.place = place
        self._seconds_until_drop = None

    def resume(self) -> None:
        """Go on reading, once the lobby has answered the hello."""
        self.transport.resume_reading()
        after_hello = self._early_messages[1:]
        self._early_messages = []
        for message in after_hello:
            self._handle_message(message)

    def charge(self, messages: int) -> None:
        """Count messages against the rate limit, and refuse the peer if it is now over."""
        self._rate_used += messages
        if self._rate_used > self._burst_limit:
            self.refuse(
                refusal(RefusalCode.LIMIT, "You sent messages faster than this lobby allows.")
            )

    # Sending

    def respond(self, response: Response) -> None:
        """Send the page that was asked for. The peer has the greeting's time to read it."""
        if not self.transport.is_closing():
            self.protocol.send_response(response)
            self._write_protocol_data()
            self.transport.resume_reading()

    def send(self, message: Message) -> None:
        """Encode a message and queue it for sending."""
        self.send_frame(wire_frame(message))

    def send_frame(self, frame: bytes) -> None:
        """Queue a frame that `wire_frame` made. All frames of one loop turn go in one write."""
        if not self._outbox:
            self._loop.call_soon(self._flush)
        self._outbox.append(frame)

    def _flush(self) -> None:
        frames = self._outbox
        self._outbox = []
        if not frames or self.protocol.state is not State.OPEN or self.transport.is_closing():
            return
        if self.transport.get_write_buffer_size() > self.manager.settings.send_buffer_bytes:
            self.drop("stopped-reading")
        else:
            self.transport.write(b"".join(frames))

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

    # Closing

    def refuse(self, error: RefusedError) -> None:
        """Send the peer a refusal that says why, and close the connection."""
        if self.is_closing:
            return
        self.manager.stats.count_refusal(self.usage.address, error.refused.reason)
        self.send(error.refused)
        self.close(CloseCode.POLICY_VIOLATION, error.refused.reason)

    def refuse_for(self, error: Exception) -> None:
        """Refuse the peer because handling its message raised `error`. A bug is also logged."""
        if isinstance(error, RefusedError):
            self.refuse(error)
        elif isinstance(error, WireError):
            self.refuse(refusal(RefusalCode.MALFORMED, str(error)))
        else:
            log.error("A fault closed one connection", exc_info=error)
            self.refuse(refusal(RefusalCode.UNAVAILABLE, "The lobby met a fault. Try again."))

    def close(self, code: CloseCode, reason: str = "") -> None:
        """Begin the WebSocket's closing handshake. The peer leaves its hall or room at once."""
        self.is_closing = True
        self._seconds_until_drop = CLOSING_SECONDS
        self._flush()
        if self.protocol.state is State.OPEN:
            self.protocol.send_close(code, reason)
            self._write_protocol_data()
        elif self.protocol.state is State.CONNECTING:
            self.transport.abort()
        self._leave_place()

    def drop(self, reason: str) -> None:
        """Abort the connection without a word. `reason` is only for the log and the metrics."""
        if not self.transport.is_closing() and not self.is_closing:
            self.manager.stats.count_refusal(self.usage.address, reason)
        self.is_closing = True
        self.transport.abort()

    def _leave_place(self) -> None:
        place = self.place
        self.place = None
        if place is not None:
            place.leave(self)

    def tick(self) -> None:
        """Count one second: let the rate limit recover, and ping or time out the peer if due."""
        settings = self.manager.settings
        self.silent_seconds += 1
        self.idle_seconds += 1
        self._rate_used = max(0.0, self._rate_used - settings.messages_per_second)
        if self._seconds_until_drop is not None:
            self._seconds_until_drop -= 1
            if self._seconds_until_drop < 0:
                self.drop("no-greeting")
        elif self.silent_seconds >= DEAD_AFTER_SECONDS:
            self.drop("silent")
        elif self.idle_seconds > settings.idle_seconds:
            self.refuse(refusal(RefusalCode.IDLE, "The lobby closed this connection as idle."))
        elif self.silent_seconds % PING_AFTER_SECONDS == 0 and self.protocol.state is State.OPEN:
            self.protocol.send_ping(b"")
            self._write_protocol_data()
