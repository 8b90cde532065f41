"""The club inside a running lobby: its door, pages, referee and events, behind its hooks."""

import asyncio
import sqlite3
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Final, Self

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.wire.events import ToEvents
from pitchnet.wire.greeting import Hello, Person, RefusalCode, refusal
from pitchnet.wire.hall import Upload, Welcome
from pitchnet.wire.invite import LobbyAddress
from pitchnet_lobby.club import ladder, members
from pitchnet_lobby.club.database import ClubError
from pitchnet_lobby.club.events import merging
from pitchnet_lobby.club.events.counting import count
from pitchnet_lobby.club.events.hall import EventHall
from pitchnet_lobby.club.events.house_bots import HouseBots
from pitchnet_lobby.club.events.model import is_house_bot
from pitchnet_lobby.club.ladder import stories
from pitchnet_lobby.club.ladder.examine import examine
from pitchnet_lobby.club.ladder.hall import HallLadder
from pitchnet_lobby.club.ladder.referee import Referee
from pitchnet_lobby.club.store import Store
from pitchnet_lobby.hooks import Hooks, HttpAnswer, PageRequest
from pitchnet_lobby.lobby import Lobby
from pitchnet_lobby.peer import Peer
from pitchnet_lobby.server import listen
from pitchnet_lobby.settings import LobbySettings
from pitchnet_lobby.tally import KeyedCounts, log

if TYPE_CHECKING:
    from pitchnet_lobby.club.web.site import ClubSite

WATCH_SECONDS: Final = 0.5
_LOOPBACK: Final = "127.0.0.1"


