"""Positions that every level, every hint and any new weights must get right."""

import random

import pytest
from msgspec.structs import replace

from pitchnet.actions import parse_action
from pitchnet.bots.blunders import better_moves, correct_blunder, without_blunders
from pitchnet.bots.moon import MOON_BID
from pitchnet.bots.neural.adviser import Adviser
from pitchnet.rules.read import read_rules
from pitchnet_client.bots import hint, make_bot
from pitchnet_client.bots.brains import player_for
from tests.support.bots import holding, views_on_turn
from tests.support.rules import random_hand, random_rules

PITCHED = "bid 2, pass, pass, pass"
SMUDGE = "bid 5, pass, pass, pass"
REFILLED = "trump S, discard ? ? ? ?, discard ? ? ? ?, discard ? ? ? ?, discard " + "? " * 18
MOON = f"bid moon, pass, pass, pass, {REFILLED}"
CHEAP_MOON = read_rules({"moon": True, "moon_worth": 1})
BID_ONLY = read_rules({"pitcher_scores": "bid"})

# Rules, cards, the moves so far, scores, the moves that are never right, and the right ones.
BLUNDERS = {
    "a steal costs no more than the bid": (
        "classic", "AS KS JS 2S 7D 4C", "pass, pass, bid 3", None, "bid 4", "bid 3, bid 5",
    ),
    "a stuck dealer bids the least": (
        "family", "AS KS QS JS TS 2S", "pass, pass, pass", None, "bid 3, bid 4", "bid 2",
    ),
    "no smudge when a plain bid goes out": (
        "classic", "AS KS QS JS TS 2S", "pass, pass, bid 2", (5, 17), "bid 5", "bid 2",
    ),
    "no moon when a plain bid goes out": (
        "ten-point", "AS KS QS JS JC HJ LJ 3S 2S", "bid 6, pass, pass", (9, 45),
        "bid moon", "bid 7",
    ),
    "the last seat in an open auction raises by one": (
        "five-point", "AS KS QS JS JC 2S", "pass, pass, pass", None, "bid 2, bid 5", "bid 1",
    ),
    "the ace is led before the two in a moon": (
        "ten-point", "AS JS 9S 7S 5S 2S", MOON, None, "play 2S, play JS", "play AS",
    ),
    "and in a smudge, where the lead makes trumps": (
        "classic", "AS KS JS 9S 7S 2S", SMUDGE, None, "play 2S", "play AS, play KS",
    ),
    "the last player sets a smudge": (
        "classic", "KS 4S 9H 8H 7D 3C", f"{SMUDGE}, play QS, play 5S, play 6S", None,
        "play 4S", "play KS",
    ),
    "the jack is not thrown under the ace": (
        "smear", "JS 8S 9H 8H 7D 3C", f"{PITCHED}, play AS", None, "play JS", "play 8S",
    ),
    "the jack goes home on a partner's ace": (
        "family", "QS JS 9H 8H 7D 3C", f"{PITCHED}, play AS, play 4S", None, "play QS", "play JS",
    ),
}  # fmt: skip

# No rule settles these, so they test the weights: rules, cards, the moves so far, the right ones.
JUDGEMENT = [
    ("family", "AS KS JS 2S 7D 4C", "", "bid 3, bid 4"),
    ("family", "9S 7H 8D 6D 4C 7C", "bid 3", "pass"),
    ("family", "AS QS 7S 4D 9H 7C", PITCHED, "play AS"),
    ("family", "TH 7C 9H 8H 4D 3D", f"{PITCHED}, play AS, play 4S", "play TH"),
    ("family", "KS 5S 9H 8H 4D 3D", f"{PITCHED}, play 9S, play 4S, play JS", "play KS"),
    ("smear", "AH JH JD 2H 7C 4S", PITCHED, "play AH"),
    ("ten-point", "9S 7H 8D 6D 4C 7C 5H 4S 8C", "bid 7", "pass"),
    ("ten-point", "AH KH JH 3H 2H 7C 5S 4S 8C", "bid 6, pass, pass, pass", "trump H"),
    ("call-partner", "KH QH JH 3H 2H 7C 5S 4S 8C 9D", "bid 8, pass, pass, pass, pass", "trump H"),
    ("call-partner", "KH QH JH 3H 2H 7C 5S 4S 8C 9D", "bid 8, pass, pass, pass, pass, trump H",
     "call AH"),
    ("pedro", "AD KD 5D 5H 2D 7C 9S 4S 8C", "bid 7, pass, pass, pass", "trump D"),
]  # fmt: skip


