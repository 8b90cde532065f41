"""What a card is for, just now. A network rates each trait, and a card earns those that it has.

That lets one lesson, such as when to win cheaply, serve for every card that it could apply to.
"""

from typing import Final

import numpy as np

from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.bits import LANE, PLAIN_LANES, PLAIN_TENS, TRUMPS, Ints

TRAITS: Final = 17


def card_traits(mine: Ints, unseen: Ints, gone: Ints, winners: Ints, voids: Ints) -> Ints:
    """By trait, this seat's cards that have it. `voids` are the opponents'."""
    trumps, suits = mine & TRUMPS, mine & PLAIN_LANES
    rival = bits.highest(unseen & TRUMPS)
    next_rival = bits.highest(unseen & TRUMPS ^ rival)
    bottoms, tops = bits.lowest(suits), bits.highest(suits)
    return np.array(
        [
            winners & TRUMPS,
            winners & ~TRUMPS,
            bits.lowest(winners & TRUMPS),
            trumps,
            trumps & bits.from_up(rival),
            bits.highest(trumps),
            bits.lowest(trumps),
            bits.lowest(trumps) & bits.lowest(gone & TRUMPS) - 1,
            (suits & -bits.highest(unseen & PLAIN_LANES)).sum(axis=0),
            bottoms.sum(axis=0),
            tops.sum(axis=0),
            (bottoms & tops).sum(axis=0),
            (suits * (suits == bottoms + tops)).sum(axis=0),
            mine & (mine & PLAIN_TENS) // (PLAIN_TENS & LANE) * LANE & ~PLAIN_TENS,
            (suits * (gone & PLAIN_LANES != 0)).sum(axis=0),
            mine & voids & ~TRUMPS,
            trumps & bits.from_up(next_rival),
        ]
    )
