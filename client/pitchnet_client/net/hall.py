"""A visit to a lobby's hall."""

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
    Say,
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
_SMALLEST_PIECE_BYTES: Final = 6 * 1024


class HallClient(Observable):
    """What the lobby last said. Its names and sentences are as it sent them."""

    def __init__(self, address: LobbyAddress, caller: Caller) -> None:
        super().__init__()
        self.welcome = wire.Welcome()
        self.listing: wire.Listing | None = None
        self.ladder: wire.Ladder | None = None
        self.pool: wire.Pool | None = None
        self.match: wire.Matched | None = None
        self.events = EventFeed()
        self.online = False
        self.visits = 0
        """How many connections there have been. What was sent on an earlier one may be lost."""
        self.error: PitchError | None = None
        self.on_ruling: Callable[[wire.Receipt | wire.Summons | wire.Evidence], None] | None = None
        self._wishes: dict[type, wire.ToHall] = {}
        self._task: asyncio.Task[None] | None = None
        self._connection = LobbyConnection(
            address, wire.HALL_PATH, caller, wire.decode_from_hall, _QUIET_SECONDS
        )

    async def open(self) -> None:
        """Connect now or raise, and stay connected."""
        if not isinstance(await self._connection.open("join"), wire.Welcome):
            raise UnreachableError(f"{self._connection.address.url} is not a pitchnet lobby.")
        self.stay()
        await self.until(lambda: self.visits)

    def stay(self) -> None:
        """Connect whenever that is possible."""
        self._task = asyncio.create_task(self._run())

    async def close(self) -> None:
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

    def wish(
        self,
        message: wire.Browse | wire.Seek | wire.Advertise | wire.AskLadder | AskEvents | Follow,
    ) -> None:
        """Send this now, and again on each new connection."""
        self._wishes[type(message)] = message
        if self.online:
            self._connection.send(message)

    def ask_ladder(self) -> None:
        self.wish(wire.AskLadder())

    def say(self, text: str) -> None:
        """Chat to those who follow the same event."""
        self._connection.send(Say(text))

    async def request(self, request: EventRequest) -> str:
        """Give the club's answer in a sentence, or raise its refusal."""
        reply = await self.ask(request)
        return clean_text(reply.message, 900) if isinstance(reply, EventAnswer) else ""

    async def ask(self, request: EventRequest) -> EventReply:
        """Give the club's reply, or raise its refusal."""
        while await self.until(lambda: self.online or self.error, _ANSWER_SECONDS) and self.online:
            self.events.reply = None
            visit = self.visits
            self._connection.send(request)
            await self.until(
                lambda: self.events.reply or self.error or self.visits != visit,  # noqa: B023
                _ANSWER_SECONDS,
            )
            if reply := self.events.reply:
                if isinstance(reply, EventAnswer) and not reply.done:
                    raise RefusalError(reply)
                return reply
            if isinstance(request, Organise) or self.visits == visit:
                break  # A sign-up can safely be sent twice, and an organiser's act cannot.
        raise self.error or PitchError("The lobby did not answer. Look whether it was done.")

    async def upload(self, purpose: wire.Purpose, table_id: bytes, record: bytes) -> bool:
        """Send one record at a time, and say whether the lobby got all of it.

        Each piece waits for the last, and is sized to take about a second. On a slow line a longer
        queue would hold up every ping, and the connection would be taken for dead.
        """
        connection, size, sent = self._connection.socket, _SMALLEST_PIECE_BYTES, 0
        with suppress(ConnectionClosed):
            while connection and sent < len(record):
                piece, began = record[sent : sent + size], time.monotonic()
                last = sent + size >= len(record)
                connection.push(encode(wire.Upload(purpose, table_id, piece, last)))
                await connection.caught_up()
                sent += len(piece)
                size = size * 2 if time.monotonic() - began < _PIECE_SECONDS else size // 2
                size = max(_SMALLEST_PIECE_BYTES, min(size, MAX_PAYLOAD_BYTES))
        return sent == len(record)

    def hear(self, message: wire.FromHall) -> None:
        match message:
            case wire.Welcome():
                self.welcome, self.online = message, True
                self.visits += 1
                for wish in self._wishes.values():
                    self._connection.send(wish)
            case wire.Listing():
                self.listing = message
            case wire.Ladder():
                self.ladder = message
            case wire.Waiting(pool):
                self.pool = pool
            case wire.Matched() if self._wishes.pop(wire.Seek, None):
                self.match = message
            case wire.Receipt() | wire.Summons() | wire.Evidence() if self.on_ruling:
                self.on_ruling(message)
            case _:
                self.events.hear(message)
        self.announce()

    def lost(self) -> None:
        self.online = False
        self.announce()
