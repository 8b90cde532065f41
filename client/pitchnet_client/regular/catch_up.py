"""A regular table's records: those that this player has, and fetching the rest from the others."""

import asyncio
import logging
import time
from collections import defaultdict, deque
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from typing import Final

from pitchnet.errors import PitchError, os_error_words
from pitchnet.identity import fingerprint
from pitchnet.table.charter import (
    GAME_ID_BYTES,
    GAME_TAG_BYTES,
    PIECE_BYTES,
    Charter,
    Piece,
    Want,
)
from pitchnet.table.peer.mailbox import Allowance
from pitchnet.wire.codec import encode
from pitchnet_client.history.games import PastGame
from pitchnet_client.history.index import note_wanted
from pitchnet_client.history.reading import read_history_aside
from pitchnet_client.history.records import record_path, store_record
from pitchnet_client.history.results import GameResult
from pitchnet_client.history.summary import verified_summary
from pitchnet_client.history.tally import (
    brief_lines,
    counts_for,
    full_lines,
    games_of,
    gaps,
    tag_of,
)
from pitchnet_client.regular.driver import PartyDriver
from pitchnet_client.runtime.workers import process_pool, worker_count
from pitchnet_client.storage.reading import read_stored

MAX_FETCHED_BYTES: Final = 4 * 2**20
_MAX_FAILURES: Final = 20
"""After this many, a peer is asked for nothing more in this game."""
_PIECE_SECONDS: Final = 10.0
_PIECES_PER_SECOND: Final = 20
_CORRECTED: Final = "A game ended in two ways while you were apart. The other ending now counts."


