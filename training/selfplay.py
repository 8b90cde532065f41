"""Plays hands, and at each decision plays out the other options on the same deal."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from pitchnet.bots.neural import bits
from pitchnet.bots.neural.bits import Bools, Floats, Ints
from pitchnet.bots.neural.hands import Hands, deal
from pitchnet.bots.neural.network import Brain, value_unit
from pitchnet.bots.neural.observe import OPTIONS, Question, observe
from pitchnet.bots.neural.stakes import payoffs
from pitchnet.rules import Rules

_EARLY_SHARE = 0.55
_ERRATIC_SHARE = 0.3
"""In this share of hands one side strays from the network, so that nobody trusts a bid too far."""
_MOST_TRIED = 4


@dataclass
class Lessons:
    """Decisions, with what each option that was tried came to."""

    auction: bool
    words: Ints
    traits: Ints
    tried: Ints
    values: Floats


@dataclass
class _Turn:
    hands: Hands
    question: Question
    tried: Bools
    best: Ints
    chosen: Ints
    taught: Bools


def random_hands(rules: Rules, count: int, rng: Generator, early_share: float = 1) -> Hands:
    decks = rng.permuted(np.tile(np.array(rules.deck, np.int64), (count, 1)), axis=1).T
    swing = rules.total_points
    to_go = 1 + rng.exponential(1.5 * swing, (rules.sides, count)).astype(np.int64)
    if rules.win == "made-bid":
        to_go -= rng.integers(0, 2 * swing, to_go.shape) * (rng.random(to_go.shape) < 0.4)
    to_go += rng.integers(0, 4 * swing, to_go.shape) * (rng.random(to_go.shape) < 0.2)
    scores = (rules.target - to_go) * (rng.random(count) >= early_share)
    return deal(rules, scores, np.ascontiguousarray(decks))


def self_play(brain: Brain, rules: Rules, count: int, rng: Generator) -> list[Lessons]:
    hands = random_hands(rules, count, rng, _EARLY_SHARE)
    erratic = np.where(rng.random(count) < _ERRATIC_SHARE, rng.integers(0, rules.sides, count), -1)
    timidity = rng.normal(0.2, 0.7, count)
    turns = []
    while hands.phase != "over":
        turn = _take_turn(brain, hands, hands.turn % rules.sides == erratic, timidity, rng)
        turns.append(turn)
        hands = hands.after(turn.question.move(turn.chosen))
    # Backwards, since the option chosen is worth what best play makes of the next turn.
    onward, lessons = payoffs(hands), []
    for turn in reversed(turns):
        lessons.append(_try_options(brain, turn, onward))
    return lessons


def _take_turn(
    brain: Brain, hands: Hands, erratic: Bools, timidity: Floats, rng: Generator
) -> _Turn:
    question, rows = observe(hands), np.arange(len(hands))
    values = brain.network(hands).values(question)
    best = values.argmax(axis=1)
    gaps = values.max(axis=1, keepdims=True) - values
    scale = 1.0 if hands.phase == "play" else 2.5
    legal = np.isfinite(gaps)
    noise, lots = np.zeros_like(gaps), np.ones_like(gaps)
    noise[legal], lots[legal] = rng.standard_normal(legal.sum()), rng.random(legal.sum())
    leaning = noise * np.where(erratic, 0.15, 0.02)[:, None] * scale - gaps
    if hands.phase == "bid":
        leaning[:, 0] += timidity * erratic
    # Now and then anything at all, as a beginner might.
    wild = rng.random(len(hands)) < np.where(erratic, 0.04, 0.004)
    chosen = np.where(wild[:, None], noise + 99 * legal, leaning).argmax(axis=1)
    # Close options are tried most: they are where the network can be wrong at a cost.
    urge = np.where(legal, 0.06 + np.exp(-gaps / (0.25 * scale)), 0)
    urge *= np.minimum(1, _MOST_TRIED / urge.sum(axis=1, keepdims=True))
    taught = ~erratic & (hands.phase == "bid" or hands.high > 0)
    tried = (lots < urge) & taught[:, None]
    tried[rows, best] = tried[rows, chosen] = True
    return _Turn(hands, question, tried, best, chosen, taught & (tried.sum(axis=1) > 1))


def _try_options(brain: Brain, turn: _Turn, onward: Floats) -> Lessons:
    """Also moves `onward`, each side's payoff under best play, back to before this turn."""
    hands, every = turn.hands, np.arange(len(turn.hands))
    side = hands.turn % hands.rules.sides
    values = np.zeros((len(hands), OPTIONS), np.float32)
    values[every, turn.chosen] = onward[side, every]
    untried = turn.tried.copy()
    untried[every, turn.chosen] = False
    rows, options = np.nonzero(untried)
    if len(rows):
        branches = hands.select(rows)
        results = payoffs(brain.play_out(branches.after(observe(branches).move(options))))
        values[rows, options] = results[side[rows], np.arange(len(rows))]
        is_best = options == turn.best[rows]
        onward[:, rows[is_best]] = results[:, is_best]
    return Lessons(
        hands.phase in ("bid", "trump"),
        turn.question.words[:, turn.taught],
        turn.question.traits[:, turn.taught],
        bits.gather(turn.tried[turn.taught]),
        values[turn.taught] / value_unit(hands.rules),
    )
