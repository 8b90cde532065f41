"""Reads a player's whole history from the records folder.

A record's summary comes from the index if it is there. The other records are verified, on all
cores, and added to the index.
"""

import asyncio
import threading
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.table import MAX_RECORD_BYTES
from pitchnet.wording.text import clean_text
from pitchnet_client.history.games import PastGame
from pitchnet_client.history.index import (
    IndexedFile,
    add_to_index,
    drop_from_index,
    load_index,
    stamp_of,
)
from pitchnet_client.history.records import records_folder
from pitchnet_client.history.results import GameResult
from pitchnet_client.history.summary import RecordSummary, digest_of, verified_summary
from pitchnet_client.runtime.workers import map_on_all_cores
from pitchnet_client.storage.automatic_moves import automatic_moves
from pitchnet_client.storage.user_files import read_own_file

T = TypeVar("T")
Progress: TypeAlias = Callable[[int, int], None]
"""A callback that is given the number of things done so far, and the total."""


class History(Struct, frozen=True):
    """Every game of which this player has a record."""

    games: list[PastGame]
    """The games, newest first. A game with several files appears once."""
    faults: list[str]
    """A message for each record that was skipped."""
    results: dict[str, GameResult] = {}
    """The results of the finished games, by the name of the record's file."""


def read_history(key: bytes, progress: Progress = lambda *_: None) -> History:
    """Return the history of the player with this key.

    `progress` is called before each record that has to be verified.
    """
    summaries, unverified = _look_up(key)
    stamps = [stamp_of(path) for path in unverified]
    faults = []
    with closing(map_on_all_cores(partial(_verify, key), unverified, len(unverified))) as findings:
        for done, (path, stamp) in enumerate(zip(unverified, stamps, strict=True)):
            progress(done, len(unverified))
            found = next(findings)
            if isinstance(found, str):
                faults.append(f"Skipped {clean_text(str(path), 400)}: {found}")
            else:
                summaries[path.name] = found
                add_to_index(key, [IndexedFile(path.name, stamp, found.digest)], [found])
    return _history_of(summaries, faults)


def read_indexed_history(key: bytes) -> History:
    """Return the history at once, without the records that would first have to be verified."""
    summaries, _ = _look_up(key)
    return _history_of(summaries, [])


def _history_of(summaries: dict[str, RecordSummary], faults: list[str]) -> History:
    games = _one_game_per_table(summaries)
    results = {}
    for game in games:
        if result := summaries[game.file].result:
            results[game.file] = result
    return History(games, faults, results)


def _look_up(key: bytes) -> tuple[dict[str, RecordSummary], list[Path]]:
    """Return the indexed records' summaries by file name, and the paths of the other records.

    The index is also brought up to date with files that were renamed, touched or deleted.
    """
    index = load_index(key)
    paths = sorted(records_folder().glob("*.pitch"))
    summaries = {}
    unverified = []
    restamped = []
    for path in paths:
        indexed = index.files.get(path.name)
        file = indexed
        stamp = stamp_of(path)
        if file is None or file.stamp != stamp:
            file = IndexedFile(path.name, stamp, _digest_at(path))
        if file.digest not in index.summaries:
            unverified.append(path)
            continue
        summaries[path.name] = index.summaries[file.digest]
        if file != indexed:
            restamped.append(file)
    if restamped:
        add_to_index(key, restamped, [])
    if gone := index.files.keys() - {path.name for path in paths}:
        drop_from_index(gone)
    return summaries, unverified


def _digest_at(path: Path) -> bytes:
    try:
        return digest_of(read_own_file(path, MAX_RECORD_BYTES))
    except PitchError:
        return b""


def _verify(key: bytes, path: Path) -> RecordSummary | str:
    """Return a record's summary, or what is wrong with it. This may run in another process."""
    try:
        return verified_summary(read_own_file(path, MAX_RECORD_BYTES), key)
    except PitchError as error:
        return str(error)


def _own_game(name: str, summary: RecordSummary) -> PastGame:
    """Return the summary's game with its file name, and without bids that a bot made."""
    game = summary.game
    automatic = automatic_moves(game.table) if game.bids else set()
    placed_bids = zip(game.bids, summary.bid_places, strict=True)
    own_bids = tuple(bid for bid, place in placed_bids if place not in automatic)
    return replace(game, file=name, bids=own_bids)


def _one_game_per_table(summaries: dict[str, RecordSummary]) -> list[PastGame]:
    """Return each game once, the newest first.

    Where a game has several files, the ending of highest precedence is used, or else the longest.
    """

    def rank(name: str) -> tuple[object, ...]:
        summary = summaries[name]
        precedence = summary.result.precedence if summary.result else ()
        return precedence, summary.game.hands, name

    best = {summaries[name].game.table: name for name in sorted(summaries, key=rank)}
    games = [_own_game(name, summaries[name]) for name in best.values()]
    return sorted(games, key=lambda game: (game.time, game.file), reverse=True)


async def read_history_in_thread(key: bytes, progress: Progress = lambda *_: None) -> History:
    """Run `read_history` in a thread, so that the event loop is not held up."""
    return await run_in_thread(partial(read_history, key), progress)


async def run_in_thread(work: Callable[[Progress], T], progress: Progress) -> T:
    """Run `work` in a thread, and return its result.

    `work` is given a callback for its progress, which is passed on to `progress` on the event loop.
    If this task is cancelled, the next call of that callback raises and so ends the thread.
    """
    loop = asyncio.get_running_loop()
    cancelled = threading.Event()

    def report(done: int, count: int) -> None:
        if cancelled.is_set():
            raise asyncio.CancelledError
        loop.call_soon_threadsafe(progress, done, count)

    try:
        return await asyncio.to_thread(work, report)
    finally:
        cancelled.set()
