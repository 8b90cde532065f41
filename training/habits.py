# mypy: warn-return-any=False
"""Simulated players who go by the maxims of the card table, each with a random mix of habits.

A network that met only `easy` would learn to read `easy`. Against these players it learns what is
true of most people. They know the card play of four-point Pitch, and leave the rest to the casual
style. Arrays have one entry for each hand of a batch, and sets of cards are bit masks by slot.
Multiplying a mask by booleans keeps it in the hands where they are true, and clears it elsewhere.
"""

from enum import IntEnum, auto
from typing import Final

import numpy as np
from numpy.random import Generator

from pitchnet.bots.neural.arrays import Bools, Ints
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.bits import (
    LANE_MASK,
    PLAIN_LANES,
    PLAIN_STARTS,
    PLAIN_TENS,
    TRUMPS,
)
from pitchnet.bots.neural.simulator.hands import HandBatch
from pitchnet.bots.neural.simulator.slots import slots_for
from pitchnet.cards import SUITS, parse_card


class Habit(IntEnum):
    """A bit number in `HandBatch.casual`, above those of the seats.

    All the casual seats of one hand share its habits. A *prize* is the jack or ten of trumps, or
    a likely Low.
    """

    ENABLED = 8
    """The casual seats play their cards by the other habits, and not by the casual network."""
    DRAWS_AS_DEFENDER = auto()
    """Leads an unbeatable trump even when the other side has the bid."""
    DRAWS_WITHOUT_THE_TOP = auto()
    """With the bid and two trumps or more, leads one although it can be beaten."""
    CASHES_TOPS = auto()
    """Leads the best card left in a plain suit."""
    LEADS_HIGH = auto()
    """Leads its highest plain card, and not its lowest."""
    SPARES_HIGH_TRUMPS = auto()
    """Leads a low trump, and not a high one, when it has no plain card to lead."""
    TRUSTS_A_TRUMP = auto()
    """Counts a trick as won when a partner is winning it with a trump above the jack."""
    TRUSTS_ANY_CARD = auto()
    """Counts a trick as won whenever a partner is winning it."""
    GIVES_PIPS = auto()
    """Puts its highest plain card on a partner's trick."""
    GIVES_PRIZES = auto()
    """Puts a prize on a partner's trick."""
    TRUMPS_FOR_AN_HONOUR = auto()
    """Trumps a trick that holds three pips or more."""
    TRUMPS_FOR_NOTHING = auto()
    """Trumps even a trick that holds nothing."""
    RUFFS_WITH_A_PRIZE = auto()
    """Trumps a plain lead with the ten or Low, with others still to play."""
    TOPS_A_TRUMP_LEAD = auto()
    """Answers a trump lead with an unbeatable trump."""
    WINS_CHEAPLY = auto()
    """Tries for a trick with its lowest winning card, and not its highest."""
    DUCKS = auto()
    """Does not try to win with a plain card while others are still to play."""
    GUARDS_LOW = auto()
    """Treats the lowest trump so far as a prize, if it is the five or lower."""


_HABIT_SHARES: Final = {
    Habit.CASHES_TOPS: 0.75,
    Habit.LEADS_HIGH: 0.25,
    Habit.TRUSTS_ANY_CARD: 0.2,
    Habit.GIVES_PIPS: 0.7,
    Habit.GIVES_PRIZES: 0.85,
    Habit.TRUMPS_FOR_NOTHING: 0.2,
    Habit.DUCKS: 0.25,
    Habit.GUARDS_LOW: 0.85,
}
"""The share of players who have each habit. It is a half for the habits that are not listed."""
_PLAIN_TWOS: Final = bits.mask_of(PLAIN_STARTS.ravel().tolist())


def random_habits(count: int, enabled_share: float, rng: Generator) -> Ints:
    """Draw a mask of habits for each of `count` hands, and enable about this share of them."""
    shares = _HABIT_SHARES | {Habit.ENABLED: enabled_share}
    habits = np.zeros(count, np.int64)
    for habit in Habit:
        has_habit = rng.random(count) < shares.get(habit, 0.5)
        habits |= has_habit.astype(np.int64) << int(habit)
    return habits


