"""Actions as programs write them and as people type them."""

import pytest

from pitchnet.actions import MOON, Bid, Discard, parse_action
from pitchnet.errors import NotationError


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        (" PASS ", "pass"),
        ("Bid  03", "bid 3"),
        ("bid Moon", "bid moon"),
        ("trump Hearts", "trump H"),
        ("trump ♦", "trump D"),
        ("discard", "discard"),
        ("discard 2c, 10♦", "discard 2C TD"),
        ("play lj", "play LJ"),
        ("Out", "out"),
    ],
)
def test_actions_as_people_type_them(typed, written):
    assert str(parse_action(typed)) == written


@pytest.mark.parametrize("text", ["", "bid", "bid -1", "bid 2.5", "bid ²", "play", "pass 2"])
def test_what_is_not_an_action(text):
    with pytest.raises(NotationError, match="is not an action"):
        parse_action(text)


def test_no_number_spells_the_moon():
    assert parse_action("bid moon") == Bid(MOON)
    with pytest.raises(NotationError):
        parse_action(f"bid {MOON}")


def test_face_down_cards_are_read_only_on_request():
    assert parse_action("discard ? ?", allow_hidden=True) == Discard.face_down(2)
    with pytest.raises(NotationError):
        parse_action("discard ? ?")
