# mypy: warn-return-any=False
"""`HandBatch`: many hands of Pitch under one set of rules, all played one turn at a time.

The last axis of every array runs over the hands, and the dealer is always the last seat. Sets of
cards are bit masks (see `bits`): by card number until trump is named, and by slot after that.
Multiplying a mask by booleans keeps it in the hands where they are true, and clears it elsewhere.

To keep the hands in step, the simulator differs from the engine in four ways:

- A seat with nothing to do still gets its turn, with one possible move. It passes again in an open
  auction, and plays no card once it is out.
- Trump is always named. Where the rules have it led instead, the pitcher must then lead it.
- A hand that everyone passes is played, for no points.
- Nobody claims a misdeal.

Sides keep the scores, and camps take the tricks. They are the same unless a partner is called.
Then camp 0 is the pitcher's, and the partner joins it only by playing the called card.

A *move* is one integer: a bid's value (0 to pass), the trump suit's number, or the mask of the
cards that are called, discarded or played.
"""

from typing import Any, Final, TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from pitchnet.actions import MOON
from pitchnet.bots.neural.arrays import Bools, Ints
from pitchnet.bots.neural.simulator import bits, tells
from pitchnet.bots.neural.simulator.bits import TRUMPS
from pitchnet.bots.neural.simulator.slots import slots_for
from pitchnet.engine.hand import Phase
from pitchnet.rules import KEPT_CARDS, Rules

T = TypeVar("T", bound=np.generic)

NOBODY: Final = -1
"""Stands for no seat, or no side."""
RICH_TRICK_PIPS: Final = 10
"""A trick with this many pips is rich."""
DUCKED: Final = 0b01
"""In `HandBatch.ducked`: the seat let opponents have a trick that had no trump in it."""
DUCKED_RICH: Final = 0b11
"""In `HandBatch.ducked`: the seat did so although the trick was rich."""


