"""What the seat on turn knows, as bits for a network, and the options that it chooses among.

Nothing here reads another seat's cards. Suits that differ only in name are sorted, so that a
network learns each situation once. Any change here, but for a new input in a spare bit, needs new
weights.
"""

from typing import Final

from pitchnet.bots.neural.auction_view import auction_question
from pitchnet.bots.neural.context import Question
from pitchnet.bots.neural.hands import Hands
from pitchnet.bots.neural.play_view import play_question

OPTIONS: Final = 64


def observe(hands: Hands) -> Question:
    return auction_question(hands) if hands.in_auction else play_question(hands)
