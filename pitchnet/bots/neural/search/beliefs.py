# mypy: warn-return-any=False
"""Deals that fit what one seat has seen.

Hands are drawn for each other seat, within what it has shown that it lacks, and weighed by how
well they explain what that seat did.
"""

from math import comb
from typing import Final

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple, replace
from numpy.random import Generator

from pitchnet.actions import Discard, Play
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.search.likelihood import Fit, fit_of
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.bits import Floats, Ints, mask_of, slots_for
from pitchnet.bots.neural.simulator.hands import Hands, stack_stock
from pitchnet.bots.neural.simulator.position import batch_seat, draws, position
from pitchnet.bots.reading import unseen_cards
from pitchnet.cards import SUITS
from pitchnet.engine import View

_LEAST_FITTING: Final = 0.02
_LEAST_PITCHERS: Final = 20
_DRAWN_TRUMP_SHARE: Final = 0.25


class _Guess(Struct):
    """One other seat's cards, by card number, in each of many deals."""

    held: Ints
    dealt: Ints
    kitty: Ints
    """What it took from the stock with no discard first."""
    thrown: Ints


def sample_deals(brain: Brain, view: View, count: int, tries: int, rng: Generator) -> Hands:
    """Up to `count` deals, put together from `tries` hands for each other seat."""
    if (fitting := _chance_of_fitting(view)) >= _LEAST_FITTING:
        guesses = _guess(view, tries, rng, together=False)
        fits = _weigh(brain, view, guesses)
        rows = _combine(guesses, fits, count, round(2 * count / fitting), rng)
        if len(next(iter(rows.values()))):
            return _assemble(view, guesses, fits, rows, rng)
    # The pitcher's hand is the least like a random one, so it is settled before the rest are dealt.
    known, fits = _likely_pitchers(brain, view, tries, rng)
    guesses = _guess(view, tries, rng, together=True, known=known)
    others = _weigh(brain, view, {seat: guesses[seat] for seat in guesses if seat not in known})
    weight = np.prod([np.ones(tries), *(fit.weight for fit in others.values())], axis=0)
    chosen = _resample(_flattened(weight, tries / 6), min(count, tries), rng)
    return _assemble(view, guesses, fits | others, dict.fromkeys(guesses, chosen), rng)


def _likely_pitchers(
    brain: Brain, view: View, count: int, rng: Generator
) -> tuple[dict[int, _Guess], dict[int, Fit]]:
    """Hands for another seat that holds the bid, already in proportion to how likely they are."""
    seat = view.hand.auction.bidder
    if seat is None or seat == view.seat:
        return {}, {}
    guess = _guess(view, count, rng, together=True)[seat]
    fit = _weigh(brain, view, {seat: guess})[seat]
    rows = _resample(_flattened(fit.weight, min(_LEAST_PITCHERS, count / 6)), count, rng)
    likely = _Guess(*(cards[rows] for cards in astuple(guess)))
    return {seat: likely}, {seat: Fit(fit.weight[rows], fit.casual[rows])}


def _flattened(weight: Floats, least: float) -> Floats:
    """The weights, made more even until they are spread over about this many rows."""
    while weight.sum() ** 2 < (weight**2).sum() * least:
        weight = weight**0.7
    return weight


def _chance_of_fitting(view: View) -> float:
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
        keys |= bits.spread(np.array([cards], np.int64)).astype(np.int32) << 29 - rank
    keys = np.where(bits.spread(pool), keys, -1)
    least = np.sort(keys, axis=1)[np.arange(len(pool)), 63 - count]
    return bits.gather(keys > least[:, None])


def _guess(
    view: View, tries: int, rng: Generator, together: bool, known: dict[int, _Guess] | None = None
) -> dict[int, _Guess]:
    """Random cards for the other seats, but for those whose cards are `known`."""
    known = known or {}
    hand, rules = view.hand, view.rules
    pool = np.full(tries, mask_of(unseen_cards(view)), np.int64)
    for guess in known.values():
        pool &= ~(guess.held | guess.thrown)
    trumps = mask_of(hand.trumps.order) if hand.trump else 0
    possible = _possible_cards(view)
    seats = sorted(
        possible.keys() - known.keys(), key=lambda seat: (possible[seat] & int(pool[0])).bit_count()
    )
    discards = {seat: len(a.cards) for seat, a in hand.actions if isinstance(a, Discard)}
    # Who is dealt new cards has told how many it kept.
    told = [seat for seat in seats if seat in discards and draws(hand, seat)]
    spare = ~trumps, ~_dear_cards(view)
    played = {
        seat: mask_of(a.card for s, a in hand.actions if s == seat and isinstance(a, Play))
        for seat in seats
    }
    none = np.zeros_like(pool)
    guesses = {seat: _Guess(none, none, none, none) for seat in seats}
    for seat in told:
        # People discard plain cards and keep trumps.
        thrown = _draw(pool, discards[seat], rng, *spare)
        dealt, sure = _kept_trumps(view, seat, discards[seat], played[seat] & trumps, tries, rng)
        held = _draw(pool & ~thrown & trumps & possible[seat], sure, rng)
        dealt |= held
        dealt |= _draw(thrown, np.maximum(rules.deal - bits.count(dealt), 0), rng)
        pool = pool & ~(thrown | held)
        guesses[seat] = _Guess(held, dealt, none, thrown)
    for seat, guess in guesses.items():
        rest = _draw(pool, hand.counts[seat] - bits.count(guess.held), rng, possible[seat])
        guess.held = guess.held | rest
        if seat in discards and seat not in told:
            # It chose from all these cards at once, and kept its trumps.
            rest |= _draw(pool & ~rest, discards[seat], rng, possible[seat] | ~trumps)
            guess.thrown = _draw(rest, discards[seat], rng, ~possible[seat], *spare)
            guess.held = rest & ~guess.thrown
        if seat not in told:
            had = guess.dealt = rest | played[seat]
            if hand.counts[seat] + played[seat].bit_count() + discards.get(seat, 0) > rules.deal:
                guess.dealt = _draw(had, rules.deal, rng)
                guess.kitty = had & ~guess.dealt
        if together:
            pool = pool & ~rest
    return guesses | known


