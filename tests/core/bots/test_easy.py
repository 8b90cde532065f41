"""The `easy` level is legal under any rules, and follows its rules of thumb."""

import random

import pytest

from pitchnet.bots import easy
from pitchnet.rules import PRESETS, Rules
from pitchnet_client.bots import make_bot
from pitchnet_client.bots.arena import Mean, RandomBot, duplicate_deal
from tests.support.bots import holding, views_on_turn
from tests.support.rules import random_hand, random_rules

PITCHED = "bid 2, pass, pass, pass"


def test_any_rules_get_a_legal_action():
    rng = random.Random(1)
    for rules in [*PRESETS.values(), *(random_rules(rng) for _ in range(50))]:
        _, states = random_hand(rules, 0, rng)
        for view in views_on_turn(states, (rules.target - 1,) * rules.sides):
            view.check(easy.choose(view))


@pytest.mark.parametrize(
    ("cards", "after", "action"),
    [
        ("AS KS JS 2S 4D 7C", "", "bid 3"),
        ("9S 7H 8D 6D 4C 7C", "", "pass"),
        ("9S 7H 8D 6D 4C 7C", "pass, pass, pass", "bid 2"),
        ("AS KS 2S 4D 7C 9H", PITCHED, "play AS"),
        ("TD 4D 7C 9H 8H 3C", f"{PITCHED}, play AS, play 5S", "play TD"),
        ("JS 8S 7C 9H 8H 3C", f"{PITCHED}, play AS", "play 8S"),
        ("2S 8S 7C 9H 8H 3C", f"{PITCHED}, play AS", "play 8S"),
    ],
)
def test_rules_of_thumb(cards, after, action):
    assert str(easy.choose(holding(cards, after))) == action


def test_a_dealer_ends_redeals_that_nobody_else_would():
    steep = Rules(min_bid=5, smudge=True, all_pass="redeal")
    assert str(easy.choose(holding("AS 7H 8D 6D 4C 7C", "pass, pass, pass", steep))) == "bid 5"
    assert str(easy.choose(holding("KS 7H 8D 6D 4C 7C", "pass, pass, pass", steep))) == "pass"


@pytest.mark.parametrize("preset", ["family", "ten-point", "pedro", "call-partner"])
def test_it_beats_random_play(preset):
    bots = make_bot("easy"), RandomBot(1)
    mean = Mean.of([duplicate_deal(PRESETS[preset], *bots, 1, n) for n in range(60)])
    assert mean.value > 3 * mean.error


def test_it_bids_no_more_than_there_is_to_stop_opponents_going_out():
    view = holding("AS KS QS JS TS 9S 5S 2S AH", "bid 15", "nine-five", (99, 0))
    assert str(easy.choose(view)) == "bid 18"
