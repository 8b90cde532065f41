"""`RoomVenue`, the base of every online venue: it reaches people through one or more lobby rooms.

Usually a client is in one room, its leader's. It is in more while a host is being replaced, while
two parts of a party find each other, and while it waits for arrivals under a second code.
"""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Final

from pitchnet.errors import PitchError
from pitchnet.wire.greeting import RefusalCode, RefusedError
from pitchnet_client.net.links import Caller, Receiver
from pitchnet_client.net.room import RoomLinks
from pitchnet_client.session.plan import PartyLocation
from pitchnet_client.venues.venue import RoomName, Route, Venue

_UNNEEDED_ROOM_SECONDS: Final = 3.0
"""How long a room is kept once it has no known use, since those in it may be about to speak."""
_PAUSE_AFTER_REFUSAL_SECONDS: Final = 5.0

_log: Final = logging.getLogger(__name__)


@dataclass
class _EnteredRoom:
    """A room that this client is in, or is dialling."""

    links: RoomLinks
    last_needed_at: float
    task: asyncio.Task[None] | None = None
    """The task that runs `links`. There is none before the venue has started."""


class RoomVenue(Venue):
    """A venue that sends to each key through whichever of its rooms has that key.

    A subclass chooses the rooms, in `follow`, with `_enter` and `_keep_only`.
    """

    is_online = True

    def __init__(self, location: PartyLocation, caller: Caller) -> None:
        super().__init__(location)
        self._caller = caller
        self._own_key = caller.identity.key
        self._route = Route("")
        self._resources = AsyncExitStack()
        """What a subclass has opened, to be closed after the rooms."""
        self._receiver: Receiver | None = None
        self._rooms: dict[RoomName, _EnteredRoom] = {}
        self._wanted: Collection[RoomName] = ()
        self._links_by_key: dict[bytes, RoomLinks] = {}
        self._warnings_shown: set[str] = set()

    @property
    def connected(self) -> bool:
        return any(room.links.relayed for room in self._rooms.values())

    @property
    def carried(self) -> frozenset[bytes]:
        """The keys in the rooms of this client's own lobby."""
        keys: set[bytes] = set()
        for name, room in self._rooms.items():
            if name.owner == self._own_key:
                keys |= room.links.in_room
        return frozenset(keys)

    def start(self, receiver: Receiver) -> None:
        self._receiver = receiver
        for name, room in self._rooms.items():
            room.task = self.spawn(self._run_room(name, room))

    def send(self, to: Iterable[bytes], payload: bytes) -> None:
        """Send the payload once through each room that leads to any of the keys."""
        keys_by_links: defaultdict[RoomLinks, list[bytes]] = defaultdict(list)
        for key in to:
            if links := self._links_by_key.get(key):
                keys_by_links[links].append(key)
        for links, keys in keys_by_links.items():
            links.send(keys, payload)

    async def close(self) -> None:
        """Leave every room, even one whose task never began, and then close the resources."""
        self._receiver = None
        all_links = [room.links for room in self._rooms.values()]
        try:
            await super().close()
        finally:
            await asyncio.gather(*(links.close() for links in all_links))
            await self._resources.aclose()

    # For subclasses

    def _enter(self, name: RoomName, links: RoomLinks) -> asyncio.Task[None] | None:
        """Add a room, and return the task that runs it. Before `start` there is no task yet."""
        room = _EnteredRoom(links, time.monotonic())
        self._rooms[name] = room
        if self._receiver:
            room.task = self.spawn(self._run_room(name, room))
        return room.task

    def _leave(self, name: RoomName) -> None:
        room = self._rooms.pop(name, None)
        if room and room.task:
            room.task.cancel()

    def _keep_only(self, wanted: Collection[RoomName]) -> None:
        """Leave each room that is not wanted, once it is no longer the only way to someone."""
        self._wanted = wanted
        now = time.monotonic()
        in_no_wanted_room = set(self._route.welcome)
        for name, room in self._rooms.items():
            if name in wanted:
                in_no_wanted_room -= room.links.present
        for name, room in list(self._rooms.items()):
            if name in wanted or in_no_wanted_room & room.links.present:
                room.last_needed_at = now
            elif now - room.last_needed_at >= _UNNEEDED_ROOM_SECONDS:
                self._leave(name)

    def _is_refusal_final(self, name: RoomName, reason: str) -> bool:
        """Check whether a room's refusal ends the visit, as when another window takes our place."""
        own_codes = (self._route.home, *self._route.entry_codes)
        is_own_partys_room = name in self._wanted and name.code in own_codes
        return reason == RefusalCode.REPLACED and is_own_partys_room

    async def _run_room(self, name: RoomName, room: _EnteredRoom) -> None:
        """Run a room's links until they end. `follow` then enters it again if it is wanted."""
        try:
            await room.links.run(self)
        except RefusedError as error:
            if self._is_refusal_final(name, error.refused.reason):
                raise
            if error.refused.reason == RefusalCode.VERSION:
                self._warn_once(str(error))
            await asyncio.sleep(_PAUSE_AFTER_REFUSAL_SECONDS)
        except PitchError as error:
            _log.info("%s", error)
        finally:
            if self._rooms.get(name) is room:
                del self._rooms[name]
            self.links_changed(resync=False)
            await room.links.close()

    def _warn_once(self, text: str) -> None:
        if text not in self._warnings_shown:
            self._warnings_shown.add(text)
            self.notify(text, warning=True)

    # What the rooms call: the venue is their `Receiver`

    def receive(self, sender: bytes, payload: bytes) -> None:
        if self._receiver:
            self._receiver.receive(sender, payload)

    def links_changed(self, *, resync: bool) -> None:
        """Work out again which room leads to each key, a wanted room for choice."""
        before = self._links_by_key
        self._links_by_key = {}
        for name in sorted(self._rooms, key=lambda name: name in self._wanted):
            links = self._rooms[name].links
            self._links_by_key |= dict.fromkeys(links.present, links)
        self.present = frozenset(self._links_by_key)
        # Frames that were on their way through the old room may be lost.
        has_changed_room = any(
            self._links_by_key[key] is not before[key] for key in self.present & before.keys()
        )
        if self._receiver:
            self._receiver.links_changed(resync=resync or has_changed_room)

    def notify(self, text: str, *, warning: bool = False) -> None:
        if self._receiver:
            self._receiver.notify(text, warning=warning)
