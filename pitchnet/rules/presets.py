"""Named choices of options. A new preset is one more row."""

from typing import Any, Final

from msgspec.structs import replace

from pitchnet.rules.options import Rules
from pitchnet.wording.text import counted

DEFAULT_PRESET: Final = "family"

_FIVE: Final = ("high", "low", "jack", "game", "off_jack")
_SEVEN: Final = ("high", "low", "jack", "off_jack", "high_joker", "low_joker", "ten")

# fmt: off
_ROWS: Final[list[tuple[str, str, dict[str, Any]]]] = [
    # name, starts from, changes
    ("classic", "family", {"steal": True, "smudge": True, "follow": "suit", "set_bonus": True,
                           "target": 21, "win": "made-bid"}),
    ("cutthroat", "classic", {"teams": False}),
    ("draw", "classic", {"trump": "named", "exchange": "draw"}),
    ("pitching", "classic", {"all_pass": "redeal"}),
    ("six-player", "classic", {"players": 6, "deal": 8, "game_tie": "bidder"}),
    ("free-lead", "classic", {"trump": "named", "first_lead": "any"}),
    ("five-point", "family", {"ranks": "29TJQKA", "points": _FIVE, "min_bid": 1, "auction": "open",
                              "trump": "named", "first_lead": "any", "follow": "suit-then-trump"}),
    ("standard", "classic", {"follow": "suit-or-trump", "set_bonus": False}),
    ("smear", "family", {"points": _FIVE, "low": "held", "target": 11}),
    ("six-point", "smear", {"points": (*_FIVE, "high_joker"), "trump": "named"}),
    ("nine-point", "draw", {"points": ("high", "low", "jack", "game", "five"), "smudge": False,
                            "set_bonus": False, "target": 31}),
    ("ten-point", "family", {"deal": 9, "points": (*_SEVEN, "three"), "low": "held", "min_bid": 4,
                             "moon": True, "trump": "named", "exchange": "refill",
                             "follow": "trumps-only", "target": 52}),
    ("seven-point", "ten-point", {"points": _SEVEN, "min_bid": 3, "target": 21}),
    ("eleven-point", "ten-point", {"points": (*_SEVEN, "three", "off_ace"), "min_bid": 5}),
    ("thirteen-point", "ten-point", {"points": (*_SEVEN, "three", "off_three"), "min_bid": 6}),
    ("kitty", "standard", {"kitty": 3}),
    ("three-a-side", "smear", {"players": 6, "team_size": 3, "target": 21}),
    ("call-partner", "ten-point", {"players": 5, "teams": False, "partner": "called", "deal": 10,
                                   "kitty": 4, "kitty_taken": "after-trump", "exchange": "trim",
                                   "min_bid": 5, "moon_worth": 42, "target": 42}),
    ("pedro", "family", {"deal": 9, "points": ("high", "low", "jack", "ten", "five", "off_five"),
                         "low": "held", "min_bid": 7, "trump": "named", "first_lead": "any",
                         "exchange": "rob", "target": 62}),
    ("pidro", "pedro", {"min_bid": 6, "first_lead": "trump", "follow": "trumps-only"}),
    ("nine-five", "pedro", {"points": ("high", "low", "jack", "game", "five", "nine"),
                            "low": "taken", "min_bid": 9, "first_lead": "trump", "target": 100,
                            "win": "made-bid", "lose_at": -100}),
]
# fmt: on


def _build() -> dict[str, Rules]:
    presets = {DEFAULT_PRESET: Rules()}
    for name, base, changes in _ROWS:
        presets[name] = replace(presets[base], **changes)
    return presets


PRESETS: Final = _build()


def nearest_preset(rules: Rules) -> tuple[str, dict[str, Any]]:
    """The preset that differs least from these rules, and the options in which it differs."""

    def changes(name: str) -> dict[str, Any]:
        return {
            option: getattr(rules, option)
            for option in Rules.__struct_fields__
            if getattr(rules, option) != getattr(PRESETS[name], option)
        }

    name = min(PRESETS, key=lambda name: len(changes(name)))
    return name, changes(name)


def rules_name(rules: Rules) -> str:
    """`Family Pitch`, or `House Pitch` for house rules. The length of the game plays no part."""
    name, changes = nearest_preset(rules)
    return f"{'House' if changes.keys() - {'target', 'hands'} else name.capitalize()} Pitch"


def rules_title(rules: Rules) -> str:
    """A short label: `Family Pitch to 12`, or `Family Pitch, 8 hands`."""
    if rules.hands:
        return f"{rules_name(rules)}, {counted(rules.hands, 'hand')}"
    return f"{rules_name(rules)} to {rules.target}"
