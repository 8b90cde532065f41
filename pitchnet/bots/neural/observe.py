"""What the seat on turn knows, as bits for a network, and the options that it chooses among.

Nothing here reads another seat's cards. Suits that differ only in name are sorted, so that a
network learns each situation once. Any change here needs new weights.
"""

from typing import Final

from pitchnet.bots.neural.auction_view import auction_question
from pitchnet.bots.neural.context import Question
from pitchnet.bots.neural.hands import Hands
from pitchnet.bots.neural.play_view import play_question

__all__ = ["AUCTION_WORDS", "OPTIONS", "PLAY_WORDS", "Question", "observe"]

OPTIONS: Final = 64
AUCTION_WORDS: Final = 5
PLAY_WORDS: Final = 12
"""The most words of input: those of absent seats are left off."""


def observe(hands: Hands) -> Question:
    return auction_question(hands) if hands.in_auction else play_question(hands)
