"""An idea is given only if it is true of the position, and the rollouts bear it out."""

import random

import pytest
from msgspec.structs import replace

from pitchnet.actions import parse_action
from pitchnet.bots.advice import WeighedMove
from pitchnet.bots.ideas import idea_for
from pitchnet_client.bots import hint
from tests.support.bots import holding
from tests.support.idea_checks import CLAIMS
from tests.support.random_ideas import any_figures, check_every_idea, pairs_of_moves

PITCHED = "bid 2, pass, pass, pass"


def test_no_idea_is_false_of_the_position_whatever_the_rollouts_say():
    assert len(check_every_idea(150, random.Random(1))) > 0.85 * len(CLAIMS)


def test_no_idea_is_given_where_the_rollouts_of_two_cards_are_the_same():
    rng = random.Random(2)
    for view, _, better, worse in pairs_of_moves(40, rng):
        if view.hand.phase != "bid":
            option = replace(any_figures(view, better, rng), winners={})
            assert idea_for(view, option, replace(option, action=worse)) is None


def test_the_idea_follows_the_point_that_separates_the_cards():
    view = holding("TS 2S 8S 9H 8H 3C", f"{PITCHED}, play AS")
    level = dict.fromkeys(view.rules.points, 0.2)

    def words(worse, **gains):
        better = WeighedMove(parse_action("play 8S"), 1, points=level | gains, trick_points=0.5)
        idea = idea_for(view, better, WeighedMove(parse_action(f"play {worse}"), 0, points=level))
        return idea and idea.words

    assert words("TS", game=0.6).lower() == "don't drop your ten under their a♠."
    assert words("2S", low=0.6) == "Save Low: don't drop your 2♠ under their A♠."
    assert words("TS", jack=0.9, game=0.3) is None


@pytest.mark.parametrize(
    ("cards", "after", "scores", "begins"),
    [
        ("TC 7C 9H 8H 4D 3D", f"{PITCHED}, play AC", None, "Don't drop your ten under their A♣."),
        ("TH 7C 9H 8H 4D 3D", f"{PITCHED}, play AS, play 4S", None, "Give your partner the ten."),
        ("2S 8S 7C 9H 8H 3C", f"{PITCHED}, play AS", None, "Save Low: don't drop your 2♠"),
        ("AS KS 6S 7C 9H 3D", PITCHED, None, "Draw their trumps"),
        ("KS 9S 3S 4D 6H 7C", "pass, pass, bid 2", (10, 6), "Bid to stop them going out."),
        ("QS 9S 3S 4D 6H 7C", "pass, bid 3, pass", None, "Your partner has the bid"),
    ],
)
def test_a_hint_begins_as_a_card_player_would(cards, after, scores, begins):
    found = hint(holding(cards, after, scores=scores))
    assert found.reason.startswith(begins) and found.idea
