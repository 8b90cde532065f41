"""What the venues on a network share: they reach people through rooms, several at a time.

Usually a client is in one room, its leader's. It is in more while a host is being replaced, while
two parts of a party find each other, and while it waits at a door for newcomers.
"""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Final, NamedTuple

from pitchnet.errors import PitchError
from pitchnet.wire.greeting import RefusalCode, RefusedError
from pitchnet_client.net.links import Caller, Receiver
from pitchnet_client.net.room import RoomLinks
from pitchnet_client.session.plan import PartyLocation
from pitchnet_client.venues.venue import Route, Venue

_SPARE_SECONDS: Final = 3.0
"""How long a room is kept once it has no known use, since those in it may be about to speak."""
_REFUSED_SECONDS: Final = 5.0

_log: Final = logging.getLogger(__name__)


class RoomName(NamedTuple):
    owner: bytes
    """The player in whose own lobby the room is. It is empty at any other lobby."""
    code: str


@dataclass
class _Stay:
    links: RoomLinks
    needed_at: float
    task: asyncio.Task[None] | None = None


class RoomVenue(Venue):
    """Reaches each key through any of its rooms that has that key. Subclasses choose the rooms."""

    is_online = True

    def __init__(self, site: PartyLocation, caller: Caller) -> None:
        super().__init__(site)
        self._caller = caller
        self._me = caller.identity.key
        self._route = Route("")
        self._stack = AsyncExitStack()
        self._receiver: Receiver | None = None
        self._stays: dict[RoomName, _Stay] = {}
        self._wanted: Collection[RoomName] = ()
        self._way_to: dict[bytes, RoomLinks] = {}
        self._warned: set[str] = set()

    @property
    def connected(self) -> bool:
        return any(stay.links.relayed for stay in self._stays.values())

    @property
    def carried(self) -> frozenset[bytes]:
        own = (stay.links for name, stay in self._stays.items() if name.owner == self._me)
        return frozenset().union(*(links.in_room for links in own))

    def start(self, receiver: Receiver) -> None:
        self._receiver = receiver
        for name, stay in self._stays.items():
            stay.task = self.spawn(self._stay(name, stay))

    def send(self, to: Iterable[bytes], payload: bytes) -> None:
        by_room: defaultdict[RoomLinks, list[bytes]] = defaultdict(list)
        for key in to:
            if links := self._way_to.get(key):
                by_room[links].append(key)
        for links, keys in by_room.items():
            links.send(keys, payload)

    async def close(self) -> None:
        self._receiver = None
        unstarted = [stay.links for stay in self._stays.values()]
        try:
            await super().close()
        finally:
            await asyncio.gather(*(links.close() for links in unstarted))
            await self._stack.aclose()

    # For subclasses

    def _enter(self, name: RoomName, links: RoomLinks) -> asyncio.Task[None] | None:
        """Stay in a room until it is of no more use. Before `start` there is no task yet."""
        stay = self._stays[name] = _Stay(links, time.monotonic())
        if self._receiver:
            stay.task = self.spawn(self._stay(name, stay))
        return stay.task

    def _leave(self, name: RoomName) -> None:
        if (stay := self._stays.pop(name, None)) and stay.task:
            stay.task.cancel()

    def _keep_to(self, wanted: Collection[RoomName]) -> None:
        """Leave the other rooms, each once it is no longer the only way to someone."""
        self._wanted = wanted
        now = time.monotonic()
        rooms = [stay.links for name, stay in self._stays.items() if name in wanted]
        astray = self._route.welcome.difference(*(links.present for links in rooms))
        for name, stay in list(self._stays.items()):
            if name in wanted or astray & stay.links.present:
                stay.needed_at = now
            elif now - stay.needed_at >= _SPARE_SECONDS:
                self._leave(name)

    def _is_final(self, name: RoomName, reason: str) -> bool:
        """Say whether a room's refusal ends the visit."""
        return reason == RefusalCode.REPLACED and name in self._wanted

    async def _stay(self, name: RoomName, stay: _Stay) -> None:
        try:
            await stay.links.run(self)
        except RefusedError as error:
            if self._is_final(name, error.refused.reason):
                raise
            if error.refused.reason == RefusalCode.VERSION and str(error) not in self._warned:
                self._warned.add(str(error))
                self.notify(str(error), warning=True)
            await asyncio.sleep(_REFUSED_SECONDS)
        except PitchError as error:
            _log.info("%s", error)
        finally:
            if self._stays.get(name) is stay:
                del self._stays[name]
            self.links_changed(resync=False)
            await stay.links.close()

    # What the rooms call

    def receive(self, sender: bytes, payload: bytes) -> None:
        if self._receiver:
            self._receiver.receive(sender, payload)

    def links_changed(self, *, resync: bool) -> None:
        before = self._way_to
        wanted_last = sorted(self._stays.items(), key=lambda item: item[0] in self._wanted)
        self._way_to = {key: stay.links for _, stay in wanted_last for key in stay.links.present}
        self.present = frozenset(self._way_to)
        has_moved = any(self._way_to.get(key, links) is not links for key, links in before.items())
        if self._receiver:
            self._receiver.links_changed(resync=resync or has_moved)

    def notify(self, text: str, *, warning: bool = False) -> None:
        if self._receiver:
            self._receiver.notify(text, warning=warning)
