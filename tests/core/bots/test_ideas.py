"""An idea is given only if it is true of the position, and the rollouts bear it out."""

import random

import pytest
from msgspec.structs import replace

from pitchnet.actions import Misdeal, parse_action
from pitchnet.bots.advice import WeighedMove
from pitchnet.bots.ideas import idea_for
from pitchnet.bots.reasons import MOST_CHARS
from pitchnet.cards import SUITS
from pitchnet.rules import PRESETS
from pitchnet_client.bots import hint
from tests.support.bots import holding, views_on_turn
from tests.support.idea_checks import CLAIMS, check_idea
from tests.support.rules import any_action, random_hand, random_rules

PITCHED = "bid 2, pass, pass, pass"
CHANCES = (
    "made trick partners_trick trick_points trumps_drawn own_bid partners_bid others_bid "
    "others_set we_go_out they_go_out"
)


def any_figures(view, action, rng):
    """Figures that no rollout need ever give, so that only the position can hold an idea back."""
    return WeighedMove(
        action,
        rng.random(),
        wins=rng.random() ** 3,
        points={name: rng.choice((0.5, rng.random())) for name in view.rules.points},
        winners={card: rng.random() for card in view.cards},
        **{name: rng.random() for name in CHANCES.split()},
    )


def pairs_of_moves(hands, rng):
    """Yield (view, finished hand, one move, another), under presets and random rules."""
    for number in range(hands):
        rules = random_rules(rng) if number % 2 else rng.choice(list(PRESETS.values()))
        scores = tuple(rng.randrange(rules.target) for _ in range(rules.sides))
        states = random_hand(rules, 0, rng)[1]
        for view in views_on_turn(states, scores):
            moves = [move for move in view.legal if move != Misdeal()]
            for _ in range(0 if view.forced else 4):
                if view.hand.phase == "discard":
                    moves = [any_action(view, rng), any_action(view, rng)]
                if len(set(moves)) > 1:
                    yield view, states[-1].hand, *rng.sample(moves, 2)


def check_every_idea(hands, rng):
    """Check the ideas for pairs of moves in this many hands. Return the patterns that came up."""
    checked = set()
    for view, ended, better, worse in pairs_of_moves(hands, rng):
        options = [any_figures(view, move, rng) for move in (better, worse)]
        if idea := idea_for(view, *options, rng.choice(SUITS)):
            checked.add(check_idea(idea.words, view, ended, better, worse))
            assert len(idea.words) < MOST_CHARS - len("bid moon. ")
    return checked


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