class HandBatch(Struct, frozen=True):
    """The state of many hands, with every card face up. All are at the same phase and step.

    An array has one entry for each hand, unless its shape is given.
    """

    rules: Rules
    phase: Phase
    step: int
    """How many turns of this phase have been taken."""
    scores: Ints
    """(sides, hands): the scores before this hand."""
    hands_played: Ints
    """How many hands of the game were scored before this one."""
    turn: Ints
    """The seat that moves next."""
    held: Ints
    """(seats, hands): the cards that each seat holds now."""
    stock: Ints
    """(stock size + 1, hands): row n is the mask, by card number, of the stock's top n cards."""
    drawn: Ints
    """How many cards have been taken from the stock."""
    bids: Ints
    """(seats, hands): each seat's highest bid, or 0."""
    passed: Ints
    """(seats, hands): 1 if the seat has passed."""
    high_bid: Ints
    """The highest bid so far, or 0."""
    bidder: Ints
    """The seat that made the highest bid, or 0 while there is none."""
    trump_suit: Ints
    """The trump suit's number, once it is named."""
    called: Ints
    """The card that the pitcher called for a partner, or 0."""
    partner: Ints
    """The seat that played the called card, or `NOBODY`."""
    discarded: Ints
    """(seats, hands): the cards that each seat has discarded."""
    kept_plus_one: Ints
    """(seats, hands): one more than the cards kept in the exchange; 0 until the seat discards."""
    played: Ints
    """(seats, hands): the cards that each seat has played, including to this trick."""
    voids: Ints
    """(seats, hands): the lanes of the suits in which each seat has shown that it has no card."""
    ducked: Ints
    """(seats, hands): 0, `DUCKED` or `DUCKED_RICH`."""
    tells: Ints
    """(seats, hands): what each seat's cards have hinted at. See the module `tells`."""
    taken: Ints
    """(camps, hands): the cards in the tricks that each camp has won."""
    trick: Ints
    """The cards in the unfinished trick."""
    led_lane: Ints
    """The lane of the suit that was led to this trick, or 0."""
    best_card: Ints
    """The card that is winning this trick, or 0."""
    taker: Ints
    """The seat that is winning this trick. Between tricks, the seat that won the last one."""
    casual: Ints
    """Bit n is set if seat n plays in the casual style. No network's input shows this."""

    @classmethod
    def start(cls, rules: Rules, scores: Ints, held: Ints, stock: Ints) -> "HandBatch":
        """Return freshly dealt hands, before the first bid."""
        count = held.shape[1]
        by_hand = np.zeros(count, np.int64)
        by_seat = np.zeros(held.shape, np.int64)
        return cls(
            rules=rules,
            phase="bid",
            step=0,
            scores=scores,
            hands_played=by_hand,
            turn=by_hand,
            held=held,
            stock=stock,
            drawn=by_hand,
            bids=by_seat,
            passed=by_seat,
            high_bid=by_hand,
            bidder=by_hand,
            trump_suit=by_hand,
            called=by_hand,
            partner=by_hand + NOBODY,
            discarded=by_seat,
            kept_plus_one=by_seat,
            played=by_seat,
            voids=by_seat,
            ducked=by_seat,
            tells=by_seat,
            taken=np.zeros((camp_count(rules), count), np.int64),
            trick=by_hand,
            led_lane=by_hand,
            best_card=by_hand,
            taker=by_hand,
            casual=by_hand,
        )

    def __len__(self) -> int:
        return len(self.turn)

    def select(self, indices: Ints) -> "HandBatch":
        """Return a new batch of the hands with these indices, which may repeat."""
        arrays = {name: getattr(self, name).take(indices, -1) for name in ARRAY_FIELDS}
        return replace(self, **arrays)

    def pick(self, array: NDArray[T], row: Ints) -> NDArray[T]:
        """Return `array[row[h], h]` for each hand h, from an array by seat, side or camp."""
        count = len(self.turn)
        return array.take(row if count == 1 else row * count + np.arange(count))

    def side_of(self, seats: Ints) -> Ints:
        """Return the side of each of these seats."""
        # A look-up is several times faster than numpy's remainder.
        return (np.arange(self.rules.players, dtype=np.int64) % self.rules.sides).take(seats)

    def camp_of(self, seats: Ints) -> Ints:
        """Return the camp of each of these seats, as far as the play has shown it."""
        if self.rules.partner == "called":
            return ((seats != self.bidder) & (seats != self.partner)).astype(np.int64)
        return self.side_of(seats)

    @property
    def camps(self) -> Ints:
        """The camps' numbers, with shape (camps, 1)."""
        return np.arange(len(self.taken), dtype=np.int64)[:, None]

    @property
    def seats(self) -> Ints:
        """The seats' numbers, with shape (seats, 1)."""
        return np.arange(self.rules.players, dtype=np.int64)[:, None]

    @property
    def own_cards(self) -> Ints:
        """The cards of the seat on turn."""
        return self.pick(self.held, self.turn)

    @property
    def casual_turn(self) -> Bools:
        """Whether the seat on turn plays in the casual style."""
        return (self.casual >> self.turn) & 1 != 0

    @property
    def in_auction(self) -> bool:
        """Whether the seats are bidding or naming trump, so that masks are by card number."""
        return self.phase in ("bid", "trump")

    @property
    def hand_size(self) -> int:
        """How many cards each seat has when play starts, unless the stock ran out."""
        return hand_size(self.rules)

    @property
    def tricks_left(self) -> int:
        """How many tricks are left, including the one being played."""
        tricks_done = self.step // self.rules.players if self.phase == "play" else 0
        return self.hand_size - tricks_done

    def bid_floor(self) -> Ints:
        """Return the lowest value that the seat on turn may bid. It may be above every bid."""
        rules = self.rules
        may_steal = rules.steal and self.step == rules.players - 1
        floor = np.maximum(self.high_bid if may_steal else self.high_bid + 1, rules.min_bid)
        if rules.auction == "open":
            floor[self._cannot_bid(self.step % rules.players)] = MOON + 1
        return floor

    def is_stuck(self) -> Bools:
        """Check whether the seat on turn is a dealer who must bid, since all others passed."""
        is_dealer = self.step == self.rules.players - 1
        return (self.high_bid == 0) & (is_dealer and self.rules.all_pass == "stick")

    def _cannot_bid(self, seat: int) -> Bools:
        """Check whether, in an open auction, this seat can do nothing but pass."""
        has_the_bid = (self.high_bid > 0) & (self.bidder == seat)
        return has_the_bid | (self.passed[seat] != 0) | (self.high_bid == self.rules.bids[-1])

    def playable(self) -> Ints:
        """Return the cards that the seat on turn may play, or 0 if it is out."""
        rules = self.rules
        cards = self.own_cards
        if rules.partner == "called" and self.step < rules.players:
            cards = np.where(cards & self.called != 0, self.called, cards)
        trumps = cards & TRUMPS
        if rules.follow == "trumps-only":
            return trumps
        if self.step % rules.players == 0:
            must_trump = self.step == 0 and must_open_with_trump(rules)
            return np.where(trumps != 0, trumps, cards) if must_trump else cards
        following = cards & self.led_lane
        if rules.follow == "suit-then-trump":
            cards = np.where(trumps != 0, trumps, cards)
        allowed = following | trumps if rules.follow == "suit-or-trump" else following
        return np.where(following != 0, allowed, cards)

    def after(self, move: Ints) -> "HandBatch":
        """Return the batch after one move in each hand. The moves are trusted to be legal."""
        match self.phase:
            case "bid":
                return self._after_bid(move)
            case "trump":
                return self._after_trump(move)
            case "call":
                return replace(self, called=move)._start_exchange()
            case "discard":
                return self._after_discard(move)
        return self._after_card(move)

    def _after_bid(self, value: Ints) -> "HandBatch":
        rules = self.rules
        seat = self.step % rules.players
        step = self.step + 1
        bids = self.bids.copy()
        bids[seat] = np.maximum(bids[seat], value)
        passed = self.passed.copy()
        passed[seat] |= (value == 0) & (rules.auction == "once" or ~self._cannot_bid(seat))
        hands = replace(
            self,
            step=step,
            turn=np.full_like(value, step % rules.players),
            bids=bids,
            passed=passed,
            high_bid=np.maximum(self.high_bid, value),
            bidder=np.where(value > 0, seat, self.bidder),
        )
        if rules.auction == "once":
            is_over = step == rules.players
        else:
            is_over = all(hands._cannot_bid(other).all() for other in range(rules.players))
        if not is_over:
            return hands
        return replace(hands, phase="trump", step=0, turn=hands.bidder)._take_kitty("before-trump")

    def _after_trump(self, suit: Ints) -> "HandBatch":
        slots = slots_for(self.rules)
        hands = replace(self, trump_suit=suit, held=slots.from_cards(self.held, suit))
        if self.step:  # The pitcher has discarded for a kitty, and its lead now makes trumps.
            discarded = slots.from_cards(self.discarded, suit)
            return replace(hands, phase="play", step=0, discarded=discarded)
        if self.rules.partner == "called":
            return replace(hands, phase="call")
        return hands._start_exchange()

    def _start_exchange(self) -> "HandBatch":
        """Move on to the discards, or straight to the play if the rules have none."""
        rules = self.rules
        hands = replace(self, phase="discard")._take_kitty("after-trump")
        if rules.exchange == "none":
            return hands if rules.kitty else replace(hands, phase="play")
        if rules.exchange == "refill":
            return replace(hands, turn=(self.bidder + 1) % rules.players)
        return replace(hands, turn=np.zeros_like(self.bidder))

    def _take_kitty(self, moment: str) -> "HandBatch":
        """Give the kitty to the seat on turn, if the rules have it taken at this moment."""
        if not self.rules.kitty or self.rules.kitty_taken != moment:
            return self
        return self._draw(self.rules.kitty)

    def _after_discard(self, cards: Ints) -> "HandBatch":
        rules = self.rules
        on_turn = self.seats == self.turn
        kept = bits.count(self.own_cards & ~cards)
        hands = replace(
            self,
            held=self.held & ~(cards * on_turn),
            discarded=self.discarded | cards * on_turn,
            kept_plus_one=self.kept_plus_one + (kept + 1) * on_turn,
        )._draw(self.hand_size - kept)
        hands = replace(hands, step=self.step + 1, turn=(self.turn + 1) % rules.players)
        if rules.refills and hands.step == rules.players - 1:
            hands = hands._draw(len(self.stock))  # The last to discard first takes all the rest.
        if hands.step == rules.players or rules.exchange == "none":
            return replace(hands, phase="play", step=0, turn=self.bidder)
        return hands

    def _draw(self, count: Ints | int) -> "HandBatch":
        """Give the seat on turn this many cards from the stock, or all that are left."""
        drawn = np.minimum(self.drawn + count, len(self.stock) - 1)
        cards = self.pick(self.stock, drawn) ^ self.pick(self.stock, self.drawn)
        if not self.in_auction:
            cards = slots_for(self.rules).from_cards(cards, self.trump_suit)
        return replace(self, held=self.held | cards * (self.seats == self.turn), drawn=drawn)

    def _after_card(self, card: Ints) -> "HandBatch":
        rules = self.rules
        hands = self._join_pitcher(card)
        on_turn = self.seats == self.turn
        step = self.step + 1
        trick = self.trick | card
        led_lane = np.where(self.led_lane == 0, bits.lane_of(card), self.led_lane)
        winners = np.where(self.best_card == 0, card, slots_for(rules).beating(self.best_card))
        wins = card & winners != 0
        taker = np.where(wins, self.turn, self.taker)
        changes: dict[str, Any] = {
            "step": step,
            "taker": taker,
            "held": self.held & ~card,
            "played": self.played | card * on_turn,
            "voids": self.voids | self._voids_shown(card, led_lane) * on_turn,
        }
        if self.step and rules.follow != "trumps-only":
            ducked, card_tells = hands._read_card(card, wins, taker)
            changes["ducked"] = self.ducked | ducked * on_turn
            changes["tells"] = self.tells | card_tells * on_turn
        if step % rules.players:  # The trick goes on.
            turn = (self.turn + 1) * ~on_turn[-1]  # After the last seat comes seat 0.
            best = np.where(wins, card, self.best_card)
            return replace(
                hands, **changes, turn=turn, trick=trick, led_lane=led_lane, best_card=best
            )
        changes["taken"] = self.taken | trick * (self.camps == hands.camp_of(taker))
        if step == rules.players * self.hand_size:
            changes["phase"] = "over"
        empty = np.zeros_like(card)
        return replace(hands, **changes, turn=taker, trick=empty, led_lane=empty, best_card=empty)

    def _join_pitcher(self, card: Ints) -> "HandBatch":
        """Make the seat on turn the pitcher's partner, where this card is the called one."""
        if self.rules.partner != "called" or self.step >= self.rules.players:
            return self
        joins = (card & self.called != 0) & (self.turn != self.bidder)
        return replace(self, partner=np.where(joins, self.turn, self.partner))

    def _voids_shown(self, card: Ints, led_lane: Ints) -> Ints:
        must_be_trump = self.step == 0 and must_open_with_trump(self.rules)
        voids = shown_void(self.rules, card, led_lane, must_be_trump)
        if self.rules.exchange == "rob":
            voids *= self.own_cards != 0  # A seat dealt short is skipped, and shows nothing.
        return voids

    def _read_card(self, card: Ints, wins: Bools, taker: Ints) -> tuple[Ints, Ints]:
        """Return what this card adds to its seat's `ducked` and `tells`."""
        lost = (self.camp_of(taker) != self.camp_of(self.turn)) & (card != 0)
        ducks = lost & ((card | self.best_card) & TRUMPS == 0)
        is_rich = bits.pips(self.trick | card) >= RICH_TRICK_PIPS
        moment = np.where(lost, tells.LOST, tells.GIVEN)
        moment[wins] = tells.OVERTOOK
        moment[self.led_lane == 0] = tells.LED
        card_tells = tells.TELLS[moment, bits.index_of(card)] * (card != 0)
        return np.where(is_rich, DUCKED_RICH, DUCKED) * ducks, card_tells


