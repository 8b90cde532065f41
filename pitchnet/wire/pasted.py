"""Finding an invite in pasted text, which may include a chat message, a prompt or brackets.

An invite is a code, and perhaps `@` and an address. A code that ends in a number, such as
`maple-otter-42`, is a lobby's, and one of five words alone is for transit relays.
This module only picks out the text. `invite.py` parses it.
"""

import re
import unicodedata
from typing import Final

from pitchnet.wire.invite_words import WORDS

_LONGEST_PASTE: Final = 4000
_WORD: Final = f"(?:{'|'.join(WORDS)})"
_GAP: Final = r"[\s_.,-]{0,3}"
"""What may stand between two words of a code."""
_CODES: Final = (
    # Hyphens show where a code starts and ends, even if it is mistyped or the prose has its words.
    rf"(?:[a-z]+-){{0,4}}{_WORD}-(?:[a-z]+-){{0,4}}{_WORD}(?:-[a-z]+){{0,4}}(?:-\d+)?",
    # A lobby's code: five words or two, and a number.
    rf"(?:(?:{_WORD}{_GAP}){{5}}|(?:{_WORD}{_GAP}){{2}})\d\d",
    # A relay's code. Extra words are taken too, so that the parser can say that there are too many.
    rf"(?:{_WORD}{_GAP}){{4,9}}{_WORD}",
)
"""Patterns for a code made of invite words, the most certain first."""
_ANY_CODE: Final = r"[a-z0-9]+(?:-[a-z0-9]+)+"
"""A code of any other words. It counts only if an address follows it."""
_START_OF_CODE: Final = r"(?<![a-z0-9])(?<![a-z0-9]-)"
"""A code does not begin inside a word, or after a word and a hyphen."""
_HOST: Final = r"(?:\[[\w:.]+\]|[\w.-]+)"
_ADDRESS: Final = rf"(?:[a-z]+:(?://)?(?!\d+(?![.\d])))?{_HOST}(?::\d+|:\w+)?(?:/[\w/%.~-]*)?"
"""A host, with an optional scheme, port and path."""
_ADDRESSES: Final = rf"\s*@\s*{_ADDRESS}(?:[,\s]+(?=tcp:|wss?:){_ADDRESS})*"
"""An `@` and one address, or the addresses of several relays."""


def find_invite(text: str) -> str:
    """Return the part of the text that looks most like an invite.

    The text is first cut short and mended. If no part looks like an invite, that is returned.
    """
    text = _undo_mangling(text[:_LONGEST_PASTE])
    with_address = [code + _ADDRESSES for code in (*_CODES, _ANY_CODE)]
    without_address = [rf"{code}(?![a-z0-9]|\s*@)" for code in _CODES]
    for pattern in with_address + without_address:
        if found := re.search(rf"(?i){_START_OF_CODE}{pattern}", text):
            return found[0].rstrip("._~-")
    return text


def _undo_mangling(text: str) -> str:
    """Undo what chat programs and phones do to an invite: escapes, odd dashes and added spaces."""
    text = unicodedata.normalize("NFKC", text).replace("%40", "@")
    text = "".join(char for char in text if unicodedata.category(char) != "Cf")  # Invisible ones.
    text = re.sub(r"(?<=\w)[-‐‑–—]\s*(?=\w)", "-", text)  # A line may break after a hyphen.
    text = re.sub(r"\s*(:|%3[Aa])\s*(?=\d)", ":", text)  # The colon before a port.
    return re.sub(r"\s*\.\s*(?=\d+\s*[.:]|[a-z]+\.[a-z])", ".", text)  # The dots of a host.
