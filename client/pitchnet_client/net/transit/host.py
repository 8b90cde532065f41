"""The host's side: waiting at the relays, and carrying each guest's tunnel to its own lobby."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Final

from pitchnet.errors import WireError
from pitchnet.identity import Identity
from pitchnet.wire.codec import Decoder
from pitchnet.wire.greeting import Intent, Person
from pitchnet.wire.invite import LobbyAddress
from pitchnet.wire.room import MAX_ROOM_MEMBERS, room_path
from pitchnet_client.net.embedded import own_lobby
from pitchnet_client.net.links import Caller, Receiver
from pitchnet_client.net.room import RoomLinks
from pitchnet_client.net.sockets import Socket, dial
from pitchnet_client.net.transit.relay import (
    ANSWER_SECONDS,
    FAILURES,
    HOST_SIDE,
    Relay,
    check_relays,
)
from pitchnet_client.net.transit.streams import Stream
from pitchnet_client.net.transit.tunnel import Tunnel, answer, secret_of, token_of
from pitchnet_client.runtime.observable import Observable

_MAX_TUNNELS: Final = 2 * MAX_ROOM_MEMBERS
_LAST_WORD_SECONDS: Final = 1.0

_log: Final = logging.getLogger(__name__)
_decode_person: Final = Decoder[Person](Person)


class Gateway(Observable):
    """Waits at the relays, and gives each tunnel that comes about a task of its own."""

    def __init__(self, relays: Sequence[Relay], identity: Identity) -> None:
        super().__init__()
        self.relays = relays
        self.waiting_at: set[Relay] = set()
        self._identity = identity
        self._tunnels: set[asyncio.Task[None]] = set()
        self._broke = asyncio.Event()

    async def serve(self, secret: bytes, use: Callable[[Tunnel], Awaitable[None]]) -> None:
        """Wait until cancelled. The tunnels stay up, so that they outlast a game."""

        async def accept(stream: Stream) -> bool:
            if len(self._tunnels) >= _MAX_TUNNELS:
                await stream.close()
                return False
            self._tunnels.add(task := asyncio.create_task(self._carry(stream, secret, use)))
            task.add_done_callback(self._tunnels.discard)
            # The next guest waits for no handshake, but one that fails at once slows the dialling.
            await asyncio.wait([task], timeout=0.1)
            return not task.done()

        token = token_of(secret)
        while True:
            self._broke.clear()
            async with asyncio.TaskGroup() as group:
                waits = [
                    group.create_task(
                        relay.keep_pairing(token, HOST_SIDE, accept, partial(self._note, relay))
                    )
                    for relay in self.relays
                ]
                await self._broke.wait()
                for wait in waits:
                    wait.cancel()

    def _note(self, relay: Relay, waiting: bool) -> None:
        self.waiting_at = self.waiting_at | {relay} if waiting else self.waiting_at - {relay}
        self.announce()

    async def _carry(
        self, stream: Stream, secret: bytes, use: Callable[[Tunnel], Awaitable[None]]
    ) -> None:
        try:
            tunnel = await answer(stream, self._identity, secret)
            try:
                await use(tunnel)
            finally:
                if tunnel.fell_silent:
                    # If this machine's address has changed, its waiting connections are dead too.
                    self._broke.set()
                await tunnel.hang_up()
        except FAILURES as error:
            _log.info("A guest's tunnel ended: %s", type(error).__name__)

    async def close(self, seconds: float = 0.0) -> None:
        """End the tunnels, after they have had `seconds` to end by themselves."""
        if self._tunnels:
            await asyncio.wait(self._tunnels, timeout=seconds)
        for tunnel in self._tunnels:
            tunnel.cancel()
        await asyncio.gather(*self._tunnels, return_exceptions=True)


@asynccontextmanager
async def lobby_at_relays(
    urls: Sequence[str], identity: Identity
) -> AsyncIterator[Callable[[str, Caller], "HostLinks"]]:
    """Run a lobby that only tunnels lead to, and give a maker of links to each of its rooms."""
    gateway = Gateway([Relay(url) for url in urls], identity)
    try:
        async with own_lobby("127.0.0.1", 0) as lobby:
            yield partial(HostLinks, gateway, lobby)
    finally:
        await gateway.close(_LAST_WORD_SECONDS)


class HostLinks(RoomLinks):
    def __init__(self, gateway: Gateway, lobby: LobbyAddress, code: str, caller: Caller) -> None:
        super().__init__(lobby, code, caller)
        self._gateway, self._code = gateway, code
        self._url = lobby.url + room_path(code)
        self._secret = b""

    async def open(self, intent: Intent) -> None:
        self._secret, _ = await asyncio.gather(
            secret_of(self._code), check_relays(self._gateway.relays)
        )
        await super().open(intent)

    async def run(self, receiver: Receiver) -> None:
        unsubscribe = self._gateway.subscribe(partial(self._changed, resync=False))
        serving = asyncio.create_task(self._serve())
        try:
            await super().run(receiver)
        finally:
            unsubscribe()
            serving.cancel()

    async def _serve(self) -> None:
        await self._gateway.serve(self._secret or await secret_of(self._code), self._forward)

    def _changed(self, *, resync: bool) -> None:
        """The host's own lobby is always in reach, so it is the relays that make it online."""
        self.relayed = bool(self._room.socket and (self._gateway.waiting_at or self.in_room))
        super()._changed(resync=resync)

    async def _forward(self, tunnel: Tunnel) -> None:
        lobby = await dial(self._url, ANSWER_SECONDS)
        pumps = [asyncio.create_task(_pump(lobby, tunnel))]
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                hello = await tunnel.recv()
            # Otherwise someone with the words could pass on a hello that a player signed for them.
            if _decode_person(hello).key != tunnel.peer:
                raise WireError("The hello is not from the key that made the tunnel.")
            lobby.push(hello)
            pumps.append(asyncio.create_task(_pump(tunnel, lobby)))
            await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for pump in pumps:
                pump.cancel()
            await lobby.hang_up()


async def _pump(source: Socket, target: Socket) -> None:
    with suppress(*FAILURES):
        async for frame in source.frames():
            if isinstance(frame, bytes):
                target.push(frame)
