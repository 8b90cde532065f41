"""A competent rule-of-thumb player of four-point Pitch, kept only to measure the bots against.

It shares no judgement with `easy`, and no network is trained against it.
As a program it speaks the bot protocol: `exec:python -m benchmarks.yardstick`.
"""

import sys

from pitchnet.actions import Action, Bid, Discard, NameTrump, Pass, Play
from pitchnet.bots.protocol import read_request, write_answer
from pitchnet.cards import RANKS, SUITS, Card
from pitchnet.engine import View

_HIGH = {"A": 1.0, "K": 0.75, "Q": 0.55, "J": 0.4, "T": 0.25}
_LOW = {"2": 0.85, "3": 0.7, "4": 0.55, "5": 0.45}


def _rank(card: Card) -> int:
    return RANKS.index(card.rank)


def _suit_value(cards: list[Card], suit: str) -> float:
    """Count up High, Low, Jack and Game, as a player does at the table."""
    ranks = [card.rank for card in sorted(cards, key=_rank) if card.suit == suit]
    if not ranks:
        return 0.0
    length, faces = len(ranks), sum(rank in "AKQ" for rank in ranks)
    high = _HIGH.get(ranks[-1], 0.15)
    low = min(0.95, _LOW.get(ranks[0], 0.35) * min(1, 0.55 + 0.15 * length) + 0.1 * faces)
    jack = min(1, 0.35 + 0.2 * length + 0.1 * faces) if "J" in ranks else 0.12 + 0.07 * faces
    side = sum(card.rank in "AK" for card in cards if card.suit != suit)
    game = min(0.95, 0.2 + 0.13 * length + 0.07 * faces + 0.1 * ("T" in ranks) + 0.04 * side)
    return high + low + jack + game


class Yardstick:
    def choose(self, view: View) -> Action:
        cards = list(view.cards)
        suit = view.hand.trump or max(SUITS, key=lambda suit: _suit_value(cards, suit))
        if view.forced is not None:
            return view.forced
        if view.hand.phase == "bid":
            return _call(view, _suit_value(cards, suit))
        if view.hand.phase == "trump":
            return NameTrump(suit)
        if view.hand.phase == "discard":
            return Discard(tuple(card for card in cards if card.suit != suit and card.rank != "A"))
        legal = sorted((play.card for play in view.legal if isinstance(play, Play)), key=_rank)
        return Play((_follow if view.hand.trick else _lead)(view, legal, suit))

    def close(self) -> None:
        pass


def _call(view: View, value: float) -> Action:
    auction, rules = view.hand.auction, view.rules
    bids = [call.value for call in view.legal if isinstance(call, Bid)]
    if Pass() not in view.legal:
        return Bid(bids[0])
    most = 4 if value >= 3.7 else 3 if value >= 2.75 else 2 if value >= 1.95 else 0
    partners = auction.bidder is not None and (auction.bidder - view.seat) % rules.sides == 0
    if not bids or most < bids[0] or (partners and (view.seat == auction.dealer or value < 3.2)):
        return Pass()
    return Bid(bids[0] if view.seat == auction.dealer or value < most + 0.1 else most)


def _is_top(view: View, card: Card) -> bool:
    """No higher card of its suit can be in another hand."""
    known = {*view.cards, *view.hand.played}
    return all(Card(card + step) in known for step in range(1, len(RANKS) - _rank(card)))


def _risk(view: View, card: Card, trump: str) -> float:
    """What the other side gains by taking this card, in pips."""
    if card.suit != trump:
        return card.pips
    lower = any(other.suit == trump and other < card for other in (*view.hand.played, *view.cards))
    return card.pips + 20 * (card.rank == "J") + (0 if lower else max(0, 18 - 3 * _rank(card)))


def _lead(view: View, legal: list[Card], trump: str) -> Card:
    trumps = [card for card in legal if card.suit == trump]
    plain = [card for card in legal if card.suit != trump]
    pitching = (view.hand.pitcher - view.seat) % view.rules.sides == 0
    if trumps and _is_top(view, trumps[-1]):
        return trumps[-1]
    if trumps and (not view.hand.tricks or not plain or (pitching and trumps[-1].rank in "KQ")):
        safe = [card for card in trumps if card.rank not in "JT"]
        return (safe or trumps)[-1]
    tops = [card for card in plain if _is_top(view, card) and card.rank != "T"]
    return tops[-1] if tops else min(plain, key=lambda card: card.pips)


def _follow(view: View, legal: list[Card], trump: str) -> Card:
    hand, rules = view.hand, view.rules
    last = len(hand.trick) == rules.players - 1
    taker = hand.taker(hand.trick)
    best = dict(hand.trick)[taker]

    def risk(card: Card) -> float:
        return _risk(view, card, trump)

    def cost(card: Card) -> float:
        return risk(card) + (6 + _rank(card) / 2 if card.suit == trump else 0)

    winners = [card for card in legal if hand.taker((*hand.trick, (view.seat, card))) == view.seat]
    ours = (taker - view.seat) % rules.sides == 0
    if ours and (last or (best.suit == trump and (_is_top(view, best) or best.rank in "KQ"))):
        spare = [c for c in legal if c.suit != trump or (risk(c) >= 9 and not _is_top(view, c))]
        return max(spare, key=risk) if spare else legal[0]
    at_stake = sum(risk(card) for _, card in hand.trick)
    if last and winners:
        prize = max(
            winners, key=lambda card: risk(card) * (not _is_top(view, card)) - _rank(card) / 4
        )
        if prize.suit != trump or risk(prize) >= 9 or at_stake >= 4:
            return prize
    elif winners:
        sure = [card for card in winners if card.suit == trump and _is_top(view, card)]
        if sure and (at_stake >= 10 or hand.led == trump):
            return max(sure, key=risk)
        if at_stake >= 10:
            return max(winners, key=lambda card: (card.suit == trump, _rank(card)))
        homeward = [c for c in winners if c.suit == trump != hand.led and risk(c) >= 9]
        if homeward and len(hand.trick) == rules.players - 2:
            return homeward[0]
        cheap = [card for card in winners if card.suit != trump and card.rank != "T"]
        if cheap and not ours:
            return cheap[-1]
    return min(legal, key=cost)


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        sys.stdout.buffer.write(write_answer(Yardstick().choose(read_request(line))))
        sys.stdout.flush()
