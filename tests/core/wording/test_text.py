"""Lists in sentences, and making untrusted text and names safe to show."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchnet.wording.text import MAX_NAME_CHARS, clean_name, clean_text, listed


def test_lists_in_sentences():
    assert [listed(list("abc"[:n]), "or") for n in range(4)] == ["", "a", "a or b", "a, b or c"]


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("one\r\ntwo\tthree", "one two three"),
        ("\x1b[2Jhi\x07\x9b", "[2Jhi"),
        ("abc\u202edef", "abcdef"),
        ("<b>&amp;", "<b>&amp;"),
        ("Zoe\u0308 李 ♠", "Zoë 李 ♠"),
        ("x" + "\u0363" * 50, "x\u0363\u0363"),
    ],
)
def test_clean_text(text, clean):
    assert clean_text(text) == clean


@pytest.mark.parametrize(
    ("name", "clean"),
    [("Ben (bot)", "Ben bot"), ("Ann: hi", "Ann hi"), ("\u3164\u200b ", "Player")],
)
def test_a_name_cannot_pose_as_the_programs_words_or_be_blank(name, clean):
    assert clean_name(name) == clean


@given(st.text(st.characters(), max_size=100))
def test_any_name_is_short_visible_and_free_of_controls(text):
    name = clean_name(text)
    assert 0 < len(name) <= MAX_NAME_CHARS
    assert name == name.strip()
    assert not any(unicodedata.category(char)[0] == "C" for char in name)
