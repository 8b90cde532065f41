"""Picks the brain for a set of rules. A brain is one file of trained network weights.

Each brain was trained on one family of games, and `general` on a wide mix of all the others.
"""

from functools import lru_cache
from typing import Final

from pitchnet.cards import RANKS
from pitchnet.rules import Rules

_FOUR_POINTS: Final = {"high", "low", "jack", "game"}
_SEVEN_POINTS: Final = {"high", "low", "jack", "off_jack", "high_joker", "low_joker", "ten"}
_EXTRA_POINTS: Final = {"three", "off_three", "off_ace"}
"""The points that ten-, eleven- and thirteen-point Pitch add to the seven."""


@lru_cache(maxsize=64)
def brain_name(rules: Rules) -> str:
    """Return the name of the brain whose games are played most like these rules."""
    points = set(rules.points)
    trumps_only = rules.follow == "trumps-only"
    like_ten_point = trumps_only and points - _EXTRA_POINTS == _SEVEN_POINTS and rules.low == "held"
    if len(rules.ranks) < len(RANKS):
        return "general"
    if rules.partner == "called":
        return "called" if like_ten_point and rules.players == 5 else "general"
    if rules.players != 4:
        return "general"
    if rules.teams and rules.exchange == "rob" and "five" in points:
        return "pedro"
    if rules.teams and rules.exchange == "refill" and like_ten_point:
        return "ten-point"
    plain_cards_count = not trumps_only and rules.exchange in ("none", "draw")
    if plain_cards_count and points == _FOUR_POINTS and rules.deal == 6:
        return "four-point"
    return "general"
