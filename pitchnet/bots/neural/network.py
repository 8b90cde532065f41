# mypy: warn-return-any=False
"""A small neural network that gives a value to each option of a decision, in numpy.

The inputs are binary features. There is one output for each of the 64 options, and then one for
each trait that a card can have. An option's value is its own output plus those of its traits.
Training shares the functions after the class.
"""

from collections.abc import Sequence
from typing import Final

import numpy as np

from pitchnet.bots.neural.arrays import Bools, Floats, Ints
from pitchnet.bots.neural.inputs.network_input import OPTION_COUNT, NetworkInput
from pitchnet.bots.neural.simulator import bits
from pitchnet.rules import Rules

_CHUNK_ROWS: Final = 512
"""A batch is run this many hands at a time, which fit in the processor's cache."""
_HASH_MULTIPLIER: Final = 0x5851F42D4C957F2D


class Network:
    """A multilayer perceptron with ReLU activations.

    Each layer is a matrix of shape (inputs + 1, outputs), whose last row is the bias.
    """

    def __init__(self, layers: Sequence[Floats]) -> None:
        self.layers = [layer.astype(np.float32) for layer in layers]

    def values(self, decision: NetworkInput) -> Floats:
        """Return every option's value, with shape (hands, 64). An illegal option's is -inf."""
        rows, options = decision.legal()
        values = np.full((len(decision.options), OPTION_COUNT), -np.inf, np.float32)
        values[rows, options] = self.rate(decision, rows, options)
        return values

    def rate(self, decision: NetworkInput, rows: Ints, options: Ints) -> Floats:
        """Return the value of each `options[i]` in the hand `rows[i]`."""
        traits = trait_flags(decision.traits, rows, options)
        if len(decision.options) == 1:
            first = self.layers[0]
            sums = first[set_bits(decision.features)].sum(axis=0, keepdims=True) + first[-1]
            return option_values(self._later_layers(sums), rows, options, traits)
        features, distinct_row = _distinct(decision.features)
        return option_values(self._forward(features), distinct_row[rows], options, traits)

    def best_options(self, decision: NetworkInput) -> Ints:
        """Return the legal option with the highest value in each hand."""
        return self.values(decision).argmax(axis=1).astype(np.int64)

    def _forward(self, features: Ints) -> Floats:
        """Run the network on features of shape (words, hands), and return (hands, outputs)."""
        # A feature that is the same in every hand needs no multiplying, and joins the bias.
        always_set = np.bitwise_and.reduce(features, axis=1)
        varying = set_bits(np.bitwise_or.reduce(features, axis=1) & ~always_set)
        first = self.layers[0]
        weights = first[varying]
        bias = first[-1] + first[set_bits(always_set)].sum(axis=0)
        inputs = unpack_features(features, varying)
        outputs = []
        for start in range(0, len(inputs), _CHUNK_ROWS):
            sums = inputs[start : start + _CHUNK_ROWS].astype(np.float32) @ weights
            sums += bias
            outputs.append(self._later_layers(sums))
        return np.concatenate(outputs)

    def _later_layers(self, sums: Floats) -> Floats:
        """Return the outputs, given the first layer's sums, which this overwrites."""
        for layer in self.layers[1:]:
            sums = np.maximum(sums, 0, out=sums) @ layer[:-1]
            sums += layer[-1]
        return sums


def _distinct(features: Ints) -> tuple[Ints, Ints]:
    """Return the distinct columns, and each original column's index among them.

    In a search, many hands look the same to the seat on turn.
    """
    hashes = np.zeros_like(features[0])
    for word in features:
        hashes = (hashes ^ (hashes >> 29) ^ word) * _HASH_MULTIPLIER
    _, firsts, indices = np.unique(hashes, return_index=True, return_inverse=True)
    return features.take(firsts, 1), indices


def trait_flags(traits: Ints, rows: Ints, options: Ints) -> Floats:
    """Return, for each `options[i]` in the hand `rows[i]`, a row with 0 or 1 for each trait."""
    return ((traits.take(rows, 1) >> options) & 1).astype(np.float32).T


def option_values(outputs: Floats, rows: Ints, options: Ints, traits: Floats) -> Floats:
    """Add each option's own output to those of its traits, which `trait_flags` gives."""
    trait_outputs = outputs[rows, OPTION_COUNT : OPTION_COUNT + traits.shape[1]]
    return outputs[rows, options] + np.einsum("ij,ij->i", trait_outputs, traits)


def set_bits(words: Ints) -> Ints:
    """Return the numbers of the features that are set in one hand's words."""
    return np.flatnonzero(bits.to_flags(words))


def unpack_features(features: Ints, wanted: Ints) -> Bools:
    """Unpack the features with these numbers, from (words, hands) to (hands, len(wanted))."""
    word_count = len(features)
    octets = np.ascontiguousarray(features, "<i8").view(np.uint8).reshape(word_count, -1, 8)
    wanted_octets = octets.transpose(0, 2, 1).reshape(8 * word_count, -1)[wanted >> 3]
    bit_in_octet = (1 << (wanted & 7)).astype(np.uint8)[:, None]
    return (wanted_octets & bit_in_octet != 0).T


def value_unit(rules: Rules) -> float:
    """Return the points that a value of 1 stands for, which gives all games one scale."""
    return rules.total_points / 4
