"""The entry point that turns a batch of simulated hands into a network's input.

The input holds only what the seat on turn knows, and never another seat's cards. Suits that differ
only in name are sorted, so that a network learns each situation once.
"""

from pitchnet.bots.neural.inputs.auction import auction_input
from pitchnet.bots.neural.inputs.network_input import NetworkInput
from pitchnet.bots.neural.inputs.play import play_input
from pitchnet.bots.neural.simulator.hands import HandBatch


def observe(hands: HandBatch) -> NetworkInput:
    """Return the features and legal options of the seat on turn, in each hand."""
    return auction_input(hands) if hands.in_auction else play_input(hands)
