"""When a bot may shoot the moon, which is the highest bid and can decide the game in one hand.

A moon that is made half the time can be the best bet, but it ends everyone's game on one hand, and
a called partner must share the loss. So a bot bids it only when a person would: when it is nearly
sure, or is the last hope. The chances come from rollouts, which are imagined endings of the hand.
"""

from collections.abc import Sequence
from typing import Final

from pitchnet.actions import MOON, Bid
from pitchnet.bots.advice import WeighedMove
from pitchnet.engine import View

MOON_BID: Final = Bid(MOON)
VERY_LIKELY: Final = 0.9
"""A moon that is made this often in the rollouts may be bid at any score."""
_AS_GOOD_AS_LOST: Final = 0.1
"""A game against one other side is as good as lost if the chance of winning is this low."""
_SOME_HOPE: Final = 0.5
"""The chance of the game that a moon must give, to be bid as the last hope."""


def could_lose_now(view: View) -> bool:
    """Check whether another side may win the game in this hand, unless this seat outbids it."""
    rules = view.rules
    bid = view.hand.auction.high or 0
    is_last_hand = rules.hands > 0 and view.hands_played + 1 >= rules.hands
    if bid == MOON or is_last_hand:
        return True
    ours = rules.side_of(view.seat)
    best = max(score for side, score in enumerate(view.scores) if side != ours)
    return not rules.hands and best + max(bid, rules.total_points) >= rules.target


def is_last_hope(view: View, moon: WeighedMove, others: Sequence[WeighedMove]) -> bool:
    """Check whether every other move leaves the game all but lost, and the moon may well win it."""
    if not could_lose_now(view) or moon.wins is None or moon.wins < _SOME_HOPE:
        return False
    lost = _AS_GOOD_AS_LOST / (view.rules.sides - 1)
    return all((other.wins or 0) <= lost for other in others)


def is_rash_moon(view: View, options: Sequence[WeighedMove]) -> bool:
    """Check whether these moves include a moon that is neither very likely nor the last hope."""
    moon = next((option for option in options if option.action == MOON_BID), None)
    if moon is None:
        return False
    others = [option for option in options if option.action != MOON_BID]
    return moon.made < VERY_LIKELY and not is_last_hope(view, moon, others)
