"""The coach's remarks and verdicts on moves that were made."""

import re

import pytest

from pitchnet.actions import parse_action
from pitchnet.cards import parse_cards
from pitchnet.engine import Game, Layout, Transcript
from pitchnet.rules import PRESETS
from pitchnet_client.bots import explain, review
from tests.support.bots import holding

START = Game.start(PRESETS["family"], 3)


def transcript(hands, actions):
    layout = Layout(tuple(map(parse_cards, hands)), ())
    return Transcript(3, layout, tuple(map(parse_action, actions.split(","))))


def test_the_coach_marks_a_jack_thrown_under_the_ace_whatever_the_hidden_cards():
    mine, actions = "JS 8S 7C 9H 8H 3C", "bid 2, pass, pass, pass, play AS, play JS"
    others = ["AS KS 2S 4D 5D 6D", "2H 3H 4H 5H 6H 7H", "2C 4C 5C 6C 8C 9C"]
    swapped = ["AS 2H 3H 4D 5D 6D", "KS 2S 4H 5H 6H 7H", "QS TS 5C 6C 8C 9C"]
    reviews = [
        review(START, transcript([first, mine, *rest], actions), 1)
        for first, *rest in (others, swapped)
    ]
    assert reviews[0] == reviews[1]
    (remark,) = reviews[0]
    assert (remark.index, str(remark.played), str(remark.better)) == (5, "play JS", "play 8S")
    assert 0.3 < remark.cost < 4 and remark.idea == "Keep your points out of their tricks"
    assert remark.reason.startswith("Don't drop your jack under their A♠. With 8♠ you win Jack")


def test_the_coach_marks_a_wild_bid_and_a_first_lead_in_the_wrong_suit():
    hands = ["AS KS 9S 4D 7C 8H", "2H 3H 4H 5H 6H 7H", "2C 4C 5C 6C 8C 9C", "2D 3D 5D 6D 7D 8D"]
    played = transcript(hands, "bid 4, pass, pass, pass, play 7C")
    bid, lead = review(START, played, 0)
    assert (bid.index, lead.index, lead.better.card.suit) == (0, 4, "S")


def test_a_low_trump_thrown_in_before_an_opponent_who_can_overtrump_is_marked():
    before = "bid 3, pass, pass, pass, play AS, play 9S, play 4S, play 6S, play 7C"
    verdict = explain(holding("2S 8H 9H 3C 4D", before), parse_action("play 2S"))
    assert verdict.is_mistake
    assert verdict.reason.startswith("Save Low: don't risk your 2♠ with an opponent still to play.")


def test_a_sound_bid_that_is_set_is_bad_luck():
    hands = ["KS QS 9S 3S AH 4C", "AS JS TS 2S TD TC", "3H 4H 5H 3D 4D 5C", "6H 7H 8H 6D 7C 8C"]
    tricks = [
        "KS AS 3H 6H",
        "TD 3D 6D 9S",
        "QS 2S 4H 7H",
        "4C TC 5C 7C",
        "JS 5H 8H 3S",
        "TS 4D 8C AH",
    ]
    plays = ", ".join(f"play {card}" for card in " ".join(tricks).split())
    remarks = review(START, transcript(hands, f"bid 2, pass, pass, pass, {plays}"), 0)
    assert (remarks[0].index, remarks[0].kind, remarks[0].cost) == (0, "unlucky", 0)
    assert "but not this time" in remarks[0].reason


def test_a_good_move_is_praised_only_if_it_was_not_obvious():
    others = ["2H 3H 4H 5H 6H 7H", "2C 4C 5C 6C 8C 9C", "2D 3D 5D 6D 7D 8D"]
    hands = [others[0], "AS QS 7S 4D 9H 7C", *others[1:]]
    (praise,) = review(START, transcript(hands, "bid 2, bid 3"), 1)
    assert praise.kind == "good" and "A bid of 3 in spades" in praise.reason
    assert not review(START, transcript(["9S 7S 8H 4D 3C 7C", *others], "pass"), 0)


@pytest.mark.parametrize("scores", [(0, 0), (3, 7)])
def test_a_verdict_quotes_the_figures_that_are_listed_under_it(scores):
    view = holding("JS 2S JH 6C TD 7D", "pass, bid 3, pass", scores=scores[::-1])
    verdict = explain(view, parse_action("bid 4"))
    made, cost = re.search(r"made (\d+%).* by (\S+) points", verdict.reason).groups()
    passing, bidding = (float(re.search(r": ([-+]\d\.\d)", it)[1]) for it in verdict.figures[:2])
    assert f"made {made}" in verdict.figures[1]
    assert passing - bidding == pytest.approx(float(cost), abs=0.11)
