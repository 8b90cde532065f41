"""Who took each point, and what that does to the score."""

from msgspec import Struct
from msgspec.structs import replace

from pitchnet.actions import MOON
from pitchnet.cards import Card
from pitchnet.engine.hand import Hand
from pitchnet.rules import POINTS


class Award(Struct, frozen=True):
    """Where one point stands. `side` is a camp, or None if nobody has it. Game has no card."""

    side: int | None = None
    card: Card | None = None
    played_by: int | None = None
    taken_by: int | None = None


class HandResult(Struct, frozen=True):
    hand: Hand
    """The finished hand. It was thrown in if `hand.auction.bidder` is None."""
    awards: dict[str, Award]
    taken: tuple[int, ...]
    """The worth of the points that each side's camp took."""
    made: bool
    scores: tuple[int, ...]
    """The scores after this hand."""
    winner: int | None
    gain: int = 0
    """What the hand added to the pitcher's score: below 0 for a set."""


def pips_by_side(hand: Hand) -> tuple[int, ...]:
    """The pips that each side's camp has taken."""
    pips = [0] * hand.rules.sides
    for trick in hand.tricks:
        pips[hand.camp_of(trick.winner)] += sum(card.pips for _, card in trick.plays)
    return tuple(pips[camp] for camp in _camp_by_side(hand))


def _camp_by_side(hand: Hand) -> list[int]:
    # Each side has the number of its first seat.
    return [hand.camp_of(side) for side in range(hand.rules.sides)]


def awards(hand: Hand) -> dict[str, Award]:
    """Each listed point, going by the tricks gathered so far."""
    rules = hand.rules
    if hand.trump is None:
        return dict.fromkeys(rules.points, Award())
    trumps = hand.trumps
    fallen = {
        card: Award(hand.camp_of(trick.winner), card, seat, trick.winner)
        for trick in hand.tricks
        for seat, card in trick.plays
        if card in trumps
    }
    found = {name: fallen.get(card, Award()) for name, card in trumps.point_cards.items()}
    found["game"] = Award(_game_side(hand))
    if fallen:
        found["high"] = fallen[max(fallen, key=trumps.power)]
    if (lowest := trumps.low_among(fallen)) is not None:
        found["low"] = low = fallen[lowest]
        if rules.low == "held" and low.played_by is not None:
            found["low"] = replace(low, side=hand.camp_of(low.played_by))
    return {name: found.get(name, Award()) for name in rules.points}


def _game_side(hand: Hand) -> int | None:
    pips = pips_by_side(hand)
    leaders = [camp for camp in hand.camps if pips[camp] == max(pips)]
    return leaders[0] if len(leaders) == 1 or hand.rules.game_tie == "bidder" else None


def score_hand(hand: Hand, scores: tuple[int, ...], hands_played: int = 0) -> HandResult:
    """Score a hand that is over. `hands_played` counts the hands scored before it."""
    rules, points, bid = hand.rules, awards(hand), hand.auction.high
    taken = tuple(
        sum(POINTS[name].worth for name, award in points.items() if award.side == camp)
        for camp in _camp_by_side(hand)
    )
    if bid is None:
        return HandResult(hand, points, taken, False, scores, None)
    bidders = hand.camp_of(hand.pitcher)
    made = _is_made(hand, bid, taken[bidders])
    if bid != MOON or rules.moon_worth:
        changes = _changes(hand, rules.worth_of(bid), taken, made)
    elif made and scores[bidders] < 0:
        changes = [-score if side == bidders else 0 for side, score in enumerate(scores)]
    else:
        return HandResult(hand, points, taken, made, scores, bidders if made else 1 - bidders)
    after = tuple(score + change for score, change in zip(scores, changes, strict=True))
    winner = _winner(hand, after, made, hands_played)
    return HandResult(hand, points, taken, made, after, winner, changes[bidders])


def _is_made(hand: Hand, bid: int, taken: int) -> bool:
    total = hand.rules.total_points
    if bid <= total:
        return taken >= bid
    takers = {hand.camp_of(trick.winner) for trick in hand.tricks}
    return taken == total and (bid == MOON or takers == {hand.camp_of(hand.pitcher)})


def _changes(hand: Hand, worth: int, taken: tuple[int, ...], made: bool) -> list[int]:
    """What each side adds to its score, after a bid of this worth."""
    rules, bidders = hand.rules, hand.camp_of(hand.pitcher)
    if not made:
        gain = -worth
    elif rules.pitcher_scores == "bid" or hand.auction.high not in range(rules.total_points + 1):
        gain = worth
    else:
        gain = taken[bidders]
    bonus = worth if rules.set_bonus and not made else 0
    return [
        gain if camp == bidders else bonus + (taken[camp] if rules.defenders_score else 0)
        for camp in _camp_by_side(hand)
    ]


def _winner(hand: Hand, scores: tuple[int, ...], made: bool, hands_before: int) -> int | None:
    rules, best = hand.rules, max(scores)
    bidders = [rules.side_of(seat) for seat in hand.seats_with(hand.pitcher)]
    leader = scores.index(best) if scores.count(best) == 1 else None
    if rules.lose_at and not made and scores[bidders[0]] <= rules.lose_at:
        return 1 - bidders[0]
    if rules.hands:
        return leader if hands_before + 1 >= rules.hands else None
    out = [side for side in bidders if scores[side] >= rules.target]
    if made and out and rules.win != "highest":
        return out[0]
    return leader if rules.win != "made-bid" and best >= rules.target else None
