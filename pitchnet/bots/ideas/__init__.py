"""The card player's idea that makes one move better than another.

An idea has two tests. What it says must be true of the position, and the rollouts of the two moves
must differ in the way that it says.

idea        the lessons, and the figures that support them
bidding     a bid against a pass or another bid
preparing   naming trump, calling a partner and discarding
two_cards   what can be told of two cards that might be played
points      a card that wins or saves one particular point
tricks      a card that does better with the trick, or with those to come
"""

from pitchnet.actions import Play
from pitchnet.bots.advice import WeighedMove
from pitchnet.bots.ideas.bidding import bidding_ideas
from pitchnet.bots.ideas.idea import Idea, Lesson
from pitchnet.bots.ideas.points import point_ideas
from pitchnet.bots.ideas.preparing import preparing_ideas
from pitchnet.bots.ideas.tricks import trick_ideas
from pitchnet.bots.ideas.two_cards import TwoCards
from pitchnet.engine import View

__all__ = ["Idea", "Lesson", "idea_for"]


def idea_for(
    view: View, better: WeighedMove, worse: WeighedMove, suit: str | None = None
) -> Idea | None:
    """Find the idea that separates two moves. `suit` is the trump behind a bid."""
    if view.hand.phase == "bid":
        return next(bidding_ideas(view, better, worse, suit), None)
    match better.action, worse.action:
        case Play(card), Play(other) if view.hand.trump or card.suit == other.suit:
            cards = TwoCards(view, card, other, better, worse)
            return next(point_ideas(cards), None) or next(trick_ideas(cards), None)
    return next(preparing_ideas(view, better, worse), None)
