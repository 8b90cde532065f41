"""Who took each point, and what that does to the score."""

from msgspec import Struct

from pitchnet.actions import MOON
from pitchnet.cards import Card
from pitchnet.engine.hand import Hand
from pitchnet.rules import POINTS, Rules


class Award(Struct, frozen=True):
    """Where one point stands. Game has no card, and a point that nobody has has no side."""

    side: int | None = None
    card: Card | None = None
    played_by: int | None = None
    taken_by: int | None = None


class HandResult(Struct, frozen=True):
    hand: Hand
    """The finished hand. It was thrown in if `hand.auction.bidder` is None."""
    awards: dict[str, Award]
    taken: tuple[int, ...]
    """The worth of the points that each side took."""
    made: bool
    scores: tuple[int, ...]
    """The scores after this hand."""
    winner: int | None


def pips_by_side(hand: Hand) -> tuple[int, ...]:
    pips = [0] * hand.rules.sides
    for trick in hand.tricks:
        pips[hand.rules.side_of(trick.winner)] += sum(card.pips for _, card in trick.plays)
    return tuple(pips)


def awards(hand: Hand) -> dict[str, Award]:
    """Each listed point, going by the tricks gathered so far."""
    rules = hand.rules
    if hand.trump is None:
        return dict.fromkeys(rules.points, Award())
    trumps = hand.trumps
    fallen = {
        card: Award(rules.side_of(trick.winner), card, seat, trick.winner)
        for trick in hand.tricks
        for seat, card in trick.plays
        if card in trumps
    }
    found = {name: fallen.get(card, Award()) for name, card in trumps.point_cards.items()}
    found["game"] = Award(_game_side(hand))
    if fallen:
        found["high"] = fallen[max(fallen, key=trumps.power)]
        found["low"] = low = fallen[min(fallen, key=trumps.power)]
        if rules.low == "held" and low.played_by is not None:
            found["low"] = Award(
                rules.side_of(low.played_by), low.card, low.played_by, low.taken_by
            )
    return {name: found.get(name, Award()) for name in rules.points}


def _game_side(hand: Hand) -> int | None:
    rules, pips = hand.rules, pips_by_side(hand)
    sides = rules.sides_from(hand.pitcher)
    leaders = [side for side in sides if pips[side] == max(pips)]
    return leaders[0] if len(leaders) == 1 or rules.game_tie == "bidder" else None


def score_hand(hand: Hand, scores: tuple[int, ...]) -> HandResult:
    """Score a hand that is over."""
    rules, points, bid = hand.rules, awards(hand), hand.auction.high
    taken = tuple(
        sum(POINTS[name].worth for name, award in points.items() if award.side == side)
        for side in range(rules.sides)
    )
    if bid is None:
        return HandResult(hand, points, taken, False, scores, None)
    bidders = rules.side_of(hand.pitcher)
    swept = taken[bidders] == rules.total_points
    changes = list(taken)
    if bid == MOON:
        if not swept or scores[bidders] >= 0:
            winner = bidders if swept else 1 - bidders
            return HandResult(hand, points, taken, swept, scores, winner)
        made, changes = True, [0, 0]
        changes[bidders] = -scores[bidders]
    elif bid > rules.total_points:
        made = swept and all(rules.side_of(trick.winner) == bidders for trick in hand.tricks)
        changes[bidders] = bid
    else:
        made = taken[bidders] >= bid
    if not made:
        changes = [change + bid * rules.set_bonus for change in changes]
        changes[bidders] = -bid
    after = tuple(score + change for score, change in zip(scores, changes, strict=True))
    return HandResult(hand, points, taken, made, after, _winner(rules, after, bidders, made))


def _winner(rules: Rules, scores: tuple[int, ...], bidders: int, made: bool) -> int | None:
    if made and scores[bidders] >= rules.target:
        return bidders
    best = max(scores)
    if rules.win == "bidder-first" and best >= rules.target and scores.count(best) == 1:
        return scores.index(best)
    return None
