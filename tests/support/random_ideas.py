"""Asks for the ideas behind random pairs of moves, and checks each against its position."""

from pitchnet.actions import Misdeal
from pitchnet.bots.advice import WeighedMove
from pitchnet.bots.ideas import idea_for
from pitchnet.bots.reasons import MOST_CHARS
from pitchnet.cards import SUITS
from pitchnet.rules import PRESETS
from tests.support.bots import views_on_turn
from tests.support.idea_checks import check_idea
from tests.support.rules import any_action, random_hand, random_rules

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
