import pytest

from pitchnet.actions import MOON, Bid, Discard, parse_action
from pitchnet.cards import Card, parse_card
from pitchnet.errors import NotationError


def test_every_card_reads_back_from_both_of_its_spellings():
    for card in map(Card, range(54)):
        assert parse_card(str(card)) == parse_card(card.pretty.lower()) == card


@pytest.mark.parametrize("text", ["TS", "10s", " ts ", "10♠", "10♠\ufe0f", "10 ♤"])
def test_the_ten_of_spades_as_people_type_it(text):
    assert str(parse_card(text)) == "TS"


def test_the_jack_of_hearts_is_not_the_high_joker():
    assert (parse_card("jh").rank, parse_card("hj").rank) == ("J", "")


@pytest.mark.parametrize("text", ["", "1S", "11S", "SA", "AX", "?", "AS KS"])
def test_what_is_not_a_card(text):
    with pytest.raises(NotationError, match="is not a card"):
        parse_card(text)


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
