"""From `preset` and options, as people type them, to `Rules`; and back."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any, Final

from msgspec.structs import asdict

from pitchnet.cards import RANKS
from pitchnet.errors import RulesError
from pitchnet.parsing.options import OptionReader, UnfitError
from pitchnet.parsing.typed import read_name, shown
from pitchnet.rules.options import POINTS, Rules
from pitchnet.rules.presets import DEFAULT_PRESET, PRESETS, nearest_preset

_LONGEST_LIST: Final = 1000


def read_rules(*layers: Mapping[str, object]) -> Rules:
    """Later layers override earlier ones, and the rules are judged only once all are applied."""
    options: dict[str, Any] = {}
    for layer in layers:
        options |= read_options(layer.items())
    preset = PRESETS[options.pop("preset", DEFAULT_PRESET)]
    return Rules(**asdict(preset) | options)


def all_options(rules: Rules) -> dict[str, Any]:
    """Every option, as JSON would hold it."""
    return _plain(asdict(rules))


def short_options(rules: Rules) -> dict[str, Any]:
    """The nearest `preset`, and only the options that differ from it."""
    preset, changes = nearest_preset(rules)
    return {"preset": preset} | _plain(changes)


def _plain(options: dict[str, Any]) -> dict[str, Any]:
    return {
        name: list(value) if isinstance(value, tuple) else value for name, value in options.items()
    }


def format_value(value: object) -> str:
    """An option's value as it is typed after `--rule KEY=`."""
    if isinstance(value, list | tuple):
        return ",".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def _read_points(raw: object) -> tuple[str, ...]:
    if isinstance(raw, str):
        words = re.sub(r"""[\[\]"']""", "", raw[:_LONGEST_LIST]).strip()
        # `off jack` and `high joker` are one name each; any other space parts two names.
        joined = re.sub(r"(?i)(?<=\boff)\s+|\s+(?=joker)", "_", words)
        raw = re.findall(r"[^\s,;]+", joined)
    if not isinstance(raw, list | tuple):
        raise UnfitError("a list like high, low, jack, game")
    names = [read_name(word, POINTS, "point") for word in raw[:_LONGEST_LIST]]
    return tuple(sorted(names, key=list(POINTS).index))


def _read_ranks(raw: object) -> str:
    parts = raw[:_LONGEST_LIST] if isinstance(raw, list | tuple) else [raw]
    typed = " ".join(part if isinstance(part, str) else shown(part) for part in parts)
    ranks = re.sub(r"""[\s,;\[\]"']""", "", typed[:_LONGEST_LIST].upper().replace("10", "T"))
    if set(ranks) - set(RANKS):
        raise RulesError(f"ranks must be some of {RANKS}, not {shown(typed)}.")
    return "".join(sorted(ranks, key=RANKS.index))


_KINDS: Final = {"preset": partial(read_name, names=PRESETS, noun="preset")} | Rules.__annotations__
read_options: Final = OptionReader(
    "option", RulesError, _KINDS | {"points": _read_points, "ranks": _read_ranks}
).read
"""Reads pairs of a name and a value, without asking if they work together."""
