"""Reads a regular table's games from the history, and fetches missing ones from other members.

Each member works out the tally from the game records that they hold. When members meet, each
offers the others a list of *tags*, each a short name for one ending of one game. A member who lacks
an offered record downloads it (`transfer.py`), and verifies it before saving it.
"""

import asyncio
import logging
from collections import defaultdict, deque
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Final

from pitchnet.errors import PitchError, os_error_words
from pitchnet.identity import fingerprint
from pitchnet.table.charter import (
    Charter,
    Piece,
    Want,
)
from pitchnet_client.history.index import note_wanted
from pitchnet_client.history.reading import read_history_in_thread
from pitchnet_client.history.records import store_record
from pitchnet_client.history.results import GameResult
from pitchnet_client.history.summary import verified_summary
from pitchnet_client.history.tally import (
    brief_lines,
    counts_for,
    full_lines,
    games_of,
    missing_game_lines,
    tag_of,
)
from pitchnet_client.regular.driver import PartyDriver
from pitchnet_client.regular.transfer import (
    CORRECTED_REMARK,
    FinishedGame,
    RecordTransfer,
    finished_games,
    short_id,
    split_tags,
)
from pitchnet_client.runtime.workers import process_pool, worker_count

_MAX_FAILURES: Final = 20
"""Once this many of a peer's records have failed, that peer is asked for no more in this visit."""


