"""Text for people: lists and counts in sentences, and making others' words safe to show."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Final

MAX_NAME_CHARS: Final = 20
MAX_CHAT_CHARS: Final = 200
_MAX_STACKED_MARKS: Final = 2
# Letters by category that draw as nothing, with which a name could be blank or ape another.
_INVISIBLE: Final = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\U0001d159").union(
    map(chr, [*range(0x180B, 0x1810), *range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)])
)
# The colon, with letters and signs that look like it.
_COLONS: Final = frozenset(":\u02d0\u02f8\u0589\u05c3\u205a\u2236\ua4fd\ua789")


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def those(conditions: Mapping[str, object]) -> list[str]:
    """The words whose condition holds."""
    return [words for words, holds in conditions.items() if holds]


def counted(number: int, thing: str) -> str:
    """`1 card`, `2 cards`."""
    return f"{number} {thing}{'s' * (number != 1)}"


def clean_text(text: str, limit: int = MAX_CHAT_CHARS) -> str:
    """One line with nothing that moves the cursor, changes colour, hides or reorders text."""
    kept: list[str] = []
    marks = _MAX_STACKED_MARKS  # A leading mark would land on the program's own text.
    for char in unicodedata.normalize("NFC", text[: limit * 4]):
        category = unicodedata.category(char)
        if char.isspace():
            kept.append(" ")
            marks = _MAX_STACKED_MARKS
        elif category[0] != "C" and char not in _INVISIBLE:
            marks = marks + 1 if category[0] == "M" else 0
            if marks <= _MAX_STACKED_MARKS:
                kept.append(char)
    return " ".join("".join(kept).split())[:limit].strip()


def clean_name(name: str) -> str:
    """A name that can be shown anywhere.

    Colons and brackets go, because the program uses them to mark who is speaking and to tag
    seats: `Ben (bot)`.
    """
    bare = "".join(char for char in name[: MAX_NAME_CHARS * 4] if not _is_markup(char))
    return clean_text(bare, MAX_NAME_CHARS) or "Player"


def _is_markup(char: str) -> bool:
    forms = unicodedata.normalize("NFKC", char)
    return any(form in _COLONS or unicodedata.category(form) in ("Ps", "Pe") for form in forms)
