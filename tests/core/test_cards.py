"""Cards as programs write them and as people type them."""

import pytest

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
