"""Converting between `Rules` and dicts of options, as found in files, sheets and flags.

Such a dict may name a `preset` to start from. Names and values may be spelt loosely.
"""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any, Final

from msgspec.structs import asdict

from pitchnet.cards import RANKS
from pitchnet.errors import RulesError
from pitchnet.parsing.options import OptionReader, WrongValueError
from pitchnet.parsing.typed import describe_value, read_name
from pitchnet.rules.options import POINTS, Rules
from pitchnet.rules.presets import DEFAULT_PRESET, PRESETS, nearest_preset

_LONGEST_LIST: Final = 1000
"""How many characters or items of a typed list are looked at, to bound the work."""


def read_rules(*layers: Mapping[str, object]) -> Rules:
    """Build a `Rules` from dicts of options, or raise `RulesError`.

    Later dicts override earlier ones, and all override the preset. Whether the options work
    together is checked only once all are applied.
    """
    options: dict[str, Any] = {}
    for layer in layers:
        options |= read_options(layer.items())
    preset = PRESETS[options.pop("preset", DEFAULT_PRESET)]
    return Rules(**asdict(preset) | options)


def all_options(rules: Rules) -> dict[str, Any]:
    """Return every option of these rules, as a dict that can be written as JSON."""
    return _with_lists(asdict(rules))


def short_options(rules: Rules) -> dict[str, Any]:
    """Return the nearest `preset` and only the options that differ from it, ready for JSON."""
    preset, changes = nearest_preset(rules)
    return {"preset": preset} | _with_lists(changes)


def _with_lists(options: dict[str, Any]) -> dict[str, Any]:
    return {
        name: list(value) if isinstance(value, tuple) else value for name, value in options.items()
    }


def format_value(value: object) -> str:
    """Return an option's value as it would be typed after `--rule KEY=`."""
    if isinstance(value, list | tuple):
        return ",".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def _read_points(typed_value: object) -> tuple[str, ...]:
    """Read a list of points, or one string of them, and return their names in the usual order."""
    if isinstance(typed_value, str):
        words = re.sub(r"""[\[\]"']""", "", typed_value[:_LONGEST_LIST]).strip()
        # `off jack` and `high joker` are one name each; any other space parts two names.
        joined = re.sub(r"(?i)(?<=\boff)\s+|\s+(?=joker)", "_", words)
        typed_value = re.findall(r"[^\s,;]+", joined)
    if not isinstance(typed_value, list | tuple):
        raise WrongValueError("a list like high, low, jack, game")
    names = [read_name(word, POINTS, "point") for word in typed_value[:_LONGEST_LIST]]
    return tuple(sorted(names, key=list(POINTS).index))


def _read_ranks(typed_value: object) -> str:
    """Read a list of ranks, or one string of them, and return their letters from low to high."""
    parts = typed_value[:_LONGEST_LIST] if isinstance(typed_value, list | tuple) else [typed_value]
    text = " ".join(part if isinstance(part, str) else describe_value(part) for part in parts)
    letters = text[:_LONGEST_LIST].upper().replace("10", "T")
    ranks = re.sub(r"""[\s,;\[\]"']""", "", letters)
    if set(ranks) - set(RANKS):
        raise RulesError(f"ranks must be some of {RANKS}, not {describe_value(text)}.")
    return "".join(sorted(ranks, key=RANKS.index))


_KINDS: Final = {
    "preset": partial(read_name, names=PRESETS, noun="preset"),
    **Rules.__annotations__,
    "points": _read_points,
    "ranks": _read_ranks,
}
"""How each option's value is read: by its type in `Rules`, or by a function of its own."""
read_options: Final = OptionReader("option", RulesError, _KINDS).read
"""Read typed (name, value) pairs into a dict of options, or raise `RulesError`.

Each option is checked alone. `read_rules` checks that they work together.
"""
