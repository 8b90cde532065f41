"""Plugs a club into a running lobby: its members, referee, ladder, events and web page.

`Club` owns those parts and their background tasks, and passes each of the lobby's hooks to the part
that handles it. A part that the settings leave off is None.
"""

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
from pitchnet_lobby.club.events.counting import count_game
from pitchnet_lobby.club.events.hall import EventHall
from pitchnet_lobby.club.events.house_bots import HouseBots
from pitchnet_lobby.club.events.model import is_house_bot
from pitchnet_lobby.club.ladder.hall import LadderSender
from pitchnet_lobby.club.ladder.referee import Referee
from pitchnet_lobby.club.ladder.transcripts import games_without_transcript, save_transcript
from pitchnet_lobby.club.ladder.verifier import verify_in_subprocess
from pitchnet_lobby.club.store import Store
from pitchnet_lobby.hooks import Hooks, HttpAnswer, PageRequest
from pitchnet_lobby.lobby import Lobby
from pitchnet_lobby.monitoring import LobbyStats, log
from pitchnet_lobby.peer import Peer
from pitchnet_lobby.server import listen
from pitchnet_lobby.settings import LobbySettings

if TYPE_CHECKING:
    from pitchnet_lobby.club.web.site import ClubSite

EXPEL_CHECK_SECONDS: Final = 0.5
"""How often the database is checked for a new ban or removal."""
_PEERS_PER_BATCH: Final = 200
_LOOPBACK: Final = "127.0.0.1"


