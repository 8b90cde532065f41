"""Deals batches of hands for the simulator, and joins batches together."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from pitchnet.bots.neural.arrays import Ints
from pitchnet.bots.neural.simulator.hands import ARRAY_FIELDS, HandBatch, stack_stock
from pitchnet.rules import Rules


def deal(rules: Rules, scores: Ints, decks: Ints) -> HandBatch:
    """Deal a hand from each column of `decks`, at scores of shape (sides, hands).

    A column holds card numbers: seat 0's cards, then seat 1's and so on, and then the stock.
    """
    cards = 1 << decks.astype(np.int64)
    dealt = rules.players * rules.deal
    held = cards[:dealt].reshape(rules.players, rules.deal, -1).sum(axis=1)
    return HandBatch.start(rules, scores, held, stack_stock(rules, cards[dealt:]))


def random_hands(rules: Rules, count: int, rng: Generator, early_share: float = 1) -> HandBatch:
    """Deal random hands. About `early_share` are at no score, and the rest near the game's end."""
    decks = rng.permuted(np.tile(np.array(rules.deck, np.int64), (count, 1)), axis=1).T
    hand_points = rules.total_points
    to_go = 1 + rng.exponential(1.5 * hand_points, (rules.sides, count)).astype(np.int64)
    if rules.win == "made-bid":  # A side can pass the target and still not have won.
        to_go -= rng.integers(0, 2 * hand_points, to_go.shape) * (rng.random(to_go.shape) < 0.4)
    # Some sides are far behind.
    to_go += rng.integers(0, 4 * hand_points, to_go.shape) * (rng.random(to_go.shape) < 0.2)
    scores = np.where(rng.random(count) < early_share, 0, rules.target - to_go)
    return deal(rules, scores, np.ascontiguousarray(decks))


def join(batches: Sequence[HandBatch]) -> HandBatch:
    """Return one batch with the hands of all these, which must be at the same phase and step."""
    arrays = {
        name: np.concatenate([getattr(batch, name) for batch in batches], -1)
        for name in ARRAY_FIELDS
    }
    return replace(batches[0], **arrays)
