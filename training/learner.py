"""Fits a network to recent lessons."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from pitchnet.bots.neural.inputs.observe import OPTIONS
from pitchnet.bots.neural.inputs.traits import TRAITS
from pitchnet.bots.neural.network import add_traits, set_bits, traits_of, unpack
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.bits import Floats, Ints
from training.kernel import LARGEST_WEIGHT
from training.lessons import Lessons
from training.optimiser import Optimiser

AUCTION_WORDS, PLAY_WORDS = 5, 12
"""The most words of input: those of absent seats are left off."""
_WARM_UP_STEPS = 30
_AVERAGING = 0.985
_LATEST = 20_000
_LATE_WEIGHT = 0.3
"""Near the end of a game results swing widely, and their noise would drown the other lessons."""


@dataclass(frozen=True)
class Course:
    """How one network is built and taught."""

    hidden: Sequence[int]
    batch: int
    reuse: int
    """How many times each lesson is studied."""
    memory: int
    """In lessons. Those of many rounds, and so of many rules, are mixed in each batch."""
    pace: float
    decay: float


class Learner:
    def __init__(
        self, course: Course, auction: bool, rng: Generator, start: Sequence[Floats] = ()
    ) -> None:
        words = AUCTION_WORDS if auction else PLAY_WORDS
        self._course, self._rng = course, rng
        layers = start or _fresh_layers([64 * words, *course.hidden, OPTIONS + TRAITS], rng)
        self._layers = [layer.astype(np.float32) for layer in layers]
        self._average = [layer.copy() for layer in self._layers]
        self._optimisers = [Optimiser(layer.shape) for layer in self._layers]
        self._seen = np.zeros(words, np.int64)
        if start:
            self._seen = bits.gather(start[0][:-1].any(axis=1).reshape(words, 64))
        self._traits = np.zeros((course.memory, 0 if auction else TRAITS), np.int64)
        self._words = np.zeros((course.memory, words), np.int64)
        self._tried = np.zeros(course.memory, np.int64)
        self._values = np.zeros((course.memory, OPTIONS), np.float16)
        self._weight = np.zeros((course.memory, 1), np.float32)
        self._due = np.zeros(0, np.int64)
        self.lessons = self._steps = 0

    def weights(self) -> list[Floats]:
        """Averaged over recent steps, which plays better than the latest."""
        layers = [layer.astype(np.float16) for layer in self._average]
        # An input that was never set has learnt nothing, and should say nothing.
        layers[0][set_bits(~self._seen)] = 0
        return list(layers)

    def remember(self, lessons: Lessons) -> None:
        places = (self.lessons + np.arange(len(lessons.tried))) % len(self._tried)
        self._words[places] = self._traits[places] = 0
        self._traits[places, : len(lessons.traits)] = lessons.traits.T
        self._words[places, : len(lessons.words)] = lessons.words.T
        self._tried[places], self._values[places] = lessons.tried, lessons.values
        self._weight[places, 0] = np.where(lessons.early, 1, _LATE_WEIGHT)
        self._seen |= np.bitwise_or.reduce(self._words[places], axis=0)
        self._due = np.concatenate([self._due, np.tile(places, self._course.reuse)])
        self.lessons += len(places)

    def study(self, share: float) -> None:
        """Work through what is due, at this share of the course's pace. Some is left to mix."""
        course, due = self._course, self._rng.permutation(self._due)
        while len(due) >= course.batch + min(self.lessons, course.memory) * course.reuse // 6:
            rows, due = due[: course.batch], due[course.batch :]
            self._steps += 1
            warmth = min(1, self._steps / _WARM_UP_STEPS)
            self._step(self._gradients(rows), course.pace * share * warmth)
        self._due = due

    def error(self) -> float:
        """The mean square error for each of the latest lessons. Most of it is luck."""
        rows = np.arange(max(0, self.lessons - _LATEST), self.lessons) % len(self._tried)
        misses = self._errors(self._forward(rows)[1][-1], rows)[:, :OPTIONS]
        return float((misses**2).sum() / len(rows))

    def _forward(self, rows: Ints) -> tuple[list[Floats], list[Floats]]:
        """The weights in use, and what flows into each layer and out of the last."""
        live = set_bits(self._seen)
        weights = [self._layers[0][live], *(layer[:-1] for layer in self._layers[1:])]
        flows = [unpack(self._words[rows].T, live).astype(np.float32)]
        for matrix, layer in zip(weights, self._layers, strict=True):
            flow = flows[-1] @ matrix
            flow += layer[-1]
            flows.append(flow if layer is self._layers[-1] else np.maximum(flow, 0, out=flow))
        return weights, flows

    def _gradients(self, rows: Ints) -> list[Floats]:
        weights, flows = self._forward(rows)
        error = self._errors(flows.pop(), rows) * self._weight[rows]
        gradients = []
        for matrix in reversed(weights):
            flow = flows.pop()
            gradients.append(np.vstack([flow.T @ error, error.sum(axis=0)]))
            if flows:
                error = error @ matrix.T
                error *= flow > 0
        return gradients[::-1]

    def _errors(self, outputs: Floats, rows: Ints) -> Floats:
        lesson, option = np.nonzero(bits.spread(self._tried[rows]))
        has = traits_of(self._traits[rows].T, lesson, option)
        miss = add_traits(outputs, lesson, option, has) - self._values[rows[lesson], option]
        # Only the differences between options matter, and the luck of the deal cancels in them.
        miss -= (np.bincount(lesson, miss) / np.bincount(lesson))[lesson]
        errors = np.zeros_like(outputs)
        errors[lesson, option] = miss
        firsts = np.searchsorted(lesson, np.arange(len(rows)))
        errors[:, OPTIONS : OPTIONS + has.shape[1]] = np.add.reduceat(has * miss[:, None], firsts)
        return errors

    def _step(self, gradients: list[Floats], pace: float) -> None:
        live = np.append(set_bits(self._seen), -1)
        for index, gradient in enumerate(gradients):
            layer, average = self._layers[index], self._average[index]
            rows = np.arange(len(layer)) if index else live
            uphill = self._optimisers[index].direction(rows, gradient)
            moved = layer[rows] * (1 - pace * self._course.decay) - pace * uphill
            layer[rows] = moved = moved.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
            average[rows] += max(1 - _AVERAGING, 5 / (self._steps + 4)) * (moved - average[rows])


def _fresh_layers(sizes: Sequence[int], rng: Generator) -> list[Floats]:
    layers = [
        rng.normal(0, (2 / inputs) ** 0.5, (inputs + 1, outputs)).astype(np.float32)
        for inputs, outputs in itertools.pairwise(sizes)
    ]
    # Lessons are too noisy to wash out what a larger start would make up.
    layers[0] *= 0.25
    layers[-1] *= 0.05
    for layer in layers:
        layer[-1] = 0
    return layers
