# mypy: warn-return-any=False
"""The networks that rate a seat's options, and playing hands out with them."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from pitchnet.bots.neural import bits
from pitchnet.bots.neural.bits import Floats, Ints
from pitchnet.bots.neural.hands import Hands
from pitchnet.bots.neural.observe import OPTIONS, Question, observe
from pitchnet.rules import Rules

_ROWS_IN_CACHE = 512
_MIXER = 0x5851F42D4C957F2D


class Network:
    """Layers with ReLU between them. The last row of each matrix is its bias."""

    def __init__(self, layers: Sequence[Floats]) -> None:
        self.layers = [layer.astype(np.float32) for layer in layers]

    def values(self, question: Question) -> Floats:
        """For each hand, a row of every option's value in `value_unit`s: -inf if it is illegal."""
        rows, options = np.nonzero(bits.spread(question.options))
        values = np.full((len(question.options), OPTIONS), -np.inf, np.float32)
        has = traits_of(question.traits, rows, options)
        words, column = _distinct(question.words)
        values[rows, options] = rate(self._outputs(words), column[rows], options, has)
        return values

    def best(self, question: Question) -> Ints:
        return self.values(question).argmax(axis=1)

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
            for layer in self.layers[1:]:
                flow = np.maximum(flow, 0, out=flow) @ layer[:-1]
                flow += layer[-1]
            parts.append(flow)
        return np.concatenate(parts)


def _distinct(words: Ints) -> tuple[Ints, Ints]:
    """The columns that differ, and where each went. In a search, many hands look the same."""
    if words.shape[1] == 1:
        return words, np.zeros(1, np.int64)
    digests = np.zeros_like(words[0])
    for word in words:
        digests = (digests ^ digests >> 29 ^ word) * _MIXER
    _, firsts, column = np.unique(digests, return_index=True, return_inverse=True)
    return words.take(firsts, 1), column


def traits_of(traits: Ints, rows: Ints, options: Ints) -> Floats:
    """For each of these options, a row of 0 or 1 by trait."""
    return (traits.take(rows, 1) >> options & 1).astype(np.float32).T


def rate(outputs: Floats, rows: Ints, options: Ints, has: Floats) -> Floats:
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


class Brain(Struct, frozen=True):
    auction: Network
    """Bids and names trump."""
    play: Network
    """Discards and plays."""

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats]) -> "Brain":
        """From matrices named `auction0`, `auction1`, ..., `play0`, ..."""

        def network(part: str) -> Network:
            return Network([arrays[name] for name in sorted(arrays) if name.startswith(part)])

        return cls(network("auction"), network("play"))

    def network(self, hands: Hands) -> Network:
        return self.auction if hands.phase in ("bid", "trump") else self.play

    def moves(self, hands: Hands) -> Ints:
        """The move that the network rates best, in each hand."""
        if hands.phase != "play":
            return self._choose(hands)
        moves = hands.playable().copy()
        if len(free := np.flatnonzero(moves & moves - 1)):
            moves[free] = self._choose(hands if len(free) == len(hands) else hands.select(free))
        return moves

    def _choose(self, hands: Hands) -> Ints:
        question = observe(hands)
        options = question.options
        if not (options & options - 1).any():
            return question.move(bits.index_of(options))
        return question.move(self.network(hands).best(question))

    def play_out(self, hands: Hands) -> Hands:
        while hands.phase != "over":
            hands = hands.after(self.moves(hands))
        return hands
