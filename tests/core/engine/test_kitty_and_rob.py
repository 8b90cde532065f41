"""What changes a seat's cards before play: a misdeal, the kitty, and the robbed pack."""

import pytest

from pitchnet.engine import Game
from pitchnet.errors import IllegalActionError
from tests.support.hands import after, cards, dealt, legal, on_turn


@pytest.mark.parametrize(
    ("held", "points", "allowed"),
    [
        ("4S 5D 9C", "high, low", True),
        ("4S 3D 9C", "high, low", False),
        ("4S TD 9C", "high, low", False),
        ("4S HJ 9C", "high, high_joker", False),
        ("4S 5D 9C", "five", False),
        ("4S 5D 9C", "off_five", False),
        ("4S 5D 9C", "nine", False),
        ("4S 6D 8C", "five, nine", True),
    ],
)
def test_a_misdeal_needs_a_worthless_hand(held, points, allowed):
    state = dealt("family", held, misdeal=True, points=points, trump="named")
    assert ("misdeal" in legal(state)) == allowed


def test_a_misdeal_throws_in_any_bid_and_the_same_seat_deals_again():
    state = after(dealt("family", "AS", "KS", "QS", "4D", misdeal=True), "bid 4, pass, pass")
    game = Game.start(state.hand.rules, 3, (30, 0)).after(after(state, "misdeal").hand)
    assert (game.dealer, game.scores, game.winner, game.hands_played) == (3, (30, 0), None, 0)


def test_a_stuck_dealer_may_claim_a_misdeal():
    state = after(dealt("family", "AS", "KS", "QS", "4D", misdeal=True), "pass, pass, pass")
    assert legal(state) == "bid 2, bid 3, bid 4, misdeal"


def test_a_misdeal_comes_at_the_first_turn_or_not_at_all():
    state = after(dealt("family", "4D", misdeal=True, auction="open"), "bid 2, bid 3, pass, pass")
    with pytest.raises(IllegalActionError, match="only at your first turn"):
        after(state, "misdeal")


@pytest.mark.parametrize(("taken", "seen"), [("before-trump", "AS KD QD"), ("after-trump", "AS")])
def test_the_kitty_comes_before_or_after_trump(taken, seen):
    state = dealt("family", "AS", stock="KD QD", kitty=2, kitty_taken=taken, trump="named")
    state = after(state, "bid 2, pass, pass, pass")
    assert on_turn(state).cards == cards(seen)
    state = after(state, "trump S")
    with pytest.raises(IllegalActionError, match="discard 2 of your cards, not 1"):
        after(state, "discard KD")
    assert legal(after(state, "discard AS KD")) == "QD"


def test_with_a_trim_the_usual_discard_brings_the_pitcher_to_six():
    state = dealt(
        "family", "AS 9S 8S 7S 6S 5S", stock="2S KD", kitty=2, trump="named", exchange="trim"
    )
    choice = on_turn(after(state, "bid 2, pass, pass, pass, trump S")).discard_choice
    assert (choice.must, choice.may, choice.most) == (cards("KD"), cards("9S 8S 7S 6S 5S"), 2)


def test_the_dealer_robs_an_empty_pack_and_a_short_seat_is_skipped():
    hearts, clubs = "2H 3H 4H 5H 6H 7H", "2C 3C 4C 5C 6C 7C"
    options = {"players": 2, "teams": False, "ranks": "234567", "points": "high, low", "deal": 11}
    state = dealt("pedro", f"{hearts} 2D 3D 4D 5D 6D", f"{clubs} 7D", min_bid=1, **options)
    state = after(state, f"bid 1, pass, trump S, discard {hearts} 2D 3D 4D 5D 6D")
    assert (on_turn(state).seat, state.hand.counts, state.hand.stock) == (1, (2, 11), 0)
    state = after(state, "discard 2C 3C 4C 5C 6C, 7S 2S, 6S 3S")
    assert (state.hand.tricks[-1].winner, state.hand.turn) == (0, 1)
    assert after(state, "4S, 5S, 7C, 7D").hand.phase == "over"
