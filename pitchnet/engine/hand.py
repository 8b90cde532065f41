"""A hand as everyone sees it: no card is in here until it is played.

    bid ─→ trump ─→ discard ─→ play ─→ over

`trump` and `discard` are skipped where the rules have none; a hand that all pass is over at once.
`Hand.check` checks all that public knowledge allows. What depends on a seat's cards is in `legal`.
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
from pitchnet.wording.text import listed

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
    played: tuple[Card, ...] = ()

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

    def check(self, action: Action) -> None:
        """Raise `IllegalActionError` unless the seat on turn may do this, for all anyone knows."""
        match self.phase, action:
            case "play", Play():
                self._check_card(action.card)
            case "bid", Pass() | Bid():
                if action not in (legal := self.auction.legal(self.rules)):
                    raise IllegalActionError(_calls_allowed(legal))
            case "discard", Discard():
                self._check_discard(len(action.cards))
            case "trump", NameTrump():
                pass
            case "play", Out() if self.rules.follow == "trumps-only":
                pass
            case _:
                raise IllegalActionError(_DUE[self.phase])

    def _check_card(self, card: Card) -> None:
        if not self.rules.in_deck(card):
            raise IllegalActionError(f"{card.pretty} is not in this deck.")
        if card in self.played:
            raise IllegalActionError(f"{card.pretty} has already been played.")
        if self.rules.follow == "trumps-only" and card not in self.trumps:
            raise IllegalActionError("Only trumps are played. With none left, say out.")

    def _check_discard(self, count: int) -> None:
        allowed = self.discard_range()
        if count not in allowed:
            span = f"{allowed[0]}" if len(allowed) == 1 else f"{allowed[0]} to {allowed[-1]}"
            raise IllegalActionError(f"You must discard {span} of your cards, not {count}.")

    def after(self, action: Action) -> "Hand":
        """The hand once the seat on turn has done this. Raises `IllegalActionError`."""
        self.check(action)
        match action:
            case Play():
                hand = self._after_card(action.card)
            case Pass() | Bid():
                hand = self._after_call(action)
            case NameTrump():
                hand = self._after_trump(action.suit)
            case Discard():
                hand = self._after_discard(len(action.cards))
                action = Discard.face_down(len(action.cards))
            case Out():
                hand = replace(self, out=self.out | {self.turn})._passed_on()
        return replace(hand, actions=(*self.actions, (self.turn, action)))

    def _after_call(self, call: Pass | Bid) -> "Hand":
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
        counts = list(self.counts)
        counts[self.turn] -= 1
        trick = (*self.trick, (self.turn, card))
        trump, played = self.trump or card.suit, (*self.played, card)
        hand = replace(self, counts=tuple(counts), trick=trick, trump=trump, played=played)
        return hand._passed_on()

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
        played, players = dict(self.trick), self.rules.players
        for step in range(players):
            seat = (start + step) % players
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
