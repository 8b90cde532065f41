"""Training examples: decisions, with the values that a network should learn for their options."""

from dataclasses import dataclass

from pitchnet.bots.neural.arrays import Bools, Floats, Ints
from pitchnet.bots.neural.inputs.network_input import NetworkInput
from pitchnet.bots.neural.simulator import bits, payoffs
from pitchnet.bots.neural.simulator.hands import HandBatch


@dataclass
class Examples:
    """Some decisions for one network, with a target value for each option that was tried."""

    for_auction: bool
    """Whether these are for the auction network, and not the play network."""
    features: Ints
    """(words, examples): the packed binary features, as in `NetworkInput`."""
    traits: Ints
    """(traits, examples): the mask of the options that have each trait."""
    tried: Ints
    """(examples,): the mask of the options that have a target."""
    values: Floats
    """(examples, 64): the target for each option."""
    is_early: Bools
    """(examples,): whether the end of the game is far off."""

    @classmethod
    def of(
        cls, hands: HandBatch, decision: NetworkInput, tried: Bools, values: Floats
    ) -> "Examples":
        """Make an example of each hand in which two or more options were tried.

        `tried` and `values` have the shape (hands, 64).
        """
        usable = tried.sum(axis=1) > 1
        return cls(
            for_auction=hands.in_auction,
            features=decision.features[:, usable],
            traits=decision.traits[:, usable],
            tried=bits.from_flags(tried[usable]),
            values=values[usable],
            is_early=payoffs.is_early(hands)[usable],
        )
