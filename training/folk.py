# mypy: warn-return-any=False
"""A crowd of players who go by the maxims of the card table, each with its own mix of them.

A network that met only `easy` would learn to read `easy`. Against these it learns what is true of
most people. They know the card play of four-point Pitch, and leave the rest to the casual style.
"""

from enum import IntEnum
from typing import Final

import numpy as np
from numpy.random import Generator

from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.bits import (
    LANE,
    PLAIN_LANES,
    PLAIN_STARTS,
    PLAIN_TENS,
    TRUMPS,
    Bools,
    Ints,
)
from pitchnet.bots.neural.simulator.hands import Hands
from pitchnet.cards import SUITS, parse_card

Habit = IntEnum(
    "Habit",
    """FOLK DRAWS_AS_DEFENDER DRAWS_WITHOUT_THE_TOP CASHES_TOPS LEADS_HIGH SPARES_HIGH_TRUMPS
    TRUSTS_A_TRUMP TRUSTS_ANY_CARD GIVES_PIPS GIVES_PRIZES TRUMPS_FOR_AN_HONOUR TRUMPS_FOR_NOTHING
    RUFFS_WITH_A_PRIZE TOPS_A_TRUMP_LEAD WINS_CHEAPLY DUCKS GUARDS_LOW""",
    start=8,
)
"""Bits of `Hands.casual`, above those of the seats. With `FOLK`, casual seats play by the rest."""
_SHARES: Final = {
    Habit.CASHES_TOPS: 0.75,
    Habit.LEADS_HIGH: 0.25,
    Habit.TRUSTS_ANY_CARD: 0.2,
    Habit.GIVES_PIPS: 0.7,
    Habit.GIVES_PRIZES: 0.85,
    Habit.TRUMPS_FOR_NOTHING: 0.2,
    Habit.DUCKS: 0.25,
    Habit.GUARDS_LOW: 0.85,
}
"""How many have each habit. Half have the others."""
_TWOS: Final = bits.mask_of(PLAIN_STARTS.ravel().tolist())


def random_habits(count: int, folk_share: float, rng: Generator) -> Ints:
    shares = _SHARES | {Habit.FOLK: folk_share}
    return np.sum(
        [(rng.random(count) < shares.get(it, 0.5)).astype(np.int64) << int(it) for it in Habit],
        axis=0,
    )


def is_folk(hands: Hands) -> Bools:
    return hands.casual_turn & (hands.casual >> Habit.FOLK & 1 != 0) & (hands.phase == "play")


class Crowd(Brain, frozen=True):
    """A brain whose casual seats follow their habits, in the hands that give them some."""

    def choices(self, hands: Hands) -> Ints:
        folk, moves = is_folk(hands), np.zeros_like(hands.turn)
        for choose, chosen in (folk_cards, folk), (super().choices, ~folk):
            if len(rows := np.flatnonzero(chosen)):
                moves[rows] = choose(hands if chosen.all() else hands.select(rows))
        return moves


def _first(*choices: Ints) -> Ints:
    """In each hand, the first of these that is not empty."""
    chosen = choices[-1]
    for choice in reversed(choices[:-1]):
        chosen = np.where(choice != 0, choice, chosen)
    return chosen


def _ranks(cards: Ints) -> Ints:
    return np.bitwise_or.reduce(cards >> PLAIN_STARTS & LANE, axis=0)


def _low(cards: Ints) -> Ints:
    """The plain card of the lowest rank."""
    return bits.lowest(cards & bits.lowest(_ranks(cards)) * _TWOS)


def _high(cards: Ints) -> Ints:
    """The plain card of the highest rank."""
    return bits.lowest(cards & bits.highest(_ranks(cards)) * _TWOS)


