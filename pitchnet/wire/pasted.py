"""Finds an invite among whatever else was copied with it: a chat message, a prompt, brackets."""

import re
import unicodedata
from typing import Final

from pitchnet.wire.invite_words import WORDS

_LONGEST_PASTE: Final = 4000
_WORD: Final = f"(?:{'|'.join(WORDS)})"
_GAP: Final = r"[\s_.,-]{0,3}"
_CODES: Final = (
    # Hyphens show where a code starts and ends, even if it is mistyped or the prose has its words.
    rf"(?:[a-z]+-){{0,4}}{_WORD}-(?:[a-z]+-){{0,4}}{_WORD}(?:-[a-z]+){{0,4}}(?:-\d+)?",
    rf"(?:(?:{_WORD}{_GAP}){{5}}|(?:{_WORD}{_GAP}){{2}})\d\d",
    rf"(?:{_WORD}{_GAP}){{4,9}}{_WORD}",
)
_ANY_CODE: Final = r"[a-z0-9]+(?:-[a-z0-9]+)+"
_HOST: Final = r"(?:\[[\w:.]+\]|[\w.-]+)"
_PLACE: Final = rf"(?:[a-z]+:(?://)?(?!\d+(?![.\d])))?{_HOST}(?::\d+|:\w+)?(?:/[\w/%.~-]*)?"
_PLACES: Final = rf"\s*@\s*{_PLACE}(?:[,\s]+(?=tcp:|wss?:){_PLACE})*"


def find_invite(text: str) -> str:
    """Give the part of the text that is most like an invite, or all of it if none is."""
    text = unicodedata.normalize("NFKC", text[:_LONGEST_PASTE]).replace("%40", "@")
    text = "".join(char for char in text if unicodedata.category(char) != "Cf")
    text = re.sub(r"(?<=\w)[-‐‑–—]\s*(?=\w)", "-", text)  # A line may break after a hyphen.
    text = re.sub(r"\s*(:|%3[Aa])\s*(?=\d)", ":", text)
    text = re.sub(r"\s*\.\s*(?=\d+\s*[.:]|[a-z]+\.[a-z])", ".", text)
    patterns = [code + _PLACES for code in (*_CODES, _ANY_CODE)]
    patterns += [rf"{code}(?![a-z0-9]|\s*@)" for code in _CODES]
    for pattern in patterns:
        if found := re.search(rf"(?i)(?<![a-z0-9])(?<![a-z0-9]-){pattern}", text):
            return found[0].rstrip("._~-")
    return text