ARRAY_FIELDS: Final = HandBatch.__struct_fields__[3:]
"""The names of a batch's arrays: all of its fields but `rules`, `phase` and `step`."""


def shown_void(rules: Rules, card: Any, led_lane: Any, must_be_trump: bool) -> Any:
    """Return the lanes of the suits that a seat shows it lacks by playing this card.

    `card` and `led_lane` are masks, either both arrays or both plain numbers.
    """
    is_plain = card & TRUMPS == 0
    not_followed = led_lane * (card & led_lane == 0)
    if must_be_trump or rules.follow == "trumps-only":
        return TRUMPS * is_plain
    if rules.follow == "suit-or-trump":
        return not_followed * is_plain
    if rules.follow == "suit-then-trump":
        return not_followed | TRUMPS * (is_plain & (not_followed != 0))
    return not_followed


def camp_count(rules: Rules) -> int:
    """Return how many camps play each hand."""
    return 2 if rules.partner == "called" else rules.sides


def hand_size(rules: Rules) -> int:
    """Return how many cards each seat has when play starts, unless the stock ran out."""
    return rules.deal if rules.exchange in ("none", "draw") else KEPT_CARDS


def must_open_with_trump(rules: Rules) -> bool:
    """Check whether the pitcher's first lead has to be a trump."""
    return rules.trump == "lead" or rules.first_lead == "trump"


def stack_stock(rules: Rules, cards: Ints) -> Ints:
    """Build `HandBatch.stock` from single cards of shape (stock size, hands), top card first."""
    empty = np.zeros((1, cards.shape[1]), np.int64)
    is_unused = rules.exchange == "none" and not rules.kitty
    return empty if is_unused else np.concatenate([empty, cards.cumsum(axis=0)])
