"""Names, numbers and yes-or-no as people type them."""

import difflib
import re
import unicodedata
from collections.abc import Collection
from typing import Final

from pitchnet.errors import PitchError
from pitchnet.wording.text import clean_text, listed

MAX_DIGITS: Final = 40
_SHOWN_CHARS: Final = 30
_LONGEST_WORD: Final = 200
_SPELT: Final = ("five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen")
_YES: Final = ("true", "yes", "y", "on", "1")
_NO: Final = ("false", "no", "n", "off", "0")


def fold(name: str) -> str:
    """What `Min Bid`, `min-bid` and `min_bid` have in common, or `10-point` and `ten-point`."""
    plain = unicodedata.normalize("NFKC", name.strip()[:_LONGEST_WORD])
    spelt = re.sub(r"^([5-9]|1[0-3])(?!\d)", lambda number: _SPELT[int(number[0]) - 5], plain)
    word = re.sub(r"[\s_\-‐–—\u200b\ufeff]", "", spelt).removesuffix(".").casefold()
    return word.replace("color", "colour")


def find_name(typed: object, names: Collection[str]) -> str | None:
    if not isinstance(typed, str):
        return None
    folded = fold(typed)
    return next((name for name in names if fold(name) == folded), None)


def read_name(typed: object, names: Collection[str], noun: str) -> str:
    if (name := find_name(typed, names)) is None:
        raise PitchError(f"Unknown {noun} {shown(typed)}. {suggestion(typed, names)}")
    return name


def nearest_name(typed: object, names: Collection[str], likeness: float = 0.6) -> str | None:
    by_fold = {fold(name): name for name in names}
    word = fold(typed) if isinstance(typed, str) else ""
    near = difflib.get_close_matches(word, by_fold, 1, likeness)
    return by_fold[near[0]] if near else None


def suggestion(typed: object, names: Collection[str]) -> str:
    """A sentence with the nearest right name, or with them all if none is near."""
    near = nearest_name(typed, names)
    return f"Did you mean {near}?" if near else f"Choose from {listed(list(names), 'or')}."


def whole_number(value: object) -> int | None:
    """`21`, `21.0` or `" 21 "`, but not `true`."""
    if isinstance(value, str):
        match = re.fullmatch(r"([+-]?\d{1,99})(\.0*)?", value.strip().replace("−", "-"))
        value = int(match[1]) if match else None
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if type(value) is int and abs(value) < 10**MAX_DIGITS else None


def yes_or_no(value: object) -> bool | None:
    word = str(value).strip().lower() if isinstance(value, str) or value in (0, 1) else None
    return word in _YES if word in _YES + _NO else None


def shown(value: object) -> str:
    """A value from a file, short and harmless enough to quote in a message."""
    if isinstance(value, str):
        more = "..." if len(value.strip()) > _SHOWN_CHARS else ""
        return f"'{clean_text(value.strip(), _SHOWN_CHARS)}{more}'"
    if isinstance(value, list | tuple):
        return "a list"
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge number"
    return "null" if value is None else str(value).lower()
