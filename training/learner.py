"""Fits a network to recent lessons."""

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from pitchnet.bots.neural import bits
from pitchnet.bots.neural.bits import FIRST_TRUMP, PLAIN_WIDTH, SLOTS, Floats, Ints
from pitchnet.bots.neural.network import rate, set_bits, traits_of, unpack
from pitchnet.bots.neural.observe import OPTIONS
from pitchnet.bots.neural.traits import TRAITS
from training.kernel import LARGEST_WEIGHT
from training.selfplay import Lessons

_MOMENTUM = 0.9
_SMOOTHING = 0.995
_DECAY = 0.1
_LATEST = 20_000
_AVERAGING = 0.985
_OUTPUTS = OPTIONS + TRAITS


def _kinds_of_card() -> Floats:
    """Rows of outputs that are also moved together, since like cards teach like lessons."""
    small, faces = range(8), range(9, 13)
    lanes, trumps = range(0, FIRST_TRUMP, PLAIN_WIDTH), range(FIRST_TRUMP, SLOTS)
    kinds = [
        *([at + rank for rank in ranks] for at in lanes for ranks in (range(13), small, faces)),
        *([at + r for at in lanes for r in ranks] for ranks in (small, [8], [9], [10], [11], [12])),
        *(range(FIRST_TRUMP), trumps, trumps[:5], trumps[5:10], trumps[:10], trumps[15:]),
    ]
    alone = np.diag([0.4] * SLOTS + [1] * (_OUTPUTS - SLOTS))
    return np.vstack([alone, [0.6 * np.isin(np.arange(_OUTPUTS), kind) for kind in kinds]])


def fresh_layers(words: int, hidden: Sequence[int], rng: Generator) -> list[Floats]:
    sizes = [64 * words, *hidden, _OUTPUTS]
    layers = [
        rng.normal(0, (2 / inputs) ** 0.5, (inputs + 1, outputs)).astype(np.float32)
        for inputs, outputs in itertools.pairwise(sizes)
    ]
    layers[-1] *= 0.05
    for layer in layers:
        layer[-1] = 0
    return layers


class Learner:
    def __init__(
        self, layers: Sequence[Floats], memory: int, batch: int, reuse: float, cards: bool
    ) -> None:
        self.layers = [layer.astype(np.float32) for layer in layers]
        self.average = [layer.copy() for layer in self.layers]
        """The weights averaged over recent steps, which play better than the latest."""
        self.seen = np.zeros(len(layers[0]) // 64, np.int64)
        """The inputs that have ever been set."""
        self.lessons = 0
        self._batch, self._reuse, self._steps = batch, reuse, 0
        self._kinds = (_kinds_of_card() if cards else np.eye(_OUTPUTS)).astype(np.float32)
        moved = [*self.layers[:-1], self.layers[-1] @ self._kinds.T]
        self._momentum = [np.zeros_like(layer) for layer in moved]
        self._square = [np.zeros_like(layer) for layer in moved]
        self._traits = np.zeros((memory, TRAITS * cards), np.int64)
        self._words = np.zeros((memory, len(self.seen)), np.int64)
        self._tried = np.zeros(memory, np.int64)
        self._values = np.zeros((memory, OPTIONS), np.float16)

    def remember(self, lessons: Lessons) -> None:
        places = (self.lessons + np.arange(len(lessons.tried))) % len(self._tried)
        self._words[places] = self._traits[places] = 0
        self._traits[places, : len(lessons.traits)] = lessons.traits.T
        self._words[places, : len(lessons.words)] = lessons.words.T
        self._tried[places], self._values[places] = lessons.tried, lessons.values
        self.seen |= np.bitwise_or.reduce(self._words[places], axis=0)
        self.lessons += len(places)

    def study(self, pace: float, rng: Generator) -> None:
        """Take as many steps as the new lessons have earned."""
        while (self._steps + 1) * self._batch <= self.lessons * self._reuse:
            rows = rng.integers(0, min(self.lessons, len(self._tried)), self._batch)
            self._steps += 1
            self._step(self._gradients(rows), pace * min(1, self._steps / 30))

    def error(self) -> float:
        """The mean square error for each of the latest lessons. Most of it is luck."""
        rows = np.arange(max(0, self.lessons - _LATEST), self.lessons) % len(self._tried)
        misses = self._errors(self._forward(rows)[1][-1], rows)[:, :OPTIONS]
        return float((misses**2).sum() / len(rows))

    def _forward(self, rows: Ints) -> tuple[list[Floats], list[Floats]]:
        """The weights in use, and what flows into each layer and out of the last."""
        live = set_bits(self.seen)
        weights = [self.layers[0][live], *(layer[:-1] for layer in self.layers[1:])]
        flows = [unpack(self._words[rows].T, live).astype(np.float32)]
        for matrix, layer in zip(weights, self.layers, strict=True):
            flow = flows[-1] @ matrix
            flow += layer[-1]
            flows.append(flow if layer is self.layers[-1] else np.maximum(flow, 0, out=flow))
        return weights, flows

    def _gradients(self, rows: Ints) -> list[Floats]:
        weights, flows = self._forward(rows)
        error = self._errors(flows.pop(), rows)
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
        miss = rate(outputs, lesson, option, has) - self._values[rows[lesson], option]
        # Only the differences between options matter, and the luck of the deal cancels in them.
        miss -= (np.bincount(lesson, miss) / np.bincount(lesson))[lesson]
        errors = np.zeros_like(outputs)
        errors[lesson, option] = miss
        firsts = np.searchsorted(lesson, np.arange(len(rows)))
        errors[:, OPTIONS : OPTIONS + has.shape[1]] = np.add.reduceat(has * miss[:, None], firsts)
        return errors

    def _step(self, gradients: list[Floats], pace: float) -> None:
        """One step of AdamW."""
        live = np.append(set_bits(self.seen), -1)
        gradients[-1] = gradients[-1] @ self._kinds.T
        for index, gradient in enumerate(gradients):
            rows = live if index == 0 else slice(None)
            momentum = _MOMENTUM * self._momentum[index][rows] + (1 - _MOMENTUM) * gradient
            square = _SMOOTHING * self._square[index][rows] + (1 - _SMOOTHING) * gradient**2
            # Left to fade, they would become denormal numbers, which are very slow.
            self._momentum[index][rows], self._square[index][rows] = (
                momentum + 1e-12,
                square + 1e-12,
            )
            change = momentum / (np.sqrt(square / (1 - _SMOOTHING**self._steps)) + 1e-2)
            if gradient is gradients[-1]:
                change = change @ self._kinds
            layer, average = self.layers[index], self.average[index]
            moved = layer[rows] * (1 - pace * _DECAY) - pace * change
            layer[rows] = moved = moved.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
            average[rows] += max(1 - _AVERAGING, 5 / (self._steps + 4)) * (moved - average[rows])
