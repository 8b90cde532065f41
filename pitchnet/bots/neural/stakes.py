# mypy: warn-return-any=False
"""How finished hands score, and what that is worth to a side that wants to win the game."""

import numpy as np
from msgspec import Struct

from pitchnet.actions import MOON
from pitchnet.bots.neural import bits
from pitchnet.bots.neural.bits import TRUMPS, Bools, Floats, Ints, slots_for
from pitchnet.bots.neural.hands import Hands
from pitchnet.rules import Rules

NOBODY = -1
_SHARE_OF_POINTS = 0.1
"""Near the end points still count a little, so that a bot keeps trying in a decided game."""
_PIP_BLUR = (0, 0, 0, 1.2, 2, 2.7, 3.2)
"""By tricks left: the lead in pips that makes Game e times as likely."""


class Outcome(Struct, frozen=True):
    made: Bools
    scores: Ints
    winner: Ints


def card_points(hands: Hands) -> Ints:
    """By side, every point but Game, going by the tricks gathered so far."""
    rules, taken = hands.rules, hands.taken
    points = slots_for(rules).worth(taken)
    fallen = taken.sum(axis=0) & TRUMPS
    if "high" in rules.points:
        points += taken & bits.highest(fallen) != 0
    if "low" in rules.points:
        points += low_owners(hands) & bits.lowest(fallen) != 0
    return points


def low_owners(hands: Hands) -> Ints:
    """By side, the cards with which it would score Low."""
    if hands.rules.low == "taken":
        return hands.taken
    return hands.played.reshape(-1, hands.rules.sides, len(hands)).sum(axis=0)


def outcome(hands: Hands, game_side: int | None = None) -> Outcome:
    """Score finished hands. With `game_side`, score them as if that side had taken Game."""
    rules, bid = hands.rules, hands.high
    sides, bidders = np.arange(rules.sides)[:, None], hands.bidder % rules.sides
    points = card_points(hands)
    if game_side is not None:
        points += sides == game_side
    elif "game" in rules.points:
        pips = bits.pips(hands.taken)
        if rules.game_tie == "bidder":
            pips = pips * rules.sides - (sides - bidders) % rules.sides
        points += _sole_leader(pips)
    won, before = hands.of(points, bidders), hands.of(hands.scores, bidders)
    moon, smudge = bid == MOON, bid == rules.total_points + 1
    every_trick = hands.of(hands.taken, bidders) == hands.taken.sum(axis=0)
    made = (won >= np.minimum(bid, rules.total_points)) & (every_trick | ~smudge) & (bid > 0)
    own = np.where(made, np.maximum(won, bid), -bid)
    changes = np.where(sides == bidders, own, points + bid * (rules.set_bonus & ~made))
    rescued = made & (before < 0)
    changes = np.where(moon, -before * rescued * (sides == bidders), changes * (bid > 0))
    scores = hands.scores + changes
    winner = np.full_like(bid, NOBODY)
    if rules.win == "bidder-first":
        ahead = _sole_leader(scores) & (scores >= rules.target) & (bid > 0)
        winner = np.where(ahead.any(axis=0), ahead.argmax(axis=0), winner)
    winner = np.where(made & (hands.of(scores, bidders) >= rules.target), bidders, winner)
    winner = np.where(moon & ~rescued, np.where(made, bidders, 1 - bidders), winner)
    return Outcome(made, scores, winner)


def _sole_leader(by_side: Ints) -> Bools:
    leaders = by_side == by_side.max(axis=0)
    return leaders & (leaders.sum(axis=0) == 1)


def is_early(rules: Rules, scores: Ints) -> Bools:
    """Whether the end is so far off that winning points is the way to win the game."""
    return scores.max(axis=0) + 2 * rules.total_points < rules.target


def winning_chances(rules: Rules, scores: Floats | Ints) -> Floats:
    """Each side's chance of the game. A lead counts for more the fewer hands are left."""
    to_go = (rules.target - scores) / rules.total_points
    if rules.win == "made-bid":
        to_go = np.logaddexp(0, 2 * to_go - 1) / 2 + 0.6
    to_go = np.maximum(to_go, 0)
    hands_left = (to_go.min(axis=0) + to_go.mean(axis=0)) / 2 + 0.3
    odds = np.exp(np.maximum(-1.4 * (to_go - to_go.min(axis=0)) / np.sqrt(hands_left), -8))
    return odds / odds.sum(axis=0)


def payoffs(hands: Hands, game_side: int | None = None) -> Floats:
    """Each side's net points. Near the end, its change in winning chances, priced in points."""
    rules, before, result = hands.rules, hands.scores, outcome(hands, game_side)
    sides, swing = np.arange(rules.sides)[:, None], rules.total_points
    changes = result.scores - before
    points = changes - (changes.sum(axis=0) - changes) / (rules.sides - 1)
    chances = np.where(
        result.winner == NOBODY, winning_chances(rules, result.scores), result.winner == sides
    )
    now = winning_chances(rules, before)
    # What one point is worth: the slope of the race, but never so flat that a result dwarfs all.
    to_go = np.maximum(rules.target - before.max(axis=0), 0) / swing
    a_point = (now * (1 - now) + 0.04) * 1.25 / np.sqrt(to_go + 1) / swing
    priced = np.clip((chances - now) / a_point, -5 * swing, 5 * swing)
    late = priced + _SHARE_OF_POINTS * (points - priced)
    return np.where(is_early(rules, before) & (result.winner == NOBODY), points, late)


def smooth_payoffs(ended: Hands, judged: Hands) -> Floats:
    """`payoffs` for weighing a choice that was made in `judged`, with less luck in them.

    While several tricks are left nobody can foresee the pips to within a few. So a close Game is
    shared, and a pip counts a little in many rollouts in place of a lot in a few.
    """
    rules = ended.rules
    blur = _PIP_BLUR[min(judged.tricks_left, len(_PIP_BLUR) - 1)]
    if not blur or "game" not in rules.points:
        return payoffs(ended)
    odds = np.exp(bits.pips(ended.taken) / blur)
    shares = odds / odds.sum(axis=0)
    return np.sum([share * payoffs(ended, side) for side, share in enumerate(shares)], axis=0)
