"""Reading names, numbers and yes-or-no answers as people type them, and suggesting corrections.

A value may come from a command line or a parsed file, so most of these functions take any object.
"""

import difflib
import re
import unicodedata
from collections.abc import Collection
from typing import Final

from pitchnet.errors import PitchError
from pitchnet.wording.text import clean_text, listed

MAX_DIGITS: Final = 40
"""The most digits that `whole_number` accepts."""
_SHOWN_CHARS: Final = 30
_LONGEST_WORD: Final = 200
_NUMBER_WORDS: Final = {
    5: "five",
    6: "six",
    7: "seven",
    8: "eight",
    9: "nine",
    10: "ten",
    11: "eleven",
    12: "twelve",
    13: "thirteen",
}
"""The numbers that may begin a name, as in `10-point` for the preset `ten-point`."""
_YES: Final = ("true", "yes", "y", "on", "1")
_NO: Final = ("false", "no", "n", "off", "0")


def normalise_name(name: str) -> str:
    """Normalise a name for comparison, ignoring its case, spaces, hyphens and underscores.

    `Min Bid`, `min-bid` and `min_bid` all give the same result. So do `10-point` and `ten-point`,
    and `color` and `colour`.
    """
    plain = unicodedata.normalize("NFKC", name.strip()[:_LONGEST_WORD])
    spelt = re.sub(r"^([5-9]|1[0-3])(?!\d)", lambda number: _NUMBER_WORDS[int(number[0])], plain)
    word = re.sub(r"[\s_\-‐–—\u200b\ufeff]", "", spelt).removesuffix(".").casefold()
    return word.replace("color", "colour")


def find_name(typed: object, names: Collection[str]) -> str | None:
    """Return the one of `names` that was typed, in any spelling of it, or None."""
    if not isinstance(typed, str):
        return None
    folded = normalise_name(typed)
    return next((name for name in names if normalise_name(name) == folded), None)


def read_name(typed: object, names: Collection[str], noun: str) -> str:
    """Return the one of `names` that was typed, or raise a `PitchError` with a suggestion.

    `noun` says in that message what the names are of, such as "preset".
    """
    if (name := find_name(typed, names)) is None:
        raise PitchError(f"Unknown {noun} {describe_value(typed)}. {suggestion(typed, names)}")
    return name


def nearest_name(typed: object, names: Collection[str], cutoff: float = 0.6) -> str | None:
    """Return the one of `names` that is most like what was typed, or None if none is close.

    `cutoff` is the least similarity that counts as close, from 0 to 1.
    """
    by_normalised = {normalise_name(name): name for name in names}
    word = normalise_name(typed) if isinstance(typed, str) else ""
    near = difflib.get_close_matches(word, by_normalised, 1, cutoff)
    return by_normalised[near[0]] if near else None


def suggestion(typed: object, names: Collection[str]) -> str:
    """Return a sentence that suggests the nearest name, or lists them all if none is close."""
    near = nearest_name(typed, names)
    return f"Did you mean {near}?" if near else f"Choose from {listed(list(names), 'or')}."


def whole_number(value: object) -> int | None:
    """Return the integer in `21`, `21.0` or `" 21 "`, or None for anything else, even `True`."""
    if isinstance(value, str):
        match = re.fullmatch(r"([+-]?\d{1,99})(\.0*)?", value.strip().replace("−", "-"))
        value = int(match[1]) if match else None
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if type(value) is int and abs(value) < 10**MAX_DIGITS else None


def yes_or_no(value: object) -> bool | None:
    """Return True for a value such as `yes`, `on` or 1, False for their opposites, or else None."""
    if not isinstance(value, str) and value not in (0, 1):
        return None
    word = str(value).strip().lower()
    if word in _YES:
        return True
    if word in _NO:
        return False
    return None


def describe_value(value: object) -> str:
    """Describe a typed value briefly and safely, for use in an error message."""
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
