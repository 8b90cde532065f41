"""Fits one network to a replay buffer of recent examples, by minibatch gradient descent.

The loss is the squared error of the differences between the values of an example's options. A
layer is a matrix of shape (inputs + 1, outputs), whose last row is the bias.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from pitchnet.bots.neural.arrays import Floats, Ints
from pitchnet.bots.neural.inputs.network_input import OPTION_COUNT
from pitchnet.bots.neural.inputs.traits import TRAIT_COUNT
from pitchnet.bots.neural.network import option_values, set_bits, trait_flags, unpack_features
from pitchnet.bots.neural.simulator import bits
from training.examples import Examples
from training.kernel import LARGEST_WEIGHT
from training.optimiser import Optimiser

# The most 64-bit words of features that each network takes. Those of absent seats are left off.
_AUCTION_WORDS = 5
_PLAY_WORDS = 12

_WARM_UP_STEPS = 30
_AVERAGE_DECAY = 0.985
"""How much of the moving average of the weights is kept at each step."""
_ERROR_EXAMPLES = 20_000
"""How many of the latest examples the reported error covers."""
_LATE_WEIGHT = 0.3
"""Near the end of a game results swing widely, and their noise would drown the other examples."""


@dataclass(frozen=True)
class Hyperparameters:
    """How one network is built and trained."""

    hidden: Sequence[int]
    """The width of each hidden layer."""
    batch_size: int
    reuse: int
    """How many times each example is trained on."""
    buffer_size: int
    """How many examples are kept. A batch so mixes many rounds, and many sets of rules."""
    learning_rate: float
    weight_decay: float


class Learner:
    """Trains an auction network or a play network, from `start`'s layers or from random ones."""

    def __init__(
        self,
        settings: Hyperparameters,
        for_auction: bool,
        rng: Generator,
        start: Sequence[Floats] = (),
    ) -> None:
        self._settings = settings
        self._rng = rng
        words = _AUCTION_WORDS if for_auction else _PLAY_WORDS
        sizes = [64 * words, *settings.hidden, OPTION_COUNT + TRAIT_COUNT]
        self._layers = [layer.astype(np.float32) for layer in start or _random_layers(sizes, rng)]
        self._average = [layer.copy() for layer in self._layers]
        self._optimisers = [Optimiser(layer.shape) for layer in self._layers]
        self._steps = 0
        self._live = np.zeros(words, np.int64)
        """The mask of the features that have ever been set. Only their weights are trained."""
        if start:
            self._live = bits.from_flags(start[0][:-1].any(axis=1).reshape(words, 64))

        # The replay buffer is a ring, with a row for each example.
        size = settings.buffer_size
        self._traits = np.zeros((size, 0 if for_auction else TRAIT_COUNT), np.int64)
        self._features = np.zeros((size, words), np.int64)
        self._tried = np.zeros(size, np.int64)
        self._targets = np.zeros((size, OPTION_COUNT), np.float16)
        self._importance = np.zeros((size, 1), np.float32)
        self._queue = np.zeros(0, np.int64)
        """The rows still to be trained on, each once for every use that it has left."""
        self.example_count = 0
        """How many examples have been added in all."""

    def weights(self) -> list[Floats]:
        """Return the layers as averaged over recent steps, which play better than the latest."""
        layers = [layer.astype(np.float16) for layer in self._average]
        # A feature that was never set has learnt nothing, and should say nothing.
        layers[0][set_bits(~self._live)] = 0
        return list(layers)

    def add(self, examples: Examples) -> None:
        """Put examples in the buffer, over the oldest ones, and queue them for training."""
        rows = (self.example_count + np.arange(len(examples.tried))) % self._settings.buffer_size
        self._features[rows] = 0
        self._features[rows, : len(examples.features)] = examples.features.T
        self._traits[rows] = 0
        self._traits[rows, : len(examples.traits)] = examples.traits.T
        self._tried[rows] = examples.tried
        self._targets[rows] = examples.values
        self._importance[rows, 0] = np.where(examples.is_early, 1, _LATE_WEIGHT)
        self._live |= np.bitwise_or.reduce(self._features[rows], axis=0)
        self._queue = np.concatenate([self._queue, np.tile(rows, self._settings.reuse)])
        self.example_count += len(rows)

    def fit(self, rate_share: float) -> None:
        """Train on the queued examples, at this share of the learning rate.

        Some stay in the queue, to be mixed with those of later rounds.
        """
        settings = self._settings
        queue = self._rng.permutation(self._queue)
        held_back = min(self.example_count, settings.buffer_size) * settings.reuse // 6
        while len(queue) >= settings.batch_size + held_back:
            rows = queue[: settings.batch_size]
            queue = queue[settings.batch_size :]
            self._steps += 1
            warm_up = min(1, self._steps / _WARM_UP_STEPS)
            self._step(self._gradients(rows), settings.learning_rate * rate_share * warm_up)
        self._queue = queue

    def error(self) -> float:
        """Return the mean squared error of the latest examples. Most of it is the luck of deals."""
        first = max(0, self.example_count - _ERROR_EXAMPLES)
        rows = np.arange(first, self.example_count) % self._settings.buffer_size
        _, activations = self._forward(rows)
        errors = self._output_errors(activations[-1], rows)[:, :OPTION_COUNT]
        return float((errors**2).sum() / len(rows))

    def _forward(self, rows: Ints) -> tuple[list[Floats], list[Floats]]:
        """Return the weights in use, and the input of each layer followed by the outputs."""
        live = set_bits(self._live)
        weights = [self._layers[0][live], *(layer[:-1] for layer in self._layers[1:])]
        activations = [unpack_features(self._features[rows].T, live).astype(np.float32)]
        for matrix, layer in zip(weights, self._layers, strict=True):
            sums = activations[-1] @ matrix
            sums += layer[-1]
            if layer is not self._layers[-1]:
                np.maximum(sums, 0, out=sums)
            activations.append(sums)
        return weights, activations

    def _gradients(self, rows: Ints) -> list[Floats]:
        """Return the gradient of each layer, by backpropagation."""
        weights, activations = self._forward(rows)
        error = self._output_errors(activations.pop(), rows) * self._importance[rows]
        gradients = []
        for matrix in reversed(weights):
            inputs = activations.pop()
            gradients.append(np.vstack([inputs.T @ error, error.sum(axis=0)]))
            if activations:
                error = error @ matrix.T
                error *= inputs > 0
        return gradients[::-1]

    def _output_errors(self, outputs: Floats, rows: Ints) -> Floats:
        """Return the loss's gradient for each output of these examples."""
        example, option = np.nonzero(bits.to_flags(self._tried[rows]))
        traits = trait_flags(self._traits[rows].T, example, option)
        miss = (
            option_values(outputs, example, option, traits) - self._targets[rows[example], option]
        )
        # Only the differences between options matter, and the luck of the deal cancels in them.
        miss -= (np.bincount(example, miss) / np.bincount(example))[example]
        errors = np.zeros_like(outputs)
        errors[example, option] = miss
        starts = np.searchsorted(example, np.arange(len(rows)))
        trait_errors = np.add.reduceat(traits * miss[:, None], starts)
        errors[:, OPTION_COUNT : OPTION_COUNT + traits.shape[1]] = trait_errors
        return errors

    def _step(self, gradients: list[Floats], rate: float) -> None:
        live_and_bias = np.append(set_bits(self._live), -1)
        # The average follows the first steps closely, so that it soon forgets the starting weights.
        average_rate = max(1 - _AVERAGE_DECAY, 5 / (self._steps + 4))
        for index, gradient in enumerate(gradients):
            layer = self._layers[index]
            average = self._average[index]
            rows = live_and_bias if index == 0 else np.arange(len(layer))
            uphill = self._optimisers[index].direction(rows, gradient)
            moved = layer[rows] * (1 - rate * self._settings.weight_decay) - rate * uphill
            moved = moved.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
            layer[rows] = moved
            average[rows] += average_rate * (moved - average[rows])


def _random_layers(sizes: Sequence[int], rng: Generator) -> list[Floats]:
    layers = [
        rng.normal(0, (2 / inputs) ** 0.5, (inputs + 1, outputs)).astype(np.float32)
        for inputs, outputs in itertools.pairwise(sizes)
    ]
    # The examples are too noisy to wash out what larger starting weights would make up.
    layers[0] *= 0.25
    layers[-1] *= 0.05
    for layer in layers:
        layer[-1] = 0
    return layers
