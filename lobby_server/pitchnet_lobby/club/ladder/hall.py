"""Sends the current season's ladder to clients in the hall that ask for it."""

import asyncio
from contextlib import closing
from pathlib import Path
from typing import Final

from pitchnet.wire.hall import Ladder
from pitchnet_lobby.club import ladder
from pitchnet_lobby.club.database import FILE_NAME, ClubError, explaining_errors, open_database
from pitchnet_lobby.club.store import Store
from pitchnet_lobby.monitoring import log
from pitchnet_lobby.peer import Peer

STANDINGS_IN_HALL: Final = 300
"""The most standings that a client is sent."""
GAMES_IN_HALL: Final = 20
"""The most recent games that a client is sent."""


class LadderSender:
    """Answers requests for the ladder, and reads it again only when the database has changed.

    It reads on a thread, since working out a long season would hold up every table.
    """

    def __init__(self, folder: Path, store: Store) -> None:
        self._folder = folder
        self._store = store
        self._requests: asyncio.Queue[Peer] = asyncio.Queue()

    def ask(self, peer: Peer) -> None:
        """Queue a peer to be sent the ladder."""
        self._requests.put_nowait(peer)

    async def run(self) -> None:
        """Answer the queue until cancelled. Peers that ask together share one reading."""
        answer = Ladder()
        read_revision = -1
        while True:
            peers = [await self._requests.get()]
            peers += [self._requests.get_nowait() for _ in range(self._requests.qsize())]
            try:
                with explaining_errors(self._folder / FILE_NAME):
                    revision = self._store.revision()
                    if revision != read_revision:
                        answer = await asyncio.to_thread(self._read)
                        read_revision = revision
            except ClubError as error:
                log.error("%s", error)
            for peer in peers:
                peer.send(answer)

    def _read(self) -> Ladder:
        with closing(open_database(self._folder)) as db:
            season = ladder.find_season(db, None)
            standings = ladder.standings(db, season, STANDINGS_IN_HALL)
            recent = ladder.recent_games(db, season, GAMES_IN_HALL)
        return Ladder(season.name, tuple(standings), tuple(recent))
