"""What a key means as a command, whatever Caps Lock and the keyboard's layout are."""

from typing import Final

LAYOUT_ADVICE: Final = "Letter keys need a Latin keyboard layout. Arrows and Enter always work."
_RUSSIAN_PLACES: Final = str.maketrans("йцукенгшщзфывапролдячсмить", "qwertyuiopasdfghjklzxcvbnm")


def as_command(key: str) -> str:
    """On a Russian layout it is the Latin letter that is printed on the same key."""
    return key.lower().translate(_RUSSIAN_PLACES) if len(key) == 1 else key


def is_foreign(key: str) -> bool:
    """Whether it is a letter that no command can have."""
    return key.isalpha() and not key.isascii()


def is_text(key: str) -> bool:
    """Whether it may be part of a sentence."""
    return len(key) == 1 or key in ("space", "tab")
