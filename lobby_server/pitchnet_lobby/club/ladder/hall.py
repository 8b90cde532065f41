"""Sends the ladder to those in the hall who ask for it."""

import asyncio
from contextlib import closing
from pathlib import Path
from typing import Final

from pitchnet.wire.hall import Ladder
from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.database import FILE_NAME, ClubError, explained, open_database
from pitchnet_lobby.club.store import Store
from pitchnet_lobby.peer import Peer
from pitchnet_lobby.tally import log

STANDINGS_IN_HALL: Final = 300
GAMES_IN_HALL: Final = 20


class HallLadder:
    """Works the ladder out on a thread, since a long season would hold up every table."""

    def __init__(self, folder: Path, store: Store) -> None:
        self._folder = folder
        self._store = store
        self._asking: asyncio.Queue[Peer] = asyncio.Queue()

    def ask(self, peer: Peer) -> None:
        self._asking.put_nowait(peer)

    async def work(self) -> None:
        """Answer for as long as the lobby runs. Those who ask together share one reading."""
        answer = Ladder()
        read_at = -1
        while True:
            peers = [await self._asking.get()]
            peers += [self._asking.get_nowait() for _ in range(self._asking.qsize())]
            try:
                with explained(self._folder / FILE_NAME):
                    if (revision := self._store.revision()) != read_at:
                        answer = await asyncio.to_thread(self._read)
                        read_at = revision
            except ClubError as error:
                log.error("%s", error)
            for peer in peers:
                peer.tell(answer)

    def _read(self) -> Ladder:
        with closing(open_database(self._folder)) as db:
            season = ladder.find_season(db, None)
            standings = ladder.standings(db, season, STANDINGS_IN_HALL)
            recent = ladder.recent_games(db, season, GAMES_IN_HALL)
        return Ladder(season.name, tuple(standings), tuple(recent))
