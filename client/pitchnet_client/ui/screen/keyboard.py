"""Tells what a key means as a command, whatever Caps Lock and the keyboard's layout are.

A key is a character, or a name such as `enter`.
"""

from typing import Final

LAYOUT_ADVICE: Final = "Letter keys need a Latin keyboard layout. Arrows and Enter always work."
_RUSSIAN_TO_LATIN: Final = str.maketrans("йцукенгшщзфывапролдячсмить", "qwertyuiopasdfghjklzxcvbnm")


def as_command(key: str) -> str:
    """Return the key in lower case, and a Russian letter as the Latin one on the same key."""
    return key.lower().translate(_RUSSIAN_TO_LATIN) if len(key) == 1 else key


def is_foreign(key: str) -> bool:
    """Check whether the key is a letter outside ASCII, which no command can have."""
    return key.isalpha() and not key.isascii()


def is_text(key: str) -> bool:
    """Check whether the key could be part of a typed sentence."""
    return len(key) == 1 or key in ("space", "tab")
