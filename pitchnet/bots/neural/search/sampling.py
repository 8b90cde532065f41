# mypy: warn-return-any=False
"""Samples whole deals that fit what one seat has seen, for search to play out.

This is importance sampling. Many hands are guessed for each other seat, weighed by how well they
explain what that seat did, and then picked in proportion to their weights. Sets of cards are bit
masks by card number.
"""

from math import comb
from typing import Final

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from pitchnet.actions import Discard
from pitchnet.bots.card_reading import unseen_cards
from pitchnet.bots.neural.arrays import Floats, Ints
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.search.guessing import SeatGuesses, guess_hands, possible_cards
from pitchnet.bots.neural.search.likelihood import GuessWeights, weigh_guesses
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.convert import batch_seat, to_batch
from pitchnet.bots.neural.simulator.hands import HandBatch, stack_stock
from pitchnet.bots.neural.simulator.slots import slots_for
from pitchnet.cards import SUITS
from pitchnet.engine import View

_LEAST_DISJOINT_CHANCE: Final = 0.02
"""Seats are guessed separately only if their guesses share no card at least this often."""
_LEAST_PITCHER_HANDS: Final = 20
"""The pitcher's weights are evened out until about this many different hands count."""
_IMPOSSIBLE_WEIGHT: Final = 1e-9
"""The penalty for a card that the seat has shown it lacks. Not 0, as every guess may hold one."""


def sample_deals(
    brain: Brain, view: View, count: int, guess_count: int, rng: Generator
) -> HandBatch:
    """Return up to `count` deals at the view's position, from `guess_count` guesses a seat."""
    deals = _sample_seats_separately(brain, view, count, guess_count, rng)
    if deals is None:
        deals = _sample_seats_together(brain, view, count, guess_count, rng)
    return deals


def _sample_seats_separately(
    brain: Brain, view: View, count: int, guess_count: int, rng: Generator
) -> HandBatch | None:
    """Pick a likely hand for each seat, and keep the deals in which no card is used twice.

    Return None if too few deals would be left.
    """
    chance = _disjoint_chance(view)
    if chance < _LEAST_DISJOINT_CHANCE:
        return None
    guesses = guess_hands(view, guess_count, rng, disjoint=False)
    weights = _weigh(brain, view, guesses)
    picks = _pick_disjoint(guesses, weights, count, round(2 * count / chance), rng)
    if not _deal_count(picks):
        return None
    return _build_deals(view, guesses, weights, picks, rng)


def _sample_seats_together(
    brain: Brain, view: View, count: int, guess_count: int, rng: Generator
) -> HandBatch:
    """Guess whole deals, and pick among them by the product of the seats' weights."""
    # The pitcher's hand is the least like a random one, so it is settled before the rest are dealt.
    pitcher, pitcher_weights = _likely_pitcher_hands(brain, view, guess_count, rng)
    guesses = guess_hands(view, guess_count, rng, disjoint=True, fixed=pitcher)
    weights = _weigh(brain, view, {seat: guesses[seat] for seat in guesses if seat not in pitcher})
    product = np.prod([np.ones(guess_count), *(each.weight for each in weights.values())], axis=0)
    picked = _resample(_even_out(product, guess_count / 6), min(count, guess_count), rng)
    picks = dict.fromkeys(guesses, picked)
    return _build_deals(view, guesses, pitcher_weights | weights, picks, rng)


def _likely_pitcher_hands(
    brain: Brain, view: View, count: int, rng: Generator
) -> tuple[dict[int, SeatGuesses], dict[int, GuessWeights]]:
    """Guess hands for the seat that holds the bid, already in proportion to their likelihood.

    Both results are by seat, and are empty unless another seat holds the bid.
    """
    seat = view.hand.auction.bidder
    if seat is None or seat == view.seat:
        return {}, {}
    guesses = guess_hands(view, count, rng, disjoint=True)[seat]
    weights = _weigh(brain, view, {seat: guesses})[seat]
    evened = _even_out(weights.weight, min(_LEAST_PITCHER_HANDS, count / 6))
    picked = _resample(evened, count, rng)
    picked_weights = GuessWeights(weights.weight[picked], weights.casual[picked])
    return {seat: guesses.select(picked)}, {seat: picked_weights}


