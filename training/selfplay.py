"""Plays hands, and at each decision plays out the other options on the same deal."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.inputs.context import NetworkInput
from pitchnet.bots.neural.inputs.observe import OPTIONS, observe
from pitchnet.bots.neural.network import value_unit
from pitchnet.bots.neural.simulator.bits import Bools, Floats, Ints
from pitchnet.bots.neural.simulator.hands import Hands
from pitchnet.bots.neural.simulator.stakes import smooth_payoffs
from pitchnet.rules import Rules
from training.batches import deal, joined
from training.folk import Crowd, folk_cards, is_folk, random_habits
from training.lessons import Lessons

_EARLY_SHARE = 0.65
_CASUAL_PARTNERS_SHARE = 0.06
_ERRATIC_SHARE = 0.2
"""In this share of hands the opponents stray, so that no bid is trusted too far."""
_MOST_TRIED = 4
_CLOSE = 0.2
"""The gap in value that makes an option e times less likely to be tried."""


@dataclass(frozen=True)
class Mix:
    """Shares of the hands that are played."""

    casual: float = 0.62
    """Those against casual opponents."""
    folk: float = 0
    """Those whose casual players go by `folk`'s habits, and not as `easy` does."""
    auctions: float = 1
    """Those whose auction is learnt from. It has the longest rollouts, and is learnt soonest."""


@dataclass
class _Turn:
    hands: Hands
    question: NetworkInput
    tried: Bools
    taught: Bools
    best: Ints
    chosen: Ints


def random_hands(rules: Rules, count: int, rng: Generator, early_share: float = 1) -> Hands:
    decks = rng.permuted(np.tile(np.array(rules.deck, np.int64), (count, 1)), axis=1).T
    swing = rules.total_points
    to_go = 1 + rng.exponential(1.5 * swing, (rules.sides, count)).astype(np.int64)
    if rules.win == "made-bid":
        to_go -= rng.integers(0, 2 * swing, to_go.shape) * (rng.random(to_go.shape) < 0.4)
    to_go += rng.integers(0, 4 * swing, to_go.shape) * (rng.random(to_go.shape) < 0.2)
    scores = (rules.target - to_go) * (rng.random(count) >= early_share)
    return deal(rules, scores, np.ascontiguousarray(decks))


def self_play(brain: Brain, rules: Rules, count: int, mix: Mix, rng: Generator) -> list[Lessons]:
    brain = Crowd(brain.sharp, brain.casual)
    seats, pupil = np.arange(rules.players)[:, None], rng.integers(0, rules.players, count)
    opponents = (((seats - pupil) % rules.sides != 0) << seats).sum(axis=0)
    lot = rng.random(count)
    casual = opponents * (lot < mix.casual)
    casual |= ((1 << rules.players) - 1 ^ 1 << pupil) * (lot < _CASUAL_PARTNERS_SHARE)
    casual |= random_habits(count, mix.folk, rng)
    erratic = opponents * (rng.random(count) < _ERRATIC_SHARE)
    timidity, auctions = rng.normal(0.3, 0.7, count), rng.random(count) < mix.auctions
    hands, turns = replace(random_hands(rules, count, rng, _EARLY_SHARE), casual=casual), []
    while hands.phase != "over":
        teaching = auctions | (not hands.in_auction)
        turn = _take_turn(brain, hands, erratic >> hands.turn & 1 != 0, timidity, teaching, rng)
        turns.append(turn)
        hands = hands.after(turn.question.move(turn.chosen))
    # Backwards, since the option chosen ends as best play ends from the next turn.
    lessons = []
    for turn in reversed(turns):
        lesson, hands = _try_options(brain, turn, hands)
        lessons.append(lesson)
    return lessons


def _take_turn(
    brain: Brain, hands: Hands, erratic: Bools, timidity: Floats, teaching: Bools, rng: Generator
) -> _Turn:
    question, rows, casual = observe(hands), np.arange(len(hands)), hands.casual_turn
    values = brain.sharp.network(hands).values(question)
    best = np.where(casual, brain.casual.network(hands).best(question), values.argmax(axis=1))
    if (folk := is_folk(hands)).any():
        best[folk] = question.options_for(folk_cards(hands))[folk]
    gaps = values.max(axis=1, keepdims=True) - values
    scale = 1.0 if hands.phase == "play" else 2.5
    legal = np.isfinite(gaps)
    noise, lots = np.zeros_like(gaps), np.ones_like(gaps)
    noise[legal], lots[legal] = rng.standard_normal(legal.sum()), rng.random(legal.sum())
    leaning = noise * np.where(erratic, 0.15, 0.01).astype(np.float32)[:, None] * scale - gaps
    if hands.phase == "bid":
        leaning[:, 0] += timidity * erratic
    # Now and then anything at all, as a beginner might.
    wild = rng.random(len(hands)) < np.where(erratic, 0.04, 0.004)
    chosen = np.where(casual & ~erratic, best, leaning.argmax(axis=1))
    chosen[wild] = (noise[wild] + 99 * legal[wild]).argmax(axis=1)
    # Close options are tried most: they are where the network can be wrong at a cost.
    urge = legal * (0.04 + np.exp(-gaps / (_CLOSE * scale)))
    urge *= np.minimum(1, _MOST_TRIED / urge.sum(axis=1, keepdims=True))
    taught = teaching & ~(erratic | casual) & (hands.phase == "bid" or hands.high > 0)
    tried = (lots < urge) & taught[:, None]
    tried[rows, best] = tried[rows, chosen] = True
    return _Turn(hands, question, tried, taught, best, chosen)


def _try_options(brain: Brain, turn: _Turn, ended: Hands) -> tuple[Lessons, Hands]:
    """From how each hand ends after the option chosen, to how it ends after the best one."""
    hands, every = turn.hands, np.arange(len(turn.hands))
    untried = turn.tried.copy()
    untried[every, turn.chosen] = False
    rows, options = np.nonzero(untried)
    if len(rows):
        moves = turn.question.moves(rows, options)
        ended = joined([ended, brain.play_out(hands.select(rows).after(moves))])
    rows, options = np.append(every, rows), np.append(turn.chosen, options)
    values, sides = np.zeros((len(hands), OPTIONS), np.float32), hands.side_of(hands.turn)[rows]
    values[rows, options] = ended.of(smooth_payoffs(ended, hands), sides) / value_unit(hands.rules)
    after_best = np.flatnonzero(options == turn.best[rows])
    lessons = Lessons.of(hands, turn.question, turn.tried & turn.taught[:, None], values)
    return lessons, ended.select(after_best[rows[after_best].argsort()])