def plays_by_habit(hands: HandBatch) -> Bools:
    """Check whether the next move in each hand is a card from a seat that follows its habits."""
    return hands.casual_turn & _has(hands, Habit.ENABLED) & (hands.phase == "play")


def habit_cards(hands: HandBatch) -> Ints:
    """Return the card that the seat on turn plays in each hand, going by that hand's habits."""
    player = _HabitPlayer(hands)
    return player.follow() if hands.step % hands.rules.players else player.lead()


class HabitBrain(Brain, frozen=True):
    """A brain whose casual seats play their cards by habit, in the hands that enable habits."""

    def policy_moves(self, hands: HandBatch) -> Ints:
        """Return the move of each seat on turn, from its habits or else from the networks."""
        by_habit = plays_by_habit(hands)
        moves = np.zeros_like(hands.turn)
        for policy, applies in (habit_cards, by_habit), (super().policy_moves, ~by_habit):
            rows = np.flatnonzero(applies)
            if len(rows):
                moves[rows] = policy(hands if applies.all() else hands.select(rows))
        return moves


def _has(hands: HandBatch, habit: Habit) -> Bools:
    return (hands.casual >> habit) & 1 != 0


def _first(*choices: Ints) -> Ints:
    """Return, in each hand, the first of these masks that is not empty."""
    chosen = choices[-1]
    for choice in reversed(choices[:-1]):
        chosen = np.where(choice != 0, choice, chosen)
    return chosen


def _plain_ranks(cards: Ints) -> Ints:
    """Return a mask of the ranks that occur in any plain suit."""
    return np.bitwise_or.reduce((cards >> PLAIN_STARTS) & LANE_MASK, axis=0)


def _lowest_plain(cards: Ints) -> Ints:
    """Return one plain card of the lowest rank."""
    return bits.lowest(cards & (bits.lowest(_plain_ranks(cards)) * _PLAIN_TWOS))


def _highest_plain(cards: Ints) -> Ints:
    """Return one plain card of the highest rank."""
    return bits.lowest(cards & (bits.highest(_plain_ranks(cards)) * _PLAIN_TWOS))


