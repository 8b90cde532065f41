# mypy: warn-return-any=False
"""Scores a batch of simulated hands, as the engine scores one.

The last axis of every array runs over the hands. Sets of cards are bit masks, and multiplying by
booleans keeps a value in the hands where they are true.
"""

import numpy as np
from msgspec import Struct

from pitchnet.actions import MOON
from pitchnet.bots.neural.arrays import Bools, Ints
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.hands import NOBODY, HandBatch
from pitchnet.bots.neural.simulator.slots import slots_for


class HandOutcomes(Struct, frozen=True):
    """The result of each finished hand in a batch."""

    made: Bools
    """Whether the bid was made."""
    scores: Ints
    """(sides, hands): the game's scores after the hand."""
    winner: Ints
    """The side that has now won the game, or `NOBODY`."""


def card_points(hands: HandBatch) -> Ints:
    """Count each camp's points but Game, in the tricks finished so far. Shape: (camps, hands)."""
    rules = hands.rules
    slots = slots_for(rules)
    points = slots.worth(hands.taken)
    all_taken = hands.taken.sum(axis=0)
    if "high" in rules.points:
        points += hands.taken & slots.high(all_taken) != 0
    if "low" in rules.points:
        points += cards_for_low(hands) & slots.low(all_taken) != 0
    return points


def cards_for_low(hands: HandBatch) -> Ints:
    """Return the cards with which each camp can score Low: those that it took, or that it played.

    The rules say which. Shape: (camps, hands).
    """
    if hands.rules.low == "taken":
        return hands.taken
    in_camp = hands.camp_of(hands.seats) == hands.camps[:, None]  # (camps, seats, hands)
    return (hands.played * in_camp).sum(axis=1)


def takes_game(hands: HandBatch) -> Bools:
    """Check whether each camp has the point for Game. Shape: (camps, hands)."""
    pips = bits.pips(hands.taken)
    if hands.rules.game_tie == "bidder":
        # A tie goes to the first camp clockwise from the bidder's.
        camp_count = len(hands.taken)
        after_bidder = (hands.camps - hands.camp_of(hands.bidder)) % camp_count
        pips = pips * camp_count - after_bidder
    return _sole_leader(pips)


def score_hands(hands: HandBatch, game_camp: int | None = None) -> HandOutcomes:
    """Score finished hands. With `game_camp`, score them as if that camp had taken Game."""
    rules = hands.rules
    points = _points_taken(hands, game_camp)
    made = _is_made(hands, points)
    changes = _score_changes(hands, points, made)
    if not rules.moon or rules.moon_worth:
        scores = hands.scores + changes
        return HandOutcomes(made, scores, _winner(hands, scores, made))

    # A moon with no worth in points ends the game, unless it only lifts a score up to zero.
    is_moon = hands.high_bid == MOON
    bidders = hands.camp_of(hands.bidder)
    rescued = made & (hands.pick(hands.scores, bidders) < 0)
    lift_to_zero = -hands.scores * rescued * (hands.camps == bidders)
    scores = hands.scores + np.where(is_moon, lift_to_zero, changes)
    moon_winner = np.where(made, bidders, 1 - bidders)
    winner = np.where(is_moon & ~rescued, moon_winner, _winner(hands, scores, made))
    return HandOutcomes(made, scores, winner)


def _points_taken(hands: HandBatch, game_camp: int | None) -> Ints:
    points = card_points(hands)
    if game_camp is not None:
        return points + (hands.camps == game_camp)
    return points + takes_game(hands) if "game" in hands.rules.points else points


def _is_made(hands: HandBatch, points: Ints) -> Bools:
    bid = hands.high_bid
    total_points = hands.rules.total_points
    bidders = hands.camp_of(hands.bidder)
    has_enough = hands.pick(points, bidders) >= np.minimum(bid, total_points)
    is_smudge = bid == total_points + 1
    took_every_trick = hands.pick(hands.taken, bidders) == hands.taken.sum(axis=0)
    return (bid > 0) & has_enough & (took_every_trick | ~is_smudge)


def _score_changes(hands: HandBatch, points: Ints, made: Bools) -> Ints:
    """Return what each side's score changes by. Shape: (sides, hands)."""
    rules = hands.rules
    bid = hands.high_bid
    bidders = hands.camp_of(hands.bidder)
    is_moon = bid == MOON
    stake = np.where(is_moon, rules.moon_worth, bid)
    if rules.pitcher_scores == "bid":
        prize = stake
    else:
        prize = np.where(is_moon, stake, np.maximum(hands.pick(points, bidders), bid))
    bidders_change = np.where(made, prize, -stake)
    defenders_change = points * rules.defenders_score + stake * (rules.set_bonus & ~made)
    by_camp = np.where(hands.camps == bidders, bidders_change, defenders_change) * (bid > 0)
    if rules.partner == "called":  # Each seat is a side of its own.
        return np.take_along_axis(by_camp, hands.camp_of(hands.seats), 0)
    return by_camp


def _winner(hands: HandBatch, scores: Ints, made: Bools) -> Ints:
    """Return the side that has won the game with these scores, or `NOBODY`."""
    rules = hands.rules
    pitchers = hands.side_of(hands.bidder)
    was_bid = hands.high_bid > 0
    if rules.hands:
        wins = _sole_leader(scores) & (hands.hands_played + 1 >= rules.hands)
    else:
        wins = _sole_leader(scores) & (scores >= rules.target) & (rules.win != "made-bid")
    winner = np.where(wins.any(axis=0) & was_bid, wins.argmax(axis=0), NOBODY)
    if not rules.hands and rules.win != "highest":
        # Bidders go out first. The pitcher comes last here, so as to override a called partner.
        partners = np.where(hands.partner == NOBODY, pitchers, hands.partner)
        for side in partners, pitchers:
            winner = np.where(made & (hands.pick(scores, side) >= rules.target), side, winner)
    if rules.lose_at:
        lost = was_bid & ~made & (hands.pick(scores, pitchers) <= rules.lose_at)
        winner = np.where(lost, 1 - pitchers, winner)
    return winner


def _sole_leader(values: Ints) -> Bools:
    """Mark the row with the highest value in each hand, unless it is tied."""
    leaders = values == values.max(axis=0)
    return leaders & (leaders.sum(axis=0) == 1)
