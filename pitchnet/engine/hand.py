"""A hand as everyone sees it: no card is in here until it is played.

    bid ─→ trump ─→ discard ─→ play ─→ over

`trump` and `discard` are skipped where the rules have none; a hand that all pass is over at once.
`Hand.after` checks all that public knowledge allows. What depends on a seat's cards is in `legal`.
"""

from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from pitchnet.actions import Action, Bid, Discard, NameTrump, Out, Pass, Play, bid_name
from pitchnet.cards import Card
from pitchnet.engine.auction import Auction
from pitchnet.engine.trumps import Trumps, trumps_for
from pitchnet.errors import IllegalActionError
from pitchnet.rules import KEPT_CARDS, Rules
from pitchnet.text import listed

Phase: TypeAlias = Literal["bid", "trump", "discard", "play", "over"]
Plays: TypeAlias = tuple[tuple[int, Card], ...]
"""(seat, card) in the order played."""

_DUE = {
    "bid": "It is time to bid or pass.",
    "trump": "It is time to name trump.",
    "discard": "It is time to discard.",
    "play": "It is time to play a card.",
    "over": "The hand is over.",
}


class Trick(Struct, frozen=True):
    plays: Plays
    winner: int


class Hand(Struct, frozen=True):
    rules: Rules
    auction: Auction
    phase: Phase
    turn: int
    """The seat that acts next. It means nothing once the hand is over."""
    counts: tuple[int, ...]
    """How many cards each seat holds."""
    stock: int
    """How many cards are left undealt."""
    trump: str | None = None
    trick: Plays = ()
    tricks: tuple[Trick, ...] = ()
    out: frozenset[int] = frozenset()
    """The seats that said `out`."""
    actions: tuple[tuple[int, Action], ...] = ()
    """(seat, action) so far, with discards face down."""

    @classmethod
    def start(cls, rules: Rules, dealer: int) -> "Hand":
        first = rules.left_of(dealer)
        stock = len(rules.deck) - rules.players * rules.deal
        return cls(
            rules, Auction(dealer, first), "bid", first, (rules.deal,) * rules.players, stock
        )

    @property
    def dealer(self) -> int:
        return self.auction.dealer

    @property
    def pitcher(self) -> int:
        """The high bidder. Ask only when there is one: `auction.bidder` may be None."""
        assert self.auction.bidder is not None
        return self.auction.bidder

    @property
    def trumps(self) -> Trumps:
        """Ask only once `trump` is known."""
        assert self.trump is not None
        return trumps_for(self.rules, self.trump)

    @property
    def led(self) -> str | None:
        """The suit to follow in this trick."""
        return self.trumps.suit_of(self.trick[0][1]) if self.trick else None

    @property
    def played(self) -> list[Card]:
        return [action.card for _, action in self.actions if isinstance(action, Play)]

    def taker(self, plays: Plays) -> int:
        """The seat whose card is the best of these."""
        seats = {card: seat for seat, card in plays}
        return seats[self.trumps.best(seats, self.trumps.suit_of(plays[0][1]))]

    def discard_range(self) -> range:
        """How many cards the seat on turn may discard, whatever they are."""
        held = self.counts[self.turn]
        if self.rules.exchange == "draw":
            return range(held + 1)
        if self.rules.exchange == "refill" and self.turn != self.pitcher:
            return range(held - KEPT_CARDS, held + 1)
        return range(held - KEPT_CARDS, held - KEPT_CARDS + 1)

    def draws(self, discarded: int) -> list[tuple[int, int]]:
        """(seat, count) for what leaves the stock, in order, once the seat on turn discards."""
        seat, rules = self.turn, self.rules
        if rules.exchange == "draw":
            return [(seat, discarded)]
        if rules.exchange != "refill" or seat == self.pitcher:
            return []
        refill = KEPT_CARDS - (self.counts[seat] - discarded)
        if rules.left_of(seat) == self.pitcher:
            return [(seat, refill), (self.pitcher, self.stock - refill)]
        return [(seat, refill)]

    def after(self, action: Action) -> "Hand":
        """The hand once the seat on turn has done this. Raises `IllegalActionError`."""
        match self.phase, action:
            case "bid", Pass() | Bid():
                hand = self._after_call(action)
            case "trump", NameTrump(suit):
                hand = self._after_trump(suit)
            case "discard", Discard(cards):
                hand = self._after_discard(len(cards))
                action = Discard.face_down(len(cards))
            case "play", Play(card):
                hand = self._after_card(card)
            case "play", Out() if self.rules.follow == "trumps-only":
                hand = replace(self, out=self.out | {self.turn})._passed_on()
            case _:
                raise IllegalActionError(_DUE[self.phase])
        return replace(hand, actions=(*self.actions, (self.turn, action)))

    def _after_call(self, call: Pass | Bid) -> "Hand":
        legal = self.auction.legal(self.rules)
        if call not in legal:
            raise IllegalActionError(_calls_allowed(legal))
        auction = self.auction.after(self.rules, self.turn, call)
        if auction.turn is not None:
            return replace(self, auction=auction, turn=auction.turn)
        if auction.bidder is None:
            return replace(self, auction=auction, phase="over")
        phase = "trump" if self.rules.trump == "named" else "play"
        return replace(self, auction=auction, phase=phase, turn=auction.bidder)

    def _after_trump(self, suit: str) -> "Hand":
        if self.rules.exchange == "none":
            return replace(self, trump=suit, phase="play")
        return replace(
            self, trump=suit, phase="discard", turn=self.rules.left_of(self._last_to_discard)
        )

    @property
    def _last_to_discard(self) -> int:
        """The seat that discards last."""
        return self.pitcher if self.rules.exchange == "refill" else self.dealer

    def _after_discard(self, count: int) -> "Hand":
        allowed = self.discard_range()
        if count not in allowed:
            span = f"{allowed[0]}" if len(allowed) == 1 else f"{allowed[0]} to {allowed[-1]}"
            raise IllegalActionError(f"You must discard {span} of your cards, not {count}.")
        counts, stock = list(self.counts), self.stock
        counts[self.turn] -= count
        for seat, drawn in self.draws(count):
            counts[seat] += drawn
            stock -= drawn
        hand = replace(self, counts=tuple(counts), stock=stock)
        if self.turn == self._last_to_discard:
            return replace(hand, phase="play", turn=self.pitcher)
        return replace(hand, turn=self.rules.left_of(self.turn))

    def _after_card(self, card: Card) -> "Hand":
        if not self.rules.in_deck(card):
            raise IllegalActionError(f"{card.pretty} is not in this deck.")
        if card in self.played:
            raise IllegalActionError(f"{card.pretty} has already been played.")
        if self.rules.follow == "trumps-only" and card not in self.trumps:
            raise IllegalActionError("Only trumps are played. With none left, say out.")
        counts = list(self.counts)
        counts[self.turn] -= 1
        trick = (*self.trick, (self.turn, card))
        trump = self.trump or card.suit
        return replace(self, counts=tuple(counts), trick=trick, trump=trump)._passed_on()

    def _passed_on(self) -> "Hand":
        """Give the turn to the next seat that is still in, gathering the trick if it is whole."""
        turn = self._next_in(self.turn)
        if turn is not None:
            return replace(self, turn=turn)
        if not self.trick:
            return replace(self, phase="over")
        winner = self.taker(self.trick)
        tricks = (*self.tricks, Trick(self.trick, winner))
        return replace(self, tricks=tricks, trick=(), turn=winner)._passed_on()

    def _next_in(self, start: int) -> int | None:
        played = dict(self.trick)
        for seat in self.rules.clockwise_from(start):
            if self.counts[seat] and seat not in played and seat not in self.out:
                return seat
        return None


def _calls_allowed(legal: tuple[Pass | Bid, ...]) -> str:
    values = [call.value for call in legal if isinstance(call, Bid)]
    if not values:
        return "That bid cannot be beaten: you must pass."
    bids = listed([bid_name(value) for value in values], "or")
    if Pass() in legal:
        return f"You may pass, or bid {bids}."
    return f"Everyone else passed, so the dealer must bid {bids}."
