"""The client's connection to a lobby's hall.

The hall lists tables, makes quick matches, and carries a club's ladder, events and referee.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from websockets.exceptions import ConnectionClosed

from pitchnet.errors import PitchError
from pitchnet.wire import hall as wire
from pitchnet.wire.codec import encode
from pitchnet.wire.events import (
    AskEvents,
    EventAnswer,
    EventReply,
    EventRequest,
    Follow,
    Organise,
    SayInEvent,
)
from pitchnet.wire.invite import LobbyAddress
from pitchnet.wire.room import MAX_PAYLOAD_BYTES
from pitchnet.wording.text import clean_text
from pitchnet_client.net.events import EventFeed, RefusalError
from pitchnet_client.net.links import Caller
from pitchnet_client.net.lobby import LobbyConnection, UnreachableError
from pitchnet_client.runtime.observable import Observable

_QUIET_SECONDS: Final = 8.0
_ANSWER_SECONDS: Final = 30.0
_PIECE_SECONDS: Final = 0.75
"""A piece of an upload that arrives within this time is followed by a larger one."""
_SMALLEST_PIECE_BYTES: Final = 6 * 1024


class HallClient(Observable):
    """Stays connected to a hall, sends it requests, and keeps the latest of what it sent.

    Subscribers are told of each message. Names and sentences are kept as the lobby sent them, so
    they must be cleaned before they are shown.
    """

    def __init__(self, address: LobbyAddress, caller: Caller) -> None:
        super().__init__()
        self.welcome = wire.Welcome()
        self.listing: wire.Listing | None = None
        """The lobby's public tables and players, once `Browse` has been sent."""
        self.ladder: wire.Ladder | None = None
        self.pool: wire.Pool | None = None
        """Who is waiting for the same quick match, once `Seek` has been sent."""
        self.match: wire.Matched | None = None
        """The quick match that the lobby has made for this player."""
        self.events = EventFeed()
        self.online = False
        self.connection_count = 0
        """How many times this client has connected. What was sent on an earlier connection may be
        lost."""
        self.error: PitchError | None = None
        """Why the lobby has refused this client for good, if it has."""
        self.on_ruling: Callable[[wire.Receipt | wire.Summons | wire.Evidence], None] | None = None
        """Called with each message from the club's referee."""
        self._standing_requests: dict[type, wire.ToHall] = {}
        self._task: asyncio.Task[None] | None = None
        self._connection = LobbyConnection(
            address, wire.HALL_PATH, caller, wire.decode_from_hall, _QUIET_SECONDS
        )

    async def open(self) -> None:
        """Connect now or raise a `PitchError`, and from then on reconnect after each break."""
        if not isinstance(await self._connection.open("join"), wire.Welcome):
            raise UnreachableError(f"{self._connection.address.url} is not a pitchnet lobby.")
        self.connect_in_background()
        await self.until(lambda: self.connection_count)

    def connect_in_background(self) -> None:
        """Connect in the background, and reconnect after each break. This does not wait."""
        self._task = asyncio.create_task(self._run())

    async def close(self) -> None:
        """Stop reconnecting, and close the connection."""
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        await self._connection.close()

    async def _run(self) -> None:
        try:
            await self._connection.run(self.hear, self.lost)
        except PitchError as error:
            self.error = error
            self.announce()

    def keep_requesting(
        self,
        message: wire.Browse | wire.Seek | wire.Advertise | wire.AskLadder | AskEvents | Follow,
    ) -> None:
        """Send a standing request: now if online, and again on each new connection.

        It replaces any earlier standing request of the same type.
        """
        self._standing_requests[type(message)] = message
        if self.online:
            self._connection.send(message)

    def ask_ladder(self) -> None:
        """Ask for the club's ladder, which arrives later in `ladder`."""
        self.keep_requesting(wire.AskLadder())

    def say(self, text: str) -> None:
        """Send a line of chat to those who follow the same event."""
        self._connection.send(SayInEvent(text))

    async def request(self, request: EventRequest) -> str:
        """Do as `ask` does, but return only the reply's sentence, cleaned for showing."""
        reply = await self.ask(request)
        return clean_text(reply.message, 900) if isinstance(reply, EventAnswer) else ""

    async def ask(self, request: EventRequest) -> EventReply:
        """Send a request about an event, and return the club's reply.

        If the connection breaks first, the request is sent again, unless it is an organiser's.
        Raises `RefusalError` if the club refuses, and `PitchError` if no reply comes.
        """
        while await self.until(lambda: self.online or self.error, _ANSWER_SECONDS) and self.online:
            self.events.reply = None
            connection_number = self.connection_count
            self._connection.send(request)
            await self._wait_for_reply(connection_number)
            if reply := self.events.reply:
                if isinstance(reply, EventAnswer) and not reply.done:
                    raise RefusalError(reply)
                return reply
            if isinstance(request, Organise) or self.connection_count == connection_number:
                break  # A sign-up can safely be sent twice, and an organiser's act cannot.
        raise self.error or PitchError("The lobby did not answer. Look whether it was done.")

    async def _wait_for_reply(self, connection_number: int) -> None:
        """Wait for a reply, an error or a new connection, but only for a limited time."""
        await self.until(
            lambda: self.events.reply or self.error or self.connection_count != connection_number,
            _ANSWER_SECONDS,
        )

    async def upload(self, purpose: wire.UploadPurpose, table_id: bytes, record: bytes) -> bool:
        """Send a record to the referee in pieces, and return whether the lobby got all of it.

        Only one upload may run at a time. Each piece waits for the one before, and is sized to take
        about a second. On a slow line a longer queue would hold up every ping, and the connection
        would be taken for dead.
        """
        connection = self._connection.socket
        size = _SMALLEST_PIECE_BYTES
        sent = 0
        with suppress(ConnectionClosed):
            while connection and sent < len(record):
                began = time.monotonic()
                piece = record[sent : sent + size]
                is_last = sent + size >= len(record)
                connection.push(encode(wire.Upload(purpose, table_id, piece, is_last)))
                await connection.caught_up()
                sent += len(piece)
                size = size * 2 if time.monotonic() - began < _PIECE_SECONDS else size // 2
                size = max(_SMALLEST_PIECE_BYTES, min(size, MAX_PAYLOAD_BYTES))
        return sent == len(record)

    def hear(self, message: wire.FromHall) -> None:
        """Handle one message from the hall, and tell the subscribers."""
        match message:
            case wire.Welcome():
                self.welcome = message
                self.online = True
                self.connection_count += 1
                for request in self._standing_requests.values():
                    self._connection.send(request)
            case wire.Listing():
                self.listing = message
            case wire.Ladder():
                self.ladder = message
            case wire.Waiting(pool):
                self.pool = pool
            case wire.Matched() if self._standing_requests.pop(wire.Seek, None):
                self.match = message
            case wire.Receipt() | wire.Summons() | wire.Evidence() if self.on_ruling:
                self.on_ruling(message)
            case _:
                self.events.receive(message)
        self.announce()

    def lost(self) -> None:
        """Note that the connection has ended, and tell the subscribers."""
        self.online = False
        self.announce()
