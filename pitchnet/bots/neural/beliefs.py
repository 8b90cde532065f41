# mypy: warn-return-any=False
"""Deals that fit what one seat has seen.

Hands are drawn for each other seat, within what it has shown that it lacks, and weighed by how
likely the network would have been to bid and play them as that seat did. No seat is trusted to
play like the network: each is taken to be sharp, loose or random, as its own moves suggest.
"""

from math import comb
from typing import Final

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.random import Generator

from pitchnet.actions import Action, Discard, Out, Play
from pitchnet.bots.neural import bits
from pitchnet.bots.neural.bits import Floats, Ints, mask_of, slots_for
from pitchnet.bots.neural.hands import Hands, stack_stock
from pitchnet.bots.neural.network import Brain
from pitchnet.bots.neural.observe import observe
from pitchnet.bots.neural.position import chair, position, to_move
from pitchnet.bots.reading import unseen_cards
from pitchnet.cards import SUITS
from pitchnet.engine import Hand, View

# For a sharp and a loose player: the gap in value that makes a card e times less likely...
_CARELESSNESS: Final = np.array([0.04, 0.15])[:, None, None]
# ...and how often it does just anything.
_SLIPS: Final = np.array([0.03, 0.12])[:, None]
_AUCTION_CARELESSNESS: Final = 4
_PARTNER_TYPES: Final = np.array([0.7, 0.28, 0.02])
_OPPONENT_TYPES: Final = np.array([0.25, 0.72, 0.03])
_MOST_CARDS_WEIGHED: Final = 12
_LEAST_ROOM: Final = 0.02
_PITCHERS_TRUMPS: Final = (3, 6)
"""The range of trumps that a pitcher who takes the stock is sure of."""
_DRAWN_TRUMP_SHARE: Final = 0.25


class _Guess(Struct):
    """One other seat's cards, by card number, in each of many deals."""

    held: Ints
    dealt: Ints
    thrown: Ints


def sample_deals(brain: Brain, view: View, count: int, tries: int, rng: Generator) -> Hands:
    """Up to `count` deals, put together from `tries` hands for each other seat."""
    if (room := _room(view)) >= _LEAST_ROOM:
        guesses = _guess(view, tries, rng, together=False)
        weights = {seat: _weigh(brain, view, seat, guess) for seat, guess in guesses.items()}
        rows = _combine(guesses, weights, count, round(2 * count / room), rng)
        if len(next(iter(rows.values()))):
            return _assemble(view, guesses, rows, rng)
    guesses = _guess(view, tries, rng, together=True)
    weight = np.prod([_weigh(brain, view, *item) for item in guesses.items()], axis=0)
    while weight.sum() ** 2 < (weight**2).sum() * tries / 6:
        weight = weight**0.7  # A few deals must not speak for all.
    chosen = _resample(weight, min(count, tries), rng)
    return _assemble(view, guesses, dict.fromkeys(guesses, chosen), rng)


def _room(view: View) -> float:
    """The chance that hands drawn apart from each other fit together; 0 after an exchange."""
    if any(isinstance(action, Discard) for _, action in view.hand.actions):
        return 0
    left = unseen = len(unseen_cards(view))
    chance = 1.0
    for seat in view.rules.clockwise_from(view.seat)[1:]:
        size = view.hand.counts[seat]
        chance *= comb(left, size) / comb(unseen, size)
        left -= size
    return chance


def _draw(pool: Ints, count: Ints | int, rng: Generator, *preferred: int) -> Ints:
    """Random cards from each pool, taking those of the first `preferred` set first, and so on."""
    keys = rng.integers(0, 1 << 20, (len(pool), 64), np.int32) << 6 | np.arange(64, dtype=np.int32)
    for rank, cards in enumerate(preferred):
        keys |= bits.spread(np.array([cards])).astype(np.int32) << 29 - rank
    keys = np.where(bits.spread(pool), keys, -1)
    least = np.sort(keys, axis=1)[np.arange(len(pool)), 63 - count]
    return bits.gather(keys > least[:, None])


