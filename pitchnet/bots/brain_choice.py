"""Which brain plays under which rules: the one whose games are played most like them."""

from functools import lru_cache
from typing import Final

from pitchnet.cards import RANKS
from pitchnet.rules import Rules

_FOUR_POINTS: Final = {"high", "low", "jack", "game"}
_SEVEN_POINTS: Final = {"high", "low", "jack", "off_jack", "high_joker", "low_joker", "ten"}
_EXTRAS: Final = {"three", "off_three", "off_ace"}


@lru_cache(maxsize=64)
def brain_name(rules: Rules) -> str:
    points, trumps_only = set(rules.points), rules.follow == "trumps-only"
    jokers_game = trumps_only and points - _EXTRAS == _SEVEN_POINTS and rules.low == "held"
    if len(rules.ranks) < len(RANKS):
        return "general"
    if rules.partner == "called":
        return "called" if jokers_game and rules.players == 5 else "general"
    if rules.players != 4:
        return "general"
    if rules.teams and rules.exchange == "rob" and "five" in points:
        return "pedro"
    if rules.teams and rules.exchange == "refill" and jokers_game:
        return "ten-point"
    plain = not trumps_only and rules.exchange in ("none", "draw")
    return "four-point" if plain and points == _FOUR_POINTS and rules.deal == 6 else "general"
