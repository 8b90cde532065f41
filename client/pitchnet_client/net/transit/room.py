"""Carries a guest's connection to a room of the host's own lobby through a tunnel.

The guest's end is `TunnelledRoom`, and the host's end is `connect_to_own_room`.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from pitchnet.errors import WireError
from pitchnet.wire import room as wire
from pitchnet.wire.codec import Decoder
from pitchnet.wire.greeting import Person
from pitchnet.wire.invite import LobbyAddress
from pitchnet_client.net.links import Caller
from pitchnet_client.net.lobby import LobbyConnection, UnreachableError
from pitchnet_client.net.room import RoomLinks
from pitchnet_client.net.sockets import Socket, dial
from pitchnet_client.net.transit.relay import ANSWER_SECONDS, CONNECTION_ERRORS
from pitchnet_client.net.transit.tunnel import Tunnel

_NOWHERE: Final = LobbyAddress("", 0)
"""Stands in for the address of the host's lobby, which a guest never learns."""

_decode_person: Final = Decoder[Person](Person)


class _TunnelledConnection(LobbyConnection[wire.FromRoom]):
    """A lobby connection that uses one tunnel, and does not dial again when that ends."""

    def __init__(self, tunnel: Tunnel, code: str, caller: Caller) -> None:
        super().__init__(_NOWHERE, wire.room_path(code), caller, wire.decode_from_room)
        self._tunnel = tunnel

    async def run(self, hear: Callable[[wire.FromRoom], None], lost: Callable[[], None]) -> None:
        if self.socket is None:
            await self.open("return")
        await self._listen(hear, lost)

    async def _dial(self) -> Tunnel:
        return self._tunnel

    def _unreachable(self, error: Exception) -> UnreachableError:
        return UnreachableError("The connection to the host broke off at the relay. Try again.")


class TunnelledRoom(RoomLinks):
    """A guest's links through the room at the far end of a tunnel.

    They end with the tunnel, since the next tunnel may lead to another host.
    """

    def __init__(self, tunnel: Tunnel, code: str, caller: Caller) -> None:
        super().__init__(_NOWHERE, code, caller)
        self._room = _TunnelledConnection(tunnel, code, caller)


async def connect_to_own_room(tunnel: Tunnel, own_lobby: LobbyAddress, code: str) -> None:
    """Connect a guest's tunnel to a room of this client's own lobby, until either ends."""
    lobby = await dial(own_lobby.url + wire.room_path(code), ANSWER_SECONDS)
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
    """Copy frames from one socket to another, until the first ends."""
    with suppress(*CONNECTION_ERRORS):
        async for frame in source.frames():
            if isinstance(frame, bytes):
                target.push(frame)
