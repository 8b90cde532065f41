"""Makes examples for a brain's sharp style by self-play.

The brain plays a batch of hands. At each decision a few other options are also played out on the
same deal, and each option's payoff becomes its target. Arrays have one entry for each hand, unless
their shape is given.
"""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from pitchnet.bots.neural.arrays import Bools, Floats, Ints
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.inputs.network_input import OPTION_COUNT, NetworkInput
from pitchnet.bots.neural.inputs.observe import observe
from pitchnet.bots.neural.network import value_unit
from pitchnet.bots.neural.simulator.hands import HandBatch
from pitchnet.bots.neural.simulator.payoffs import smooth_payoffs
from pitchnet.rules import Rules
from training.batches import join, random_hands
from training.examples import Examples
from training.habits import HabitBrain, habit_cards, plays_by_habit, random_habits

_EARLY_SHARE = 0.65
"""The share of the hands that are played at no score."""
_CASUAL_PARTNERS_SHARE = 0.06
_ERRATIC_SHARE = 0.2
"""In this share of hands the opponents are erratic, so that no bid is trusted too far."""
_MOST_TRIED = 4
"""The most options that are drawn for trying at one decision, on average."""
_TRY_TEMPERATURE = 0.2
"""The gap in value that makes an option e times less likely to be tried."""


@dataclass(frozen=True)
class HandMix:
    """What shares of the training hands are of each kind."""

    casual: float = 0.62
    """The share that is played against casual opponents."""
    habits: float = 0
    """The share whose casual players go by random habits, and do not play as `easy` does."""
    auctions: float = 1
    """The share whose auction is learnt from. It costs the most, and is learnt soonest."""


@dataclass
class _Turn:
    """One decision in each hand, kept until the hands are over and its options can be valued."""

    hands: HandBatch
    decision: NetworkInput
    tried: Bools
    """(hands, 64): the options to play out."""
    is_example: Bools
    best: Ints
    """The option that the seat's policy prefers."""
    chosen: Ints
    """The option that was played, which is sometimes another, in order to explore."""


def self_play(
    brain: Brain, rules: Rules, count: int, mix: HandMix, rng: Generator
) -> list[Examples]:
    """Play `count` random deals, and return the examples from each turn."""
    brain = HabitBrain(brain.sharp, brain.casual)
    casual, erratic = _draw_players(rules, count, mix, rng)
    timidity = rng.normal(0.3, 0.7, count)
    learns_auction = rng.random(count) < mix.auctions
    hands = replace(random_hands(rules, count, rng, _EARLY_SHARE), casual=casual)
    turns = []
    while hands.phase != "over":
        is_erratic = (erratic >> hands.turn) & 1 != 0
        may_learn = learns_auction | (not hands.in_auction)
        turn = _take_turn(brain, hands, is_erratic, timidity, may_learn, rng)
        turns.append(turn)
        hands = hands.after(turn.decision.to_moves(turn.chosen))
    # Going backwards saves a rollout: the option chosen ends as best play does from the next turn.
    all_examples = []
    for turn in reversed(turns):
        examples, hands = _try_options(brain, turn, hands)
        all_examples.append(examples)
    return all_examples


def _draw_players(rules: Rules, count: int, mix: HandMix, rng: Generator) -> tuple[Ints, Ints]:
    """Return each hand's `HandBatch.casual`, and the mask of its erratic seats.

    One random seat in each hand is always sharp, and the others are its partners or opponents.
    """
    seats = np.arange(rules.players)[:, None]
    sharp_seat = rng.integers(0, rules.players, count)
    is_opponent = (seats - sharp_seat) % rules.sides != 0
    opponents = (is_opponent << seats).sum(axis=0)
    all_others = ((1 << rules.players) - 1) ^ (1 << sharp_seat)
    draw = rng.random(count)
    casual = np.where(draw < mix.casual, opponents, 0)
    casual |= np.where(draw < _CASUAL_PARTNERS_SHARE, all_others, 0)
    casual |= random_habits(count, mix.habits, rng)
    erratic = np.where(rng.random(count) < _ERRATIC_SHARE, opponents, 0)
    return casual, erratic


