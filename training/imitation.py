"""Lessons in playing by rule of thumb, so that a network can stand in for such players."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator

from pitchnet.actions import Action, Misdeal, Pass
from pitchnet.bots import easy
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.inputs.observe import OPTIONS, observe
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.bits import Ints
from pitchnet.bots.neural.simulator.hands import Hands
from pitchnet.bots.neural.simulator.position import position, to_move
from pitchnet.cards import SUITS, Card
from pitchnet.engine import OpenHand, View, deal_out
from pitchnet.rules import Rules
from training.batches import joined
from training.folk import folk_cards, random_habits
from training.lessons import Lessons
from training.selfplay import random_hands

_STRAY_SHARE = 0.12
"""Of the moves, so that it is also seen in places where it would not put itself."""
_SHARP_SHARE = 0.4


def watch_easy(rules: Rules, count: int, rng: Generator, timid_share: float = 0) -> list[Lessons]:
    """`easy` bids more freely than most people. A timid one wants a queen or better to bid on."""
    by_step = defaultdict(list)
    for _ in range(count):
        for view, action in _choices(rules, rng.random() < timid_share, rng):
            hands = position(view)
            if hands.phase == "trump" != view.hand.phase:
                # The first lead makes trumps, which the simulator takes as a move of its own.
                suit = easy.best_suit(view)
                by_step["trump", hands.step].append((hands, SUITS.index(suit)))
                hands = position(view, suit)
            by_step[hands.phase, hands.step].append((hands, to_move(hands, action)))
    lessons = []
    for seen in by_step.values():
        batches, moves = zip(*seen, strict=True)
        lessons.append(_lessons(joined(batches), np.array(moves, np.int64)))
    return lessons


def watch_folk(brain: Brain, rules: Rules, count: int, rng: Generator) -> list[Lessons]:
    """Their cards alone, in hands that the brain's own play has a part in."""
    hands, lessons = random_hands(rules, count, rng), []
    hands = replace(hands, casual=random_habits(count, 1, rng))
    while hands.phase != "over":
        moves = brain.moves(hands)
        if hands.phase == "play":
            lessons.append(_lessons(hands, cards := folk_cards(hands)))
            moves = np.where(rng.random(count) < _SHARP_SHARE, moves, cards)
        hands = hands.after(moves)
    return lessons


def _choices(rules: Rules, timid: bool, rng: Generator) -> Iterator[tuple[View, Action]]:
    deck = [Card(number) for number in rng.permutation(rules.deck).tolist()]
    table = OpenHand.start(rules, 0, deal_out(rules, 0, deck))
    while table.hand.phase != "over":
        view = table.view(table.hand.turn, (0,) * rules.sides)
        if (action := view.forced) is None:
            if (action := easy.choose(view)) == Misdeal():
                return
            if timid and Pass() in view.legal and not _has_a_high_trump(view):
                action = Pass()
            yield view, action
            if view.hand.phase != "discard" and rng.random() < _STRAY_SHARE:
                # The highest bids would leave the others nothing to decide.
                strays = view.legal[:3] if Pass() in view.legal else view.legal
                action = strays[rng.integers(len(strays))]
        table = table.after(action)


def _has_a_high_trump(view: View) -> bool:
    suit = easy.best_suit(view)
    return any(card.suit == suit and card.rank in ("A", "K", "Q") for card in view.cards)


def _lessons(hands: Hands, moves: Ints) -> Lessons:
    question = observe(hands)
    legal, values = bits.spread(question.options), np.zeros((len(hands), OPTIONS), np.float32)
    rows, options = question.legal()
    values[rows, options] = question.moves(rows, options) == moves[rows]
    return Lessons.of(hands, question, legal & values.any(axis=1, keepdims=True), values)
