"""The club inside a running lobby: the door, the page and the referee, behind its hooks."""

import asyncio
import sqlite3
from pathlib import Path
from typing import Final, Self

from pitchnet.wire.greeting import Hello, Reason, refusal
from pitchnet.wire.hall import Ladder, Upload
from pitchnet_lobby.club import ladder, members, page
from pitchnet_lobby.club.database import ClubError
from pitchnet_lobby.club.referee import Referee
from pitchnet_lobby.club.store import Store
from pitchnet_lobby.hooks import Hooks
from pitchnet_lobby.lobby import Lobby
from pitchnet_lobby.peer import Peer
from pitchnet_lobby.settings import Settings
from pitchnet_lobby.tally import Tally, log

WATCH_SECONDS: Final = 0.5
STANDINGS_IN_HALL: Final = 300
GAMES_IN_HALL: Final = 20


class Club(Hooks):
    lobby: Lobby

    def __init__(self, settings: Settings, tally: Tally) -> None:
        self._settings = settings
        self._door = members.Door(settings)
        self._store = Store(Path(settings.data)) if settings.data else None
        self._referee: Referee | None = None
        if self._store and settings.ladder and not settings.rooms_only:
            self._referee = Referee(settings, self._store, self._door, tally, self._in_hall)
        self._cached_revision = -1
        self._pages: dict[str, tuple[str, str]] = {}
        self._ladder: Ladder | None = None

    async def __aenter__(self) -> Self:
        self._tasks = []
        if self._store:
            await self._store.write(lambda db: members.enrol_listed(db, self._door))
            self._tasks.append(asyncio.create_task(self._expel_when_told(self._store)))
        if self._referee:
            self._tasks.append(asyncio.create_task(self._referee.work()))
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if self._store:
            self._store.close()

    def _in_hall(self, key: bytes) -> list[Peer]:
        return self.lobby.hall.visitors.get(key, [])

    async def admit(self, peer: Peer, hello: Hello) -> None:
        store, code = self._store, hello.member_code
        objection = self._door.objection(store.reader if store else None, peer.key)
        if code and store and not (objection and objection.refused.reason == Reason.BANNED):
            if objection:
                peer.usage.check_may_guess()
            if await self._redeem(store, code, peer.key):
                log.info("A member code admitted key %s", peer.key.hex())
                return
            if objection:
                peer.usage.guesses += 1
                raise refusal(
                    Reason.NOT_A_MEMBER,
                    "That member code is wrong, used or expired. Ask the club for a new one.",
                )
        if objection:
            raise objection

    async def _redeem(self, store: Store, code: str, key: bytes) -> bool:
        if not members.is_live_code(store.reader, code):
            return False
        try:
            spent = await store.write(lambda db: members.redeem(db, code, key))
        except ClubError as error:
            log.error("%s", error)
            raise refusal(Reason.UNAVAILABLE, "The club cannot admit you just now.") from None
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
        return self._store.referee().key if self._store and self._referee else None

    def _ladder_db(self) -> sqlite3.Connection | None:
        """The database, if it keeps a ladder, with the caches made true to it."""
        if not (self._store and self._referee):
            return None
        if (revision := self._store.revision()) != self._cached_revision:
            self._cached_revision, self._pages, self._ladder = revision, {}, None
        return self._store.reader

    def page(self, path: str) -> tuple[str, str] | None:
        db = self._ladder_db()
        if not db or not (self._settings.membership == "open" or self._settings.public_page):
            return None
        if path not in self._pages and (rendered := page.render(db, self._settings, path)):
            self._pages[path] = rendered
        return self._pages.get(path)

    def ladder(self) -> Ladder:
        db = self._ladder_db()
        if db and not self._ladder:
            season = ladder.find_season(db, None)
            standings = ladder.standings(db, season, STANDINGS_IN_HALL)
            recent = ladder.recent_games(db, season, GAMES_IN_HALL)
            self._ladder = Ladder(season.name, tuple(standings), tuple(recent))
        return self._ladder or Ladder()

    def entered_hall(self, peer: Peer) -> None:
        log.info("%s entered the hall with key %s", ascii(peer.person.name), peer.key.hex())
        if self._referee:
            self._referee.entered(peer)

    def left_hall(self, peer: Peer) -> None:
        if self._referee:
            self._referee.left(peer)

    def upload(self, peer: Peer, piece: Upload) -> None:
        if self._referee:
            self._referee.upload(peer, piece)
        else:
            super().upload(peer, piece)
