# mypy: warn-return-any=False
"""What a finished hand is worth to each side. Search and training both maximise this payoff.

Early in a game the payoff is *net points*: the side's change in score, less the mean change of the
other sides. Near the end it is the change in the side's chance of winning, converted to points.
The last axis of every array runs over the hands of a batch.
"""

from typing import Final

import numpy as np

from pitchnet.bots.neural.arrays import Bools, Floats, Ints
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.hands import NOBODY, HandBatch
from pitchnet.bots.neural.simulator.scoring import HandOutcomes, score_hands
from pitchnet.rules import Rules

_SHARE_OF_POINTS: Final = 0.1
"""Near the end points still count a little, so that a bot keeps trying in a decided game."""
_MOST_HANDS_AT_STAKE: Final = 5
"""A change in the chance of winning is never priced above the points of this many hands."""
_PIP_BLUR: Final = (0, 0, 0, 1.2, 2, 2.7, 3.2)
"""By tricks left: the lead in pips that makes Game e times as likely."""


def is_early(hands: HandBatch) -> Bools:
    """Check whether the end is so far off that winning points is the way to win the game."""
    rules = hands.rules
    if rules.hands:
        return hands.hands_played + 2 < rules.hands
    return hands.scores.max(axis=0) + 2 * rules.total_points < rules.target


def winning_chances(rules: Rules, scores: Floats | Ints, hands_played: Ints | int = 0) -> Floats:
    """Estimate each side's chance of winning the game, from scores of shape (sides, hands).

    This is a softmax over the sides' distances from the target, in which a lead counts for more
    the fewer hands are left.
    """
    to_go = (rules.target - scores) / rules.total_points  # In whole hands' worth of points.
    if rules.hands:
        hands_left = np.maximum(rules.hands - hands_played, 1)
    else:
        if rules.win == "made-bid":  # Even a side at the target still has a bid to make.
            to_go = np.logaddexp(0, 2 * to_go - 1) / 2 + 0.6
        to_go = np.maximum(to_go, 0)
        hands_left = (to_go.min(axis=0) + to_go.mean(axis=0)) / 2 + 0.3
    behind_leader = to_go - to_go.min(axis=0)
    odds = np.exp(np.maximum(-1.4 * behind_leader / np.sqrt(hands_left), -8))
    return odds / odds.sum(axis=0)


def chances_after(hands: HandBatch, outcomes: HandOutcomes) -> Floats:
    """Return each side's chance of the game once these hands are scored. Shape: (sides, hands)."""
    rules = hands.rules
    was_bid = hands.high_bid > 0
    if_unfinished = winning_chances(rules, outcomes.scores, hands.hands_played + was_bid)
    has_won = outcomes.winner == np.arange(rules.sides)[:, None]
    return np.where(outcomes.winner == NOBODY, if_unfinished, has_won)


def payoffs(hands: HandBatch, game_camp: int | None = None) -> Floats:
    """Return each side's payoff from finished hands. Shape: (sides, hands).

    With `game_camp`, the hands are scored as if that camp had taken the point for Game.
    """
    rules = hands.rules
    outcomes = score_hands(hands, game_camp)
    changes = outcomes.scores - hands.scores
    net_points = changes - (changes.sum(axis=0) - changes) / (rules.sides - 1)

    chances_before = winning_chances(rules, hands.scores, hands.hands_played)
    chance_gained = chances_after(hands, outcomes) - chances_before
    limit = _MOST_HANDS_AT_STAKE * rules.total_points
    in_points = np.clip(chance_gained / _chance_per_point(hands, chances_before), -limit, limit)
    late_payoff = in_points + _SHARE_OF_POINTS * (net_points - in_points)
    return np.where(is_early(hands) & (outcomes.winner == NOBODY), net_points, late_payoff)


def _chance_per_point(hands: HandBatch, chances: Floats) -> Floats:
    """Estimate what one point adds to each side's chance of winning.

    The result has a floor, so that one hand of a nearly decided game cannot dwarf the rest.
    """
    rules = hands.rules
    hands_to_go = (rules.target - hands.scores.max(axis=0)) / rules.total_points
    if rules.hands:
        hands_to_go = rules.hands - hands.hands_played - 1
    slope = (chances * (1 - chances) + 0.04) * 1.25
    return slope / np.sqrt(np.maximum(hands_to_go, 0) + 1) / rules.total_points


def smooth_payoffs(ended: HandBatch, at_choice: HandBatch) -> Floats:
    """Return `payoffs(ended)` with less luck in them, for judging a choice made in `at_choice`.

    While several tricks are left nobody can foresee the pips to within a few. So a close Game is
    shared, and a pip counts a little in many rollouts in place of a lot in a few.
    """
    blur = _PIP_BLUR[min(at_choice.tricks_left, len(_PIP_BLUR) - 1)]
    if not blur or "game" not in ended.rules.points:
        return payoffs(ended)
    odds = np.exp(bits.pips(ended.taken) / blur)
    shares = odds / odds.sum(axis=0)
    return np.sum([share * payoffs(ended, camp) for camp, share in enumerate(shares)], axis=0)
