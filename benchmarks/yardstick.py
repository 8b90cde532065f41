"""A competent rule-of-thumb player of four-point Pitch, kept only to measure the bots against.

It shares no logic with the `easy` bot, and no network is trained against it. Published figures
depend on its exact play. Run as a program, it speaks the bot protocol: `exec:python -m
benchmarks.yardstick`.
"""

import sys

from pitchnet.actions import Action, Bid, Discard, NameTrump, Pass, Play
from pitchnet.bots.protocol import read_request, write_answer
from pitchnet.cards import RANKS, SUITS, Card
from pitchnet.engine import View

_HIGH = {"A": 1.0, "K": 0.75, "Q": 0.55, "J": 0.4, "T": 0.25}
"""The chance of scoring High, by the rank of the best trump held."""
_LOW = {"2": 0.85, "3": 0.7, "4": 0.55, "5": 0.45}
"""The chance of scoring Low, by the rank of the lowest trump held."""

_VALUABLE = 9
"""The `_risk` from which a trump is worth saving from the other side."""


def _rank(card: Card) -> int:
    return RANKS.index(card.rank)


def _suit_value(cards: list[Card], suit: str) -> float:
    """Estimate the points to be taken with this suit as trump: High, Low, Jack and Game."""
    ranks = [card.rank for card in sorted(cards, key=_rank) if card.suit == suit]
    if not ranks:
        return 0.0
    length = len(ranks)
    faces = sum(rank in "AKQ" for rank in ranks)
    high = _HIGH.get(ranks[-1], 0.15)
    low = min(0.95, _LOW.get(ranks[0], 0.35) * min(1, 0.55 + 0.15 * length) + 0.1 * faces)
    jack = min(1, 0.35 + 0.2 * length + 0.1 * faces) if "J" in ranks else 0.12 + 0.07 * faces
    side_winners = sum(card.rank in "AK" for card in cards if card.suit != suit)
    ten = 0.1 if "T" in ranks else 0
    game = min(0.95, 0.2 + 0.13 * length + 0.07 * faces + ten + 0.04 * side_winners)
    return high + low + jack + game


class Yardstick:
    """The rule-of-thumb player, with the interface of a bot."""

    def choose(self, view: View) -> Action:
        """Return the action to take in this position."""
        cards = list(view.cards)
        suit = view.hand.trump or max(SUITS, key=lambda suit: _suit_value(cards, suit))
        if view.forced is not None:
            return view.forced
        if view.hand.phase == "bid":
            return _bid(view, _suit_value(cards, suit))
        if view.hand.phase == "trump":
            return NameTrump(suit)
        if view.hand.phase == "discard":
            return Discard(tuple(card for card in cards if card.suit != suit and card.rank != "A"))
        legal = sorted((play.card for play in view.legal if isinstance(play, Play)), key=_rank)
        if view.hand.trick:
            return Play(_follow(view, legal, suit))
        return Play(_lead(view, legal, suit))

    def close(self) -> None:
        """Do nothing, since this bot holds no resources."""
        pass


def _highest_bid_for(value: float) -> int:
    """Return the most that cards of this value are worth bidding, or 0 for no bid."""
    for bid, least_value in ((4, 3.7), (3, 2.75), (2, 1.95)):
        if value >= least_value:
            return bid
    return 0


def _bid(view: View, value: float) -> Action:
    """Bid or pass, with cards whose best suit has this value."""
    auction = view.hand.auction
    bids = [action.value for action in view.legal if isinstance(action, Bid)]
    if Pass() not in view.legal:
        return Bid(bids[0])
    most = _highest_bid_for(value)
    if not bids or most < bids[0]:
        return Pass()
    is_dealer = view.seat == auction.dealer
    partner_has_the_bid = auction.bidder is not None and _is_our_side(view, auction.bidder)
    if partner_has_the_bid and (is_dealer or value < 3.2):
        return Pass()
    return Bid(bids[0] if is_dealer or value < most + 0.1 else most)


def _is_our_side(view: View, seat: int) -> bool:
    return view.rules.side_of(seat) == view.rules.side_of(view.seat)


def _is_top(view: View, card: Card) -> bool:
    """Return whether every higher card of this card's suit is ours or has been played."""
    known = {*view.cards, *view.hand.played}
    return all(Card(card + step) in known for step in range(1, len(RANKS) - _rank(card)))