def _take_turn(
    brain: Brain,
    hands: HandBatch,
    is_erratic: Bools,
    timidity: Floats,
    may_learn: Bools,
    rng: Generator,
) -> _Turn:
    """Choose an option in each hand, and pick the others that will be played out later.

    `timidity` is added to the value of a pass, for an erratic seat.
    """
    decision = observe(hands)
    is_casual = hands.casual_turn
    values = brain.sharp.network_for(hands).values(decision)
    casual_best = brain.casual.network_for(hands).best_options(decision)
    best = np.where(is_casual, casual_best, values.argmax(axis=1))
    by_habit = plays_by_habit(hands)
    if by_habit.any():
        best[by_habit] = decision.options_for(habit_cards(hands))[by_habit]

    gaps = values.max(axis=1, keepdims=True) - values
    gap_scale = 1.0 if hands.phase == "play" else 2.5
    legal = np.isfinite(gaps)
    noise = np.zeros_like(gaps)
    noise[legal] = rng.standard_normal(legal.sum())
    draws = np.ones_like(gaps)
    draws[legal] = rng.random(legal.sum())

    noise_size = np.where(is_erratic, 0.15, 0.01).astype(np.float32)[:, None]
    noisy_values = noise * noise_size * gap_scale - gaps
    if hands.phase == "bid":
        noisy_values[:, 0] += timidity * is_erratic
    chosen = np.where(is_casual & ~is_erratic, best, noisy_values.argmax(axis=1))
    # Now and then a seat makes any legal move at all, as a beginner might.
    is_random = rng.random(len(hands)) < np.where(is_erratic, 0.04, 0.004)
    chosen[is_random] = (noise[is_random] + 99 * legal[is_random]).argmax(axis=1)

    # Close options are tried most: they are where the network can be wrong at a cost.
    try_chance = legal * (0.04 + np.exp(-gaps / (_TRY_TEMPERATURE * gap_scale)))
    try_chance *= np.minimum(1, _MOST_TRIED / try_chance.sum(axis=1, keepdims=True))
    has_stakes = hands.phase == "bid" or hands.high_bid > 0
    is_example = may_learn & ~(is_erratic | is_casual) & has_stakes
    tried = (draws < try_chance) & is_example[:, None]
    rows = np.arange(len(hands))
    tried[rows, best] = True
    tried[rows, chosen] = True
    return _Turn(hands, decision, tried, is_example, best, chosen)


def _try_options(brain: Brain, turn: _Turn, ended: HandBatch) -> tuple[Examples, HandBatch]:
    """Play out a turn's other options, given how each hand ends after the one that was chosen.

    Return the turn's examples, and how each hand ends after its best option.
    """
    hands = turn.hands
    every_row = np.arange(len(hands))
    unplayed = turn.tried.copy()
    unplayed[every_row, turn.chosen] = False
    rows, options = np.nonzero(unplayed)
    if len(rows):
        moves = turn.decision.moves_for(rows, options)
        ended = join([ended, brain.play_out(hands.select(rows).after(moves))])

    # From here, `rows` and `options` say which hand and option each of `ended` came from.
    rows = np.append(every_row, rows)
    options = np.append(turn.chosen, options)
    payoffs = ended.pick(smooth_payoffs(ended, hands), hands.side_of(hands.turn)[rows])
    targets = np.zeros((len(hands), OPTION_COUNT), np.float32)
    targets[rows, options] = payoffs / value_unit(hands.rules)
    examples = Examples.of(hands, turn.decision, turn.tried & turn.is_example[:, None], targets)
    after_best = np.flatnonzero(options == turn.best[rows])
    return examples, ended.select(after_best[rows[after_best].argsort()])
