# mypy: warn-return-any=False
"""The few calls and discards worth weighing. Every style of discard keeps trumps."""

from functools import lru_cache
from typing import Final

import numpy as np

from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.bits import FIRST_TRUMP, PLAIN_WIDTH, TRUMPS, Ints, slots_for
from pitchnet.bots.neural.simulator.hands import Hands
from pitchnet.cards import RANKS
from pitchnet.rules import Rules

_FAVOURED_RANKS: Final = ("", "A", "AK", "AT", "AKQT")
STYLES: Final = len(_FAVOURED_RANKS)
_FAVOURED: Final = [
    bits.mask_of(slot for slot in range(FIRST_TRUMP) if RANKS[slot % PLAIN_WIDTH] in ranks)
    for ranks in _FAVOURED_RANKS
]


def discards(hands: Hands) -> Ints:
    """By style, a legal discard for the seat on turn."""
    rules, mine = hands.rules, hands.mine & ~hands.called
    if rules.exchange == "draw":
        return np.array([mine & ~(TRUMPS | favoured) for favoured in _FAVOURED])
    room = hands.hand_size - (mine != hands.mine)
    keeps_plain = not rules.refills or hands.step == rules.players - 1
    pool = mine if keeps_plain else mine & TRUMPS
    if not keeps_plain or rules.follow == "trumps-only":
        return np.tile(mine & ~_best(rules, pool, room, 0), (STYLES, 1))
    return np.array([mine & ~_best(rules, pool, room, favoured) for favoured in _FAVOURED])


def calls(hands: Hands) -> Ints:
    """The trumps worth calling: the best two that the pitcher lacks, and the richest.

    A pitcher with three trumps or more may also call its own best, and play alone.
    """
    slots, trumps = slots_for(hands.rules), hands.mine & TRUMPS
    missing = slots.deck & TRUMPS & ~trumps
    best = slots.high(missing)
    richest = np.zeros_like(best)
    for same_worth in slots.by_worth:
        richest = np.where(missing & same_worth != 0, bits.highest(missing & same_worth), richest)
    alone = (bits.count(trumps) >= 3) | (missing == 0)
    return best | slots.high(missing ^ best) | richest | slots.high(trumps) * alone


def _best(rules: Rules, pool: Ints, room: Ints, favoured: int) -> Ints:
    order = _keeping_order(rules, favoured)
    held = bits.spread(pool)[:, order]
    kept = held & (held.cumsum(axis=1, dtype=np.int8) <= room[:, None])
    return bits.gather(kept[:, np.argsort(order)])


@lru_cache(maxsize=64)
def _keeping_order(rules: Rules, favoured: int) -> Ints:
    slots = slots_for(rules)
    rich = sum(
        cards for cards in slots.by_worth if slots.worth(bits.lowest(np.array(cards, np.int64))) > 1
    )

    def merit(slot: int) -> tuple[int, ...]:
        rank = slot if slot >= FIRST_TRUMP else slot % PLAIN_WIDTH
        return *(cards >> slot & 1 for cards in (rich, slots.precious, TRUMPS, favoured)), rank

    return np.array(sorted(range(64), key=merit, reverse=True), np.int64)
