"""The folder of records, and a cache of what they say, since reading a record verifies it all."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Final, TypeVar

import msgspec
from msgspec import Struct

from pitchnet.errors import PitchError
from pitchnet.table import MAX_RECORD_BYTES, Log, read_record, write_record
from pitchnet.wording.text import clean_text
from pitchnet_client.history.games import PastGame, summarise
from pitchnet_client.history.results import GameResult, result_of
from pitchnet_client.storage.home import home_folder, write_private
from pitchnet_client.storage.user_files import read_user_file

T = TypeVar("T")
CACHE_VERSION: Final = 2
"""It is in the file's name, so releases that differ leave each other's cache alone."""


class _Cached(Struct, frozen=True):
    stamp: tuple[int, int, int]
    game: PastGame
    result: GameResult | None


class _Cache(Struct):
    version: int
    key: str
    games: dict[str, _Cached]


class History(Struct, frozen=True):
    games: list[PastGame]
    """Newest first, each table once."""
    faults: list[str]
    """A message for each record that was skipped."""
    results: dict[str, GameResult] = {}
    """Of those games that are finished, by the name of the file."""


def _records_folder() -> Path:
    return home_folder("records")


def save_record(log: Log, key: bytes) -> Path:
    """A table always has the same file, so saving it again replaces the earlier state."""
    opened = datetime.fromtimestamp(0, UTC) + timedelta(seconds=log.opening.opened_at)
    try:
        path = _records_folder() / f"{opened:%Y-%m-%d-%H%M}-{log.table_id[:6].hex()}.pitch"
        _keep_if_played_out(path, log)
        write_private(path, write_record(log))
    except OSError as error:
        raise PitchError(
            f"The game's record could not be saved: {error.strerror or error}. "
            "Nothing is lost: put that right, then run pitchnet resume."
        ) from None
    note_record(path, log, key)
    return path


def is_played_out(log: Log) -> bool:
    return log.state.ending is not None and log.state.ending.kind == "won"


def _keep_if_played_out(path: Path, log: Log) -> None:
    """A late forfeit, vote or proof cuts a log short. A game won at cards keeps its own file.

    The history goes on showing that game, unless a proof of cheating has undone it.
    """
    if path.exists() and not is_played_out(log):
        with suppress(PitchError):
            if is_played_out(open_record(path)):
                cheated = log.state.ending and log.state.ending.kind == "cheated"
                suffix = "-played.disproved" if cheated else "-played.pitch"
                write_private(path.with_name(path.stem + suffix), path.read_bytes())


def record_path(game: PastGame) -> Path:
    return _records_folder() / game.file


def open_record(path: Path) -> Log:
    return read_record(read_user_file(path, MAX_RECORD_BYTES))


def read_history(key: bytes, progress: Callable[[int, int], None] = lambda *_: None) -> History:
    """`progress(done, all)` is called before each record that has to be verified."""
    cache = _load_cache(key)
    before = dict(cache.games)
    stamps = {path: _stamp(path) for path in sorted(_records_folder().glob("*.pitch"))}
    cache.games = {
        path.name: known
        for path, stamp in stamps.items()
        if (known := before.get(path.name)) and known.stamp == stamp
    }
    unread = [path for path in stamps if path.name not in cache.games]
    faults = []
    try:
        for done, path in enumerate(unread):
            progress(done, len(unread))
            try:
                log = open_record(path)
                game = summarise(path.name, log, key)
                cache.games[path.name] = _Cached(stamps[path], game, result_of(log))
            except PitchError as error:
                faults.append(f"Skipped {clean_text(str(path), 400)}: {error}")
    finally:
        if cache.games != before:
            _save_cache(cache)
    games = _each_table_once([known.game for known in cache.games.values()])
    results = {game.file: result for game in games if (result := cache.games[game.file].result)}
    return History(games, faults, results)


async def read_history_aside(
    key: bytes, progress: Callable[[int, int], None] = lambda *_: None
) -> History:
    return await aside(partial(read_history, key), progress)


async def aside(
    work: Callable[[Callable[[int, int], None]], T], progress: Callable[[int, int], None]
) -> T:
    """Do work that reports its progress in a thread, which stops when the task is cancelled."""
    loop, called_off = asyncio.get_running_loop(), threading.Event()

    def report(done: int, count: int) -> None:
        if called_off.is_set():
            raise asyncio.CancelledError
        loop.call_soon_threadsafe(progress, done, count)

    try:
        return await asyncio.to_thread(work, report)
    finally:
        called_off.set()


def note_record(path: Path, log: Log, key: bytes) -> None:
    """Spare the history from verifying a record that was written from this log just now."""
    if path.parent == _records_folder():
        cache = _load_cache(key)
        cache.games[path.name] = _Cached(
            _stamp(path), summarise(path.name, log, key), result_of(log)
        )
        _save_cache(cache)


def _each_table_once(games: list[PastGame]) -> list[PastGame]:
    """Of a game that was saved twice, the copy that goes furthest."""
    by_progress = sorted(games, key=lambda game: (game.outcome != "unfinished", game.hands))
    furthest = {game.table: game for game in by_progress}
    return sorted(furthest.values(), key=lambda game: (game.time, game.file), reverse=True)


def _stamp(path: Path) -> tuple[int, int, int]:
    try:
        status = path.stat()
    except OSError:
        return (-1, 0, 0)
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _cache_path() -> Path:
    return home_folder("cache") / f"history-{CACHE_VERSION}.json"


def _load_cache(key: bytes) -> _Cache:
    with suppress(OSError, ValueError, RecursionError, msgspec.DecodeError):
        cache = msgspec.json.decode(_cache_path().read_bytes(), type=_Cache)
        if (cache.version, cache.key) == (CACHE_VERSION, key.hex()):
            return cache
    return _Cache(CACHE_VERSION, key.hex(), {})


def _save_cache(cache: _Cache) -> None:
    # A file name that is not Unicode cannot be written as JSON, and is read afresh each time.
    games = {name: known for name, known in cache.games.items() if name.isprintable()}
    with suppress(OSError):
        write_private(_cache_path(), msgspec.json.encode(_Cache(cache.version, cache.key, games)))
