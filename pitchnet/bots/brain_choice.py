"""Which brain plays under which rules, and how far it can be trusted."""

from functools import lru_cache

from msgspec.structs import replace

from pitchnet.rules import PRESETS, Rules


@lru_cache(maxsize=64)
def brain_name(rules: Rules) -> str:
    family = Rules()
    if (rules.players, set(rules.ranks)) != (family.players, set(family.ranks)):
        return "general"
    if (set(rules.points), rules.deal) == (set(family.points), family.deal):
        plain = rules.follow != "trumps-only" and rules.exchange in ("none", "draw")
        return "four-point" if plain else "general"
    trumps_only = (rules.follow, rules.exchange) == ("trumps-only", "refill")
    return "ten-point" if trumps_only and _is_preset(rules) else "general"


@lru_cache(maxsize=64)
def is_trained(rules: Rules) -> bool:
    """Whether a network plays these rules well by itself. If not, search checks its choices."""
    return _is_preset(rules) and brain_name(rules) != "general"


def _is_preset(rules: Rules) -> bool:
    return any(replace(rules, target=preset.target) == preset for preset in PRESETS.values())
