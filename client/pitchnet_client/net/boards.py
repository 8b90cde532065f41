"""Where the players of a regular table show each other a few bytes: a LAN, a lobby or relays."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from contextlib import AsyncExitStack, suppress
from typing import Final

from pitchnet.identity import digest
from pitchnet.wire.invite import Invite, LobbyAddress, Relays, derived_code
from pitchnet_client.net.discovery import announcer, browse
from pitchnet_client.net.links import Caller
from pitchnet_client.net.nearby import NearbyTable
from pitchnet_client.net.room import RoomLinks
from pitchnet_client.net.transit.guest import reach_host
from pitchnet_client.net.transit.host import Gateway
from pitchnet_client.net.transit.relay import FAILURES, Relay, check_relays
from pitchnet_client.net.transit.tunnel import Tunnel
from pitchnet_client.runtime.observable import Observable

_NO_PORT: Final = 9
"""A service needs a port, so one with no table yet names the port that discards."""
_REDIAL_SECONDS: Final = 1.0
_SIGN_PREFIX: Final = b"\x00"
"""A sign begins with a random byte, which a room could mistake for that of an offer."""


class Board(Observable, ABC):
    look_seconds = 1.5
    """Two who arrive at once have seen each other's signs well within this."""

    def __init__(self) -> None:
        super().__init__()
        self.signs: dict[Hashable, tuple[bytes, LobbyAddress | Relays]] = {}
        """What the others show, each with the place at which its table would be."""
        self._sign, self._port = b"", _NO_PORT

    def post(self, sign: bytes, port: int | None) -> None:
        """Show this in place of the last. `port` is that of this client's own lobby."""
        self._sign, self._port = sign, port or _NO_PORT
        self.announce()

    @property
    def is_awaiting_signs(self) -> bool:
        """Whether someone may be here whose sign has yet to arrive, where the place can tell."""
        return False

    async def is_reachable(self) -> bool:
        return True

    @abstractmethod
    async def open(self, stack: AsyncExitStack) -> None:
        """Reach the place now, or raise a `PitchError`. `stack` is to close what this opens."""

    @abstractmethod
    async def run(self) -> None:
        """Show this client's sign and gather the others', until cancelled."""


class NearbyBoard(Board):
    def __init__(self, bind: str | None) -> None:
        super().__init__()
        self._bind = bind

    async def open(self, stack: AsyncExitStack) -> None:
        self._show = await stack.enter_async_context(announcer(self._bind))
        nearby = await stack.enter_async_context(browse(self._bind))

        def gather() -> None:
            self.signs = {table: (table.sign, table.invite.lobby) for table in nearby.signs}
            self.announce()

        nearby.subscribe(gather)

    async def run(self) -> None:
        shown = b""
        while await self.until(lambda: self._sign != shown):  # noqa: B023
            shown, invite = self._sign, Invite("", LobbyAddress("", self._port))
            await self._show(NearbyTable(invite, "", "", 0, False, shown))


class LobbyBoard(Board):
    """A room of its own, whose code comes from the secret."""

    look_seconds = 1.0

    def __init__(self, lobby: LobbyAddress, secret: bytes, caller: Caller) -> None:
        super().__init__()
        self._lobby = lobby
        self._links = RoomLinks(lobby, derived_code(digest("meeting-room", secret)), caller)

    async def open(self, stack: AsyncExitStack) -> None:
        stack.push_async_callback(self._links.close)
        await self._links.open("return")

    @property
    def is_awaiting_signs(self) -> bool:
        return not (self._links.relayed and self._links.in_room <= self.signs.keys())

    async def is_reachable(self) -> bool:
        return self._links.relayed

    async def run(self) -> None:
        await self._links.run(self)

    def post(self, sign: bytes, port: int | None) -> None:
        super().post(sign, port)
        self._links.send(self._links.in_room, _SIGN_PREFIX + sign)

    def receive(self, sender: bytes, payload: bytes) -> None:
        if sender in self._links.in_room:
            self.signs[sender] = (payload.removeprefix(_SIGN_PREFIX), self._lobby)
            self.announce()

    def links_changed(self, *, resync: bool) -> None:
        self.signs = {key: sign for key, sign in self.signs.items() if key in self._links.in_room}
        self.post(self._sign, None)

    def notify(self, text: str, *, warning: bool = False) -> None:
        """A room with no direct links has nothing to say."""


class RelayBoard(Board):
    """Each player waits on a token of their own key, and calls the token of every other."""

    def __init__(
        self, place: Relays, secret: bytes, players: Iterable[bytes], caller: Caller
    ) -> None:
        super().__init__()
        self._place, self._secret, self._identity = place, secret, caller.identity
        self._others = set(players) - {caller.identity.key}
        self._relays = [Relay(url) for url in place.urls]
        self._gateway = Gateway(self._relays, caller.identity)

    async def open(self, stack: AsyncExitStack) -> None:
        stack.push_async_callback(self._gateway.close)
        await check_relays(self._relays)
        # Calls are dialled one at a time, and later relays only after the first.
        self.look_seconds += 0.1 * len(self._others) + 0.5 * (len(self._relays) - 1)

    async def is_reachable(self) -> bool:
        return not all(await asyncio.gather(*(relay.fault() for relay in self._relays)))

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            mine = self._secret_of(self._identity.key)
            group.create_task(self._gateway.serve(mine, self._exchange))
            for key in self._others:
                group.create_task(self._call(key))

    def _secret_of(self, key: bytes) -> bytes:
        return digest("meeting-relay", self._secret, key)

    async def _call(self, key: bytes) -> None:
        while True:
            tunnel = await reach_host(self._relays, self._identity, self._secret_of(key), key)
            try:
                with suppress(*FAILURES):
                    await self._exchange(tunnel)
            finally:
                await tunnel.hang_up()
            await asyncio.sleep(_REDIAL_SECONDS)

    async def _exchange(self, tunnel: Tunnel) -> None:
        sent = b""

        def send() -> None:
            nonlocal sent
            if sent != self._sign:
                tunnel.push(sent := self._sign)

        send()
        unsubscribe = self.subscribe(send)
        try:
            async for frame in tunnel.frames():
                assert isinstance(frame, bytes)
                self.signs[tunnel] = (frame, self._place)
                self.announce()
        finally:
            unsubscribe()
            self.signs.pop(tunnel, None)
            self.announce()
