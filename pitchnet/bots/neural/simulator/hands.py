# mypy: warn-return-any=False
"""Many hands under one set of rules, played in step.

The last axis of every array runs over the hands. The dealer is always the last seat. To keep the
hands in step, a seat with nothing to do still gets its turn, with one possible move: it passes
again in an open auction, and plays no card once it is out. Trump is always named, and where the
rules have it led instead, the pitcher must then lead it. A hand that all pass is played for
nothing, and nobody claims a misdeal.

Sides keep the scores, and camps take the tricks. They are the same unless a partner is called.
Then camp 0 is the pitcher's, and the partner joins it only by playing the called card.

A move is a bid's value (0 to pass), a suit's number, or the slots called, discarded or played.
"""

from typing import Any, TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from pitchnet.actions import MOON
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.bits import TRUMPS, Bools, Ints, slots_for
from pitchnet.bots.neural.simulator.signs import GIVEN, HEADED, LED, SIGNS
from pitchnet.engine.hand import Phase
from pitchnet.rules import KEPT_CARDS, Rules

T = TypeVar("T", bound=np.generic)
NOBODY = -1
RICH_TRICK_PIPS = 10


class Hands(Struct, frozen=True):
    rules: Rules
    phase: Phase
    step: int
    """How many turns of this phase have gone."""
    scores: Ints
    """By side."""
    hands_played: Ints
    turn: Ints
    held: Ints
    """By seat, as are the other arrays of two axes unless they say otherwise."""
    stock: Ints
    """Row n holds the top n cards of the stock, by card number."""
    drawn: Ints
    calls: Ints
    """Each seat's highest bid, or 0."""
    passed: Ints
    high: Ints
    bidder: Ints
    suit: Ints
    called: Ints
    partner: Ints
    """The seat that played the called card, or `NOBODY`."""
    thrown: Ints
    kept: Ints
    """How many cards each seat kept in the exchange, plus one; 0 until it has discarded."""
    played: Ints
    voids: Ints
    """The lanes in which each seat has shown that it has no card."""
    ducked: Ints
    """1 if a seat has let opponents have a plain trick, and 3 if that trick was rich."""
    signs: Ints
    """The `SIGNS` of each seat's cards."""
    taken: Ints
    """By camp."""
    trick: Ints
    led: Ints
    best: Ints
    taker: Ints
    casual: Ints
    """The seats, as bits, that play by rule of thumb. No network's input shows them."""

    @classmethod
    def start(cls, rules: Rules, scores: Ints, held: Ints, stock: Ints) -> "Hands":
        one, by_seat = np.zeros(held.shape[1], np.int64), np.zeros(held.shape, np.int64)
        return cls(
            rules, "bid", 0, scores, hands_played=one, turn=one, held=held, stock=stock, drawn=one,
            calls=by_seat, passed=by_seat, high=one, bidder=one, suit=one,
            called=one, partner=one + NOBODY,
            thrown=by_seat, kept=by_seat, played=by_seat, voids=by_seat, ducked=by_seat,
            signs=by_seat, taken=np.zeros((camp_count(rules), len(one)), np.int64),
            trick=one, led=one, best=one, taker=one, casual=one,
        )  # fmt: skip

    def __len__(self) -> int:
        return len(self.turn)

    def select(self, rows: Ints) -> "Hands":
        """These hands, in this order; a row may repeat."""
        arrays = self.__struct_fields__[3:]
        return replace(self, **{name: getattr(self, name).take(rows, -1) for name in arrays})

    def of(self, array: NDArray[T], which: Ints) -> NDArray[T]:
        """From an array by seat, side or camp, the entry of `which` in each hand."""
        count = len(self.turn)
        return array.take(which if count == 1 else which * count + np.arange(count))

    def side_of(self, seats: Ints) -> Ints:
        # A look-up is several times faster than numpy's remainder.
        return (np.arange(self.rules.players, dtype=np.int64) % self.rules.sides).take(seats)

    def camp_of(self, seats: Ints) -> Ints:
        if self.rules.partner == "called":
            return ((seats != self.bidder) & (seats != self.partner)).astype(np.int64)
        return self.side_of(seats)

    @property
    def camps(self) -> Ints:
        """The camps' numbers, as a column."""
        return np.arange(len(self.taken), dtype=np.int64)[:, None]

    @property
    def seats(self) -> Ints:
        """The seats' numbers, as a column."""
        return np.arange(self.rules.players, dtype=np.int64)[:, None]

    @property
    def mine(self) -> Ints:
        return self.of(self.held, self.turn)

    @property
    def casual_turn(self) -> Bools:
        return self.casual >> self.turn & 1 != 0

    @property
    def in_auction(self) -> bool:
        return self.phase in ("bid", "trump")

    @property
    def hand_size(self) -> int:
        return hand_size(self.rules)

    @property
    def tricks_left(self) -> int:
        """With the one being played."""
        return self.hand_size - self.step // self.rules.players * (self.phase == "play")

    def bid_floor(self) -> Ints:
        """The lowest value that the seat on turn may bid, which may be more than any bid."""
        rules = self.rules
        stealing = rules.steal and self.step == rules.players - 1
        floor = np.maximum(self.high + (not stealing), rules.min_bid)
        if rules.auction == "open":
            floor[self._silent(self.step % rules.players)] = MOON + 1
        return floor

    def stuck(self) -> Bools:
        dealing = self.step == self.rules.players - 1
        return (self.high == 0) & (dealing and self.rules.all_pass == "stick")

    def _silent(self, seat: int) -> Bools:
        leading = (self.high > 0) & (self.bidder == seat)
        return leading | (self.passed[seat] != 0) | (self.high == self.rules.bids[-1])

    def playable(self) -> Ints:
        rules, mine = self.rules, self.mine
        if rules.partner == "called" and self.step < rules.players:
            mine = np.where(mine & self.called != 0, self.called, mine)
        trumps = mine & TRUMPS
        if rules.follow == "trumps-only":
            return trumps
        if self.step % rules.players == 0:
            must_trump = self.step == 0 and leads_trump(rules)
            return np.where(trumps != 0, trumps, mine) if must_trump else mine
        following = mine & self.led
        if rules.follow == "suit-then-trump":
            mine = np.where(trumps != 0, trumps, mine)
        allowed = following | trumps if rules.follow == "suit-or-trump" else following
        return np.where(following != 0, allowed, mine)

    def after(self, move: Ints) -> "Hands":
        match self.phase:
            case "bid":
                return self._after_bid(move)
            case "trump":
                return self._after_trump(move)
            case "call":
                return replace(self, called=move)._exchanging()
            case "discard":
                return self._after_discard(move)
        return self._after_card(move)

    def _after_bid(self, value: Ints) -> "Hands":
        rules, seat, step = self.rules, self.step % self.rules.players, self.step + 1
        calls, passed = self.calls.copy(), self.passed.copy()
        calls[seat] = np.maximum(calls[seat], value)
        passed[seat] |= (value == 0) & (rules.auction == "once" or ~self._silent(seat))
        hands = replace(
            self,
            step=step,
            turn=np.full_like(value, step % rules.players),
            calls=calls,
            passed=passed,
            high=np.maximum(self.high, value),
            bidder=np.where(value > 0, seat, self.bidder),
        )
        if rules.auction == "once":
            over = step == rules.players
        else:
            over = all(hands._silent(other).all() for other in range(rules.players))
        if not over:
            return hands
        return replace(hands, phase="trump", step=0, turn=hands.bidder)._with_kitty("before-trump")

    def _after_trump(self, suit: Ints) -> "Hands":
        place = slots_for(self.rules).place
        hands = replace(self, suit=suit, held=place(self.held, suit))
        if self.step:  # The pitcher has discarded for a kitty, and its lead now makes trumps.
            return replace(hands, phase="play", step=0, thrown=place(self.thrown, suit))
        return (
            replace(hands, phase="call") if self.rules.partner == "called" else hands._exchanging()
        )

    def _exchanging(self) -> "Hands":
        rules = self.rules
        hands = replace(self, phase="discard")._with_kitty("after-trump")
        if rules.exchange == "none":
            return hands if rules.kitty else replace(hands, phase="play")
        first = (self.bidder + 1) % rules.players * (rules.exchange == "refill")
        return replace(hands, turn=first)

    def _with_kitty(self, moment: str) -> "Hands":
        if not self.rules.kitty or self.rules.kitty_taken != moment:
            return self
        return self._dealt(self.rules.kitty)

    def _after_discard(self, thrown: Ints) -> "Hands":
        rules, on_turn = self.rules, self._on_turn()
        kept = bits.count(self.mine & ~thrown)
        hands = replace(
            self,
            held=self.held & ~(thrown * on_turn),
            thrown=self.thrown | thrown * on_turn,
            kept=self.kept + (kept + 1) * on_turn,
        )._dealt(self.hand_size - kept)
        hands = replace(hands, step=self.step + 1, turn=(self.turn + 1) % rules.players)
        if rules.refills and hands.step == rules.players - 1:
            hands = hands._dealt(len(self.stock))
        if hands.step == rules.players or rules.exchange == "none":
            return replace(hands, phase="play", step=0, turn=self.bidder)
        return hands

    def _dealt(self, count: Ints | int) -> "Hands":
        """The seat on turn takes this many cards from the stock, or all that are left."""
        drawn = np.minimum(self.drawn + count, len(self.stock) - 1)
        cards = self.of(self.stock, drawn) ^ self.of(self.stock, self.drawn)
        if not self.in_auction:
            cards = slots_for(self.rules).place(cards, self.suit)
        return replace(self, held=self.held | cards * self._on_turn(), drawn=drawn)

    def _on_turn(self) -> Bools:
        return self.seats == self.turn

    def _after_card(self, card: Ints) -> "Hands":
        rules, on_turn, step = self.rules, self._on_turn(), self.step + 1
        led = np.where(self.led == 0, bits.lane_of(card), self.led)
        wins = card & np.where(self.best == 0, card, slots_for(rules).beating(self.best)) != 0
        taker = np.where(wins, self.turn, self.taker)
        trick, opening = self.trick | card, self.step == 0 and leads_trump(rules)
        if rules.partner == "called" and self.step < rules.players:
            joins = (card & self.called != 0) & (self.turn != self.bidder)
            self = replace(self, partner=np.where(joins, self.turn, self.partner))
        shown = shown_void(rules, card, led, opening)
        if rules.exchange == "rob":
            shown *= self.mine != 0  # A seat that was dealt short is skipped, and shows nothing.
        changes: dict[str, Any] = {
            "step": step,
            "held": self.held & ~card,
            "played": self.played | card * on_turn,
            "voids": self.voids | shown * on_turn,
        }
        if self.step and rules.follow != "trumps-only":
            lost = (self.camp_of(taker) != self.camp_of(self.turn)) & (card != 0)
            ducks = lost & ((card | self.best) & TRUMPS == 0)
            rich = bits.pips(trick) >= RICH_TRICK_PIPS
            changes["ducked"] = self.ducked | ducks * (1 + 2 * rich) * on_turn
            moment = np.where(self.led == 0, LED, np.where(wins, HEADED, GIVEN + lost))
            sign = SIGNS[moment, bits.index_of(card)] * (card != 0)
            changes["signs"] = self.signs | sign * on_turn
        if step % rules.players:
            best, turn = np.where(wins, card, self.best), (self.turn + 1) * ~on_turn[-1]
            return replace(self, **changes, turn=turn, trick=trick, led=led, best=best, taker=taker)
        winners = self.camps == self.camp_of(taker)
        none = np.zeros_like(card)
        changes |= {"taken": self.taken | trick * winners, "trick": none, "led": none, "best": none}
        if step == rules.players * self.hand_size:
            changes["phase"] = "over"
        return replace(self, **changes, turn=taker, taker=taker)


def shown_void(rules: Rules, card: Any, led: Any, must_be_trump: bool) -> Any:
    """The lanes in which this card shows its seat to have none. For arrays or plain numbers."""
    plain, shown = card & TRUMPS == 0, led * (card & led == 0)
    if must_be_trump or rules.follow == "trumps-only":
        return TRUMPS * plain
    if rules.follow == "suit-or-trump":
        return shown * plain
    if rules.follow == "suit-then-trump":
        return shown | TRUMPS * (plain & (shown != 0))
    return shown


def camp_count(rules: Rules) -> int:
    return 2 if rules.partner == "called" else rules.sides


def hand_size(rules: Rules) -> int:
    """How many cards each seat has when play starts, unless the stock ran out."""
    return rules.deal if rules.exchange in ("none", "draw") else KEPT_CARDS


def leads_trump(rules: Rules) -> bool:
    return rules.trump == "lead" or rules.first_lead == "trump"


def stack_stock(rules: Rules, cards: Ints) -> Ints:
    """`Hands.stock`, from one row of single cards for each place in the stock."""
    none = np.zeros((1, cards.shape[1]), np.int64)
    unused = rules.exchange == "none" and not rules.kitty
    return none if unused else np.concatenate([none, cards.cumsum(axis=0)])
