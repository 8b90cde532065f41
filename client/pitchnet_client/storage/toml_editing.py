"""Changes values in a TOML file while keeping a person's comments and the order of the keys.

tomlkit is slow to import, so this module is imported only when a file has to change.
"""

from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.items import Table

from pitchnet.parsing.decoding import decode_toml_with_text
from pitchnet.parsing.typed import find_name


def edited(data: bytes, changes: Mapping[str, Any], *, drop_others: bool = False) -> bytes:
    """Return the TOML file `data` with `changes` made, as UTF-8.

    A key is found however the person spelt it. With `drop_others`, keys that are not in `changes`
    are removed.
    """
    document = tomlkit.parse(decode_toml_with_text(data)[1])
    _update(document, changes, drop_others)
    line_end = "\r\n" if b"\r\n" in data else "\n"
    return document.as_string().replace("\n", line_end).encode()


def _update(table: Any, changes: Mapping[str, Any], drop_others: bool) -> None:
    spellings: dict[str, str] = {}
    for key in list(table):
        name = find_name(key, changes)
        if name and name not in spellings:
            spellings[name] = key
        elif name or drop_others:  # A second spelling would keep the old value.
            del table[key]
    for name, value in changes.items():
        key = spellings.get(name, name)
        if not isinstance(value, dict):
            table[key] = value
        elif isinstance(table.get(key), Table):
            _update(table[key], value, drop_others=True)
        else:  # It was absent, a plain value, an inline table or dotted keys.
            table.pop(key, None)
            table[key] = value
