"""The public state of one hand, and how each action changes it.

A `Hand` holds only what everyone at the table can see, so no card appears in it until it is played
or called. It goes through these phases:

    bid ─→ trump ─→ call ─→ discard ─→ play ─→ over

`trump`, `call` and `discard` are skipped where the rules have none. A hand that is thrown in (all
pass, or a misdeal) is over at once. The pitcher, who is the high bidder, takes any kitty with no
action, as the bidding ends or as the discards begin.

`Hand.check` makes every check that public knowledge allows. The checks that depend on a seat's
cards are in `legal.py`.
"""

from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from pitchnet.actions import (
    Action,
    Bid,
    Call,
    Discard,
    Misdeal,
    NameTrump,
    Out,
    Pass,
    Play,
    bid_name,
)
from pitchnet.cards import Card
from pitchnet.engine.auction import Auction
from pitchnet.engine.trumps import Trumps, trumps_for
from pitchnet.errors import IllegalActionError
from pitchnet.rules import KEPT_CARDS, Rules
from pitchnet.wording.text import listed

Phase: TypeAlias = Literal["bid", "trump", "call", "discard", "play", "over"]
Plays: TypeAlias = tuple[tuple[int, Card], ...]
"""The (seat, card) pairs of one trick, in the order played."""

_WRONG_PHASE_MESSAGES = {
    "bid": "It is time to bid or pass.",
    "trump": "It is time to name trump.",
    "call": "It is time to call a trump, whose holder will be the partner.",
    "discard": "It is time to discard.",
    "play": "It is time to play a card.",
    "over": "The hand is over.",
}


class Trick(Struct, frozen=True):
    """A finished trick. `winner` is the seat that took it."""

    plays: Plays
    winner: int


