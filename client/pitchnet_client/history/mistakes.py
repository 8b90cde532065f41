"""Finds a player's mistakes in their latest games, and groups them by the idea that was missed.

The coach's review is slow, so each game's mistakes are cached.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Final

import msgspec
from msgspec import Struct

from pitchnet.bots.advice import moves_of
from pitchnet.bots.protocol import write_request
from pitchnet.errors import PitchError
from pitchnet.sheet.played import audited_hands
from pitchnet_client import bots
from pitchnet_client.history.games import PastGame
from pitchnet_client.history.records import open_record, record_path
from pitchnet_client.storage.automatic_moves import automatic_moves
from pitchnet_client.storage.home import home_folder, write_private
from pitchnet_client.storage.reading import read_stored

LATEST_GAMES: Final = 10
"""How many games are reviewed."""
OTHER_MISTAKES: Final = "Other mistakes"
"""The heading for mistakes that the coach puts down to no particular idea."""
_MAX_CACHE_BYTES: Final = 16 * 2**20
_CACHE_VERSION: Final = 2
"""Part of the file's name, so that releases that differ leave each other's cache alone."""


class Mistake(Struct, frozen=True):
    """One move that the coach marked, with its position, so that it can be tried again."""

    kind: str
    """The title of the idea that was missed, or `OTHER_MISTAKES`."""
    cost: float
    """The net points that the move gave up, on average."""
    position: str
    """What the player knew at the time, written as a request of the bot protocol."""
    played: str
    """The move that was made, in the notation for actions."""
    better: str
    """The move that the coach prefers."""


def mistakes_by_kind(
    games: Sequence[PastGame], key: bytes, progress: Callable[[int, int], None]
) -> dict[str, list[Mistake]]:
    """Return the mistakes of the player with this key, grouped by the idea that was missed.

    `games` are newest first. The largest group comes first and `OTHER_MISTAKES` last, and in each
    group the costliest mistake comes first. `progress(done, total)` counts games, and is called
    before each hand that has to be reviewed.
    """
    cached = _load_cache()
    by_game: dict[str, list[Mistake]] = {}
    games = [game for game in games if game.seat is not None][:LATEST_GAMES]
    for done, game in enumerate(games):
        cache_key = f"{key.hex()} {game.table} {game.hands}"
        if cache_key not in cached:
            report = partial(progress, done, len(games))
            with suppress(PitchError):  # The record went bad after History had listed it.
                cached[cache_key] = list(_find_mistakes(game, key, report))
                _save_cache(cached)
        by_game[cache_key] = cached.get(cache_key, [])
    _save_cache(by_game)  # This drops the older games.
    return _group_by_kind(chain.from_iterable(by_game.values()))


def _group_by_kind(mistakes: Iterable[Mistake]) -> dict[str, list[Mistake]]:
    groups = defaultdict(list)
    for mistake in sorted(mistakes, key=lambda mistake: -mistake.cost):
        groups[mistake.kind].append(mistake)
    kinds = sorted(groups, key=lambda kind: (kind == OTHER_MISTAKES, -len(groups[kind])))
    return {kind: groups[kind] for kind in kinds}


def _find_mistakes(
    played: PastGame, key: bytes, before_each_hand: Callable[[], None]
) -> Iterator[Mistake]:
    """Yield the mistakes in one game, leaving out moves that a bot made for the player."""
    automatic = automatic_moves(played.table)
    for hand, game, transcript in audited_hands(open_record(record_path(played)).state.past):
        seat = hand.roster.seat_of(key)
        if seat is None:
            continue
        before_each_hand()
        moves = moves_of(game, transcript)
        for remark in bots.review(game, transcript, seat):
            if remark.kind == "mistake" and (hand.number, remark.index) not in automatic:
                kind = remark.idea or OTHER_MISTAKES
                position = write_request(moves[remark.index].view).decode()
                yield Mistake(kind, remark.cost, position, str(remark.played), str(remark.better))


def _cache_path() -> Path:
    return home_folder("cache") / f"mistakes-{_CACHE_VERSION}.json"


def _load_cache() -> dict[str, list[Mistake]]:
    with suppress(OSError, ValueError, RecursionError):
        data = read_stored(_cache_path(), _MAX_CACHE_BYTES)
        return msgspec.json.decode(data, type=dict[str, list[Mistake]])
    return {}


def _save_cache(known: dict[str, list[Mistake]]) -> None:
    with suppress(OSError):
        write_private(_cache_path(), msgspec.json.encode(known))