def _risk(view: View, card: Card, trump: str) -> float:
    """Estimate, in pips, what the other side gains by taking this card."""
    if card.suit != trump:
        return card.pips
    known = (*view.hand.played, *view.cards)
    may_be_low = not any(other.suit == trump and other < card for other in known)
    as_jack = 20 if card.rank == "J" else 0
    as_low = max(0, 18 - 3 * _rank(card)) if may_be_low else 0
    return card.pips + as_jack + as_low


def _lead(view: View, legal: list[Card], trump: str) -> Card:
    """Choose a card to lead. `legal` is sorted by rank, lowest first."""
    trumps = [card for card in legal if card.suit == trump]
    plain = [card for card in legal if card.suit != trump]
    if trumps:
        if _is_top(view, trumps[-1]):
            return trumps[-1]
        can_draw_trumps = _is_our_side(view, view.hand.pitcher) and trumps[-1].rank in "KQ"
        if not view.hand.tricks or not plain or can_draw_trumps:
            safe = [card for card in trumps if card.rank not in "JT"]
            return (safe or trumps)[-1]
    tops = [card for card in plain if _is_top(view, card) and card.rank != "T"]
    return tops[-1] if tops else min(plain, key=lambda card: card.pips)


def _follow(view: View, legal: list[Card], trump: str) -> Card:
    """Choose a card for a trick that has been led. `legal` is sorted by rank, lowest first."""
    hand = view.hand
    is_last = len(hand.trick) == view.rules.players - 1
    taker = hand.taker(hand.trick)
    best = dict(hand.trick)[taker]

    def risk(card: Card) -> float:
        return _risk(view, card, trump)

    def cost(card: Card) -> float:
        return risk(card) + (6 + _rank(card) / 2 if card.suit == trump else 0)

    def needs_saving(card: Card) -> bool:
        return risk(card) >= _VALUABLE and not _is_top(view, card)

    best_should_hold = best.suit == trump and (_is_top(view, best) or best.rank in "KQ")
    if _is_our_side(view, taker) and (is_last or best_should_hold):
        # The trick is our partner's, so give it the most valuable card that we can spare.
        spare = [card for card in legal if card.suit != trump or needs_saving(card)]
        return max(spare, key=risk) if spare else legal[0]
    winners = [card for card in legal if hand.taker((*hand.trick, (view.seat, card))) == view.seat]
    if winners:
        choose_winner = _win_from_last_seat if is_last else _win_from_earlier_seat
        winner = choose_winner(view, winners, trump)
        if winner is not None:
            return winner
    return min(legal, key=cost)


def _at_stake(view: View, trump: str) -> float:
    return sum(_risk(view, card, trump) for _, card in view.hand.trick)


def _win_from_last_seat(view: View, winners: list[Card], trump: str) -> Card | None:
    """Choose a card that takes the trick, or None if the trick is not worth a trump."""

    def gain(card: Card) -> float:
        saved = 0 if _is_top(view, card) else _risk(view, card, trump)
        return saved - _rank(card) / 4

    card = max(winners, key=gain)
    if card.suit != trump or _risk(view, card, trump) >= _VALUABLE or _at_stake(view, trump) >= 4:
        return card
    return None


def _win_from_earlier_seat(view: View, winners: list[Card], trump: str) -> Card | None:
    """Choose a card that heads the trick while others are still to play, or None to play low."""
    hand = view.hand
    is_rich_trick = _at_stake(view, trump) >= 10
    trumps = [card for card in winners if card.suit == trump]
    sure = [card for card in trumps if _is_top(view, card)]
    if sure and (is_rich_trick or hand.led == trump):
        return max(sure, key=lambda card: _risk(view, card, trump))
    if is_rich_trick:
        return max(winners, key=lambda card: (card.suit == trump, _rank(card)))
    # With only one player to come, trumping a plain suit is a fair chance to save a point.
    valuable = [card for card in trumps if _risk(view, card, trump) >= _VALUABLE]
    if valuable and hand.led != trump and len(hand.trick) == view.rules.players - 2:
        return valuable[0]
    cheap = [card for card in winners if card.suit != trump and card.rank != "T"]
    if cheap and not _is_our_side(view, hand.taker(hand.trick)):
        return cheap[-1]
    return None


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        sys.stdout.buffer.write(write_answer(Yardstick().choose(read_request(line))))
        sys.stdout.flush()
