"""The few discards worth weighing: every style keeps trumps, and they differ in the plain cards."""

from functools import lru_cache
from typing import Final

import numpy as np

from pitchnet.bots.neural import bits
from pitchnet.bots.neural.bits import FIRST_TRUMP, PLAIN_WIDTH, TRUMPS, Ints, slots_for
from pitchnet.bots.neural.hands import Hands
from pitchnet.cards import RANKS
from pitchnet.rules import KEPT_CARDS, Rules

_FAVOURED_RANKS: Final = ("", "A", "AK", "AT", "AKQT")
STYLES: Final = len(_FAVOURED_RANKS)
_FAVOURED: Final = [
    bits.mask_of(slot for slot in range(FIRST_TRUMP) if RANKS[slot % PLAIN_WIDTH] in ranks)
    for ranks in _FAVOURED_RANKS
]


def discards(hands: Hands) -> Ints:
    """By style, a legal discard for the seat on turn."""
    rules, mine = hands.rules, hands.mine
    if rules.exchange == "draw":
        return np.array([mine & ~(TRUMPS | favoured) for favoured in _FAVOURED])
    keeps_plain = rules.exchange == "discard" or hands.step == rules.players - 1
    pool = mine if keeps_plain else mine & TRUMPS
    if not keeps_plain or rules.follow == "trumps-only":
        return np.tile(mine & ~_best(rules, pool, 0), (STYLES, 1))
    return np.array([mine & ~_best(rules, pool, favoured) for favoured in _FAVOURED])


def _best(rules: Rules, pool: Ints, favoured: int) -> Ints:
    order = _keeping_order(rules, favoured)
    held = bits.spread(pool)[:, order]
    kept = held & (held.cumsum(axis=1, dtype=np.int8) <= KEPT_CARDS)
    return bits.gather(kept[:, np.argsort(order)])


@lru_cache(maxsize=64)
def _keeping_order(rules: Rules, favoured: int) -> Ints:
    precious = slots_for(rules).precious

    def merit(slot: int) -> tuple[int, ...]:
        rank = slot if slot >= FIRST_TRUMP else slot % PLAIN_WIDTH
        return precious >> slot & 1, TRUMPS >> slot & 1, favoured >> slot & 1, rank

    return np.array(sorted(range(64), key=merit, reverse=True))
