"""Copies game records between the people of a party, a piece at a time.

A record is asked for by its *tag*, a short name for one ending of one game. A tag begins with the
game's *short id*, the first `GAME_ID_BYTES` of its id. A `Piece` answers each `Want`.
Who may have which record is for the caller to decide, and so is verifying one that has come.
"""

import asyncio
import time
from contextlib import suppress
from typing import Final, NamedTuple

from pitchnet.table.charter import (
    GAME_ID_BYTES,
    GAME_TAG_BYTES,
    PIECE_BYTES,
    Piece,
    Want,
)
from pitchnet.table.peer.rate_limit import RateLimiter
from pitchnet_client.history.games import PastGame
from pitchnet_client.history.reading import History
from pitchnet_client.history.records import record_path
from pitchnet_client.history.results import GameResult
from pitchnet_client.regular.driver import PartyDriver, send_to
from pitchnet_client.storage.reading import read_stored

MAX_FETCHED_BYTES: Final = 4 * 2**20
"""The size of the largest record that is fetched or served."""
CORRECTED_REMARK: Final = (
    "A game ended in two ways while you were apart. The other ending now counts."
)
"""What the player is told when a fetched record overrules their own."""
_PIECE_TIMEOUT_SECONDS: Final = 10.0
_PIECES_PER_SECOND: Final = 20


class FinishedGame(NamedTuple):
    """A finished game in this player's history."""

    game: PastGame
    result: GameResult


def finished_games(history: History) -> dict[bytes, FinishedGame]:
    """Return a history's finished games by short id, the newest first."""
    games = {}
    for game in history.games:
        if result := history.results.get(game.file):
            games[short_id(result.table)] = FinishedGame(game, result)
    return games


def short_id(id_or_tag: bytes) -> bytes:
    """Return the short id of a game, from its whole id or from one of its tags."""
    return id_or_tag[:GAME_ID_BYTES]


def split_tags(joined_tags: bytes) -> list[bytes]:
    """Split the tags that a message carries end to end."""
    starts = range(0, len(joined_tags), GAME_TAG_BYTES)
    return [joined_tags[start : start + GAME_TAG_BYTES] for start in starts]


class RecordTransfer:
    """Serves pieces of this player's records, and downloads one peer's record at a time."""

    def __init__(self, driver: PartyDriver) -> None:
        self._driver = driver
        self._request: tuple[bytes, Want] | None = None
        """The peer who was last asked for a piece, and what was asked."""
        self._reply: Piece | None = None
        """The answer to `_request`, once it has come."""
        self._next_request_at = 0.0
        self._serving_limit = RateLimiter(burst=50, per_second=2 * _PIECES_PER_SECOND)

    def serve(self, peer: bytes, want: Want, finished: FinishedGame) -> None:
        """Send `peer` the piece of that game's record which it wants, unless it asks too fast."""
        if not self._serving_limit.allows(peer, time.monotonic()):
            return
        with suppress(OSError):
            record = read_stored(record_path(finished.game), MAX_FETCHED_BYTES)
            data = record[want.offset : want.offset + PIECE_BYTES]
            send_to(self._driver, peer, Piece(want.game, want.offset, data))

    def receive_piece(self, peer: bytes, piece: Piece) -> None:
        """Accept a piece of a record, if it is the piece that was last asked for."""
        if self._request == (peer, Want(piece.game, piece.offset)):
            self._reply = piece

    async def download(self, peer: bytes, tag: bytes) -> bytes:
        """Return as much of a record as `peer` sends. A record that is cut off will not verify."""
        record = b""
        while len(record) < MAX_FETCHED_BYTES:
            piece = await self._request_piece(peer, Want(tag, len(record)))
            if piece is None:
                break
            record += piece.data
            if len(piece.data) < PIECE_BYTES:
                break
        return record

    async def _request_piece(self, peer: bytes, want: Want) -> Piece | None:
        """Ask for one piece, no faster than `peer` will serve. Return None if none comes."""
        await asyncio.sleep(self._next_request_at - time.monotonic())
        self._next_request_at = time.monotonic() + 1 / _PIECES_PER_SECOND
        self._request = (peer, want)
        self._reply = None
        send_to(self._driver, peer, want)
        await self._driver.until(lambda: self._reply, _PIECE_TIMEOUT_SECONDS)
        return self._reply