class Club(Hooks):
    """All that a club adds to a lobby, for as long as its block lasts."""

    lobby: Lobby

    def __init__(self, settings: LobbySettings, tally: KeyedCounts) -> None:
        self._settings = settings
        self._door = members.Door(settings)
        self._store = Store(Path(settings.data)) if settings.data else None
        self._referee: Referee | None = None
        self._events: EventHall | None = None
        self._ladder: HallLadder | None = None
        self._site: ClubSite | None = None
        self._bots = HouseBots(Path(settings.data), self._url_for_bots)
        self._bots_server: asyncio.Server | None = None
        if self._store and not settings.rooms_only:
            counting = partial(count, rated=settings.ladder)
            self._referee = Referee(
                settings, self._store, self._door, tally, self._in_hall, counting
            )
            self._events = EventHall(settings, self._store, self._bots)
            self._site = _site_of(settings)
            if settings.ladder:
                self._ladder = HallLadder(Path(settings.data), self._store)

    async def __aenter__(self) -> Self:
        self._tasks = []
        if self._store:
            await self._store.write(lambda db: members.enrol_listed(db, self._door))
            self._tasks.append(asyncio.create_task(self._expel_when_told(self._store)))
        if self._store and self._referee and self._events:
            jobs = (
                self._referee.work(),
                self._events.run_events(),
                self._events.answer_requests(),
                _tell_older_games(self._store),
            )
            self._tasks += map(asyncio.create_task, jobs)
        if self._ladder:
            self._tasks.append(asyncio.create_task(self._ladder.work()))
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        self._bots.close()
        if self._site:
            self._site.close()
        if self._bots_server:
            self._bots_server.close()
        if self._store:
            self._store.close()

    async def _url_for_bots(self) -> str:
        """Give the house bots a port on loopback, since the public one may need a name and TLS."""
        if self._bots_server is None:
            self._bots_server = await asyncio.get_running_loop().create_server(
                lambda: Peer(self.lobby), sock=listen(_LOOPBACK, 0)
            )
        port = self._bots_server.sockets[0].getsockname()[1]
        return LobbyAddress(_LOOPBACK, port, path=self._settings.path).url

    def is_own_program(self, hello: Hello) -> bool:
        if not (self._store and hello.host == _LOOPBACK):
            return False
        holder = members.holder_of(self._store.reader, hello.key)
        return holder is not None and is_house_bot(holder.id)

    def _in_hall(self, key: bytes) -> list[Peer]:
        return self.lobby.hall.visitors.get(key, [])

    async def admit(self, peer: Peer, hello: Hello) -> None:
        await self._check_at_door(peer, hello)
        if name := self.member_name(peer.key):
            peer.person = Person(peer.key, name)

    def member_name(self, key: bytes) -> str:
        player = members.holder_of(self._store.reader, key) if self._store else None
        return player.name if player and player.status == "member" else ""

    async def _check_at_door(self, peer: Peer, hello: Hello) -> None:
        store, code = self._store, hello.member_code
        objection = self._door.objection(store.reader if store else None, peer.key)
        if code and store and not (objection and objection.refused.reason == RefusalCode.BANNED):
            if objection:
                peer.usage.check_may_guess()
            if await self._redeem(store, code, peer.key):
                log.info("A member code admitted key %s", peer.key.hex())
                return
            # The same key may have spent the code on another connection just now.
            objection = self._door.objection(store.reader, peer.key)
            if objection:
                peer.usage.guesses += 1
                raise refusal(
                    RefusalCode.NOT_A_MEMBER,
                    "That member code is wrong, used or expired. Ask the club for a new one.",
                )
        if objection:
            raise objection

    async def _redeem(self, store: Store, code: str, key: bytes) -> bool:
        if members.invited_by(store.reader, code) is None:
            return False
        try:
            spent = await store.write(lambda db: merging.redeem(db, code, key))
        except ClubError as error:
            log.error("%s", error)
            raise refusal(RefusalCode.UNAVAILABLE, "The club cannot admit you just now.") from None
        # A client may show its code to the hall and to a room in the same instant.
        return spent or not self._door.objection(store.reader, key)

    async def _expel_when_told(self, store: Store) -> None:
        """Commands only write to the database, so look there for bans and removals."""
        seen = store.revision()
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            try:
                if (revision := store.revision()) == seen:
                    continue
                for number, peer in enumerate(list(self.lobby.peers)):
                    if peer.place and (objection := self._door.objection(store.reader, peer.key)):
                        peer.dismiss(objection)
                    if number % 200 == 199:
                        await asyncio.sleep(0)
                seen = revision
            except sqlite3.Error as error:
                log.error("Cannot read the members: %s", error)

    def referee_key(self) -> bytes | None:
        return self._store.referee().key if self._store and self._settings.ladder else None

    def welcome(self, welcome: Welcome) -> Welcome:
        if not (self._store and self._events):
            return welcome
        return replace(welcome, event_referee=self._store.referee().key)

    async def page(self, request: PageRequest) -> HttpAnswer | None:
        return await self._site.page(request) if self._site else None

    def send_ladder(self, peer: Peer) -> None:
        if self._ladder:
            self._ladder.ask(peer)
        else:
            super().send_ladder(peer)

    def entered_hall(self, peer: Peer) -> None:
        log.info("%s entered the hall with key %s", ascii(peer.person.name), peer.key.hex())
        if self._referee:
            self._referee.entered(peer)

    def left_hall(self, peer: Peer) -> None:
        if self._referee:
            self._referee.left(peer)
        if self._events:
            self._events.left(peer)

    def event_message(self, peer: Peer, message: ToEvents) -> None:
        if self._events:
            self._events.hear(peer, message)
        else:
            super().event_message(peer, message)

    def upload(self, peer: Peer, piece: Upload) -> None:
        if self._referee:
            self._referee.upload(peer, piece)
        else:
            super().upload(peer, piece)


def _site_of(settings: LobbySettings) -> "ClubSite | None":
    """A club that only keeps members can do without the extra, and then has no page."""
    if not (find_spec("jinja2") and find_spec("segno")):
        log.warning("The club's page needs the club extra: pip install '.[club]'")
        return None
    from pitchnet_lobby.club.web.site import ClubSite

    return ClubSite(settings)


async def _tell_older_games(store: Store) -> None:
    """Give the page the hands of the games that an earlier version rated."""
    await store.write(ladder.fill_in_history)
    for game in stories.untold(store.reader):
        try:
            finding = await examine(ladder.record_of(store.reader, game) or b"", None, None)
            await store.write(partial(stories.keep, game=game, story=finding.story))
        except (PitchError, OSError) as error:
            log.error("Cannot read the record of game %d: %s", game, error)