def _even_out(weight: Floats, least: float) -> Floats:
    """Flatten the weights until their effective sample size is at least `least`."""
    while weight.sum() ** 2 < (weight**2).sum() * least:
        weight = weight**0.7
    return weight


def _disjoint_chance(view: View) -> float:
    """Return the chance that hands guessed separately share no card, or 0 after a discard."""
    if any(isinstance(action, Discard) for _, action in view.hand.actions):
        return 0
    left = unseen = len(unseen_cards(view))
    chance = 1.0
    for seat in view.rules.clockwise_from(view.seat)[1:]:
        size = view.hand.counts[seat]
        chance *= comb(left, size) / comb(unseen, size)
        left -= size
    return chance


def _weigh(brain: Brain, view: View, guesses: dict[int, SeatGuesses]) -> dict[int, GuessWeights]:
    possible = possible_cards(view)
    weights = {}
    for seat, guess in guesses.items():
        weights[seat] = weigh_guesses(brain, view, seat, guess.held, guess.dealt, guess.kitty)
        is_impossible = guess.held & ~possible[seat] != 0
        weights[seat].weight[is_impossible] *= _IMPOSSIBLE_WEIGHT
    return weights


def _resample(weight: Floats, count: int, rng: Generator) -> Ints:
    """Pick `count` indices in proportion to their weights, by systematic resampling."""
    ends = np.cumsum(weight)
    marks = (np.arange(count) + rng.random()) * (ends[-1] / count)
    return np.minimum(np.searchsorted(ends, marks), len(weight) - 1)


def _pick_disjoint(
    guesses: dict[int, SeatGuesses],
    weights: dict[int, GuessWeights],
    count: int,
    attempts: int,
    rng: Generator,
) -> dict[int, Ints]:
    """Return, by seat, the indices of guesses that make up to `count` deals with no card twice."""
    picks: dict[int, Ints] = {}
    used = np.zeros(attempts, np.int64)
    for seat, guess in guesses.items():
        likely = _resample(weights[seat].weight, 8 * len(guess.held), rng)
        picks[seat] = likely.take(rng.integers(0, len(likely), len(used)))
        held = guess.held.take(picks[seat])
        survivors = np.flatnonzero(used & held == 0)
        used = (used | held)[survivors]
        picks = {other: picked[survivors] for other, picked in picks.items()}
    return {seat: picked[:count] for seat, picked in picks.items()}


def _deal_count(picks: dict[int, Ints]) -> int:
    return len(next(iter(picks.values())))


def _build_deals(
    view: View,
    guesses: dict[int, SeatGuesses],
    weights: dict[int, GuessWeights],
    picks: dict[int, Ints],
    rng: Generator,
) -> HandBatch:
    """Give each seat its picked hand and a style of play, and shuffle the rest into the stock."""
    rules = view.rules
    count = _deal_count(picks)
    hands = to_batch(view).select(np.zeros(count, np.int64))
    rest = np.full(count, bits.mask_of(unseen_cards(view)), np.int64)
    for seat, guess in guesses.items():
        held = guess.held[picks[seat]]
        discarded = guess.discarded[picks[seat]]
        rest &= ~(held | discarded)
        if view.hand.trump is not None:
            suit = np.full(count, SUITS.index(view.hand.trump), np.int64)
            held = slots_for(rules).from_cards(held, suit)
            discarded = slots_for(rules).from_cards(discarded, suit)
        is_casual = rng.random(count) < weights[seat].casual[picks[seat]]
        row = batch_seat(view.hand, seat)
        hands.held[row] = held
        hands.discarded[row] = discarded
        hands.casual[:] |= is_casual.astype(np.int64) << row
    if hands.phase == "play":
        return hands
    # This sorts the leftover cards to the front, in a random order.
    order = np.argsort(-rng.random((count, 64)) - bits.to_flags(rest), axis=1).astype(np.int64)
    return replace(hands, stock=stack_stock(rules, 1 << order[:, : view.hand.stock].T))
