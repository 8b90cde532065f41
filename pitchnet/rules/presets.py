"""The presets, which are named sets of rules, and how to name any rules after the nearest one.

A new preset is one more call in `_build_presets`, and a line in `labels.PRESET_GROUPS`.
"""

from typing import Any, Final

from msgspec.structs import replace

from pitchnet.rules.options import Rules
from pitchnet.wording.text import counted

DEFAULT_PRESET: Final = "family"

_FIVE_POINTS: Final = ("high", "low", "jack", "game", "off_jack")
_SEVEN_POINTS: Final = ("high", "low", "jack", "off_jack", "high_joker", "low_joker", "ten")


def _build_presets() -> dict[str, Rules]:
    presets = {DEFAULT_PRESET: Rules()}

    def add(name: str, *, based_on: str, **changes: Any) -> None:
        presets[name] = replace(presets[based_on], **changes)

    add(
        "classic",
        based_on="family",
        steal=True,
        smudge=True,
        follow="suit",
        set_bonus=True,
        target=21,
        win="made-bid",
    )
    add("cutthroat", based_on="classic", teams=False)
    add("draw", based_on="classic", trump="named", exchange="draw")
    add("pitching", based_on="classic", all_pass="redeal")
    add("six-player", based_on="classic", players=6, deal=8, game_tie="bidder")
    add("free-lead", based_on="classic", trump="named", first_lead="any")
    add(
        "five-point",
        based_on="family",
        ranks="29TJQKA",
        points=_FIVE_POINTS,
        min_bid=1,
        auction="open",
        trump="named",
        first_lead="any",
        follow="suit-then-trump",
    )
    add("standard", based_on="classic", follow="suit-or-trump", set_bonus=False)
    add("smear", based_on="family", points=_FIVE_POINTS, low="held", target=11)
    add("six-point", based_on="smear", points=(*_FIVE_POINTS, "high_joker"), trump="named")
    add(
        "nine-point",
        based_on="draw",
        points=("high", "low", "jack", "game", "five"),
        smudge=False,
        set_bonus=False,
        target=31,
    )
    add(
        "ten-point",
        based_on="family",
        deal=9,
        points=(*_SEVEN_POINTS, "three"),
        low="held",
        min_bid=4,
        moon=True,
        trump="named",
        exchange="refill",
        follow="trumps-only",
        target=52,
    )
    add("seven-point", based_on="ten-point", points=_SEVEN_POINTS, min_bid=3, target=21)
    add(
        "eleven-point", based_on="ten-point", points=(*_SEVEN_POINTS, "three", "off_ace"), min_bid=5
    )
    add(
        "thirteen-point",
        based_on="ten-point",
        points=(*_SEVEN_POINTS, "three", "off_three"),
        min_bid=6,
    )
    add("kitty", based_on="standard", kitty=3)
    add("three-a-side", based_on="smear", players=6, team_size=3, target=21)
    add(
        "call-partner",
        based_on="ten-point",
        players=5,
        teams=False,
        partner="called",
        deal=10,
        kitty=4,
        kitty_taken="after-trump",
        exchange="trim",
        min_bid=5,
        moon_worth=42,
        target=42,
    )
    add(
        "pedro",
        based_on="family",
        deal=9,
        points=("high", "low", "jack", "ten", "five", "off_five"),
        low="held",
        min_bid=7,
        trump="named",
        first_lead="any",
        exchange="rob",
        target=62,
    )
    add("pidro", based_on="pedro", min_bid=6, first_lead="trump", follow="trumps-only")
    add(
        "nine-five",
        based_on="pedro",
        points=("high", "low", "jack", "game", "five", "nine"),
        low="taken",
        min_bid=9,
        first_lead="trump",
        target=100,
        win="made-bid",
        lose_at=-100,
    )
    return presets


PRESETS: Final = _build_presets()
"""Every preset's rules, by name."""


def nearest_preset(rules: Rules) -> tuple[str, dict[str, Any]]:
    """Return the name of the preset closest to these rules, and the options that differ."""

    def changes(name: str) -> dict[str, Any]:
        return {
            option: getattr(rules, option)
            for option in Rules.__struct_fields__
            if getattr(rules, option) != getattr(PRESETS[name], option)
        }

    name = min(PRESETS, key=lambda name: len(changes(name)))
    return name, changes(name)


def rules_name(rules: Rules) -> str:
    """Return a name such as `Family Pitch`, or `House Pitch` if the rules match no preset.

    A preset keeps its name when only the length of the game is changed.
    """
    preset, changes = nearest_preset(rules)
    is_house_rules = bool(changes.keys() - {"target", "hands"})
    return "House Pitch" if is_house_rules else f"{preset.capitalize()} Pitch"


def rules_title(rules: Rules) -> str:
    """Return the rules' name and length: `Family Pitch to 12`, or `Family Pitch, 8 hands`."""
    if rules.hands:
        return f"{rules_name(rules)}, {counted(rules.hands, 'hand')}"
    return f"{rules_name(rules)} to {rules.target}"
