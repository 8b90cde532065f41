"""Names from a client that does not clean them, as the others come to see them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pitchnet.identity import Identity
from pitchnet.table import Player
from pitchnet.table.log.opening import display_names
from pitchnet.table.peer.messages import Knock
from pitchnet.wording.text import MAX_CHAT_CHARS, clean_name, clean_text
from tests.support.cheats import TINY, letter
from tests.support.hostile_text import HOSTILE, assert_harmless
from tests.support.tables import TableGroup


@pytest.mark.parametrize("text", HOSTILE, ids=ascii)
def test_a_hostile_name_reaches_the_others_harmless(text):
    tables = TableGroup(TINY, start=False)
    author, reader = tables[1], tables[2]
    knock = Knock(Player(author.key, author.table.me.commitment, text))
    tables[0].table.receive(author.key, letter(author.identity, knock))
    tables.settle()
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
