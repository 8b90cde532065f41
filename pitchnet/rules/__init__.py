"""The rules of Pitch as data: the options (`Rules`), and the presets that name sets of them.

POINTS                    every point that the rules may score, such as High and Jack, by name
KEPT_CARDS                how many cards a seat keeps after any exchange but a draw
PRESETS, DEFAULT_PRESET   each preset's rules by name, and the name of the one used by default
nearest_preset            returns the preset closest to some rules, and the options that differ
rules_title               returns a short title, such as `Family Pitch to 12`
"""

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
