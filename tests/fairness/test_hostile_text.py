"""Names from a client that does not clean them, as the others come to see them."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchnet.identity import Identity
from pitchnet.table import Player
from pitchnet.table.log.opening import display_names
from pitchnet.table.peer.messages import Knock
from pitchnet.wording.text import MAX_CHAT_CHARS, clean_name, clean_text
from tests.support.cheats import TINY, letter
from tests.support.tables import Party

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


@pytest.mark.parametrize("text", HOSTILE, ids=ascii)
def test_a_hostile_name_reaches_the_others_harmless(text):
    party = Party(TINY, start=False)
    author, reader = party[1], party[2]
    knock = Knock(Player(author.key, author.table.me.commitment, text))
    party[0].table.receive(author.key, letter(author.identity, knock))
    party.settle()
    assert reader.snapshot.names[1] != "Ben"
    assert_harmless(reader.snapshot.names[1])


@given(st.text(st.characters() | st.sampled_from("".join(HOSTILE)), max_size=300))
def test_any_text_comes_out_harmless(text):
    assert_harmless(clean_text(text))
    assert_harmless(clean_name(text))
    assert len(clean_text(text)) <= MAX_CHAT_CHARS


def shown(*names):
    return display_names([Player(Identity(bytes(32)).key, bytes(32), name) for name in names])


@pytest.mark.parametrize("twin", ["ben", "Ben\ufe0f", "B\u200ben", "Ｂｅｎ", " Ben:", "Ben\u3164"])
def test_a_name_that_differs_only_in_what_does_not_show_is_numbered(twin):
    assert shown("Ben", twin)[1].endswith(" (2)")


@pytest.mark.parametrize(
    "name", ["Ben (2)", "Ben （bot）", "Ben ❲host❳", "[chat] Ann：", "Ann꞉ hi"]
)
def test_a_name_cannot_carry_the_marks_that_the_program_uses(name):
    assert all(char.isalnum() or char == " " for char in shown(name)[0])


@pytest.mark.parametrize("name", ["You", "pitchnet", "invite", "Warning"])
def test_a_name_cannot_be_one_of_the_programs_own_words(name):
    assert shown(name) == (f"{name} (2)",)
