"""The bidding: who may bid what, and when the auction ends."""

import pytest

from pitchnet.engine import Game
from pitchnet.errors import IllegalActionError
from tests.support.hands import after, dealt, legal, on_turn


def bidding(preset, script, **options):
    return after(dealt(preset, "AS KS QS JS TS 9S", **options), script)


def test_a_bid_must_beat_the_last():
    assert legal(bidding("family", "bid 3")) == "bid 4, pass"


def test_everyone_speaks_even_after_the_top_bid():
    state = bidding("family", "bid 4, pass, pass")
    assert (state.hand.turn, legal(state)) == (3, "pass")
    assert str(on_turn(state).forced) == "pass"


def test_only_the_dealer_may_steal():
    assert legal(bidding("classic", "bid 4, pass")) == "bid 5, pass"
    assert bidding("classic", "bid 4, pass, pass, bid 4").hand.pitcher == 3


@pytest.mark.parametrize(("preset", "top"), [("classic", "bid 5"), ("ten-point", "bid moon")])
def test_smudge_and_moon_may_be_stolen(preset, top):
    assert legal(bidding(preset, f"{top}, pass, pass", steal=True)) == f"{top}, pass"


def test_a_stuck_dealer_may_make_any_bid_but_not_pass():
    state = bidding("classic", "pass, pass, pass")
    assert legal(state) == "bid 2, bid 3, bid 4, bid 5"
    with pytest.raises(IllegalActionError, match="the dealer must bid 2, 3, 4 or 5"):
        after(state, "pass")


def test_the_same_dealer_deals_again_when_all_pass():
    hand = bidding("pitching", "pass, pass, pass, pass").hand
    game = Game.start(hand.rules, hand.dealer, (4, 7)).after(hand)
    assert (game.dealer, game.scores, game.winner) == (3, (4, 7), None)


def test_an_open_auction_goes_round_and_skips_those_who_passed():
    state = bidding("five-point", "bid 1, pass, bid 2, pass, bid 3")
    assert state.hand.turn == 2
    hand = after(state, "pass").hand
    assert (hand.phase, hand.pitcher) == ("trump", 0)


def test_the_top_bid_ends_an_open_auction_at_once():
    assert bidding("five-point", "bid 1, bid 5").hand.phase == "trump"


def test_the_moon_is_the_top_bid_of_an_open_auction():
    state = bidding("five-point", "bid 5", moon=True)
    assert legal(state) == "bid moon, pass"
    assert after(state, "bid moon").hand.phase == "trump"
