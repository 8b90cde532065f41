"""Tells: what a played card hints at, given the moment in the trick at which it was played.

A player who gives a partner no ten probably has none, and one who loses a king is short of that
suit. The simulator keeps one mask of tells for each seat, and the networks get it as features.

In that mask, bit `FIRST_TRUMP + 4 * moment + kind` says that the seat has played a card of that
kind at that moment. The kinds are a small plain card (0), a plain jack, queen, king or ace (1), a
plain ten (2) and a trump (3). The lowest bit of a plain suit's lane says that the seat has lost a
ten or better of that suit.
"""

from typing import Final

import numpy as np

from pitchnet.bots.neural.simulator.bits import FIRST_TRUMP, PLAIN_WIDTH, SLOT_COUNT
from pitchnet.cards import RANKS

# The moments at which a card can be played.
LED: Final = 0
"""The card was the first of its trick."""
GIVEN: Final = 1
"""The card went under a partner's winning card."""
LOST: Final = 2
"""The card went under an opponent's winning card."""
OVERTOOK: Final = 3
"""The card beat the one that was winning. This leaves no tell."""

_SMALL, _HONOUR, _TEN, _TRUMP = range(4)
_KIND_COUNT: Final = 4

WIDTH: Final = OVERTOOK * _KIND_COUNT
"""How many bits, from `FIRST_TRUMP` up, hold a moment and a kind."""


def _kind(slot: int) -> int:
    if slot >= FIRST_TRUMP:
        return _TRUMP
    rank = RANKS[slot % PLAIN_WIDTH]
    if rank == "T":
        return _TEN
    return _HONOUR if rank in "JQKA" else _SMALL


def _tell(moment: int, slot: int) -> int:
    if moment == OVERTOOK:
        return 0
    kind = _kind(slot)
    tell = 1 << (FIRST_TRUMP + _KIND_COUNT * moment + kind)
    if moment == LOST and kind in (_HONOUR, _TEN):
        lane_start = slot - slot % PLAIN_WIDTH
        tell |= 1 << lane_start
    return tell


TELLS: Final = np.array(
    [
        [_tell(moment, slot) for slot in range(SLOT_COUNT)]
        for moment in (LED, GIVEN, LOST, OVERTOOK)
    ],
    np.int64,
)
"""`TELLS[moment, slot]` is what playing that card at that moment adds to the seat's mask."""