class _HabitPlayer:
    """The seat on turn in each hand: how it sorts its playable cards, and which one it plays."""

    def __init__(self, hands: HandBatch) -> None:
        slots = slots_for(hands.rules)
        five, ten, jack = (1 << slots.of_card[0][parse_card(rank + SUITS[0])] for rank in "5TJ")
        playable = hands.playable()
        seen = hands.own_cards | hands.played.sum(axis=0)
        unseen = slots.deck & ~seen
        up_to_five = 2 * five - 1
        likely_low = bits.lowest(seen & TRUMPS) & up_to_five

        self.hands = hands
        self.jack = jack
        self.prizes = jack | ten | likely_low * self.has(Habit.GUARDS_LOW)
        self.trumps = playable & TRUMPS
        self.plain = playable & ~TRUMPS
        self.tops = TRUMPS & bits.at_or_above(bits.highest(unseen & TRUMPS))
        """The trumps that nobody else can beat."""
        best_unseen_plain = bits.highest(unseen & PLAIN_LANES)
        self.plain_tops = (PLAIN_LANES & bits.at_or_above(best_unseen_plain)).sum(axis=0)
        self.prizes_at_risk = self.trumps & self.prizes & ~self.tops

    def has(self, habit: Habit) -> Bools:
        return _has(self.hands, habit)

    def lead(self) -> Ints:
        hands = self.hands
        has = self.has
        is_pitching = hands.camp_of(hands.bidder) == hands.camp_of(hands.turn)
        spare_trumps = self.trumps & ~self.prizes
        spare_plain = self.plain & ~PLAIN_TENS
        draws = is_pitching & has(Habit.DRAWS_WITHOUT_THE_TOP) & bits.has_several(self.trumps)
        return _first(
            bits.highest(self.trumps & self.tops) * (is_pitching | has(Habit.DRAWS_AS_DEFENDER)),
            bits.highest(spare_trumps) * draws,
            _highest_plain(spare_plain & self.plain_tops) * has(Habit.CASHES_TOPS),
            _highest_plain(spare_plain) * has(Habit.LEADS_HIGH),
            _lowest_plain(spare_plain),
            bits.highest(spare_trumps) * ((hands.step == 0) | ~has(Habit.SPARES_HIGH_TRUMPS)),
            self._cheapest_card(),
        )

    def follow(self) -> Ints:
        hands = self.hands
        has = self.has
        is_last = hands.step % hands.rules.players == hands.rules.players - 1
        partner_is_winning = hands.camp_of(hands.taker) == hands.camp_of(hands.turn)
        trusts_trump = has(Habit.TRUSTS_A_TRUMP) & (hands.best_card > self.jack)
        is_unbeatable = hands.best_card & self.tops != 0
        looks_safe = is_last | has(Habit.TRUSTS_ANY_CARD) | trusts_trump | is_unbeatable
        prize = _first(self.prizes_at_risk & self.jack, bits.lowest(self.prizes_at_risk))
        gift = _first(
            prize * has(Habit.GIVES_PRIZES),
            bits.lowest(self.plain & PLAIN_TENS),
            _highest_plain(self.plain) * has(Habit.GIVES_PIPS),
        )
        winner = self._try_for_trick(partner_is_winning, is_last)
        card = np.where(partner_is_winning & looks_safe, gift, winner)
        return _first(card, self._cheapest_card())

    def _try_for_trick(self, partner_is_winning: Bools, is_last: bool) -> Ints:
        """Return the card with which the seat tries for the trick, or 0 if it does not try."""
        hands = self.hands
        has = self.has
        beating = slots_for(hands.rules).beating(hands.best_card)
        trumps = self.trumps & beating
        plain = self.plain & beating
        prizes = self.prizes_at_risk & beating
        pips = bits.pips(hands.trick)
        is_rich = (pips >= 10) | (hands.trick & self.prizes != 0)
        for_an_honour = has(Habit.TRUMPS_FOR_AN_HONOUR) & (pips >= 3)
        would_trump = is_rich | has(Habit.TRUMPS_FOR_NOTHING) | for_an_honour
        cheap_trump = bits.lowest(_first(trumps & ~self.prizes, trumps))
        if is_last:
            brings_home = _first(prizes & self.jack, bits.lowest(prizes), plain & PLAIN_TENS)
            return _first(brings_home, _lowest_plain(plain), cheap_trump * would_trump)
        trump_was_led = hands.led_lane == TRUMPS
        cheaply = has(Habit.WINS_CHEAPLY)
        plays_top = is_rich | (trump_was_led & has(Habit.TOPS_A_TRUMP_LEAD))
        plain &= ~PLAIN_TENS
        plain_winner = np.where(cheaply, _lowest_plain(plain), _highest_plain(plain))
        return _first(
            bits.lowest(trumps & self.tops) * plays_top,
            np.where(cheaply, cheap_trump, bits.highest(trumps)) * is_rich,
            bits.lowest(prizes & ~self.jack) * (~trump_was_led & has(Habit.RUFFS_WITH_A_PRIZE)),
            plain_winner * ~(partner_is_winning | has(Habit.DUCKS)),
            bits.lowest(trumps & ~self.prizes) * (would_trump & ~partner_is_winning),
        )

    def _cheapest_card(self) -> Ints:
        """Return the card that the seat is least sorry to lose."""
        return _first(
            _lowest_plain(self.plain & ~PLAIN_TENS),
            bits.lowest(self.trumps & ~self.prizes),
            _lowest_plain(self.plain),
            bits.highest(self.trumps & ~self.jack),
            self.trumps,
        )
