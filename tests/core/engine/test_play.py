"""The deal, the ranking of trumps, following suit, and the exchanges."""

import pytest

from pitchnet.cards import format_cards
from pitchnet.engine import deal_out, trumps_for
from pitchnet.errors import IllegalActionError
from pitchnet.rules import POINTS, Rules
from tests.support.hands import after, cards, dealt, legal, on_turn

WON = "bid 4, pass, pass, pass"


def test_cards_are_dealt_three_at_a_time_from_the_dealers_left():
    layout = deal_out(Rules(players=2, teams=False, deal=4), 0, range(10))
    assert (layout.held, layout.stock) == (((3, 4, 5, 7), (0, 1, 2, 6)), (8, 9))


def test_trumps_rank_with_every_off_card_and_joker():
    order = trumps_for(Rules(points=tuple(POINTS), trump="named"), "H").order
    assert format_cards(order[::-1]) == "AH AD KH QH JH JD HJ LJ TH 9H 8H 7H 6H 5H 5D 4H 3H 3D 2H"


@pytest.mark.parametrize(
    ("follow", "holding", "allowed"),
    [
        ("suit-or-trump", "2D 2S 2C", "2D, 2S"),
        ("suit-or-trump", "2H 2S 2C", "2C, 2H, 2S"),
        ("suit", "2D 2S 2C", "2D"),
        ("suit", "2H 2S 2C", "2C, 2H, 2S"),
        ("suit-then-trump", "2D 2S 2C", "2D"),
        ("suit-then-trump", "2H 2S 2C", "2S"),
        ("suit-then-trump", "2H 3H 2C", "2C, 2H, 3H"),
    ],
)
def test_following_a_diamond_with_spades_as_trump(follow, holding, allowed):
    state = dealt("free-lead", "AD AS AC", holding, follow=follow)
    assert legal(after(state, f"{WON}, trump S, AD")) == allowed


def test_the_pitcher_must_lead_a_named_trump_only_if_holding_one():
    state = after(dealt("family", "AD AS AC", trump="named"), WON)
    assert legal(after(state, "trump S")) == "AS"
    assert legal(after(state, "trump H")) == "AC, AD, AS"


def test_a_discarded_ace_of_another_suit_does_not_take_the_trick():
    state = after(dealt("free-lead", "2D", "AC", "3D", "AH"), f"{WON}, trump S, 2D AC 3D AH")
    assert state.hand.tricks[0].winner == 2


def test_a_led_off_jack_calls_for_trumps_not_its_printed_suit():
    state = dealt("six-point", "JD 2C 3C", "2H AD 4C", "KD 5C 6C")
    state = after(state, f"{WON}, trump H, JD")
    assert legal(state) == "2H"
    assert legal(after(state, "2H")) == "5C, 6C, KD"


def test_the_off_jack_must_follow_trump():
    assert legal(after(dealt("smear", "AH 2C 3C", "JD 2S 3S"), f"{WON}, AH")) == "JD"


def test_the_off_jack_does_not_follow_its_printed_suit():
    state = dealt("five-point", "AD 2C 9C", "JD 2D 2S", "JH 2H 9S", follow="suit")
    assert legal(after(state, "bid 5, trump H, AD")) == "2D"
    state = dealt("five-point", "AD 2C 9C", "JD 9S 2S", follow="suit")
    assert legal(after(state, "bid 5, trump H, AD")) == "2S, 9S, JD"


def test_the_off_jack_trumps_the_ace_of_its_printed_suit():
    state = after(dealt("five-point", "AD", "JD", "KD", "QD"), "bid 5, trump H, AD JD KD QD")
    assert state.hand.tricks[0].winner == 1


def test_a_jack_led_first_makes_its_own_suit_trump():
    assert after(dealt("smear", "JD"), f"{WON}, JD").hand.trump == "D"


def trumps_only(*held):
    return after(dealt("ten-point", *held, exchange="none"), f"{WON}, trump S")


def test_the_lead_passes_left_from_a_winner_with_no_trump_left():
    state = after(trumps_only("AS 2D", "2S 3S", "4S 3D", "5S 6S"), "AS 2S 4S 5S")
    assert (state.hand.turn, str(on_turn(state).forced)) == (0, "out")
    state = after(state, "out, 3S, out, 6S")
    assert (state.hand.phase, state.hand.tricks[1].winner) == ("over", 3)


def test_a_hand_in_which_nobody_holds_a_trump_ends():
    hand = after(trumps_only("2D", "3D", "4D", "5D"), "out, out, out, out").hand
    assert (hand.phase, hand.tricks) == ("over", ())


def test_the_last_seat_in_plays_its_trumps_alone():
    state = after(trumps_only("AS KS", "2D 3D", "4D 5D", "6D 7D"), "AS, out, out, out, KS")
    assert (state.hand.phase, len(state.hand.tricks)) == ("over", 2)


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("out", "You must lead a trump: A♠"),
        ("2D", "You must lead a trump"),
        ("KS", "do not hold"),
        ("AS, out", "You must play a trump: 2♠"),
    ],
)
def test_a_seat_with_a_trump_must_play_it(script, reason):
    with pytest.raises(IllegalActionError, match=reason):
        after(trumps_only("AS 2D", "2S 3D"), script)


def test_a_draw_takes_as_many_from_the_top_of_the_stock():
    state = after(dealt("draw", "AS 2D 3D", stock="KS QS JS"), f"{WON}, trump S, discard 2D 3D")
    assert state.layout.held[0] == cards("AS KS QS")
    assert state.layout.stock[0] == cards("JS")[0]


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("discard KS", "You do not hold K♠"),
        ("discard 2D 2D", "You named 2♦ twice"),
        ("discard 2D, discard 2D", "You do not hold 2♦"),
        ("discard 2D, discard, discard, discard, discard 2D", "time to play"),
        ("discard 2D, discard, discard, discard, 2D", "You do not hold 2♦"),
    ],
)
def test_a_card_that_is_not_or_no_longer_held_cannot_be_used(script, reason):
    state = after(dealt("draw", "AS 2D 3D", stock="KS"), f"{WON}, trump S")
    with pytest.raises(IllegalActionError, match=reason):
        after(state, script)


def test_a_discard_goes_down_to_exactly_six():
    state = dealt("draw", "AS KS QS JS TS 9S 8S 7S", exchange="discard")
    state = after(state, f"{WON}, trump S")
    assert after(state, "discard AS 7S").layout.held[0] == cards("KS QS JS TS 9S 8S")
    with pytest.raises(IllegalActionError, match="discard 2 of your cards, not 1"):
        after(state, "discard AS")


def refilling(holding):
    return after(dealt("ten-point", "2C 3C 4C 5C 6C 7C 8C 9C TC", holding), f"{WON}, trump H")


def test_a_refill_leaves_no_choice_to_a_seat_with_few_trumps():
    forced = on_turn(refilling("AH JD HJ 2S 3S 4S 5S 6S 7S")).forced
    assert str(forced) == "discard 2S 3S 4S 5S 6S 7S"


def test_a_refill_sheds_plain_cards_then_small_trumps_then_point_trumps():
    choice = on_turn(refilling("AH 2H JD HJ KH QH 9H 2S 3S")).discard_choice
    assert (choice.must, choice.may, choice.least) == (cards("2S 3S"), cards("KH QH 9H"), 3)
    choice = on_turn(refilling("AH 2H JD HJ LJ JH TH KH 2S")).discard_choice
    assert (choice.must, choice.may) == (cards("2S KH"), cards("AH 2H JD HJ LJ JH TH"))
