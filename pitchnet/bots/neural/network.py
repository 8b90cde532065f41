# mypy: warn-return-any=False
"""The networks that rate a seat's options."""

from collections.abc import Sequence

import numpy as np

from pitchnet.bots.neural.inputs.context import NetworkInput
from pitchnet.bots.neural.inputs.observe import OPTIONS
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.bits import Floats, Ints
from pitchnet.rules import Rules

_ROWS_IN_CACHE = 512
_MIXER = 0x5851F42D4C957F2D


class Network:
    """Layers with ReLU between them. The last row of each matrix is its bias."""

    def __init__(self, layers: Sequence[Floats]) -> None:
        self.layers = [layer.astype(np.float32) for layer in layers]

    def values(self, question: NetworkInput) -> Floats:
        """For each hand, a row of every option's value: -inf if it is illegal."""
        rows, options = question.legal()
        values = np.full((len(question.options), OPTIONS), -np.inf, np.float32)
        values[rows, options] = self.rate(question, rows, options)
        return values

    def rate(self, question: NetworkInput, rows: Ints, options: Ints) -> Floats:
        """The value of each of these options, in each of these hands."""
        has = traits_of(question.traits, rows, options)
        if len(question.options) == 1:
            first = self.layers[0]
            sums = first[set_bits(question.words)].sum(axis=0, keepdims=True) + first[-1]
            return add_traits(self._onward(sums), rows, options, has)
        words, column = _distinct(question.words)
        return add_traits(self._outputs(words), column[rows], options, has)

    def best(self, question: NetworkInput) -> Ints:
        return self.values(question).argmax(axis=1).astype(np.int64)

    def _outputs(self, words: Ints) -> Floats:
        # An input that is the same in every column needs no multiplying.
        always = np.bitwise_and.reduce(words, axis=1)
        varying = set_bits(np.bitwise_or.reduce(words, axis=1) & ~always)
        first = self.layers[0]
        weights, bias = first[varying], first[-1] + first[set_bits(always)].sum(axis=0)
        inputs = unpack(words, varying)
        parts = []
        for start in range(0, len(inputs), _ROWS_IN_CACHE):
            flow = inputs[start : start + _ROWS_IN_CACHE].astype(np.float32) @ weights
            flow += bias
            parts.append(self._onward(flow))
        return np.concatenate(parts)

    def _onward(self, flow: Floats) -> Floats:
        """From the first layer's sums to the outputs."""
        for layer in self.layers[1:]:
            flow = np.maximum(flow, 0, out=flow) @ layer[:-1]
            flow += layer[-1]
        return flow


def _distinct(words: Ints) -> tuple[Ints, Ints]:
    """The columns that differ, and where each went. In a search, many hands look the same."""
    digests = np.zeros_like(words[0])
    for word in words:
        digests = (digests ^ digests >> 29 ^ word) * _MIXER
    _, firsts, column = np.unique(digests, return_index=True, return_inverse=True)
    return words.take(firsts, 1), column


def traits_of(traits: Ints, rows: Ints, options: Ints) -> Floats:
    """For each of these options, a row of 0 or 1 by trait."""
    return (traits.take(rows, 1) >> options & 1).astype(np.float32).T


def add_traits(outputs: Floats, rows: Ints, options: Ints, has: Floats) -> Floats:
    """An option is worth its own output, and that of each trait that it has."""
    of_traits = outputs[rows, OPTIONS : OPTIONS + has.shape[1]]
    return outputs[rows, options] + np.einsum("ij,ij->i", of_traits, has)


def set_bits(words: Ints) -> Ints:
    return np.flatnonzero(bits.spread(words))


def unpack(words: Ints, inputs: Ints) -> bits.Bools:
    """For each column of words, a row of these inputs."""
    octets = np.ascontiguousarray(words, "<i8").view(np.uint8).reshape(len(words), -1, 8)
    rows = octets.transpose(0, 2, 1).reshape(8 * len(words), -1)[inputs >> 3]
    return (rows & (1 << (inputs & 7)).astype(np.uint8)[:, None] != 0).T


def value_unit(rules: Rules) -> float:
    """The points in one unit of a network's output, which so has one scale under all rules."""
    return rules.total_points / 4
