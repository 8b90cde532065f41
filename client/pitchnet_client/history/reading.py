"""Reading the whole history: from the index, and by verifying the records that it lacks."""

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
"""Is told how many things are done, and of how many."""


class History(Struct, frozen=True):
    """Every game of which this player has a record."""

    games: list[PastGame]
    """Newest first, each table once."""
    faults: list[str]
    """A message for each record that was skipped."""
    results: dict[str, GameResult] = {}
    """Of those games that are finished, by the name of the file."""


def read_history(key: bytes, progress: Progress = lambda *_: None) -> History:
    """Read the history. `progress` is called before each record that has to be verified."""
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
    games = _each_table_once(summaries)
    results = {game.file: result for game in games if (result := summaries[game.file].result)}
    return History(games, faults, results)


def _look_up(key: bytes) -> tuple[dict[str, RecordSummary], list[Path]]:
    """Give the indexed records' summaries by file name, and the paths of the other records."""
    index = load_index(key)
    paths = sorted(records_folder().glob("*.pitch"))
    summaries = {}
    unverified = []
    restamped = []
    for path in paths:
        file = indexed = index.files.get(path.name)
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
    """Give a record's summary, or what is wrong with it. This may run in another process."""
    try:
        return verified_summary(read_own_file(path, MAX_RECORD_BYTES), key)
    except PitchError as error:
        return str(error)


def _own_game(name: str, summary: RecordSummary) -> PastGame:
    """Give the game without the bids that a bot made for the player."""
    game = summary.game
    automatic = automatic_moves(game.table) if game.bids else set()
    placed = zip(game.bids, summary.bid_places, strict=True)
    return replace(game, file=name, bids=tuple(bid for bid, at in placed if at not in automatic))


def _each_table_once(summaries: dict[str, RecordSummary]) -> list[PastGame]:
    """Give each game once, the newest first. Of several files of one game, the best is used."""

    def merit(name: str) -> tuple[object, ...]:
        summary = summaries[name]
        precedence = summary.result.precedence if summary.result else ()
        return precedence, summary.game.hands, name

    best = {summaries[name].game.table: name for name in sorted(summaries, key=merit)}
    games = [_own_game(name, summaries[name]) for name in best.values()]
    return sorted(games, key=lambda game: (game.time, game.file), reverse=True)


async def read_history_aside(key: bytes, progress: Progress = lambda *_: None) -> History:
    return await aside(partial(read_history, key), progress)


async def aside(work: Callable[[Progress], T], progress: Progress) -> T:
    """Do work that reports its progress in a thread, which stops when the task is cancelled."""
    loop = asyncio.get_running_loop()
    called_off = threading.Event()

    def report(done: int, count: int) -> None:
        if called_off.is_set():
            raise asyncio.CancelledError
        loop.call_soon_threadsafe(progress, done, count)

    try:
        return await asyncio.to_thread(work, report)
    finally:
        called_off.set()
