"""All that the history needs from one record, and verifying a record in order to get it."""

import hashlib

from msgspec import Struct

from pitchnet.actions import Bid
from pitchnet.table import Log, PastHand, read_record
from pitchnet_client.history.games import PastGame, auctions_won, summarise
from pitchnet_client.history.results import GameResult, result_of
from pitchnet_client.storage.automatic_moves import MovePlace


class RecordSummary(Struct, frozen=True):
    """What a record says to one player. It follows from the record's bytes and their key alone."""

    digest: bytes
    """The SHA-256 of the record."""
    game: PastGame
    """With no file name, and with the bids that were made automatically still in it."""
    bid_places: tuple[MovePlace, ...]
    """Where in the game each of `game.bids` was made."""
    result: GameResult | None


def digest_of(record: bytes) -> bytes:
    return hashlib.sha256(record).digest()


def verified_summary(record: bytes, key: bytes) -> RecordSummary:
    """Verify a record and sum it up, or raise a `PitchError`. This is slow."""
    return summary_of(record, read_record(record), key)


def summary_of(record: bytes, log: Log, key: bytes) -> RecordSummary:
    """Sum up a record whose log is at hand, and needs no verifying."""
    places = tuple(map(_place_of_high_bid, auctions_won(log.state, key)))
    return RecordSummary(digest_of(record), summarise("", log, key), places, result_of(log))


def _place_of_high_bid(past: PastHand) -> MovePlace:
    actions = enumerate(past.hand.actions)
    return past.number, max(index for index, (_, action) in actions if isinstance(action, Bid))