def _dear_cards(view: View) -> int:
    """The cards that a seat discards last, whether among its trumps or among the rest."""
    hand = view.hand
    dear = {card for card in view.rules.deck if card.rank in ("A", "K")}
    if hand.trump:
        dear |= {*hand.trumps.precious, *(() if hand.called is None else (hand.called,))}
    return mask_of(dear)


def _kept_trumps(
    view: View, seat: int, discarded: int, played: int, tries: int, rng: Generator
) -> tuple[Ints, Ints]:
    """Of the trumps that a seat kept in the exchange: those played, and how many it holds."""
    rules = view.rules
    kept = np.full(tries, rules.deal - discarded, np.int64)
    if rules.exchange == "draw":
        kept = rng.binomial(rules.deal - discarded, 0.8, tries).astype(np.int64)
    drawn = np.maximum(view.hand.counts[seat] + played.bit_count() - kept, 1)
    were_kept = np.zeros(tries, np.int64)
    for card in bits.bits_of(played):
        was_kept = rng.random(tries) * (kept + _DRAWN_TRUMP_SHARE * drawn) < kept
        were_kept |= was_kept.astype(np.int64) << int(card)
        kept = kept - was_kept
    return were_kept, np.minimum(kept, view.hand.counts[seat])


def _possible_cards(view: View) -> dict[int, int]:
    """For each other seat, the cards that it has not shown that it lacks."""
    known = position(view)
    slot_of = slots_for(view.rules).of_card[int(known.suit[0])]
    voids = known.voids[:, 0].tolist()
    for seat, action in view.hand.actions:
        if isinstance(action, Play):  # Had it held the called card, it would have played that.
            voids[batch_seat(view.hand, seat)] |= int(known.called[0])
    return {
        seat: mask_of(
            c for c, slot in slot_of.items() if ~voids[batch_seat(view.hand, seat)] >> slot & 1
        )
        for seat in view.rules.clockwise_from(view.seat)[1:]
    }


def _weigh(brain: Brain, view: View, guesses: dict[int, _Guess]) -> dict[int, Fit]:
    fits, possible = {}, _possible_cards(view)
    for seat, guess in guesses.items():
        fits[seat] = fit_of(brain, view, seat, guess.held, guess.dealt, guess.kitty)
        fits[seat].weight[guess.held & ~possible[seat] != 0] *= 1e-9
    return fits


def _resample(weight: Floats, count: int, rng: Generator) -> Ints:
    """Rows in proportion to their weights, spread as evenly as they can be."""
    ends = np.cumsum(weight)
    marks = (np.arange(count) + rng.random()) * (ends[-1] / count)
    return np.minimum(np.searchsorted(ends, marks), len(weight) - 1)


def _combine(
    guesses: dict[int, _Guess], fits: dict[int, Fit], count: int, most: int, rng: Generator
) -> dict[int, Ints]:
    """By seat, rows whose hands share no card, from at most `most` attempts."""
    rows: dict[int, Ints] = {}
    used = np.zeros(most, np.int64)
    for seat, guess in guesses.items():
        likely = _resample(fits[seat].weight, 8 * len(guess.held), rng)
        rows[seat] = likely.take(rng.integers(0, len(likely), len(used)))
        held = guess.held.take(rows[seat])
        apart = np.flatnonzero(used & held == 0)
        used, rows = (used | held)[apart], {other: picked[apart] for other, picked in rows.items()}
    return {seat: picked[:count] for seat, picked in rows.items()}


def _assemble(
    view: View,
    guesses: dict[int, _Guess],
    fits: dict[int, Fit],
    rows: dict[int, Ints],
    rng: Generator,
) -> Hands:
    rules, count = view.rules, len(next(iter(rows.values())))
    hands = position(view).select(np.zeros(count, np.int64))
    rest = np.full(count, mask_of(unseen_cards(view)), np.int64)
    for seat, guess in guesses.items():
        held, thrown = guess.held[rows[seat]], guess.thrown[rows[seat]]
        rest &= ~(held | thrown)
        casual = rng.random(count) < fits[seat].casual[rows[seat]]
        at = batch_seat(view.hand, seat)
        hands.casual[:] |= casual.astype(np.int64) << at
        if view.hand.trump is not None:
            suit = np.full(count, SUITS.index(view.hand.trump), np.int64)
            held, thrown = (slots_for(rules).place(cards, suit) for cards in (held, thrown))
        hands.held[at], hands.thrown[at] = held, thrown
    if hands.phase == "play":
        return hands
    order = np.argsort(-rng.random((count, 64)) - bits.spread(rest), axis=1).astype(np.int64)
    return replace(hands, stock=stack_stock(rules, 1 << order[:, : view.hand.stock].T))
