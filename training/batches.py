"""Dealing batches of hands for the simulator, and joining them."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from pitchnet.bots.neural.simulator.bits import Ints
from pitchnet.bots.neural.simulator.hands import Hands, stack_stock
from pitchnet.rules import Rules


def deal(rules: Rules, scores: Ints, decks: Ints) -> Hands:
    """Each column of `decks` holds card numbers: seat 0's cards, seat 1's, ..., then the stock."""
    cards, dealt = 1 << decks.astype(np.int64), rules.players * rules.deal
    held = cards[:dealt].reshape(rules.players, rules.deal, -1).sum(axis=1)
    return Hands.start(rules, scores, held, stack_stock(rules, cards[dealt:]))


def joined(batches: Sequence[Hands]) -> Hands:
    """One batch with the hands of all these, which must be at the same step."""
    arrays = {
        name: np.concatenate([getattr(batch, name) for batch in batches], -1)
        for name in Hands.__struct_fields__[3:]
    }
    return replace(batches[0], **arrays)
