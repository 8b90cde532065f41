"""The rules file, and the `KEY=VALUE` of a command line. Both give layers for `read_rules`."""

import json
from typing import Any, Final

from pitchnet.decoding import decode_json, decode_text, decode_toml
from pitchnet.errors import RulesError
from pitchnet.rules.options import Rules
from pitchnet.rules.read import read_options, short_options
from pitchnet.typed import fold, shown, whole_number

FILE_VERSION: Final = 1


class NewerRulesError(RulesError):
    """A rules file of a later version, which must be left as it is."""


def read_rules_file(data: bytes) -> dict[str, Any]:
    """TOML, or the JSON of `pitchnet rules --json`. The options may stand under `[rules]`."""
    is_json = decode_text(data).lstrip().startswith("{")
    document = decode_json(data) if is_json else decode_toml(data)
    pairs: list[tuple[str, object]] = []
    for key, value in document.items():
        is_table = fold(key) == "rules" and isinstance(value, dict)
        pairs += value.items() if is_table else [(key, value)]
    for key, value in pairs:
        if fold(key) == "version":
            _check_version(value)
    if not pairs:
        raise RulesError('The file is empty. Write a line like preset = "classic" or target = 21.')
    return read_options((key, value) for key, value in pairs if fold(key) != "version")


def _check_version(typed: object) -> None:
    version = whole_number(typed)
    if version is not None and version > FILE_VERSION:
        raise NewerRulesError("These rules were saved by a newer pitchnet. Upgrade to use them.")
    if version != FILE_VERSION:
        raise RulesError(f"version must be {FILE_VERSION}, not {shown(typed)}.")


def write_rules_file(rules: Rules) -> bytes:
    options = {"version": FILE_VERSION} | short_options(rules)
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in options.items()).encode()


def read_change(change: str) -> dict[str, Any]:
    """Read `target=21`."""
    key, equals, value = change.partition("=")
    if not equals:
        raise RulesError(f"--rule takes KEY=VALUE, as in target=21, not {shown(change)}.")
    return read_options([(key, value.strip().strip("\"'"))])
