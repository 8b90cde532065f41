import random

import pytest

from pitchnet.bots import easy
from pitchnet.bots.reasons import explain
from pitchnet.rules import PRESETS, Rules
from pitchnet_client.bots import make_bot
from pitchnet_client.bots.arena import Mean, RandomBot, duplicate_deal
from tests.support.bots import easy_hint, holding, views_on_turn
from tests.support.rules import any_action, random_hand, random_rules

PITCHED = "bid 2, pass, pass, pass"


def test_any_rules_get_a_legal_action_and_any_action_a_sentence():
    rng = random.Random(1)
    for rules in [*PRESETS.values(), *(random_rules(rng) for _ in range(50))]:
        _, states = random_hand(rules, 0, rng)
        for view in views_on_turn(states, (rules.target - 1,) * rules.sides):
            view.check(easy.choose(view))
            reason = explain(view, any_action(view, rng))
            assert reason.endswith(".") and ". " not in reason and len(reason) < 120


@pytest.mark.parametrize(
    ("cards", "after", "action", "reason"),
    [
        ("AS KS JS 2S 4D 7C", "", "bid 3", "spades, with A♠, K♠, J♠ and 2♠"),
        ("9S 7H 8D 6D 4C 7C", "", "pass", "risks more"),
        ("9S 7H 8D 6D 4C 7C", "pass, pass, pass", "bid 2", "you must bid"),
        ("AS KS 2S 4D 7C 9H", PITCHED, "play AS", "makes spades trumps"),
        ("TD 4D 7C 9H 8H 3C", f"{PITCHED}, play AS, play 5S", "play TD", "ten pips for Game"),
        ("JS 8S 7C 9H 8H 3C", f"{PITCHED}, play AS", "play 8S", "cannot take this trick"),
        ("2S 8S 7C 9H 8H 3C", f"{PITCHED}, play AS", "play 8S", "cannot take this trick"),
    ],
)
def test_rules_of_thumb(cards, after, action, reason):
    hint = easy_hint(holding(cards, after))
    assert str(hint.action) == action
    assert reason in hint.reason


def test_a_dealer_ends_redeals_that_nobody_else_would():
    steep = Rules(min_bid=5, smudge=True, all_pass="redeal")
    assert str(easy.choose(holding("AS 7H 8D 6D 4C 7C", "pass, pass, pass", steep))) == "bid 5"
    assert str(easy.choose(holding("KS 7H 8D 6D 4C 7C", "pass, pass, pass", steep))) == "pass"


@pytest.mark.parametrize("preset", ["family", "ten-point", "pedro", "call-partner"])
def test_it_beats_random_play(preset):
    bots = make_bot("easy"), RandomBot(1)
    mean = Mean.of([duplicate_deal(PRESETS[preset], *bots, 1, n) for n in range(60)])
    assert mean.value > 3 * mean.error
