# mypy: warn-return-any=False
"""Shortlists of the discards and called cards that a network chooses among.

There are far too many legal discards to give each an output, so a few patterns stand for them.
Every pattern keeps trumps, and they differ in which plain cards they prefer to keep. Sets of cards
are bit masks by slot, with one entry for each hand of a batch.
"""

from functools import lru_cache
from typing import Final

import numpy as np

from pitchnet.bots.neural.arrays import Ints
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.bits import FIRST_TRUMP, PLAIN_WIDTH, TRUMPS
from pitchnet.bots.neural.simulator.hands import HandBatch
from pitchnet.bots.neural.simulator.slots import slots_for
from pitchnet.cards import RANKS
from pitchnet.rules import Rules

_FAVOURED: Final = [
    bits.mask_of(slot for slot in range(FIRST_TRUMP) if RANKS[slot % PLAIN_WIDTH] in ranks)
    for ranks in ("", "A", "AK", "AT", "AKQT")
]
"""For each pattern of discard, the mask of the plain cards that it prefers to keep."""
DISCARD_PATTERNS: Final = len(_FAVOURED)
"""How many patterns of discard there are."""


def candidate_discards(hands: HandBatch) -> Ints:
    """Return a legal discard by each pattern, for the seat on turn. Shape: (patterns, hands)."""
    rules = hands.rules
    cards = hands.own_cards & ~hands.called  # A called card is never discarded.
    if rules.exchange == "draw":
        return np.array([cards & ~(TRUMPS | favoured) for favoured in _FAVOURED])
    holds_called = cards != hands.own_cards
    room = np.where(holds_called, hands.hand_size - 1, hands.hand_size)
    may_keep_plain = not rules.refills or hands.step == rules.players - 1
    keepable = cards if may_keep_plain else cards & TRUMPS
    if not may_keep_plain or rules.follow == "trumps-only":
        # Plain cards will not be played, so every pattern gives the same discard.
        discard = cards & ~_best_to_keep(rules, keepable, room, favoured=0)
        return np.tile(discard, (DISCARD_PATTERNS, 1))
    kept = [_best_to_keep(rules, keepable, room, favoured) for favoured in _FAVOURED]
    return cards & ~np.array(kept)


def candidate_calls(hands: HandBatch) -> Ints:
    """Return the trumps worth calling: the best two that the pitcher lacks, and the richest.

    A pitcher with three trumps or more may also call its own best, and play alone.
    """
    slots = slots_for(hands.rules)
    trumps = hands.own_cards & TRUMPS
    missing = slots.deck & TRUMPS & ~trumps
    best = slots.high(missing)
    second_best = slots.high(missing ^ best)
    richest = np.zeros_like(best)
    for same_worth in slots.by_worth:
        richest = np.where(missing & same_worth != 0, bits.highest(missing & same_worth), richest)
    may_play_alone = (bits.count(trumps) >= 3) | (missing == 0)
    return best | second_best | richest | slots.high(trumps) * may_play_alone


def _best_to_keep(rules: Rules, cards: Ints, room: Ints, favoured: int) -> Ints:
    """Return the best `room` of these cards."""
    order = _keeping_order(rules, favoured)
    held = bits.to_flags(cards)[:, order]
    kept = held & (held.cumsum(axis=1, dtype=np.int8) <= room[:, None])
    return bits.from_flags(kept[:, np.argsort(order)])


@lru_cache(maxsize=64)
def _keeping_order(rules: Rules, favoured: int) -> Ints:
    """Return all 64 bit numbers, with those of the cards most worth keeping first."""
    slots = slots_for(rules)
    worth_several_points = 0
    for same_worth in slots.by_worth:
        if slots.worth(bits.lowest(np.array(same_worth, np.int64))) > 1:
            worth_several_points |= same_worth
    priorities = (worth_several_points, slots.precious, TRUMPS, favoured)

    def merit(slot: int) -> tuple[int, ...]:
        rank = slot if slot >= FIRST_TRUMP else slot % PLAIN_WIDTH
        return *((cards >> slot) & 1 for cards in priorities), rank

    return np.array(sorted(range(64), key=merit, reverse=True), np.int64)
