"""Which brain plays under which rules, and whether it was trained on them."""

from functools import lru_cache
from typing import Final

from msgspec.structs import replace

from pitchnet.rules import PRESETS, Rules

BRAINS: Final = ("four-point", "ten-point", "general")


@lru_cache(maxsize=64)
def brain_name(rules: Rules) -> str:
    family = Rules()
    if (rules.players, set(rules.ranks)) != (family.players, set(family.ranks)):
        return "general"
    if (set(rules.points), rules.deal) == (set(family.points), family.deal):
        plain = rules.follow != "trumps-only" and rules.exchange in ("none", "draw")
        return "four-point" if plain else "general"
    trumps_only = (rules.follow, rules.exchange) == ("trumps-only", "refill")
    return "ten-point" if trumps_only and is_familiar(rules) else "general"


@lru_cache(maxsize=64)
def is_familiar(rules: Rules) -> bool:
    """A preset, to any target. Under other rules a network's choices are checked by search."""
    return any(replace(rules, target=preset.target) == preset for preset in PRESETS.values())