class _Seat:
    """What the seat on turn makes of its cards."""

    def __init__(self, hands: Hands) -> None:
        slots = bits.slots_for(hands.rules)
        five, ten, jack = (1 << slots.of_card[0][parse_card(rank + SUITS[0])] for rank in "5TJ")
        self.hands, cards = hands, hands.playable()
        seen = hands.mine | hands.played.sum(axis=0)
        unseen = slots.deck & ~seen
        low = bits.lowest(seen & TRUMPS) & 2 * five - 1
        self.prizes = jack | ten | low * self.has(Habit.GUARDS_LOW)
        self.jack = jack
        self.trumps, self.plain = cards & TRUMPS, cards & ~TRUMPS
        self.tops = TRUMPS & bits.from_up(bits.highest(unseen & TRUMPS))
        """The trumps that nobody else can beat."""
        self.plain_tops = (PLAIN_LANES & bits.from_up(bits.highest(unseen & PLAIN_LANES))).sum(0)
        self.at_risk = self.trumps & self.prizes & ~self.tops

    def has(self, habit: Habit) -> Bools:
        return self.hands.casual >> habit & 1 != 0

    def least(self) -> Ints:
        """The card that it is least sorry to lose."""
        trumps = self.trumps
        return _first(
            _low(self.plain & ~PLAIN_TENS),
            bits.lowest(trumps & ~self.prizes),
            _low(self.plain),
            bits.highest(trumps & ~self.jack),
            trumps,
        )


def folk_cards(hands: Hands) -> Ints:
    seat = _Seat(hands)
    return _follow(seat) if hands.step % hands.rules.players else _lead(seat)


def _lead(seat: _Seat) -> Ints:
    hands, has = seat.hands, seat.has
    pitching = hands.camp_of(hands.bidder) == hands.camp_of(hands.turn)
    spare, plain = seat.trumps & ~seat.prizes, seat.plain & ~PLAIN_TENS
    draws = pitching & has(Habit.DRAWS_WITHOUT_THE_TOP) & (seat.trumps & seat.trumps - 1 != 0)
    return _first(
        bits.highest(seat.trumps & seat.tops) * (pitching | has(Habit.DRAWS_AS_DEFENDER)),
        bits.highest(spare) * draws,
        _high(plain & seat.plain_tops) * has(Habit.CASHES_TOPS),
        _high(plain) * has(Habit.LEADS_HIGH),
        _low(plain),
        bits.highest(spare) * ((hands.step == 0) | ~has(Habit.SPARES_HIGH_TRUMPS)),
        seat.least(),
    )


def _follow(seat: _Seat) -> Ints:
    hands, has = seat.hands, seat.has
    last = hands.step % hands.rules.players == hands.rules.players - 1
    ours = hands.camp_of(hands.taker) == hands.camp_of(hands.turn)
    trusted = has(Habit.TRUSTS_ANY_CARD) | has(Habit.TRUSTS_A_TRUMP) & (hands.best > seat.jack)
    safe = ours & (last | trusted | (hands.best & seat.tops != 0))
    gift = _first(
        _first(seat.at_risk & seat.jack, bits.lowest(seat.at_risk)) * has(Habit.GIVES_PRIZES),
        bits.lowest(seat.plain & PLAIN_TENS),
        _high(seat.plain) * has(Habit.GIVES_PIPS),
    )
    return _first(np.where(safe, gift, _winner(seat, ours, last)), seat.least())


def _winner(seat: _Seat, ours: Bools, last: bool) -> Ints:
    """The card with which it tries for the trick, if it does."""
    hands, has = seat.hands, seat.has
    better = bits.slots_for(hands.rules).beating(hands.best)
    trumps, plain, prize = seat.trumps & better, seat.plain & better, seat.at_risk & better
    pips = bits.pips(hands.trick)
    rich = (pips >= 10) | (hands.trick & seat.prizes != 0)
    tempted = rich | has(Habit.TRUMPS_FOR_NOTHING) | has(Habit.TRUMPS_FOR_AN_HONOUR) & (pips >= 3)
    cheap = bits.lowest(_first(trumps & ~seat.prizes, trumps))
    if last:
        home = _first(prize & seat.jack, bits.lowest(prize), plain & PLAIN_TENS)
        return _first(home, _low(plain), cheap * tempted)
    trump_led, cheaply = hands.led == TRUMPS, has(Habit.WINS_CHEAPLY)
    plain &= ~PLAIN_TENS
    return _first(
        bits.lowest(trumps & seat.tops) * (rich | trump_led & has(Habit.TOPS_A_TRUMP_LEAD)),
        np.where(cheaply, cheap, bits.highest(trumps)) * rich,
        bits.lowest(prize & ~seat.jack) * (~trump_led & has(Habit.RUFFS_WITH_A_PRIZE)),
        np.where(cheaply, _low(plain), _high(plain)) * ~(ours | has(Habit.DUCKS)),
        bits.lowest(trumps & ~seat.prizes) * (tempted & ~ours),
    )