def _guess(view: View, tries: int, rng: Generator, together: bool) -> dict[int, _Guess]:
    hand, rules = view.hand, view.rules
    pool = np.full(tries, mask_of(unseen_cards(view)))
    trumps = mask_of(hand.trumps.order) if hand.trump else 0
    possible = _possible_cards(view)
    seats = sorted(possible, key=lambda seat: (possible[seat] & int(pool[0])).bit_count())
    discards = {seat: len(a.cards) for seat, a in hand.actions if isinstance(a, Discard)}
    guesses = {}
    for seat in seats:
        played = mask_of(a.card for s, a in hand.actions if s == seat and isinstance(a, Play))
        thrown = held = np.zeros_like(pool)
        dealt = np.full_like(pool, played)
        if seat in discards:
            # People discard plain cards and keep trumps.
            thrown = _draw(pool, discards[seat], rng, ~trumps)
            dealt, sure = _kept_trumps(view, seat, discards[seat], played & trumps, tries, rng)
            held = _draw(pool & ~thrown & trumps & possible[seat], sure, rng)
            dealt |= held
            dealt |= _draw(thrown, np.maximum(rules.deal - bits.count(dealt), 0), rng)
            pool = pool & ~(thrown | held)
        guesses[seat] = _Guess(held, dealt, thrown)
    for seat, guess in guesses.items():
        rest = _draw(pool, hand.counts[seat] - bits.count(guess.held), rng, possible[seat])
        guess.held = guess.held | rest
        if seat not in discards:
            guess.dealt = guess.dealt | rest
        if together:
            pool = pool & ~rest
    return guesses


def _kept_trumps(
    view: View, seat: int, discarded: int, played: int, tries: int, rng: Generator
) -> tuple[Ints, Ints]:
    """Of the trumps that a seat kept in the exchange: those played, and how many it holds."""
    rules = view.rules
    kept = np.full(tries, rules.deal - discarded)
    if rules.exchange == "refill" and seat == view.hand.pitcher:
        kept = rng.integers(*_PITCHERS_TRUMPS, tries)
    elif rules.exchange == "draw":
        kept = rng.binomial(kept, 0.8)
    elif rules.exchange == "discard":
        kept *= 0
    drawn = np.maximum(view.hand.counts[seat] + played.bit_count() - kept, 1)
    were_kept = np.zeros(tries, np.int64)
    for card in bits.bits_of(played):
        was_kept = rng.random(tries) * (kept + _DRAWN_TRUMP_SHARE * drawn) < kept
        were_kept |= was_kept * (1 << card)
        kept = kept - was_kept
    return were_kept, np.minimum(kept, view.hand.counts[seat])


def _possible_cards(view: View) -> dict[int, int]:
    """For each other seat, the cards that it has not shown that it lacks."""
    known = position(view)
    slot_of = slots_for(view.rules).of_card[int(known.suit[0])]
    voids = known.voids[:, 0].tolist()
    return {
        seat: mask_of(
            c for c, slot in slot_of.items() if ~voids[chair(view.hand, seat)] >> slot & 1
        )
        for seat in view.rules.clockwise_from(view.seat)[1:]
    }


def _weigh(brain: Brain, view: View, seat: int, guess: _Guess) -> Floats:
    """How well each guess explains what this seat did."""
    rules, held = view.rules, guess.held
    by_type = np.ones((len(_PARTNER_TYPES), len(held)))
    cards_to_weigh = _MOST_CARDS_WEIGHED // (rules.players - 1)
    for before, action in reversed(_history(view.hand, seat)):
        blind = View(before, seat, view.scores, ())
        if isinstance(action, Play):
            held = held | 1 << action.card
            if cards_to_weigh > 0:
                by_type *= _likelihood(brain, position(blind, action.card.suit), held, action)
            cards_to_weigh -= 1
        if before.trump is None:
            by_type *= _likelihood(brain, position(blind), guess.dealt, action)
    partner = rules.side_of(seat) == rules.side_of(view.seat)
    weight: Floats = (_PARTNER_TYPES if partner else _OPPONENT_TYPES) @ by_type
    impossible = guess.held & ~_possible_cards(view)[seat] != 0
    return weight / weight.max() * np.where(impossible, 1e-9, 1)


