"""The deals that search samples fit the view, and follow from what the other seats did."""

import random

import numpy as np
import pytest

from pitchnet.bots.neural.search.sampling import sample_deals
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.convert import batch_seat, to_batch
from pitchnet.bots.neural.simulator.slots import slots_for
from pitchnet.cards import parse_card
from pitchnet.engine import OpenHand
from pitchnet.rules import PRESETS
from pitchnet_client.bots import make_bot
from pitchnet_client.bots.brains import player_for
from tests.support.bots import holding, views_on_turn
from tests.support.rules import random_hand, shuffled_layout


def deals_for(view, count=200):
    return sample_deals(
        player_for(view.rules, 1).brain, view, count, count, np.random.default_rng(1)
    )


@pytest.mark.parametrize(
    "preset",
    ["family", "five-point", "draw", "six-player", "ten-point", "kitty", "call-partner", "pedro"],
)
def test_sampled_deals_are_whole_deals_that_fit_the_view(preset):
    rules = PRESETS[preset]
    _, states = random_hand(rules, 2, random.Random(3))
    for view in views_on_turn(states, (0,) * rules.sides)[1::5]:
        deals, known = deals_for(view, 100), to_batch(view)
        assert (deals.own_cards == known.own_cards).all()
        for seat, count in enumerate(view.hand.counts):
            assert (bits.count(deals.held[batch_seat(view.hand, seat)]) == count).all()
        piles = np.concatenate([deals.held, deals.played, deals.discarded])
        assert (piles.sum(axis=0) == np.bitwise_or.reduce(piles, axis=0)).all()
        assert not (deals.held & known.voids).any()


def test_a_high_bid_suggests_aces():
    aces = bits.mask_of(parse_card(f"A{suit}") for suit in "CDHS")

    def share_with_an_ace(call):
        return (deals_for(holding("9S 7H 8D 6D 4C 7C", call), 400).held[0] & aces != 0).mean()

    assert share_with_an_ace("bid 3") > share_with_an_ace("pass") + 0.2


def test_a_bid_that_the_network_would_never_make_leaves_many_deals_possible():
    view = holding("AS AH AD AC KS KH", "bid 4")
    assert len(set(deals_for(view).held[0].tolist())) > 20


def test_an_opponent_is_more_often_taken_to_be_casual_than_a_partner():
    view = holding("9S 7H 8D 6D 4C 7C", "bid 2, pass, pass, pass, play AS, play 8S")
    casual = deals_for(view, 400).casual
    partner, opponent, own = ((casual >> seat & 1).mean() for seat in range(3))
    assert own == 0 < partner < 0.3 < opponent


def test_a_pitcher_who_shoots_the_moon_is_taken_to_hold_many_trumps():
    before = "bid moon, pass, pass, pass, pass, trump S, call KS, discard ? ? ? ? ? ? ? ?"
    view = holding("9S 7H 8D 6D 4C 7C 5H 9H 2D QC", before, "call-partner")
    pitcher, *others = bits.count(deals_for(view, 300).held & bits.TRUMPS).mean(axis=1)
    assert pitcher > max(others) + 1


def test_a_pitcher_who_takes_the_stock_is_given_as_many_trumps_as_it_really_has():
    rules, rng, misses = PRESETS["ten-point"], random.Random(1), []
    bot = make_bot("normal", 1)
    for _ in range(30):
        table = OpenHand.start(rules, 3, shuffled_layout(rules, 3, rng))
        while not table.hand.trick:
            table = table.after(bot.choose(table.view(table.hand.turn, (0, 0))))
        hand, deals = table.hand, deals_for(table.view(table.hand.turn, (0, 0)))
        others = [seat for seat in range(4) if seat not in (hand.turn, hand.pitcher)]
        really = sum(len(hand.trumps.among(table.view(seat, (0, 0)).cards)) for seat in others)
        misses.append(bits.count(deals.held[others] & bits.TRUMPS).sum(axis=0).mean() - really)
    # Every trump that the others are wrongly given is one that the pitcher lacks.
    assert abs(np.mean(misses)) < 0.35


def test_a_pitcher_with_too_many_trumps_is_not_thought_to_discard_a_point():
    before = "bid moon, pass, pass, pass, pass, trump S, call KS, discard ? ? ? ? ? ? ? ?"
    deals = deals_for(holding("9S 7H 8D 6D 4C 7C 5H 9H 2D QC", before, "call-partner"), 300)
    thrown, precious = deals.discarded[0], slots_for(deals.rules).precious
    assert (thrown & bits.TRUMPS).any()
    assert not (thrown & precious)[bits.count(deals.held[0] & precious) < 5].any()