def moves(text):
    return [parse_action(move) for move in text.split(",")]


@pytest.mark.parametrize("name", BLUNDERS)
def test_no_level_and_no_hint_makes_a_move_that_is_never_right(name):
    rules, cards, after, scores, wrong, right = BLUNDERS[name]
    view = holding(cards, after, rules, scores)
    player = player_for(view.rules, 1)
    assert {correct_blunder(view, move) for move in moves(wrong)} <= set(moves(right))
    assert make_bot("easy").choose(view) not in moves(wrong)
    assert player.normal(view) in moves(right)
    assert player.expert(view, turns=3000) in moves(right)
    assert Adviser(player, turns=3000).hint(view).action in moves(right)


@pytest.mark.parametrize(("rules", "cards", "after", "right"), JUDGEMENT)
def test_the_weights_find_the_plain_move(rules, cards, after, right):
    assert make_bot("normal", 1).choose(holding(cards, after, rules)) in moves(right)


@pytest.mark.parametrize(
    ("rules", "after", "move"),
    [
        ("classic", "pass, pass", "bid 4"),
        ("classic", "pass, pass, bid 3", "bid 5"),
        (CHEAP_MOON, "pass, pass, pass", "bid moon"),
        (BID_ONLY, "pass, pass, pass", "bid 4"),
        ("family", "bid 4, pass, pass, pass", "play 2S"),
    ],
)
def test_a_move_that_can_gain_is_not_ruled_out(rules, after, move):
    assert not better_moves(holding("AS KS JS 2S 7D 4C", after, rules), parse_action(move))


def test_a_blunder_that_the_weights_like_lends_its_value_to_the_better_move():
    view = holding("AS KS JS 2S 7D 4C", "pass, pass, bid 3", "classic")
    values = dict(zip(moves("bid 4, pass, bid 3"), (0, -1, -2), strict=True))
    assert list(without_blunders(view, values).items()) == [
        (moves("bid 3")[0], 0),
        (moves("pass")[0], -1),
    ]


def test_what_replaces_a_blunder_is_legal_under_any_rules():
    rng = random.Random(1)
    for _ in range(150):
        rules = random_rules(rng)
        for view in views_on_turn(random_hand(rules, 0, rng)[1], (0,) * rules.sides):
            assert {correct_blunder(view, move) for move in view.legal} <= set(view.legal)


class TestTheMoon:
    FAIR = "AH JH 9H 6H 2H 7C 5S 4S 8C 9D"
    SURE = "AH KH QH JH 3H 2H 7C 5S 4S 9D"

    def test_a_fair_hand_does_not_shoot_it_though_that_would_pay(self):
        view = holding(self.FAIR, "bid 10", "call-partner")
        found = hint(view)
        passing, moon = found.options
        assert moon.action == MOON_BID and moon.worth > passing.worth
        assert found.reason.startswith("Shoot the moon only when it is nearly sure.")
        for level in "easy", "normal", "expert":
            assert make_bot(level, 1).choose(view) == found.action != MOON_BID

    def test_a_sure_hand_does(self):
        view = holding(self.SURE, "", "call-partner")
        assert make_bot("normal", 1).choose(view) == hint(view).action == MOON_BID

    def test_it_is_shot_when_nothing_else_can_save_the_game(self):
        view = holding("AH KH QH 9H 2H HJ 5S 4S 8C", "pass, pass, bid 6", "ten-point", (51, 10))
        found = hint(view)
        assert make_bot("normal", 1).choose(view) == found.action == MOON_BID
        assert "only the moon can save you" in found.reason
        assert make_bot("normal", 1).choose(replace(view, scores=(51, 44))) != MOON_BID
