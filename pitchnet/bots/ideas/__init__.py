"""Finds the card player's idea that makes one move better than another, for hints and the coach.

An idea has two tests. What it says must be true of the position, and the rollouts of the two moves,
which are imagined endings of the hand, must differ in the way that it says.

idea              the `Idea` type, the list of lessons, and the figures that support them
bidding           ideas for a bid against a pass or another bid
before_play       ideas for naming trump, calling a partner and discarding
card_comparison   facts about two cards that might be played, which the next two modules share
points            ideas for a card that wins or saves one particular point
tricks            ideas for a card that does better with this trick, or with those to come
"""

from pitchnet.actions import Play
from pitchnet.bots.advice import WeighedMove
from pitchnet.bots.ideas.before_play import before_play_ideas
from pitchnet.bots.ideas.bidding import bidding_ideas
from pitchnet.bots.ideas.card_comparison import CardComparison
from pitchnet.bots.ideas.idea import Idea, Lesson
from pitchnet.bots.ideas.points import point_ideas
from pitchnet.bots.ideas.tricks import trick_ideas
from pitchnet.engine import View

__all__ = ["Idea", "Lesson", "idea_for"]


def idea_for(
    view: View, better: WeighedMove, worse: WeighedMove, suit: str | None = None
) -> Idea | None:
    """Return the idea that best explains why one move beat another, or None if none fits.

    While bidding, `suit` is the suit that the seat would make trumps.
    """
    if view.hand.phase == "bid":
        return next(bidding_ideas(view, better, worse, suit), None)
    match better.action, worse.action:
        case Play(card), Play(other) if view.hand.trump or card.suit == other.suit:
            comparison = CardComparison(view, card, other, better, worse)
            return next(point_ideas(comparison), None) or next(trick_ideas(comparison), None)
    return next(before_play_ideas(view, better, worse), None)