class CatchUp:
    """Keeps a regular table's games up to date, and serves their records to the other members."""

    def __init__(self, driver: PartyDriver, charter: Callable[[], Charter]) -> None:
        self.games: list[GameResult] = []
        """Those that count for the table, the newest first."""
        self.remarks: tuple[str, ...] = ()
        """Sentences that say how far verifying or fetching has got, or what is amiss in `games`."""
        self.has_counted = False
        """Whether the player's own records have been read, so that `games` is whole."""
        self._is_counting = True
        self._was_corrected = False
        self._driver = driver
        self._charter = charter
        self._finished: dict[bytes, tuple[PastGame, GameResult]] = {}
        """By the start of its id, each finished game in the history."""
        self._offered: dict[bytes, list[bytes]] = {}
        self._held_by: dict[bytes, frozenset[bytes]] = {}
        self._failed: defaultdict[bytes, set[bytes]] = defaultdict(set)
        self._fetching = False
        self._asked: tuple[bytes, Want] | None = None
        self._next_ask_at = 0.0
        self._piece: Piece | None = None
        self._allowance = Allowance(burst=50, per_second=2 * _PIECES_PER_SECOND)

    @property
    def tags(self) -> bytes:
        return b"".join(map(tag_of, self._listed))

    @property
    def _listed(self) -> list[GameResult]:
        return self.games[: self._charter().most_listed_games]

    @property
    def busy(self) -> bool:
        return self._fetching or any(self._offered.values())

    def tally_lines(self, games: list[GameResult], now: float) -> tuple[list[str], list[str]]:
        """Give the tally of these games in brief and in full. It is never shown half counted."""
        remarks = list(self.remarks)
        if self._is_counting or (remarks and not games):
            return remarks, remarks or ["Counting the tally."]
        brief = brief_lines(self._charter(), games, now)
        return brief + remarks, remarks + full_lines(self._charter(), games, now)

    def hear_offer(self, peer: bytes, tags: bytes) -> None:
        starts = range(0, len(tags), GAME_TAG_BYTES)
        self._offered[peer] = [tags[start : start + GAME_TAG_BYTES] for start in reversed(starts)]
        self._held_by[peer] = frozenset(tag[:GAME_ID_BYTES] for tag in self._offered[peer])

    def is_behind(self, peer: bytes) -> bool:
        """Whether that peer has yet to fetch an earlier game that this client has."""
        log, held = self._driver.log, self._held_by.get(peer)
        earlier = (it for it in self._listed if not log or it.table != log.table_id)
        return held is not None and any(it.table[:GAME_ID_BYTES] not in held for it in earlier)

    def hear_want(self, peer: bytes, want: Want) -> None:
        game, result = self._finished.get(want.game[:GAME_ID_BYTES], (None, None))
        is_ours = result is not None and counts_for(self._charter(), result)
        if game and is_ours and self._allowance.allows(peer, time.monotonic()):
            with suppress(OSError):
                record = read_stored(record_path(game), MAX_FETCHED_BYTES)
                data = record[want.offset : want.offset + PIECE_BYTES]
                piece = encode(Piece(want.game, want.offset, data))
                self._driver.do(lambda party: party.send_private(peer, piece))

    def hear_piece(self, peer: bytes, piece: Piece) -> None:
        if self._asked == (peer, Want(piece.game, piece.offset)):
            self._piece = piece

    async def run(self) -> None:
        driver, read_for = self._driver, None

        def occasion() -> object:
            """When this changes, other records may count than did before."""
            return driver.results, self._charter().members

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
        history = await read_history_aside(self._driver.key, partial(self._report, "verifying"))
        charter = self._charter()
        self._finished = {
            result.table[:GAME_ID_BYTES]: (game, result)
            for game in history.games
            if (result := history.results.get(game.file))
        }
        self.games = games_of(charter, history)
        self.has_counted = True
        self._is_counting = False
        self.remarks = tuple(gaps(charter, history))
        if self._was_corrected:
            self.remarks += (_CORRECTED,)
        self._driver.announce()

    def _report(self, doing: str, done: int, count: int) -> None:
        """Say how far the work has got, in tenths, since plain mode prints each new sentence."""
        step = count // 10 + 1
        remark = f"Counting the tally: {doing} record {done // step * step + 1} of {count}."
        self._is_counting = True
        if self.remarks != (remark,):
            self.remarks = (remark,)
            self._driver.announce()

    async def _fetch_all(self, peer: bytes) -> None:
        """Fetch what a peer has and this player lacks. Until it has come, it is noted as wanted."""
        driver = self._driver
        log = driver.log
        has_seat = log is not None and driver.key in log.state.roster.ever_seated
        own = log.table_id[:GAME_ID_BYTES] if log and has_seat else None
        unwanted = self._failed[peer] | {tag_of(result) for _, result in self._finished.values()}
        offered = dict.fromkeys(self._offered.pop(peer))
        lacking = [tag for tag in offered if tag not in unwanted and tag[:GAME_ID_BYTES] != own]
        note_wanted(self._charter().id, peer, lacking + list(self._failed[peer]))
        if not lacking:
            return
        try:
            with process_pool(len(lacking)) as pool:
                await self._fetch(peer, lacking, pool)
        except PitchError as error:
            driver.notify(str(error), warning=True)
        except OSError as error:
            driver.notify(f"A record was not saved. {os_error_words(error)}", warning=True)
        await self._read()

    async def _fetch(self, peer: bytes, tags: list[bytes], pool: Executor | None) -> None:
        """Download records in turn, while the earlier ones are being verified."""
        verifying: deque[asyncio.Task[None]] = deque()
        try:
            for done, tag in enumerate(tags):
                is_gone = peer not in self._driver.party.company.standings
                if is_gone or len(self._failed[peer]) >= _MAX_FAILURES:
                    break
                self._report("fetching", done, len(tags))
                record = await self._download(peer, tag)
                verifying.append(asyncio.create_task(self._keep(peer, tag, record, pool)))
                if len(verifying) > worker_count(len(tags)):
                    await verifying.popleft()
            while verifying:
                await verifying.popleft()
        finally:
            for task in verifying:
                task.cancel()

    async def _download(self, peer: bytes, tag: bytes) -> bytes:
        """Give as much of a record as comes. One that is cut off will not verify."""
        data = b""
        while len(data) < MAX_FETCHED_BYTES:
            await asyncio.sleep(self._next_ask_at - time.monotonic())
            self._next_ask_at = time.monotonic() + 1 / _PIECES_PER_SECOND
            want = Want(tag, len(data))
            self._asked, self._piece = (peer, want), None
            self._driver.do(lambda party: party.send_private(peer, encode(want)))  # noqa: B023
            await self._driver.until(lambda: self._piece, _PIECE_SECONDS)
            if self._piece is None:
                break
            data += self._piece.data
            if len(self._piece.data) < PIECE_BYTES:
                break
        return data

    async def _keep(self, peer: bytes, tag: bytes, record: bytes, pool: Executor | None) -> None:
        """Verify and save a record. One that fails is passed over, so that it blocks no other."""
        key = self._driver.key
        loop = asyncio.get_running_loop()
        with suppress(PitchError):
            summary = await loop.run_in_executor(pool, verified_summary, record, key)
            result = summary.result
            game_id = tag[:GAME_ID_BYTES]
            is_as_offered = result is not None and result.table[:GAME_ID_BYTES] == game_id
            if result and is_as_offered and counts_for(self._charter(), result):
                _, held = self._finished.get(game_id, (None, None))
                if held is None or result.corrects(held):
                    await asyncio.to_thread(store_record, record, summary, key, beside=bool(held))
                    self._was_corrected |= held is not None
                return
        self._failed[peer].add(tag)
        logging.getLogger(__name__).warning(
            "%s listed a record that could not be fetched and kept", fingerprint(peer)
        )
