"""The rules of Pitch as data: the options (`Rules`), and the presets that name sets of them."""

from pitchnet.rules.options import KEPT_CARDS, POINTS, Rules
from pitchnet.rules.presets import DEFAULT_PRESET, PRESETS, nearest_preset, rules_title

__all__ = [
    "DEFAULT_PRESET",
    "KEPT_CARDS",
    "POINTS",
    "PRESETS",
    "Rules",
    "nearest_preset",
    "rules_title",
]