class CatchUp:
    """Keeps a regular table's games up to date, and serves their records to the other members.

    `RegularMeeting` starts `run` as a task, and passes in what the members send. `charter` is a
    function because the table's charter, which lists its members, can change during the meeting.
    """

    def __init__(self, driver: PartyDriver, charter: Callable[[], Charter]) -> None:
        self.games: list[GameResult] = []
        """The games that count in the table's tally, the newest first."""
        self.remarks: tuple[str, ...] = ()
        """Sentences for the player: how far counting has got, or what is amiss in `games`."""
        self.has_read_history = False
        """Whether the player's own records have been read, so that `games` holds them all."""
        self._driver = driver
        self._charter = charter
        self._is_counting = True
        """Whether records are being verified or fetched, so that the tally is incomplete."""
        self._was_corrected = False
        """Whether a fetched ending of a game has overruled the one that this player held."""
        self._stored: dict[bytes, FinishedGame] = {}
        """Every finished game in the history, by short id."""
        self._offers: dict[bytes, list[bytes]] = {}
        """By peer, the offered tags that have yet to be dealt with, the oldest first."""
        self._ids_held_by: dict[bytes, frozenset[bytes]] = {}
        """By peer, the short ids in that peer's latest offer."""
        self._failed_tags: defaultdict[bytes, set[bytes]] = defaultdict(set)
        """By peer, the tags whose records did not arrive or were refused."""
        self._is_fetching = False
        self._transfer = RecordTransfer(driver)

    @property
    def tags(self) -> bytes:
        """The tags of the games that this player offers to the others, joined end to end."""
        return b"".join(tag_of(game) for game in self._games_to_offer)

    @property
    def _games_to_offer(self) -> list[GameResult]:
        """The newest games, as many as fit in one message."""
        return self.games[: self._charter().most_listed_games]

    @property
    def is_busy(self) -> bool:
        """Whether records are being fetched, or an offer is waiting to be dealt with."""
        return self._is_fetching or any(self._offers.values())

    def tally_lines(self, games: list[GameResult], now: float) -> tuple[list[str], list[str]]:
        """Return the tally of `games` as text, with the remarks: first in brief, then in full.

        While counting is under way only the remarks are returned, never a half-counted tally.
        """
        remarks = list(self.remarks)
        if self._is_counting or (remarks and not games):
            return remarks, remarks or ["Counting the tally."]
        brief = brief_lines(self._charter(), games, now)
        full = full_lines(self._charter(), games, now)
        return brief + remarks, remarks + full

    def is_peer_behind(self, peer: bytes) -> bool:
        """Check whether `peer` lacks a game that this player offers, other than the current one."""
        peers_ids = self._ids_held_by.get(peer)
        if peers_ids is None:
            return False
        log = self._driver.log
        current_id = log.table_id if log else None
        return any(
            game.table != current_id and short_id(game.table) not in peers_ids
            for game in self._games_to_offer
        )

    # Messages from the other members

    def receive_offer(self, peer: bytes, joined_tags: bytes) -> None:
        """Note which games `peer` holds, so that `run` fetches any that this player lacks."""
        tags = split_tags(joined_tags)[::-1]
        self._offers[peer] = tags
        self._ids_held_by[peer] = frozenset(short_id(tag) for tag in tags)

    def receive_want(self, peer: bytes, want: Want) -> None:
        """Send `peer` the piece of a record that it asks for, if the game is one of the table's."""
        stored = self._stored.get(short_id(want.game))
        if stored and counts_for(self._charter(), stored.result):
            self._transfer.serve(peer, want, stored)

    def receive_piece(self, peer: bytes, piece: Piece) -> None:
        """Pass a piece of a record to the download that is waiting for it."""
        self._transfer.receive_piece(peer, piece)

    # Counting

    async def run(self) -> None:
        """Read the history and fetch offered records whenever there is need, until cancelled."""
        driver = self._driver
        inputs_last_read: object = None

        def tally_inputs() -> object:
            """Return what decides which records count: the visit's results, and the members."""
            return driver.results, self._charter().members

        def is_out_of_date() -> bool:
            return tally_inputs() != inputs_last_read

        while True:
            if is_out_of_date():
                inputs_last_read = tally_inputs()
                await self._read_history()
            offering_peer = next((peer for peer, tags in self._offers.items() if tags), None)
            if offering_peer:
                self._is_fetching = True
                await self._fetch_missing(offering_peer)
                self._is_fetching = False
                driver.announce()
            await driver.until(lambda: self.is_busy or is_out_of_date())

    async def _read_history(self) -> None:
        """Set `games` and `remarks` afresh from the records on disk."""
        history = await read_history_in_thread(
            self._driver.key, lambda done, count: self._report_progress("verifying", done, count)
        )
        charter = self._charter()
        self._stored = finished_games(history)
        self.games = games_of(charter, history)
        self.has_read_history = True
        self._is_counting = False
        self.remarks = tuple(missing_game_lines(charter, history))
        if self._was_corrected:
            self.remarks += (CORRECTED_REMARK,)
        self._driver.announce()

    def _report_progress(self, activity: str, done: int, count: int) -> None:
        """Say how far the work has got, in tenths, since plain mode prints each new sentence."""
        step = count // 10 + 1
        rounded_down = done // step * step
        remark = f"Counting the tally: {activity} record {rounded_down + 1} of {count}."
        self._is_counting = True
        if self.remarks != (remark,):
            self.remarks = (remark,)
            self._driver.announce()

    # Fetching

    async def _fetch_missing(self, peer: bytes) -> None:
        """Fetch the records that `peer` has offered and this player lacks.

        They are first noted on disk as wanted, so that the tally can say what it lacks if the
        player leaves before they have all come.
        """
        missing = self._missing_tags(peer, self._offers.pop(peer))
        note_wanted(self._charter().id, peer, missing + list(self._failed_tags[peer]))
        if not missing:
            return
        try:
            with process_pool(len(missing)) as pool:
                await self._fetch_records(peer, missing, pool)
        except PitchError as error:
            self._driver.notify(str(error), warning=True)
        except OSError as error:
            self._driver.notify(f"A record was not saved. {os_error_words(error)}", warning=True)
        await self._read_history()

    def _missing_tags(self, peer: bytes, offered: list[bytes]) -> list[bytes]:
        """Return the offered tags that are worth fetching from `peer`, each once."""
        # A player writes their own record of the game in which they are sitting.
        log = self._driver.log
        own_game_id = None
        if log and self._driver.key in log.state.roster.ever_seated:
            own_game_id = short_id(log.table_id)
        held = {tag_of(stored.result) for stored in self._stored.values()}
        unwanted = held | self._failed_tags[peer]
        return [
            tag
            for tag in dict.fromkeys(offered)
            if tag not in unwanted and short_id(tag) != own_game_id
        ]

    async def _fetch_records(self, peer: bytes, tags: list[bytes], pool: Executor | None) -> None:
        """Download records in turn, while the earlier ones are being verified in `pool`."""
        verifying: deque[asyncio.Task[None]] = deque()
        try:
            for done, tag in enumerate(tags):
                has_left = peer not in self._driver.party.company.presences
                if has_left or len(self._failed_tags[peer]) >= _MAX_FAILURES:
                    break
                self._report_progress("fetching", done, len(tags))
                record = await self._transfer.download(peer, tag)
                task = asyncio.create_task(self._verify_and_save(peer, tag, record, pool))
                verifying.append(task)
                if len(verifying) > worker_count(len(tags)):
                    await verifying.popleft()
            while verifying:
                await verifying.popleft()
        finally:
            for task in verifying:
                task.cancel()

    async def _verify_and_save(
        self, peer: bytes, tag: bytes, record: bytes, pool: Executor | None
    ) -> None:
        """Verify and save a record. One that fails is skipped, so that it blocks no other."""
        try:
            is_valid = await self._save_if_valid(tag, record, pool)
        except PitchError:
            is_valid = False
        if not is_valid:
            self._failed_tags[peer].add(tag)
            logging.getLogger(__name__).warning(
                "%s listed a record that could not be fetched and kept", fingerprint(peer)
            )

    async def _save_if_valid(self, tag: bytes, record: bytes, pool: Executor | None) -> bool:
        """Return whether `record` is the game that `tag` names, and counts for this table.

        If so it is saved, unless the player holds an ending of that game which it cannot overrule.
        Raise `PitchError` if the record does not verify.
        """
        key = self._driver.key
        loop = asyncio.get_running_loop()
        summary = await loop.run_in_executor(pool, verified_summary, record, key)
        result = summary.result
        if result is None or short_id(result.table) != short_id(tag):
            return False
        if not counts_for(self._charter(), result):
            return False
        stored = self._stored.get(short_id(tag))
        if stored is None:
            await asyncio.to_thread(store_record, record, summary, key)
        elif result.corrects(stored.result):
            await asyncio.to_thread(store_record, record, summary, key, beside=True)
            self._was_corrected = True
        return True
