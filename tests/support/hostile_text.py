"""Text that would upset a terminal, and a check that cleaned text cannot."""

import unicodedata

HOSTILE = [
    "\x1b[2J\x1b[Hx",
    "\x9b31mred",
    "\x1b]0;title\x07",
    "x\r\nHand 1 verified",
    "x\u2028y\u2029z\x85",
    "abc\b\b\bxyz",
    "\u202eneb\u2066\u200f\u061c",
    "x\U000e0041\u200d\ufe0f",
    "x" + "\u0363" * 70,
]
REORDERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI", "B", "S", "BN"}


def assert_harmless(text):
    assert text.isprintable()
    assert not REORDERING & set(map(unicodedata.bidirectional, text))
    assert not text or unicodedata.category(text[0])[0] != "M"
