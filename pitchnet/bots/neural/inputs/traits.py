"""Traits: the roles that a card can have at this moment, such as "my lowest winning trump".

The play network has an output for each trait, which is added to the value of every card that has
the trait. So one lesson, such as when to win cheaply, serves for all the cards that it applies to.
The trained weights depend on the order of the traits.
"""

from typing import Final

import numpy as np

from pitchnet.bots.neural.arrays import Ints
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.bits import LANE_MASK, PLAIN_LANES, PLAIN_TENS, TRUMPS

TRAIT_COUNT: Final = 17


def card_traits(held: Ints, unseen: Ints, gone: Ints, winners: Ints, voids: Ints) -> Ints:
    """Return the held cards that have each trait, as masks of shape (traits, hands).

    Each argument has one mask of slots for each hand. `gone` are the cards known to be played or
    discarded, `winners` the held cards that beat the trick so far, and `voids` the suits that an
    opponent lacks.
    """
    trumps = held & TRUMPS
    best_unseen = bits.highest(unseen & TRUMPS)
    second_unseen = bits.highest((unseen & TRUMPS) ^ best_unseen)
    below_gone_trumps = bits.lowest(gone & TRUMPS) - 1

    # These have a row for each plain suit, and summing over the rows joins them into one mask.
    suits = held & PLAIN_LANES
    bottoms = bits.lowest(suits)
    tops = bits.highest(suits)
    above_unseen = suits & -bits.highest(unseen & PLAIN_LANES)
    doubletons = suits * (suits == bottoms + tops)
    opened_suits = suits * (gone & PLAIN_LANES != 0)

    # Dividing moves each ten to the bottom of its lane, and multiplying then fills that lane.
    suits_with_own_ten = (held & PLAIN_TENS) // (PLAIN_TENS & LANE_MASK) * LANE_MASK
    return np.array(
        [
            winners & TRUMPS,  # A trump that would be winning the trick.
            winners & ~TRUMPS,  # A plain card that would.
            bits.lowest(winners & TRUMPS),  # The cheapest trump that would.
            trumps,
            trumps & bits.at_or_above(best_unseen),  # A trump that nobody can beat.
            bits.highest(trumps),
            bits.lowest(trumps),
            bits.lowest(trumps) & below_gone_trumps,  # A trump that may be Low.
            above_unseen.sum(axis=0),  # A plain card above all the unseen ones of its suit.
            bottoms.sum(axis=0),
            tops.sum(axis=0),
            (bottoms & tops).sum(axis=0),  # A singleton.
            doubletons.sum(axis=0),
            held & suits_with_own_ten & ~PLAIN_TENS,  # A guard for a ten.
            opened_suits.sum(axis=0),  # A card of a suit from which some card has gone.
            held & voids & ~TRUMPS,  # A card of a suit that an opponent lacks.
            trumps & bits.at_or_above(second_unseen),  # A trump that at most one card beats.
        ]
    )
