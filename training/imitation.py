"""Makes examples of play by rule of thumb, from which a brain's casual style learns by imitation.

That style then stands in for ordinary players in rollouts. In each example, the option that the
imitated player chose has the target 1, and every other legal option has 0.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from pitchnet.actions import Action, Misdeal, Pass
from pitchnet.bots import easy
from pitchnet.bots.neural.arrays import Ints
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.inputs.network_input import OPTION_COUNT
from pitchnet.bots.neural.inputs.observe import observe
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.convert import to_batch, to_move
from pitchnet.bots.neural.simulator.hands import HandBatch
from pitchnet.cards import SUITS, Card
from pitchnet.engine import OpenHand, View, deal_out
from pitchnet.rules import Rules
from training.batches import join, random_hands
from training.examples import Examples
from training.habits import habit_cards, random_habits

_RANDOM_MOVE_SHARE = 0.12
"""This share of the moves is random, to show `easy` in positions that it would not reach."""
_SHARP_MOVE_SHARE = 0.4
"""The share of the cards that the brain plays in `imitate_habits`, for the same reason."""


def imitate_easy(
    rules: Rules, count: int, rng: Generator, timid_share: float = 0
) -> list[Examples]:
    """Have `easy` play `count` deals, and return its choices as examples.

    `easy` bids more freely than most people. So in `timid_share` of the deals it passes, unless it
    has the queen or better in its best suit.
    """
    by_step = defaultdict(list)  # Only hands at the same phase and step can form a batch.
    for _ in range(count):
        is_timid = rng.random() < timid_share
        for view, action in _easy_choices(rules, is_timid, rng):
            hands = to_batch(view)
            if hands.phase == "trump" and view.hand.phase != "trump":
                # The first lead makes trumps, which the simulator takes as a move of its own.
                suit = easy.best_suit(view)
                by_step["trump", hands.step].append((hands, SUITS.index(suit)))
                hands = to_batch(view, suit)
            by_step[hands.phase, hands.step].append((hands, to_move(hands, action)))
    examples = []
    for choices in by_step.values():
        batches, moves = zip(*choices, strict=True)
        examples.append(_examples_of(join(batches), np.array(moves, np.int64)))
    return examples


def imitate_habits(brain: Brain, rules: Rules, count: int, rng: Generator) -> list[Examples]:
    """Play `count` deals, and return as examples the cards that players with habits choose.

    The brain makes the bids and discards, since the habits cover only the play of the cards.
    """
    hands = random_hands(rules, count, rng)
    hands = replace(hands, casual=random_habits(count, 1, rng))
    examples = []
    while hands.phase != "over":
        moves = brain.moves(hands)
        if hands.phase == "play":
            cards = habit_cards(hands)
            examples.append(_examples_of(hands, cards))
            moves = np.where(rng.random(count) < _SHARP_MOVE_SHARE, moves, cards)
        hands = hands.after(moves)
    return examples


def _easy_choices(rules: Rules, is_timid: bool, rng: Generator) -> Iterator[tuple[View, Action]]:
    """Play one random deal, and yield each move of `easy` that was not forced."""
    deck = [Card(number) for number in rng.permutation(rules.deck).tolist()]
    state = OpenHand.start(rules, 0, deal_out(rules, 0, deck))
    while state.hand.phase != "over":
        view = state.view(state.hand.turn, (0,) * rules.sides)
        action = view.forced
        if action is None:
            action = easy.choose(view)
            if action == Misdeal():
                return
            if is_timid and Pass() in view.legal and not _has_a_high_trump(view):
                action = Pass()
            yield view, action
            if view.hand.phase != "discard" and rng.random() < _RANDOM_MOVE_SHARE:
                # The highest bids would leave the others nothing to decide.
                candidates = view.legal[:3] if Pass() in view.legal else view.legal
                action = candidates[rng.integers(len(candidates))]
        state = state.after(action)


def _has_a_high_trump(view: View) -> bool:
    suit = easy.best_suit(view)
    return any(card.suit == suit and card.rank in ("A", "K", "Q") for card in view.cards)


def _examples_of(hands: HandBatch, moves: Ints) -> Examples:
    decision = observe(hands)
    rows, options = decision.legal()
    targets = np.zeros((len(hands), OPTION_COUNT), np.float32)
    targets[rows, options] = decision.moves_for(rows, options) == moves[rows]
    # A discard may match none of the network's patterns, and then teaches nothing.
    is_an_option = targets.any(axis=1, keepdims=True)
    return Examples.of(hands, decision, bits.to_flags(decision.options) & is_an_option, targets)