class Hand(Struct, frozen=True):
    """One hand as everyone sees it. It is immutable: `after` returns the next state."""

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
    """The trump suit, or None until it is named or led."""
    trick: Plays = ()
    """The cards of the trick in progress."""
    tricks: tuple[Trick, ...] = ()
    """The finished tricks."""
    out: frozenset[int] = frozenset()
    """The seats that have left the hand by saying `out`, having no trump left."""
    actions: tuple[tuple[int, Action], ...] = ()
    """Every (seat, action) so far, with discards face down."""
    played: tuple[Card, ...] = ()
    """Every card played so far, including those of the trick in progress."""
    called: Card | None = None
    """The card that the pitcher called to find a partner, where the rules have that."""
    partner: int | None = None
    """The seat that played the called card, unless that was the pitcher."""

    @classmethod
    def start(cls, rules: Rules, dealer: int) -> "Hand":
        """Return a hand that has just been dealt, with the dealer's left to bid first."""
        first = rules.left_of(dealer)
        return cls(
            rules,
            Auction(dealer, first),
            phase="bid",
            turn=first,
            counts=(rules.deal,) * rules.players,
            stock=len(rules.deck) - rules.players * rules.deal,
        )

    @property
    def dealer(self) -> int:
        return self.auction.dealer

    @property
    def pitcher(self) -> int:
        """The seat of the high bidder. Until somebody has bid, use `auction.bidder` instead."""
        assert self.auction.bidder is not None
        return self.auction.bidder

    @property
    def trumps(self) -> Trumps:
        """The trump cards and their ranking. Use this only once `trump` is set."""
        assert self.trump is not None
        return trumps_for(self.rules, self.trump)

    @property
    def led(self) -> str | None:
        """The suit to follow in this trick, or None if no card has been led."""
        return self.trumps.suit_of(self.trick[0][1]) if self.trick else None

    def taker(self, plays: Plays) -> int:
        """Return the seat that is winning a trick with these plays, finished or not."""
        seat_by_card = {card: seat for seat, card in plays}
        _, lead = plays[0]
        return seat_by_card[self.trumps.best(seat_by_card, self.trumps.suit_of(lead))]

    @property
    def is_first_turn_to_bid(self) -> bool:
        """Whether the seat on turn is about to bid or pass for the first time in this hand."""
        return self.phase == "bid" and len(self.actions) < self.rules.players

    def camp_of(self, seat: int) -> int:
        """Return the number of this seat's camp: the seats that play together in this hand.

        A camp has the number of its side, unless a card has been called. Then the pitcher's camp
        has the pitcher's seat number, and the defenders have that of the first defender to the
        pitcher's left. The partner counts as a defender until `camps_known`.
        """
        if self.called is None:
            return self.rules.side_of(seat)
        if seat in (self.pitcher, self.partner):
            return self.pitcher
        left = self.rules.left_of(self.pitcher)
        return self.rules.left_of(left) if left == self.partner else left

    @property
    def camps(self) -> list[int]:
        """Every camp once, beginning with the pitcher's. Use this only once there is a pitcher."""
        return list(dict.fromkeys(map(self.camp_of, self.rules.clockwise_from(self.pitcher))))

    def seats_with(self, seat: int) -> list[int]:
        """Return the seats in the same camp as `seat`, clockwise, beginning with `seat`."""
        camp = self.camp_of(seat)
        return [other for other in self.rules.clockwise_from(seat) if self.camp_of(other) == camp]

    @property
    def camps_known(self) -> bool:
        """Whether everyone can see who plays with whom.

        A called card must be played to the first trick, so the camps are known by the end of it.
        """
        if self.rules.partner != "called":
            return True
        return self.called in self.played or bool(self.tricks) or self.phase == "over"

    @property
    def last_to_discard(self) -> int:
        """The seat that discards last. It takes the rest of the stock where hands are refilled."""
        return self.pitcher if self.rules.exchange in ("none", "refill") else self.dealer

    @property
    def keeps_only_trumps(self) -> bool:
        """Whether the seat on turn discards every plain card, and is dealt back to six."""
        return self.rules.refills and self.turn != self.last_to_discard

    def discard_range(self) -> range:
        """Return the numbers of cards that the seat on turn may discard, whatever it holds."""
        held = self.counts[self.turn]
        if self.rules.exchange == "draw":
            return range(held + 1)
        least = self.rules.kitty if self.rules.exchange == "none" else held - KEPT_CARDS
        most = held if self.keeps_only_trumps else least
        return range(least, most + 1)

    def draws(self, discarded: int) -> list[tuple[int, int]]:
        """Return who draws from the stock if the seat on turn discards this many cards.

        The result is (seat, number of cards) pairs, in the order of drawing.
        """
        seat = self.turn
        if self.rules.exchange == "draw":
            return [(seat, discarded)]
        if not self.keeps_only_trumps:
            return []
        refill = min(KEPT_CARDS - (self.counts[seat] - discarded), self.stock)
        if self.rules.left_of(seat) == self.last_to_discard:
            return [(seat, refill), (self.last_to_discard, self.stock - refill)]
        return [(seat, refill)]

    def draws_after(self, action: Action) -> list[tuple[int, int]]:
        """Return who draws from the stock after a legal action, in the same form as `draws`.

        Besides a discard, any action before play may be the one after which the pitcher takes the
        kitty.
        """
        if isinstance(action, Discard):
            return self.draws(len(action.cards))
        if self.rules.kitty and self.phase != "play":
            after = self.after(action)
            if after.stock < self.stock:
                return [(after.pitcher, self.rules.kitty)]
        return []

    def check(self, action: Action) -> None:
        """Raise `IllegalActionError` if public knowledge shows that this action is illegal.

        The action is taken to be that of the seat on turn.
        """
        match self.phase, action:
            case "play", Play():
                self._check_card(action.card)
            case "bid", Pass() | Bid():
                legal = self.auction.legal(self.rules)
                if action not in legal:
                    raise IllegalActionError(_describe_legal_bids(legal))
            case "discard", Discard():
                self._check_discard(len(action.cards))
            case "bid", Misdeal():
                self._check_misdeal()
            case "trump", NameTrump():
                pass
            case "call", Call(card):
                if card not in self.trumps:
                    raise IllegalActionError(
                        f"You must call a trump, and {card.pretty} is not one."
                    )
            case "play", Out() if self.rules.follow == "trumps-only":
                pass
            case _:
                raise IllegalActionError(_WRONG_PHASE_MESSAGES[self.phase])

    def _check_misdeal(self) -> None:
        if not self.rules.misdeal:
            raise IllegalActionError("These rules have no misdeal.")
        if not self.is_first_turn_to_bid:
            raise IllegalActionError("A misdeal can be claimed only at your first turn to bid.")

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
        """Return the hand after the seat on turn takes this action, or raise as `check` does."""
        self.check(action)
        match action:
            case Play():
                hand = self._after_card(action.card)
            case Pass() | Bid():
                hand = self._after_bid(action)
            case Misdeal():
                hand = replace(self, auction=Auction(self.dealer, None), phase="over")
            case NameTrump(suit) if self.rules.partner == "called":
                hand = replace(self, trump=suit, phase="call")
            case NameTrump(suit):
                hand = replace(self, trump=suit)._begin_exchange()
            case Call(card):
                hand = replace(self, called=card)._begin_exchange()
            case Discard():
                hand = self._after_discard(len(action.cards))
                action = Discard.face_down(len(action.cards))
            case Out():
                hand = replace(self, out=self.out | {self.turn})._advance_turn()
        return replace(hand, actions=(*self.actions, (self.turn, action)))

    def _after_bid(self, bid: Pass | Bid) -> "Hand":
        auction = self.auction.after(self.rules, self.turn, bid)
        if auction.turn is not None:
            return replace(self, auction=auction, turn=auction.turn)
        if auction.bidder is None:
            return replace(self, auction=auction, phase="over")
        hand = replace(self, auction=auction, turn=auction.bidder)._with_kitty("before-trump")
        if self.rules.trump == "named":
            return replace(hand, phase="trump")
        return hand._begin_exchange()

    def _with_kitty(self, moment: str) -> "Hand":
        """Give the pitcher the kitty, if the rules have one that is taken at this moment."""
        if not self.rules.kitty or self.rules.kitty_taken != moment:
            return self
        return self._with_drawn([(self.pitcher, self.rules.kitty)])

    def _with_drawn(self, draws: list[tuple[int, int]], discarded: int = 0) -> "Hand":
        """Update the card counts for a discard by the seat on turn, and for these draws."""
        counts = list(self.counts)
        stock = self.stock
        counts[self.turn] -= discarded
        for seat, drawn in draws:
            counts[seat] += drawn
            stock -= drawn
        return replace(self, counts=tuple(counts), stock=stock)

    def _begin_exchange(self) -> "Hand":
        """Begin the discards, or the play if there are none. The pitcher is on turn."""
        hand = self._with_kitty("after-trump")
        if self.rules.exchange == "none":
            return replace(hand, phase="discard" if self.rules.kitty else "play")
        return replace(hand, phase="discard", turn=self.rules.left_of(self.last_to_discard))

    def _after_discard(self, count: int) -> "Hand":
        hand = self._with_drawn(self.draws(count), count)
        if self.turn == self.last_to_discard:
            return replace(hand, phase="play", turn=self.pitcher)
        return replace(hand, turn=self.rules.left_of(self.turn))

    def _after_card(self, card: Card) -> "Hand":
        counts = list(self.counts)
        counts[self.turn] -= 1
        trick = (*self.trick, (self.turn, card))
        trump = self.trump or card.suit  # Unless trump was named, the first lead sets it.
        played = (*self.played, card)
        hand = replace(self, counts=tuple(counts), trick=trick, trump=trump, played=played)
        if card == self.called and self.turn != self.pitcher:
            hand = replace(hand, partner=self.turn)
        return hand._advance_turn()

    def _advance_turn(self) -> "Hand":
        """Pass the turn to the next seat that can play, or finish the trick if none can."""
        turn = self._next_to_play(self.turn)
        if turn is not None:
            return replace(self, turn=turn)
        if not self.trick:
            return replace(self, phase="over")
        winner = self.taker(self.trick)
        tricks = (*self.tricks, Trick(self.trick, winner))
        return replace(self, tricks=tricks, trick=(), turn=winner)._advance_turn()

    def _next_to_play(self, start: int) -> int | None:
        """Return the first seat, clockwise from `start`, that can still play to this trick."""
        played = dict(self.trick)
        players = self.rules.players
        for step in range(players):
            seat = (start + step) % players
            if self.counts[seat] and seat not in played and seat not in self.out:
                return seat
        return None


def _describe_legal_bids(legal: tuple[Pass | Bid, ...]) -> str:
    values = [bid.value for bid in legal if isinstance(bid, Bid)]
    if not values:
        return "That bid cannot be beaten: you must pass."
    bids = listed([bid_name(value) for value in values], "or")
    if Pass() in legal:
        return f"You may pass, or bid {bids}."
    return f"Everyone else passed, so the dealer must bid {bids}."
