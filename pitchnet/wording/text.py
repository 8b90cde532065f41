"""Small helpers for building sentences, and for making other people's text safe to show."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Final

MAX_NAME_CHARS: Final = 20
MAX_CHAT_CHARS: Final = 200
_MAX_STACKED_MARKS: Final = 2
"""The most combining marks, such as accents, that are kept on one letter."""
# Characters that draw as nothing, although they are not control characters. With them a name could
# be blank, or look the same as another.
_INVISIBLE: Final = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\U0001d159").union(
    map(chr, [*range(0x180B, 0x1810), *range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)])
)
# The colon, with letters and signs that look like it.
_COLONS: Final = frozenset(":\u02d0\u02f8\u0589\u05c3\u205a\u2236\ua4fd\ua789")


def listed(words: Sequence[str], conjunction: str = "and") -> str:
    """Join words as a list in a sentence: `a`, `a and b`, or `a, b and c`."""
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def true_keys(conditions: Mapping[str, object]) -> list[str]:
    """Return, in order, the keys whose values are true."""
    return [words for words, holds in conditions.items() if holds]


def counted(number: int, thing: str) -> str:
    """Return a number with its noun, which takes an s for the plural: `1 card`, `2 cards`."""
    return f"{number} {thing}" if number == 1 else f"{number} {thing}s"


def clean_text(text: str, limit: int = MAX_CHAT_CHARS) -> str:
    """Make untrusted text safe to show, as one line of at most `limit` characters.

    Nothing is left that could move the cursor, change colours, or hide or reorder text.
    """
    kept: list[str] = []
    # Start as if the limit were reached: a leading mark would land on the program's own text.
    stacked_marks = _MAX_STACKED_MARKS
    for char in unicodedata.normalize("NFC", text[: limit * 4]):
        category = unicodedata.category(char)
        is_control = category.startswith("C")
        is_mark = category.startswith("M")
        if char.isspace():
            kept.append(" ")
            stacked_marks = _MAX_STACKED_MARKS
        elif not is_control and char not in _INVISIBLE:
            stacked_marks = stacked_marks + 1 if is_mark else 0
            if stacked_marks <= _MAX_STACKED_MARKS:
                kept.append(char)
    return " ".join("".join(kept).split())[:limit].strip()


def clean_name(name: str) -> str:
    """Make an untrusted name safe to show anywhere. An empty one becomes "Player".

    Colons and brackets are removed, because the program uses them to mark who is speaking and to
    tag seats: `Ben (bot)`.
    """
    bare = "".join(char for char in name[: MAX_NAME_CHARS * 4] if not _is_colon_or_bracket(char))
    return clean_text(bare, MAX_NAME_CHARS) or "Player"


def _is_colon_or_bracket(char: str) -> bool:
    forms = unicodedata.normalize("NFKC", char)
    return any(form in _COLONS or unicodedata.category(form) in ("Ps", "Pe") for form in forms)
