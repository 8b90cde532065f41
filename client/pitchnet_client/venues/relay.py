"""The venue for a party at transit relays. The leader runs a lobby, which guests reach by tunnel.

Only the leader waits at the relays, so a party of four holds seven connections. Whoever loses the
leader leads for a moment too. The relay joins two who lead as it joins a guest to one, and the
party then settles which of them goes on.
"""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, Final, NamedTuple

from pitchnet.wire.greeting import Intent, RefusalCode
from pitchnet.wire.invite import Invite, LobbyAddress, Relays
from pitchnet_client.net.links import Caller
from pitchnet_client.net.lobby import UnreachableError
from pitchnet_client.net.room import RoomLinks
from pitchnet_client.net.transit.gateway import Gateway, seek
from pitchnet_client.net.transit.relay import Relay, check_relays
from pitchnet_client.net.transit.room import TunnelledRoom, connect_to_own_room
from pitchnet_client.net.transit.tunnel import Tunnel, secret_of
from pitchnet_client.session.plan import PartyLocation
from pitchnet_client.venues.rooms import RoomVenue
from pitchnet_client.venues.venue import RoomName, Route, Venue

SEEK_SECONDS: Final = 4.0
"""How long a newcomer seeks a host before it checks the relays, and then how long again.

A relay never says that nobody is waiting, so only time can tell.
"""
_SEEK_AGAIN_SECONDS: Final = 1.0
_QUICK_SEEK_AGAIN_SECONDS: Final = 0.1
_FLUSH_SECONDS: Final = 1.0
"""How long the tunnels are given, on closing, to deliver the lobby's last messages."""


class _Job(NamedTuple):
    """Something to keep doing at the relays: offering the room of `code`, or seeking it."""

    run: Callable[[str], Coroutine[Any, Any, None]]
    code: str


class RelayVenue(RoomVenue):
    """Offers a room under each of the party's codes while it leads, and else seeks the leader's."""

    def __init__(self, location: PartyLocation, caller: Caller) -> None:
        super().__init__(location, caller)
        assert location.relays is not None
        self._urls = location.relays.urls
        self._relays = [Relay(url) for url in self._urls]
        self._gateway = Gateway(self._relays, caller.identity)
        self._gateway.subscribe(partial(self.links_changed, resync=False))
        self._jobs: dict[_Job, asyncio.Task[None]] = {}
        self._secrets_by_code: dict[str, bytes] = {}
        self._own_lobby: LobbyAddress | None = None
        self._starting_lobby = asyncio.Lock()
        # Pushed first, the gateway is closed after the lobby.
        self._resources.push_async_callback(self._gateway.close, _FLUSH_SECONDS)

    @property
    def connected(self) -> bool:
        return bool(self.present or self._gateway.waiting_at)

    async def open(self, code: str, intent: Intent | None) -> Venue:
        """To join, find the host and enter its room. With any other intent, check the relays."""
        if intent == "join":
            tunnel = await self._find_host(code)
            links = TunnelledRoom(tunnel, code, self._caller)
            await links.open(intent)
            self._enter(RoomName(tunnel.peer, code), links)
        elif intent:
            await asyncio.gather(self._secret(code), check_relays(self._relays))
        return self

    async def _find_host(self, code: str) -> Tunnel:
        """Return a tunnel to whoever offers `code`, or raise an error that says what failed."""
        secret = await self._secret(code)
        seeking = asyncio.create_task(seek(self._relays, self._caller.identity, secret))
        try:
            await asyncio.wait([seeking], timeout=SEEK_SECONDS)
            if not seeking.done():
                await check_relays(self._relays)
                await asyncio.wait([seeking], timeout=SEEK_SECONDS)
        except UnreachableError:
            if not seeking.done():
                raise
        finally:
            was_still_seeking = seeking.cancel()
        if was_still_seeking:
            raise UnreachableError(
                f"Nobody is hosting {self.invite(code)}. Check the five words and their order, "
                "and ask the host whether the table is still open."
            )
        return seeking.result()

    async def _secret(self, code: str) -> bytes:
        if code not in self._secrets_by_code:
            self._secrets_by_code[code] = await secret_of(code)
        return self._secrets_by_code[code]

    def invite(self, code: str) -> Invite:
        return Invite(code, Relays(self._urls))

    def follow(self, route: Route) -> None:
        """Offer and seek the rooms that the route calls for, and leave the others."""
        self._route = route
        if route.leader == self._own_key:
            codes = (route.home, *route.entry_codes)
            own_rooms = [RoomName(self._own_key, code) for code in codes]
            others_rooms = list(route.rival_homes)
        else:
            own_rooms = []
            # With no leader no room has this name, so the search goes on.
            others_rooms = [RoomName(route.leader or b"", route.home)]
        jobs = [_Job(self._offer_room, name.code) for name in own_rooms]
        jobs += [
            _Job(self._seek_room, name.code) for name in others_rooms if name not in self._rooms
        ]
        self._run_only(jobs)
        for name in own_rooms:
            if self._own_lobby and name not in self._rooms:
                self._enter(name, RoomLinks(self._own_lobby, name.code, self._caller))
        self._keep_only(own_rooms + others_rooms if route.roll else list(self._rooms))

    def _run_only(self, jobs: list[_Job]) -> None:
        """Start those of these jobs that are not running, and cancel all others."""
        for job in self._jobs.keys() - jobs:
            self._jobs.pop(job).cancel()
        for job in jobs:
            if job not in self._jobs:
                self._jobs[job] = self.spawn(job.run(job.code))

    def _is_refusal_final(self, name: RoomName, reason: str) -> bool:
        """Check whether a refusal ends the visit.

        Anyone with the words can offer a room, so only the leader's refusal is believed.
        """
        return reason == RefusalCode.REPLACED and name.owner == self._route.leader

    async def _offer_room(self, code: str) -> None:
        """Wait at the relays as a host under `code`, until cancelled."""
        from pitchnet_client.net.embedded import own_lobby

        async with self._starting_lobby:
            if self._own_lobby is None:
                listening = own_lobby("127.0.0.1", 0)
                self._own_lobby = await self._resources.enter_async_context(listening)
        lobby = self._own_lobby
        self.follow(self._route)

        async def use_tunnel(tunnel: Tunnel) -> None:
            if tunnel.answered:
                await connect_to_own_room(tunnel, lobby, code)
            elif room_task := self._enter_through(tunnel, code):  # The far end is a host too.
                await asyncio.wait([room_task])

        await self._gateway.serve(await self._secret(code), use_tunnel)

    async def _seek_room(self, code: str) -> None:
        """Enter every room that is offered under `code`, until cancelled."""
        secret = await self._secret(code)
        while True:
            if any(name.code == code and name.owner != self._own_key for name in self._rooms):
                # That room's owner may yet turn out to be the leader.
                knows_leader = self._route.leader is not None
                pause = _QUICK_SEEK_AGAIN_SECONDS if knows_leader else _SEEK_AGAIN_SECONDS
                await asyncio.sleep(pause)
            tunnel = await seek(self._relays, self._caller.identity, secret)
            if not self._enter_through(tunnel, code):
                tunnel.drop()
                await asyncio.sleep(_SEEK_AGAIN_SECONDS)

    def _enter_through(self, tunnel: Tunnel, code: str) -> asyncio.Task[None] | None:
        """Enter the room behind a tunnel, unless we are in it already or its owner is barred."""
        name = RoomName(tunnel.peer, code)
        if name in self._rooms or tunnel.peer in (self._own_key, *self._route.barred):
            return None
        return self._enter(name, TunnelledRoom(tunnel, code, self._caller))
