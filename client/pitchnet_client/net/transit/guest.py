"""A guest's links: the room of the host's own lobby, reached through a tunnel."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import Final

from pitchnet.identity import Identity
from pitchnet.wire import room as wire
from pitchnet.wire.greeting import Intent
from pitchnet.wire.invite import Invite, LobbyAddress, Relays
from pitchnet_client.net.links import Caller
from pitchnet_client.net.lobby import LobbyConnection, UnreachableError
from pitchnet_client.net.room import RoomLinks
from pitchnet_client.net.transit.relay import GUEST_SIDE, Relay, check_relays
from pitchnet_client.net.transit.streams import Stream
from pitchnet_client.net.transit.tunnel import Tunnel, call, secret_of, token_of

SEEK_SECONDS: Final = 4.0
"""A relay never says that nobody waits. It is checked after this long, and given as long again."""
_NEXT_RELAY_SECONDS: Final = 0.5
_NOWHERE: Final = LobbyAddress("", 0)
"""A guest never learns where the host's lobby is."""


async def reach_host(
    relays: Sequence[Relay], identity: Identity, secret: bytes, host: bytes | None
) -> Tunnel:
    """Wait for the host at each relay, beginning with the first, for as long as it takes."""
    reached = asyncio.Future[Tunnel]()

    async def shake_hands(stream: Stream) -> bool:
        tunnel = await call(stream, identity, secret, host)
        if reached.done():
            await tunnel.hang_up()
        else:
            reached.set_result(tunnel)
        return True

    waits = []
    try:
        for relay in relays:
            pairing = relay.keep_pairing(token_of(secret), GUEST_SIDE, shake_hands)
            waits.append(asyncio.create_task(pairing))
            await asyncio.wait([reached], timeout=_NEXT_RELAY_SECONDS)
            if reached.done():
                break
        return await reached
    finally:
        for wait in waits:
            wait.cancel()


class _TunnelledRoom(LobbyConnection[wire.FromRoom]):
    def __init__(self, relays: Relays, code: str, caller: Caller) -> None:
        super().__init__(_NOWHERE, wire.room_path(code), caller, wire.decode_from_room)
        self.host = relays.host
        """The key that answered first. Whoever else knows the words is not taken for the host."""
        self._relays, self._code = [Relay(url) for url in relays.urls], code
        self._secret = b""

    async def _dial_until_answered(self) -> Tunnel:
        self._secret = self._secret or await secret_of(self._code)
        tunnel = await reach_host(self._relays, self._caller.identity, self._secret, self.host)
        self.host = tunnel.peer
        return tunnel

    async def _dial(self) -> Tunnel:
        self._secret = await secret_of(self._code)
        seeking = asyncio.create_task(self._dial_until_answered())
        seek = partial(asyncio.wait, [seeking], timeout=SEEK_SECONDS)
        try:
            await seek()
            if not seeking.done():
                await check_relays(self._relays)
                await seek()
        except UnreachableError:
            if not seeking.done():
                raise
        finally:
            found = not seeking.cancel()
        if found:
            return seeking.result()
        invite = Invite(self._code, Relays(tuple(relay.url for relay in self._relays)))
        raise UnreachableError(
            f"Nobody is hosting {invite}. Check the five words and their order, and ask the host "
            "whether the table is still open."
        )

    def _unreachable(self, error: Exception) -> UnreachableError:
        return UnreachableError("The connection to the host broke off at the relay. Try again.")


class GuestLinks(RoomLinks):
    def __init__(self, relays: Relays, code: str, caller: Caller, *, early: bool) -> None:
        """`early` is for a rematch, whose host may not be there yet. That is no broken link."""
        super().__init__(_NOWHERE, code, caller)
        self.relayed = early
        self._room = self._tunnelled = _TunnelledRoom(relays, code, caller)

    async def open(self, intent: Intent) -> None:
        await super().open(intent)
        self.relay_host = self._tunnelled.host
