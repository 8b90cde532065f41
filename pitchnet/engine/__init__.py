"""The game engine, which plays every variant of Pitch from the options in a `Rules`.

It does no I/O, and its states are immutable: `after(action)` returns a new one. A `Hand` is what
everyone can see, a `View` adds one seat's cards, and an `OpenHand` has every seat's cards. A `Game`
carries the score from hand to hand.
"""

from pitchnet.engine.game import Game
from pitchnet.engine.hand import Hand, Trick
from pitchnet.engine.legal import Cards, DiscardChoice, check_cards, playable
from pitchnet.engine.open_hand import Layout, OpenHand, Transcript, cards_after, deal_out
from pitchnet.engine.scoring import Award, HandResult, awards, pips_by_side, score_hand
from pitchnet.engine.trumps import Trumps, trumps_for
from pitchnet.engine.view import View

__all__ = [
    "Award",
    "Cards",
    "DiscardChoice",
    "Game",
    "Hand",
    "HandResult",
    "Layout",
    "OpenHand",
    "Transcript",
    "Trick",
    "Trumps",
    "View",
    "awards",
    "cards_after",
    "check_cards",
    "deal_out",
    "pips_by_side",
    "playable",
    "score_hand",
    "trumps_for",
]
