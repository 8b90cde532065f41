"""Puts a game's rules into words for the club's site: the house's changes, and the full rules."""

from typing import Any, NamedTuple

from pitchnet.rules import PRESETS, Rules, nearest_preset
from pitchnet.rules.explain import explain
from pitchnet.rules.labels import OPTIONS, POINT_LABELS
from pitchnet.rules.presets import rules_name


class RulesInWords(NamedTuple):
    """Rules in words. A preset has no `changes`, whatever the length of its game."""

    preset: str
    """The name of the preset that is nearest to these rules."""
    changes: list[tuple[str, str]]
    """The label and value of each option that differs from that preset."""
    sections: list[tuple[str, list[str]]]
    """The whole rules, as titles that each have their paragraphs."""


def rules_in_words(rules: Rules) -> RulesInWords:
    """Describe rules, both as changes to the nearest preset and in full."""
    preset, changed = nearest_preset(rules)
    changes = [
        (OPTIONS[option].label, _value_words(option, value))
        for option, value in changed.items()
        if option not in ("target", "hands")  # The rules' title gives these.
    ]
    return RulesInWords(rules_name(PRESETS[preset]), changes, explain(rules))


def _value_words(name: str, value: Any) -> str:
    if name == "points":
        return ", ".join(POINT_LABELS[point] for point in value)
    option = OPTIONS[name]
    if option.zero and not value:
        return option.zero
    return option.choices.get(value, str(value))
