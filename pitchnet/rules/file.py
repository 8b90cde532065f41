"""Reading and writing rules files, and reading the `--rule KEY=VALUE` of a command line.

Both readers return a dict of options. `read_rules`, in `read.py`, makes a `Rules` of such dicts.
"""

import re
from typing import Any, Final

from pitchnet.errors import RulesError
from pitchnet.parsing.decoding import decode_json, decode_text, decode_toml
from pitchnet.parsing.options import without_version, write_options
from pitchnet.parsing.typed import describe_value, normalise_name
from pitchnet.rules.options import Rules
from pitchnet.rules.read import read_options, short_options

FILE_VERSION: Final = 1
_JSON_START: Final = r"(?:\s|(?:```|//|#).*)*+\{"
"""An opening brace, after any white space, comments and Markdown code fence."""


def read_rules_file(data: bytes) -> dict[str, Any]:
    """Return the options in a rules file, or raise a `PitchError`.

    The file is TOML, or the JSON that `pitchnet rules --json` prints. Its options may be at the top
    level or under `[rules]`.
    """
    is_json = re.match(_JSON_START, decode_text(data))
    document = decode_json(data) if is_json else decode_toml(data)
    pairs: list[tuple[str, object]] = []
    for key, value in document.items():
        is_table = normalise_name(key) == "rules" and isinstance(value, dict)
        pairs += value.items() if is_table else [(key, value)]
    if not pairs:
        raise RulesError('The file is empty. Write a line like preset = "classic" or target = 21.')
    return read_options(without_version(pairs, FILE_VERSION))


def write_rules_file(rules: Rules) -> bytes:
    """Return a TOML file that names the nearest preset and the options that differ from it."""
    return write_options({"version": FILE_VERSION} | short_options(rules)).encode()


def read_rule_flag(change: str) -> dict[str, Any]:
    """Read one `KEY=VALUE`, such as `target=21`, as a dict of one option."""
    key, equals, value = change.partition("=")
    if not equals:
        raise RulesError(f"--rule takes KEY=VALUE, as in target=21, not {describe_value(change)}.")
    return read_options([(key, value.strip().strip("\"'"))])
