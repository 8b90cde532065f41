"""Scoring a hand: who took each point, whether the bid was made, and who has won the game.

The points are High, Low, Jack, Game and any others that the rules list. Game goes to the camp that
took the most pips. Bidders who fall short of their bid are *set*, and lose its worth.
"""

from msgspec import Struct
from msgspec.structs import replace

from pitchnet.actions import MOON
from pitchnet.cards import Card
from pitchnet.engine.hand import Hand
from pitchnet.rules import POINTS


class Award(Struct, frozen=True):
    """Who gets one point, and through which card.

    `side` is the camp that scores the point. `played_by` is the seat that played `card`, and
    `taken_by` the seat that took its trick. All are None if nobody has the point. Game lies on no
    one card, so its award has only a `side`.
    """

    side: int | None = None
    card: Card | None = None
    played_by: int | None = None
    taken_by: int | None = None


class HandResult(Struct, frozen=True):
    """A finished hand with its scoring. `taken` and `scores` are indexed by side."""

    hand: Hand
    """The finished hand. It was thrown in if `hand.auction.bidder` is None."""
    awards: dict[str, Award]
    """Who got each point, by the point's name."""
    taken: tuple[int, ...]
    """The worth of the points that each side's camp took."""
    made: bool
    """Whether the bidders made their bid."""
    scores: tuple[int, ...]
    """The scores after this hand."""
    winner: int | None
    """The side that won the game with this hand, or None if the game goes on."""
    gain: int = 0
    """What the hand added to the pitcher's score. It is negative if the bidders were set."""


def pips_by_side(hand: Hand) -> tuple[int, ...]:
    """Return, for each side, the pips in the tricks that its camp has taken."""
    pips = [0] * hand.rules.sides
    for trick in hand.tricks:
        pips[hand.camp_of(trick.winner)] += sum(card.pips for _, card in trick.plays)
    return tuple(pips[camp] for camp in _camp_by_side(hand))


def _camp_by_side(hand: Hand) -> list[int]:
    # Each side has the number of its first seat.
    return [hand.camp_of(side) for side in range(hand.rules.sides)]


def awards(hand: Hand) -> dict[str, Award]:
    """Return who has each point of the rules, by name, counting only finished tricks."""
    rules = hand.rules
    if hand.trump is None:
        return dict.fromkeys(rules.points, Award())
    trumps = hand.trumps
    by_trump = {
        card: Award(hand.camp_of(trick.winner), card, seat, trick.winner)
        for trick in hand.tricks
        for seat, card in trick.plays
        if card in trumps
    }
    by_name = {name: by_trump.get(card, Award()) for name, card in trumps.point_cards.items()}
    by_name["game"] = Award(_game_point_winner(hand))
    if by_trump:
        by_name["high"] = by_trump[max(by_trump, key=trumps.power)]
    lowest = trumps.low_among(by_trump)
    if lowest is not None:
        low = by_trump[lowest]
        if rules.low == "held" and low.played_by is not None:
            low = replace(low, side=hand.camp_of(low.played_by))
        by_name["low"] = low
    return {name: by_name.get(name, Award()) for name in rules.points}


def _game_point_winner(hand: Hand) -> int | None:
    """Return the camp with the most pips, or None for a tie that the rules do not break."""
    pips = pips_by_side(hand)
    leaders = [camp for camp in hand.camps if pips[camp] == max(pips)]
    return leaders[0] if len(leaders) == 1 or hand.rules.game_tie == "bidder" else None


def score_hand(hand: Hand, scores: tuple[int, ...], hands_played: int = 0) -> HandResult:
    """Score a hand that is over, given the scores and the number of hands scored before it."""
    rules = hand.rules
    bid = hand.auction.high
    points = awards(hand)
    taken = tuple(
        sum(POINTS[name].worth for name, award in points.items() if award.side == camp)
        for camp in _camp_by_side(hand)
    )
    if bid is None:
        return HandResult(hand, points, taken, made=False, scores=scores, winner=None)
    bidders = hand.camp_of(hand.pitcher)
    made = _is_made(hand, bid, taken[bidders])
    stakes_the_game = bid == MOON and not rules.moon_worth
    if not stakes_the_game:
        changes = _score_changes(hand, rules.worth_of(bid), taken, made)
    elif made and scores[bidders] < 0:
        # A moon only brings a negative score up to zero.
        changes = [-score if side == bidders else 0 for side, score in enumerate(scores)]
    else:
        defenders = 1 - bidders  # Such a moon is allowed only with two sides.
        return HandResult(hand, points, taken, made, scores, bidders if made else defenders)
    after = tuple(score + change for score, change in zip(scores, changes, strict=True))
    winner = _winner(hand, after, made, hands_played)
    return HandResult(hand, points, taken, made, after, winner, changes[bidders])


def _is_made(hand: Hand, bid: int, taken: int) -> bool:
    """Return whether a bid was made. A moon needs every point, and a smudge every trick too."""
    total = hand.rules.total_points
    if bid <= total:
        return taken >= bid
    takers = {hand.camp_of(trick.winner) for trick in hand.tricks}
    return taken == total and (bid == MOON or takers == {hand.camp_of(hand.pitcher)})


def _score_changes(hand: Hand, worth: int, taken: tuple[int, ...], made: bool) -> list[int]:
    """Return what each side adds to its score, after a bid of this worth."""
    rules = hand.rules
    bidders = hand.camp_of(hand.pitcher)
    is_smudge_or_moon = hand.auction.high not in range(rules.total_points + 1)
    if not made:
        gain = -worth
    elif rules.pitcher_scores == "bid" or is_smudge_or_moon:
        gain = worth
    else:
        gain = taken[bidders]
    bonus = worth if rules.set_bonus and not made else 0
    changes = []
    for camp in _camp_by_side(hand):
        if camp == bidders:
            changes.append(gain)
        elif rules.defenders_score:
            changes.append(bonus + taken[camp])
        else:
            changes.append(bonus)
    return changes


def _winner(hand: Hand, scores: tuple[int, ...], made: bool, hands_before: int) -> int | None:
    """Return the side that has won the game with these new scores, or None if it goes on."""
    rules = hand.rules
    best = max(scores)
    leader = scores.index(best) if scores.count(best) == 1 else None
    bidding_sides = [rules.side_of(seat) for seat in hand.seats_with(hand.pitcher)]
    pitchers_side = bidding_sides[0]
    if rules.lose_at and not made and scores[pitchers_side] <= rules.lose_at:
        return 1 - pitchers_side  # `lose_at` is allowed only with two sides.
    if rules.hands:
        return leader if hands_before + 1 >= rules.hands else None
    at_target = [side for side in bidding_sides if scores[side] >= rules.target]
    if made and at_target and rules.win != "highest":
        return at_target[0]
    return leader if rules.win != "made-bid" and best >= rules.target else None