class Club(Hooks):
    """The lobby's hooks for a club. Use it with `async with`, which runs its background tasks."""

    lobby: Lobby
    """The lobby that has these hooks. Whoever makes that lobby must set this."""

    def __init__(self, settings: LobbySettings, stats: LobbyStats) -> None:
        self._settings = settings
        self._access = members.AccessPolicy(settings)
        self._store = Store(Path(settings.data)) if settings.data else None
        self._referee: Referee | None = None
        self._events: EventHall | None = None
        self._ladder: LadderSender | None = None
        self._site: ClubSite | None = None
        self._bots = HouseBots(Path(settings.data), self._url_for_bots)
        self._bots_server: asyncio.Server | None = None
        if self._store and not settings.rooms_only:
            count = partial(count_game, rated=settings.ladder)
            self._referee = Referee(
                settings, self._store, self._access, stats, self._hall_connections, count
            )
            self._events = EventHall(settings, self._store, self._bots)
            self._site = _make_site(settings)
            if settings.ladder:
                self._ladder = LadderSender(Path(settings.data), self._store)

    async def __aenter__(self) -> Self:
        self._tasks = []
        if self._store:
            await self._store.write(lambda db: members.enrol_listed(db, self._access))
            self._tasks.append(asyncio.create_task(self._expel_excluded_peers(self._store)))
        if self._store and self._referee and self._events:
            jobs = (
                self._referee.run(),
                self._events.run_events(),
                self._events.answer_requests(),
                _fill_in_older_games(self._store),
            )
            self._tasks += map(asyncio.create_task, jobs)
        if self._ladder:
            self._tasks.append(asyncio.create_task(self._ladder.run()))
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
        """Open a loopback port for the house bots, since the public one may need a name and TLS."""
        if self._bots_server is None:
            self._bots_server = await asyncio.get_running_loop().create_server(
                lambda: Peer(self.lobby), sock=listen(_LOOPBACK, 0)
            )
        port = self._bots_server.sockets[0].getsockname()[1]
        return LobbyAddress(_LOOPBACK, port, path=self._settings.path).url

    def is_house_bot_sign_in(self, hello: Hello) -> bool:
        """Return whether the hello has a house bot's key, and was signed for loopback."""
        if not (self._store and hello.host == _LOOPBACK):
            return False
        holder = members.by_key(self._store.reader, hello.key)
        return holder is not None and is_house_bot(holder.id)

    def _hall_connections(self, key: bytes) -> list[Peer]:
        return self.lobby.hall.visitors.get(key, [])

    async def admit(self, peer: Peer, hello: Hello) -> None:
        """Refuse a key that may not come in, and give a member the name that the club has."""
        await self._check_access(peer, hello)
        if name := self.member_name(peer.key):
            peer.person = Person(peer.key, name)

    def member_name(self, key: bytes) -> str:
        """Return the club's name for the member who has this key, or "" for anyone else."""
        player = members.by_key(self._store.reader, key) if self._store else None
        return player.name if player and player.status == "member" else ""

    async def _check_access(self, peer: Peer, hello: Hello) -> None:
        """Raise `RefusedError` unless the key may come in, or its member code now lets it."""
        store = self._store
        code = hello.member_code
        objection = self._access.refusal_for(store.reader if store else None, peer.key)
        is_banned = objection is not None and objection.refused.reason == RefusalCode.BANNED
        if code and store and not is_banned:
            if objection:
                peer.usage.check_guess_limit()
            if await self._redeem_code(store, code, peer.key):
                log.info("A member code admitted key %s", peer.key.hex())
                return
            # The same key may have spent the code on another connection just now.
            objection = self._access.refusal_for(store.reader, peer.key)
            if objection:
                peer.usage.guesses += 1
                raise refusal(
                    RefusalCode.NOT_A_MEMBER,
                    "That member code is wrong, used or expired. Ask the club for a new one.",
                )
        if objection:
            raise objection

    async def _redeem_code(self, store: Store, code: str, key: bytes) -> bool:
        """Spend a member code on a key, and return whether that key may now come in."""
        if members.by_code(store.reader, code) is None:
            return False
        try:
            spent = await store.write(lambda db: merging.redeem(db, code, key))
        except ClubError as error:
            log.error("%s", error)
            raise refusal(RefusalCode.UNAVAILABLE, "The club cannot admit you just now.") from None
        # A client may show its code to the hall and to a room in the same instant.
        return spent or not self._access.refusal_for(store.reader, key)

    async def _expel_excluded_peers(self, store: Store) -> None:
        """Close the connections of those who may no longer come in, whenever the data changes.

        Commands only write to the database, so polling it is the only way to learn of a ban.
        """
        seen = store.revision()
        while True:
            await asyncio.sleep(EXPEL_CHECK_SECONDS)
            try:
                revision = store.revision()
                if revision != seen:
                    await self._check_every_peer(store)
                    seen = revision
            except sqlite3.Error as error:
                log.error("Cannot read the members: %s", error)

    async def _check_every_peer(self, store: Store) -> None:
        for number, peer in enumerate(list(self.lobby.peers), 1):
            objection = self._access.refusal_for(store.reader, peer.key) if peer.place else None
            if objection:
                peer.refuse(objection)
            if number % _PEERS_PER_BATCH == 0:
                await asyncio.sleep(0)  # Let the rooms forward their messages meanwhile.

    def referee_key(self) -> bytes | None:
        """Return the referee's public key, or None if the club keeps no ladder."""
        return self._store.referee().key if self._store and self._settings.ladder else None

    def amend_welcome(self, welcome: Welcome) -> Welcome:
        """Add the key that referees events' tables, if this lobby can hold events."""
        if not (self._store and self._events):
            return welcome
        return replace(welcome, event_referee=self._store.referee().key)

    async def page(self, request: PageRequest) -> HttpAnswer | None:
        """Return a page of the club's site, or None if there is no site."""
        return await self._site.page(request) if self._site else None

    def send_ladder(self, peer: Peer) -> None:
        """Have the ladder sent to a peer. A club that keeps none sends an empty one."""
        if self._ladder:
            self._ladder.ask(peer)
        else:
            super().send_ladder(peer)

    def entered_hall(self, peer: Peer) -> None:
        """Log the visitor's key, by which it can be banned, and tell the referee."""
        log.info("%s entered the hall with key %s", ascii(peer.person.name), peer.key.hex())
        if self._referee:
            self._referee.entered_hall(peer)

    def left_hall(self, peer: Peer) -> None:
        """Tell the referee and the events that a visitor has gone."""
        if self._referee:
            self._referee.left_hall(peer)
        if self._events:
            self._events.remove_peer(peer)

    def receive_event_message(self, peer: Peer, message: ToEvents) -> None:
        """Pass a message to the events, if the club holds any."""
        if self._events:
            self._events.receive(peer, message)
        else:
            super().receive_event_message(peer, message)

    def receive_upload(self, peer: Peer, piece: Upload) -> None:
        """Pass a piece of a record to the referee, if the club has one."""
        if self._referee:
            self._referee.receive_upload(peer, piece)
        else:
            super().receive_upload(peer, piece)


def _make_site(settings: LobbySettings) -> "ClubSite | None":
    """Make the club's site, or return None if its optional packages are not installed.

    A club that only keeps members can do without them.
    """
    if not (find_spec("jinja2") and find_spec("segno")):
        log.warning("The club's page needs the club extra: pip install '.[club]'")
        return None
    from pitchnet_lobby.club.web.site import ClubSite

    return ClubSite(settings)


async def _fill_in_older_games(store: Store) -> None:
    """Store what the page needs for games that an earlier release rated: ratings and hands."""
    await store.write(ladder.fill_in_history)
    for game in games_without_transcript(store.reader):
        try:
            verified = await verify_in_subprocess(ladder.record_of(store.reader, game) or b"")
            await store.write(partial(save_transcript, game=game, transcript=verified.transcript))
        except (PitchError, OSError) as error:
            log.error("Cannot read the record of game %d: %s", game, error)
