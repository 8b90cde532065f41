"""Reduces a record to the summary that the history needs, which the index then caches."""

import hashlib

from msgspec import Struct

from pitchnet.actions import Bid
from pitchnet.table import Log, PastHand, read_record
from pitchnet_client.history.games import PastGame, auctions_won, summarise
from pitchnet_client.history.results import GameResult, result_of
from pitchnet_client.storage.automatic_moves import MovePlace


class RecordSummary(Struct, frozen=True):
    """What the history needs from one record, for one player.

    It depends only on the record's bytes and the player's key, so it can be cached.
    """

    digest: bytes
    """The SHA-256 of the record."""
    game: PastGame
    """The game as this player saw it. It has no file name, and includes bids that a bot made."""
    bid_places: tuple[MovePlace, ...]
    """Where in the game each of `game.bids` was made."""
    result: GameResult | None
    """The game's result, or None if it is unfinished."""


def digest_of(record: bytes) -> bytes:
    """Return the hash by which the index knows a record."""
    return hashlib.sha256(record).digest()


def verified_summary(record: bytes, key: bytes) -> RecordSummary:
    """Verify a record and return its summary, or raise a `PitchError`. This is slow."""
    return summary_of(record, read_record(record), key)


def summary_of(record: bytes, log: Log, key: bytes) -> RecordSummary:
    """Return the summary of a record whose `log` has already been verified."""
    places = tuple(map(_place_of_high_bid, auctions_won(log.state, key)))
    return RecordSummary(digest_of(record), summarise("", log, key), places, result_of(log))


def _place_of_high_bid(past: PastHand) -> MovePlace:
    actions = enumerate(past.hand.actions)
    return past.number, max(index for index, (_, action) in actions if isinstance(action, Bid))
