"""When a bot may shoot the moon.

A moon that is made half the time can be the best bet, but it ends everyone's game on one hand, and
a called partner must share the loss. So a bot keeps it for when a person would.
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
"""A chance of the game, against one other side, at which it needs saving."""
_SOME_HOPE: Final = 0.5


def could_lose_now(view: View) -> bool:
    """Whether another side may win the game in this hand, unless this seat outbids it."""
    rules = view.rules
    bid = view.hand.auction.high or 0
    if bid == MOON or view.hands_played + 1 >= rules.hands > 0:
        return True
    ours = rules.side_of(view.seat)
    best = max(score for side, score in enumerate(view.scores) if side != ours)
    return not rules.hands and best + max(bid, rules.total_points) >= rules.target


def is_last_hope(view: View, moon: WeighedMove, others: Sequence[WeighedMove]) -> bool:
    """Whether the game is as good as lost after any other move, and the moon may well win it."""
    if not could_lose_now(view) or moon.wins is None or moon.wins < _SOME_HOPE:
        return False
    lost = _AS_GOOD_AS_LOST / (view.rules.sides - 1)
    return all((other.wins or 0) <= lost for other in others)


def is_rash_moon(view: View, options: Sequence[WeighedMove]) -> bool:
    """Whether these options hold a moon that is neither very likely nor the last hope."""
    others = [option for option in options if option.action != MOON_BID]
    return any(
        moon.made < VERY_LIKELY and not is_last_hope(view, moon, others)
        for moon in options
        if moon.action == MOON_BID
    )
