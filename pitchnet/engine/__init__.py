"""The game engine, which plays every variant of Pitch from the options in a `Rules`.

It does no I/O, and its states are immutable: `after(action)` returns a new one. A `Hand` is what
everyone can see, a `View` adds one seat's cards, and an `OpenHand` has every seat's cards. A `Game`
carries the score from hand to hand.

Layout, deal_out, cards_after   where the unplayed cards are, dealing them, and moving them on
Transcript                      one hand's cards as dealt, and all its actions
Trick, Cards                    a finished trick, and any tuple of cards
Trumps, trumps_for              which cards are trumps and how they rank, for given rules and suit
playable, DiscardChoice         the cards that the seat on turn may play, or may discard
check_cards                     raises if a seat's cards forbid an action
awards, Award, pips_by_side     who has each point so far, and each side's count towards Game
score_hand, HandResult          scoring a finished hand, and the result of that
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
