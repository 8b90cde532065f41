"""From `preset` and options, as people type them, to `Rules`; and back."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Final, get_args

from msgspec.structs import asdict

from pitchnet.cards import RANKS
from pitchnet.errors import RulesError
from pitchnet.parsing.typed import (
    find_name,
    nearest_name,
    shown,
    suggestion,
    whole_number,
    yes_or_no,
)
from pitchnet.rules.options import POINTS, Rules
from pitchnet.rules.presets import DEFAULT_PRESET, PRESETS, nearest_preset
from pitchnet.wording.text import listed

_KINDS: Final[dict[str, Any]] = Rules.__annotations__
_KEYS: Final = ("preset", *_KINDS)
_LONGEST_LIST: Final = 1000


def read_rules(*layers: Mapping[str, object]) -> Rules:
    """Later layers override earlier ones, and the rules are judged only once all are applied."""
    options: dict[str, Any] = {}
    for layer in layers:
        options |= read_options(layer.items())
    preset = PRESETS[options.pop("preset", DEFAULT_PRESET)]
    return Rules(**asdict(preset) | options)


def read_options(typed: Iterable[tuple[str, object]]) -> dict[str, Any]:
    """Each name and value in its one right spelling, without asking if they work together."""
    options: dict[str, Any] = {}
    for key, raw in typed:
        name = _read_name(key, _KEYS, "option")
        value = _read_value(name, raw)
        if options.setdefault(name, value) != value:
            raise RulesError(f"The option {name} is given twice, with different values.")
    return options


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


def _read_name(typed: object, names: Collection[str], kind: str) -> str:
    name = find_name(typed, names)
    if name is None:
        raise RulesError(f"Unknown {kind} {shown(typed)}. {suggestion(typed, names)}")
    return name


def _read_value(option: str, raw: object) -> object:
    if option == "preset":
        return _read_name(raw, PRESETS, "preset")
    if option == "points":
        return _read_points(raw)
    if option == "ranks":
        return _read_ranks(raw)
    kind = _KINDS[option]
    value: object
    if kind is bool:
        value, wanted = yes_or_no(raw), "true or false"
    elif kind is int:
        value, wanted = whole_number(raw), "a whole number"
    else:
        value, wanted = find_name(raw, get_args(kind)), listed(get_args(kind), "or")
    if value is None:
        near = nearest_name(raw, get_args(kind))
        advice = f" Did you mean {near}?" if near else ""
        raise RulesError(f"{option} must be {wanted}, not {shown(raw)}.{advice}")
    return value


def _read_points(raw: object) -> tuple[str, ...]:
    if isinstance(raw, str):
        words = re.sub(r"""[\[\]"']""", "", raw[:_LONGEST_LIST]).strip()
        # `off jack` and `high joker` are one name each; any other space parts two names.
        joined = re.sub(r"(?i)(?<=\boff)\s+|\s+(?=joker)", "_", words)
        raw = re.findall(r"[^\s,;]+", joined)
    if not isinstance(raw, list | tuple):
        raise RulesError(f"points must be a list like high, low, jack, game, not {shown(raw)}.")
    names = [_read_name(word, POINTS, "point") for word in raw[:_LONGEST_LIST]]
    return tuple(sorted(names, key=list(POINTS).index))


def _read_ranks(raw: object) -> str:
    parts = raw[:_LONGEST_LIST] if isinstance(raw, list | tuple) else [raw]
    typed = " ".join(part if isinstance(part, str) else shown(part) for part in parts)
    ranks = re.sub(r"""[\s,;\[\]"']""", "", typed[:_LONGEST_LIST].upper().replace("10", "T"))
    if set(ranks) - set(RANKS):
        raise RulesError(f"ranks must be some of {RANKS}, not {shown(typed)}.")
    return "".join(sorted(ranks, key=RANKS.index))
