"""What the table can read into a card, from the moment at which it was played.

Whoever gives a partner no ten probably has none, and whoever loses a king is short of that suit.
"""

from typing import Final

import numpy as np

from pitchnet.bots.neural.simulator.bits import FIRST_TRUMP, PLAIN_WIDTH, SLOTS
from pitchnet.cards import RANKS

LED, GIVEN, LOST, HEADED = range(4)
"""The moments: a lead, under a partner's card, under an opponent's, and over either."""
_KINDS: Final = 4
WIDTH: Final = HEADED * _KINDS


def _sign(moment: int, slot: int) -> int:
    """From `FIRST_TRUMP` up, a bit for the moment and kind. In a plain lane, an honour lost."""
    if moment == HEADED:
        return 0
    lane, rank = divmod(slot, PLAIN_WIDTH)
    kind = 3 if slot >= FIRST_TRUMP else 2 if RANKS[rank] == "T" else int(RANKS[rank] in "JQKA")
    lost_honour = moment == LOST and kind in (1, 2)
    return 1 << FIRST_TRUMP + _KINDS * moment + kind | lost_honour << PLAIN_WIDTH * lane


SIGNS: Final = np.array(
    [[_sign(m, slot) for slot in range(SLOTS)] for m in range(HEADED + 1)], np.int64
)
"""By moment and slot."""
