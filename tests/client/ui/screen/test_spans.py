"""Styled text is measured, cut and wrapped in terminal cells."""

from hypothesis import given
from hypothesis import strategies as st

from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.spans import cells, fitted, width_of, wrap

words = st.text(st.sampled_from("ab  山é\u0301ש♠\x1b\u202e"), max_size=60)


def plain(line):
    return "".join(text for _, text in line)


def test_wrap_breaks_at_spaces_and_keeps_a_word_whole_across_styles():
    lines = wrap(["follow with ", ("hearts", "10♥"), ". Then lead."], 15, indent=1)
    assert [plain(line).rstrip() for line in lines] == ["follow with", " 10♥. Then", " lead."]


@given(words, st.integers(4, 30))
def test_wrapped_text_fits_and_loses_nothing(text, width):
    lines = wrap(text, width, indent=1)
    assert all(width_of(line) <= width for line in lines)
    assert sum(plain(line).count("山") for line in lines) == text.count("山")


@given(words, st.integers(0, 30))
def test_fitted_text_fits(text, width):
    assert width_of(fitted(text, width)) <= width


def test_controls_never_reach_a_cell_and_right_to_left_text_is_closed_off():
    assert cells("a\x1b\u202e\n♥\ufe0f") == ("a", "♥")
    assert cells("שם 7") == ("ש", "ם\u200e", " ", "7")


def test_writing_over_half_of_a_wide_character_blanks_the_other_half():
    canvas = Canvas(6, 1)
    canvas.write(0, 0, "山田川")
    canvas.write(1, 0, "ab")
    assert canvas.chars[0] == [" ", "a", "b", " ", "川", ""]
