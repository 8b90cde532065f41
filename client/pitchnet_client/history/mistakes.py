"""The coach's findings over a player's latest games, with a cache, since finding them is slow."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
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
NO_IDEA: Final = "Other mistakes"
_MAX_CACHE_BYTES: Final = 16 * 2**20
_CACHE_VERSION: Final = 2
"""It is in the file's name, so releases that differ leave each other's cache alone."""


class Mistake(Struct, frozen=True):
    """One move that the coach marked, with its position, so that it can be tried again."""

    kind: str
    """The title of the idea that was missed, or `NO_IDEA`."""
    cost: float
    position: str
    """What the player knew, as a request of the bot protocol."""
    played: str
    better: str


def mistakes_by_kind(
    games: Sequence[PastGame], key: bytes, progress: Callable[[int, int], None]
) -> dict[str, list[Mistake]]:
    """Sort mistakes by the idea missed, the commonest first, and in each the costliest first.

    `progress(done, all)` counts games, and is called before each hand that has to be judged.
    """
    known, found = _load_cache(), dict[str, list[Mistake]]()
    games = [game for game in games if game.seat is not None][:LATEST_GAMES]
    for done, game in enumerate(games):
        name = f"{key.hex()} {game.table} {game.hands}"
        if name not in known:
            with suppress(PitchError):  # The record went bad after History had listed it.
                known[name] = list(_judge(game, key, partial(progress, done, len(games))))
                _save_cache(known)
        found[name] = known.get(name, [])
    _save_cache(found)
    kinds = defaultdict(list)
    for mistake in sorted((m for each in found.values() for m in each), key=lambda m: -m.cost):
        kinds[mistake.kind].append(mistake)
    return dict(sorted(kinds.items(), key=lambda item: (item[0] == NO_IDEA, -len(item[1]))))


def _judge(played: PastGame, key: bytes, pause: Callable[[], None]) -> Iterator[Mistake]:
    """Find the mistakes among the moves that the player chose, and not a bot in their place."""
    automatic = automatic_moves(played.table)
    for hand, game, transcript in audited_hands(open_record(record_path(played)).state.past):
        if (seat := hand.roster.seat_of(key)) is None:
            continue
        pause()
        moves = moves_of(game, transcript)
        for remark in bots.review(game, transcript, seat):
            if remark.kind == "mistake" and (hand.number, remark.index) not in automatic:
                kind = remark.idea or NO_IDEA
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
