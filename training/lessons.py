"""What a network learns from."""

from dataclasses import dataclass

from pitchnet.bots.neural.inputs.context import NetworkInput
from pitchnet.bots.neural.simulator import bits, stakes
from pitchnet.bots.neural.simulator.bits import Bools, Floats, Ints
from pitchnet.bots.neural.simulator.hands import Hands


@dataclass
class Lessons:
    """Decisions, with what each option that was tried came to."""

    auction: bool
    words: Ints
    traits: Ints
    tried: Ints
    values: Floats
    early: Bools
    """Whether the end of the game is far off."""

    @classmethod
    def of(cls, hands: Hands, question: NetworkInput, tried: Bools, values: Floats) -> "Lessons":
        """From the hands in which there are options to compare."""
        rows = tried.sum(axis=1) > 1
        words, traits = question.words[:, rows], question.traits[:, rows]
        early = stakes.is_early(hands)[rows]
        return cls(hands.in_auction, words, traits, bits.gather(tried[rows]), values[rows], early)
