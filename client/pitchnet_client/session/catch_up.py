"""A regular table's records: those that this player has, and fetching the rest from the others."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Final

from pitchnet.errors import PitchError
from pitchnet.identity import fingerprint
from pitchnet.table import read_record
from pitchnet.table.charter import (
    GAME_TAG_BYTES,
    MAX_LISTED_GAMES,
    PIECE_BYTES,
    Charter,
    Piece,
    Want,
)
from pitchnet.table.mailbox import Allowance
from pitchnet.wire.codec import encode
from pitchnet_client.history.games import PastGame
from pitchnet_client.history.records import read_history_aside, record_path, save_record
from pitchnet_client.history.results import GameResult, result_of
from pitchnet_client.history.tally import counts_for, games_of
from pitchnet_client.session.driver import Driver

MAX_FETCHED_BYTES: Final = 4 * 2**20
_MAX_FAILURES: Final = 20
"""After this many, a peer is asked for nothing more in this game."""
_PIECE_SECONDS: Final = 10.0
_PIECES_PER_SECOND: Final = 20


class CatchUp:
    def __init__(self, driver: Driver, charter: Callable[[], Charter]) -> None:
        self.games: list[GameResult] = []
        """Those that count for the table, the newest first."""
        self._driver = driver
        self._charter = charter
        self._finished: dict[bytes, tuple[PastGame, bool]] = {}
        """By its tag, each finished game in the history, and whether it is this table's."""
        self._offered: dict[bytes, list[bytes]] = {}
        self._held_by: dict[bytes, frozenset[bytes]] = {}
        self._failed: defaultdict[bytes, set[bytes]] = defaultdict(set)
        self._fetching = False
        self._asked: tuple[bytes, Want] | None = None
        self._piece: Piece | None = None
        self._allowance = Allowance(burst=50, per_second=2 * _PIECES_PER_SECOND)

    @property
    def tags(self) -> bytes:
        return b"".join(game.table[:GAME_TAG_BYTES] for game in self.games[:MAX_LISTED_GAMES])

    @property
    def busy(self) -> bool:
        return self._fetching or any(self._offered.values())

    def hear_offer(self, peer: bytes, tags: bytes) -> None:
        starts = range(0, len(tags), GAME_TAG_BYTES)
        self._offered[peer] = [tags[start : start + GAME_TAG_BYTES] for start in reversed(starts)]
        self._held_by[peer] = frozenset(self._offered[peer])

    def is_behind(self, peer: bytes) -> bool:
        """Whether that peer has yet to fetch an earlier game that this client has."""
        log, held = self._driver.log, self._held_by.get(peer)
        earlier = (
            it for it in self.games[:MAX_LISTED_GAMES] if not log or it.table != log.table_id
        )
        return held is not None and any(it.table[:GAME_TAG_BYTES] not in held for it in earlier)

    def hear_want(self, peer: bytes, want: Want) -> None:
        game, is_ours = self._finished.get(want.game, (None, False))
        if game and is_ours and self._allowance.allows(peer, self._driver.now()):
            with suppress(OSError):
                data = record_path(game).read_bytes()[want.offset : want.offset + PIECE_BYTES]
                piece = encode(Piece(want.game, want.offset, data))
                self._driver.do(lambda table: table.send_private(peer, piece))

    def hear_piece(self, peer: bytes, piece: Piece) -> None:
        if self._asked == (peer, Want(piece.game, piece.offset)):
            self._piece = piece

    async def run(self) -> None:
        driver, read_for = self._driver, None

        def occasion() -> object:
            """When this changes, other records may count than did before."""
            return driver.snapshot.ending, self._charter().members

        while True:
            if read_for != (read_for := occasion()):
                await self._read()
            if peer := next((peer for peer, tags in self._offered.items() if tags), None):
                self._fetching = True
                await self._fetch_all(peer)
                self._fetching = False
                driver.announce()
            await driver.until(lambda: self.busy or occasion() != read_for)

    async def _read(self) -> None:
        history, charter = await read_history_aside(self._driver.key), self._charter()
        self._finished = {
            result.table[:GAME_TAG_BYTES]: (game, counts_for(charter, result))
            for game in history.games
            if (result := history.results.get(game.file))
        }
        self.games = games_of(charter, history)
        self._driver.announce()

    async def _fetch_all(self, peer: bytes) -> None:
        """Pass over a record that fails, as one of newer rules does, so that it blocks no other."""
        driver, tags, links = self._driver, self._offered.pop(peer), self._driver.links
        own = driver.log.table_id[:GAME_TAG_BYTES] if driver.log and driver.had_seat else None
        lacking = [tag for tag in dict.fromkeys(tags) if tag != own and tag not in self._finished]
        for tag in lacking:
            gone = links is None or peer not in links.present
            if gone or len(self._failed[peer]) >= _MAX_FAILURES:
                break
            if tag in self._failed[peer]:
                continue
            try:
                await self._verify_and_save(tag, await self._download(peer, tag))
            except PitchError:
                self._failed[peer].add(tag)
                logging.getLogger(__name__).warning(
                    "%s listed a record that could not be fetched and kept", fingerprint(peer)
                )
        if lacking:
            await self._read()

    async def _download(self, peer: bytes, tag: bytes) -> bytes:
        data = b""
        while len(data) < MAX_FETCHED_BYTES:
            want = Want(tag, len(data))
            self._asked, self._piece = (peer, want), None
            self._driver.do(lambda table: table.send_private(peer, encode(want)))  # noqa: B023
            await self._driver.until(lambda: self._piece, _PIECE_SECONDS)
            if self._piece is None:
                break
            data += self._piece.data
            if len(self._piece.data) < PIECE_BYTES:
                return data
            await asyncio.sleep(1 / _PIECES_PER_SECOND)
        raise PitchError("The record did not come whole.")

    async def _verify_and_save(self, tag: bytes, record: bytes) -> None:
        log = await asyncio.to_thread(read_record, record)
        result = result_of(log)
        if not (result and result.table.startswith(tag) and counts_for(self._charter(), result)):
            raise PitchError("The record is not that of a game at this table.")
        save_record(log, self._driver.key)
