"""What the seat on turn knows, as bits for a network, and the options that it chooses among.

Nothing here reads another seat's cards. Suits that differ only in name are sorted, so that a
network learns each situation once. Any change here, but for a new input in a spare bit, needs new
weights.
"""

from typing import Final

from pitchnet.bots.neural.inputs.auction_view import auction_question
from pitchnet.bots.neural.inputs.context import NetworkInput
from pitchnet.bots.neural.inputs.play_view import play_question
from pitchnet.bots.neural.simulator.hands import Hands

OPTIONS: Final = 64


def observe(hands: Hands) -> NetworkInput:
    return auction_question(hands) if hands.in_auction else play_question(hands)