def _history(hand: Hand, seat: int) -> list[tuple[Hand, Action]]:
    """This seat's telling actions, each with the hand as it stood before."""
    before = Hand.start(hand.rules, hand.dealer)
    found: list[tuple[Hand, Action]] = []
    for actor, action in hand.actions:
        if actor == seat and not isinstance(action, Discard | Out):
            found.append((before, action))
        before = before.after(action)
    return found


def _likelihood(brain: Brain, then: Hands, cards: Ints, action: Action) -> Floats:
    """By type of player, the chance of this action with each of these holdings."""
    move, hands = to_move(then, action), then.select(np.zeros_like(cards))
    scale = _AUCTION_CARELESSNESS
    if then.phase == "play":
        cards, scale = slots_for(then.rules).place(cards, hands.suit), 1
    question = observe(replace(hands, held=np.tile(cards, (then.rules.players, 1))))
    values = brain.network(hands).values(question)
    rows, options = np.nonzero(np.isfinite(values))
    gaps = (values.max(axis=1)[rows] - values[rows, options]) / scale
    urges = np.exp(-np.minimum(gaps / _CARELESSNESS[:, 0], 30))
    firsts = np.searchsorted(rows, np.arange(len(cards)))
    places = np.arange(len(rows)) - firsts[rows]
    by_place = np.tile(options[firsts], (places.max() + 1, 1))
    by_place[places, rows] = options
    chosen = question.move(by_place)[places, rows] == move
    on_purpose = np.add.reduceat(urges * chosen, firsts, 1) / np.add.reduceat(urges, firsts, 1)
    by_chance = 1 / np.bincount(rows)
    return np.vstack([on_purpose + _SLIPS * (by_chance - on_purpose), by_chance])


def _resample(weight: Floats, count: int, rng: Generator) -> Ints:
    """Rows in proportion to their weights, spread as evenly as they can be."""
    ends = np.cumsum(weight)
    marks = (np.arange(count) + rng.random()) * (ends[-1] / count)
    return np.minimum(np.searchsorted(ends, marks), len(weight) - 1)


def _combine(
    guesses: dict[int, _Guess], weights: dict[int, Floats], count: int, most: int, rng: Generator
) -> dict[int, Ints]:
    """By seat, rows whose hands share no card, from at most `most` attempts."""
    rows: dict[int, Ints] = {}
    used = np.zeros(most, np.int64)
    for seat, guess in guesses.items():
        likely = _resample(weights[seat], 8 * len(guess.held), rng)
        rows[seat] = likely.take(rng.integers(0, len(likely), len(used)))
        held = guess.held.take(rows[seat])
        fits = np.flatnonzero(used & held == 0)
        used, rows = (used | held)[fits], {other: picked[fits] for other, picked in rows.items()}
    return {seat: picked[:count] for seat, picked in rows.items()}


def _assemble(
    view: View, guesses: dict[int, _Guess], rows: dict[int, Ints], rng: Generator
) -> Hands:
    rules, count = view.rules, len(next(iter(rows.values())))
    hands = position(view).select(np.zeros(count, np.int64))
    rest = np.full(count, mask_of(unseen_cards(view)))
    for seat, guess in guesses.items():
        held, thrown = guess.held[rows[seat]], guess.thrown[rows[seat]]
        rest &= ~(held | thrown)
        if view.hand.trump is not None:
            suit = np.full(count, SUITS.index(view.hand.trump))
            held, thrown = (slots_for(rules).place(cards, suit) for cards in (held, thrown))
        hands.held[chair(view.hand, seat)], hands.thrown[chair(view.hand, seat)] = held, thrown
    if rules.exchange == "none" or hands.phase == "play":
        return hands
    order = np.argsort(-rng.random((count, 64)) - bits.spread(rest), axis=1)
    return replace(hands, stock=stack_stock(rules, 1 << order[:, : view.hand.stock].T))
