# mypy: warn-return-any=False
"""How finished hands score, and what that is worth to a side that wants to win the game."""

import numpy as np
from msgspec import Struct

from pitchnet.actions import MOON
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.bits import Bools, Floats, Ints, slots_for
from pitchnet.bots.neural.simulator.hands import NOBODY, Hands
from pitchnet.rules import Rules

_SHARE_OF_POINTS = 0.1
"""Near the end points still count a little, so that a bot keeps trying in a decided game."""
_PIP_BLUR = (0, 0, 0, 1.2, 2, 2.7, 3.2)
"""By tricks left: the lead in pips that makes Game e times as likely."""


class HandOutcomes(Struct, frozen=True):
    made: Bools
    scores: Ints
    winner: Ints


def card_points(hands: Hands) -> Ints:
    """By camp, every point but Game, going by the tricks gathered so far."""
    rules, taken = hands.rules, hands.taken
    slots = slots_for(rules)
    points = slots.worth(taken)
    fallen = taken.sum(axis=0)
    if "high" in rules.points:
        points += taken & slots.high(fallen) != 0
    if "low" in rules.points:
        points += low_owners(hands) & slots.low(fallen) != 0
    return points


def low_owners(hands: Hands) -> Ints:
    """By camp, the cards with which it would score Low."""
    if hands.rules.low == "taken":
        return hands.taken
    return (hands.played * (hands.camp_of(hands.seats) == hands.camps[:, None])).sum(axis=1)


def points_taken(hands: Hands, game_camp: int | None = None) -> Ints:
    """By camp, every point. With `game_camp`, as if that camp had taken Game."""
    points = card_points(hands)
    if game_camp is not None:
        return points + (hands.camps == game_camp)
    return points + takes_game(hands) if "game" in hands.rules.points else points


def takes_game(hands: Hands) -> Bools:
    """By camp, whether it has the point for Game."""
    pips, count = bits.pips(hands.taken), len(hands.taken)
    if hands.rules.game_tie == "bidder":
        pips = pips * count - (hands.camps - hands.camp_of(hands.bidder)) % count
    return _sole_leader(pips)


def outcome(hands: Hands, game_camp: int | None = None) -> HandOutcomes:
    """Score finished hands. With `game_camp`, score them as if that camp had taken Game."""
    rules, bid, bidders = hands.rules, hands.high, hands.camp_of(hands.bidder)
    points = points_taken(hands, game_camp)
    won, moon = hands.of(points, bidders), bid == MOON
    every_trick = hands.of(hands.taken, bidders) == hands.taken.sum(axis=0)
    made = (won >= np.minimum(bid, rules.total_points)) & (bid > 0)
    made &= every_trick | (bid != rules.total_points + 1)
    worth = np.where(moon, rules.moon_worth, bid)
    gain = worth if rules.pitcher_scores == "bid" else np.where(moon, worth, np.maximum(won, bid))
    defence = points * rules.defenders_score + worth * (rules.set_bonus & ~made)
    changes = np.where(hands.camps == bidders, np.where(made, gain, -worth), defence) * (bid > 0)
    if rules.partner == "called":
        changes = np.take_along_axis(changes, hands.camp_of(hands.seats), 0)
    if not rules.moon or rules.moon_worth:
        return HandOutcomes(
            made, hands.scores + changes, _winner(hands, hands.scores + changes, made)
        )
    # This moon ends the game, unless it only brings a score below zero up to zero.
    rescued = made & (hands.of(hands.scores, bidders) < 0)
    rescue = -hands.scores * rescued * (hands.camps == bidders)
    scores = hands.scores + np.where(moon, rescue, changes)
    ended = np.where(made, bidders, 1 - bidders)
    return HandOutcomes(
        made, scores, np.where(moon & ~rescued, ended, _winner(hands, scores, made))
    )


def _winner(hands: Hands, scores: Ints, made: Bools) -> Ints:
    rules, pitchers, played = hands.rules, hands.side_of(hands.bidder), hands.high > 0
    if rules.hands:
        ahead = _sole_leader(scores) & (hands.hands_played + 1 >= rules.hands)
    else:
        ahead = _sole_leader(scores) & (scores >= rules.target) & (rules.win != "made-bid")
    winner = np.where(ahead.any(axis=0) & played, ahead.argmax(axis=0), NOBODY)
    if not rules.hands and rules.win != "highest":
        for side in np.where(hands.partner == NOBODY, pitchers, hands.partner), pitchers:
            winner = np.where(made & (hands.of(scores, side) >= rules.target), side, winner)
    if rules.lose_at:
        lost = played & ~made & (hands.of(scores, pitchers) <= rules.lose_at)
        winner = np.where(lost, 1 - pitchers, winner)
    return winner


def _sole_leader(by_side: Ints) -> Bools:
    leaders = by_side == by_side.max(axis=0)
    return leaders & (leaders.sum(axis=0) == 1)


def is_early(hands: Hands) -> Bools:
    """Whether the end is so far off that winning points is the way to win the game."""
    rules = hands.rules
    if rules.hands:
        return hands.hands_played + 2 < rules.hands
    return hands.scores.max(axis=0) + 2 * rules.total_points < rules.target


def winning_chances(rules: Rules, scores: Floats | Ints, hands_played: Ints | int = 0) -> Floats:
    """Each side's chance of the game. A lead counts for more the fewer hands are left."""
    to_go = (rules.target - scores) / rules.total_points
    if rules.hands:
        hands_left = np.maximum(rules.hands - hands_played, 1)
    else:
        if rules.win == "made-bid":
            to_go = np.logaddexp(0, 2 * to_go - 1) / 2 + 0.6
        to_go = np.maximum(to_go, 0)
        hands_left = (to_go.min(axis=0) + to_go.mean(axis=0)) / 2 + 0.3
    odds = np.exp(np.maximum(-1.4 * (to_go - to_go.min(axis=0)) / np.sqrt(hands_left), -8))
    return odds / odds.sum(axis=0)


def chances_after(hands: Hands, result: HandOutcomes) -> Floats:
    """Each side's chance of the game, once these hands are scored."""
    rules = hands.rules
    going_on = winning_chances(rules, result.scores, hands.hands_played + (hands.high > 0))
    won = result.winner == np.arange(rules.sides)[:, None]
    return np.where(result.winner == NOBODY, going_on, won)


def payoffs(hands: Hands, game_camp: int | None = None) -> Floats:
    """Each side's net points. Near the end, its change in winning chances, priced in points."""
    rules, before, result = hands.rules, hands.scores, outcome(hands, game_camp)
    changes, swing = result.scores - before, rules.total_points
    points = changes - (changes.sum(axis=0) - changes) / (rules.sides - 1)
    chances = chances_after(hands, result)
    now = winning_chances(rules, before, hands.hands_played)
    # What one point is worth: the slope of the race, but never so flat that a result dwarfs all.
    to_go = (rules.target - before.max(axis=0)) / swing
    if rules.hands:
        to_go = rules.hands - hands.hands_played - 1
    a_point = (now * (1 - now) + 0.04) * 1.25 / np.sqrt(np.maximum(to_go, 0) + 1) / swing
    priced = np.clip((chances - now) / a_point, -5 * swing, 5 * swing)
    late = priced + _SHARE_OF_POINTS * (points - priced)
    return np.where(is_early(hands) & (result.winner == NOBODY), points, late)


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
    return np.sum([share * payoffs(ended, camp) for camp, share in enumerate(shares)], axis=0)
