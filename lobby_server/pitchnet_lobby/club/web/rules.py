"""Rules as the page tells them: what the house has changed, and then all of them."""

from typing import Any, NamedTuple

from pitchnet.rules import PRESETS, Rules, nearest_preset
from pitchnet.rules.explain import explain
from pitchnet.rules.labels import OPTIONS, POINT_LABELS
from pitchnet.rules.presets import rules_name


class ToldRules(NamedTuple):
    """Rules in words. A preset has no `changes`, whatever the length of its game."""

    preset: str
    changes: list[tuple[str, str]]
    """Each option that differs from the nearest preset, with its value."""
    sections: list[tuple[str, list[str]]]


def told_rules(rules: Rules) -> ToldRules:
    preset, changed = nearest_preset(rules)
    changes = [
        (OPTIONS[option].label, _value_words(option, value))
        for option, value in changed.items()
        if option not in ("target", "hands")  # The rules' title gives these.
    ]
    return ToldRules(rules_name(PRESETS[preset]), changes, explain(rules))


def _value_words(name: str, value: Any) -> str:
    if name == "points":
        return ", ".join(POINT_LABELS[point] for point in value)
    option = OPTIONS[name]
    return option.zero if option.zero and not value else option.choices.get(value, str(value))
