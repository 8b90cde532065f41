"""A party at transit relays. Its leader runs a lobby, and the others reach it through tunnels.

Only the leader waits at the relays, so a party of four holds seven connections. Whoever loses the
leader leads for a moment too. The relay joins two who lead as it joins a guest to one, and the
party then settles which of them goes on.
"""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, Final, TypeAlias

from pitchnet.wire.greeting import Intent, RefusalCode
from pitchnet.wire.invite import Invite, LobbyAddress, Relays
from pitchnet_client.net.links import Caller
from pitchnet_client.net.lobby import UnreachableError
from pitchnet_client.net.room import RoomLinks
from pitchnet_client.net.transit.gateway import Gateway, seek
from pitchnet_client.net.transit.relay import Relay, check_relays
from pitchnet_client.net.transit.room import TunnelledRoom, lead_to_room
from pitchnet_client.net.transit.tunnel import Tunnel, secret_of
from pitchnet_client.session.plan import PartyLocation
from pitchnet_client.venues.rooms import RoomName, RoomVenue
from pitchnet_client.venues.venue import Route, Venue

SEEK_SECONDS: Final = 4.0
"""A relay never says that nobody waits. It is checked after this long, and given as long again."""
_SEEK_AGAIN_SECONDS: Final = 1.0
_LAST_WORD_SECONDS: Final = 1.0

_Errand: TypeAlias = Callable[[str], Coroutine[Any, Any, None]]


class RelayVenue(RoomVenue):
    """Offers a room under each of the party's codes while it leads, and else seeks the leader's."""

    def __init__(self, site: PartyLocation, caller: Caller) -> None:
        super().__init__(site, caller)
        assert site.relays is not None
        self._urls = site.relays.urls
        self._relays = [Relay(url) for url in self._urls]
        self._gateway = Gateway(self._relays, caller.identity)
        self._gateway.subscribe(partial(self.links_changed, resync=False))
        self._errands: dict[tuple[_Errand, str], asyncio.Task[None]] = {}
        self._secrets: dict[str, bytes] = {}
        self._own: LobbyAddress | None = None
        self._opening = asyncio.Lock()
        # It is closed after the lobby, so that the tunnels carry the lobby's last words.
        self._stack.push_async_callback(self._gateway.close, _LAST_WORD_SECONDS)

    @property
    def connected(self) -> bool:
        return bool(self.present or self._gateway.waiting_at)

    async def open(self, code: str, intent: Intent | None) -> Venue:
        if intent == "join":
            tunnel = await self._find_host(code)
            links = TunnelledRoom(tunnel, code, self._caller)
            await links.open(intent)
            self._enter(RoomName(tunnel.peer, code), links)
        elif intent:
            await asyncio.gather(self._secret(code), check_relays(self._relays))
        return self

    async def _find_host(self, code: str) -> Tunnel:
        secret = await self._secret(code)
        seeking = asyncio.create_task(seek(self._relays, self._caller.identity, secret))
        wait = partial(asyncio.wait, [seeking], timeout=SEEK_SECONDS)
        try:
            await wait()
            if not seeking.done():
                await check_relays(self._relays)
                await wait()
        except UnreachableError:
            if not seeking.done():
                raise
        finally:
            found = not seeking.cancel()
        if found:
            return seeking.result()
        raise UnreachableError(
            f"Nobody is hosting {self.invite(code)}. Check the five words and their order, and ask "
            "the host whether the table is still open."
        )

    async def _secret(self, code: str) -> bytes:
        if code not in self._secrets:
            self._secrets[code] = await secret_of(code)
        return self._secrets[code]

    def invite(self, code: str) -> Invite:
        return Invite(code, Relays(self._urls))

    def follow(self, route: Route) -> None:
        self._route = route
        errands: list[tuple[_Errand, str]] = []
        if route.leader == self._me:
            codes = (route.home, *route.doors)
            wanted = [RoomName(self._me, code) for code in codes]
            errands = [(self._offer_room, code) for code in codes]
        else:
            wanted = [RoomName(route.leader, route.home)] if route.leader else []
            if not (wanted and wanted[0] in self._stays):
                errands = [(self._seek_room, route.home)]
        for errand in self._errands.keys() - errands:
            self._errands.pop(errand).cancel()
        for run, code in errands:
            if (run, code) not in self._errands:
                self._errands[run, code] = self.spawn(run(code))
        for name in wanted:
            if name.owner == self._me and name not in self._stays and self._own:
                self._enter(name, RoomLinks(self._own, name.code, self._caller))
        self._keep_to(wanted if route.roll else list(self._stays))

    def _is_final(self, name: RoomName, reason: str) -> bool:
        """Anyone with the words can offer a room, so only the leader's refusal is believed."""
        return reason == RefusalCode.REPLACED and name.owner == self._route.leader

    async def _offer_room(self, code: str) -> None:
        from pitchnet_client.net.embedded import own_lobby

        async with self._opening:
            if self._own is None:
                self._own = await self._stack.enter_async_context(own_lobby("127.0.0.1", 0))
        own = self._own
        self.follow(self._route)

        async def use(tunnel: Tunnel) -> None:
            if tunnel.answered:
                await lead_to_room(tunnel, own, code)
            elif stay := self._enter_through(tunnel, code):
                await asyncio.wait([stay])

        await self._gateway.serve(await self._secret(code), use)

    async def _seek_room(self, code: str) -> None:
        secret = await self._secret(code)
        while True:
            if any(name.code == code and name.owner != self._me for name in self._stays):
                # That room's owner may yet turn out to be the leader.
                await asyncio.sleep(_SEEK_AGAIN_SECONDS if self._route.leader is None else 0.1)
            tunnel = await seek(self._relays, self._caller.identity, secret)
            if not self._enter_through(tunnel, code):
                tunnel.drop()
                await asyncio.sleep(_SEEK_AGAIN_SECONDS)

    def _enter_through(self, tunnel: Tunnel, code: str) -> asyncio.Task[None] | None:
        """Enter the room behind a tunnel, unless we are in it already or its owner is barred."""
        name = RoomName(tunnel.peer, code)
        if name in self._stays or tunnel.peer in (self._me, *self._route.barred):
            return None
        return self._enter(name, TunnelledRoom(tunnel, code, self._caller))
