"""Sorts the coach's mistakes into the kinds that a player can work on."""

from pitchnet.actions import Action, Bid, Call, Discard, Play
from pitchnet.bots.reading import Reading
from pitchnet.cards import Card
from pitchnet.engine import View

_A_PRIZE = 0.5
"""A card that brings at least this many points to its taker is worth guarding."""


def kind_of_mistake(view: View, played: Action, better: Action) -> str:
    if view.hand.phase == "bid":
        own, other = (move.value if isinstance(move, Bid) else 0 for move in (played, better))
        return "bidding too high" if own > other else "bidding too timidly"
    match played, better:
        case Discard(), _:
            return "discarding the wrong cards"
        case Call(), _:
            return "calling the wrong card"
        case Play(card), Play(instead) if view.hand.trick:
            return _kind_of_card(Reading(view, view.hand.trumps), card, instead)
        case Play(card), Play(instead) if view.hand.trump or card.suit == instead.suit:
            return "leading the wrong card"
    return "choosing the wrong trump"


def _kind_of_card(reading: Reading, card: Card, instead: Card) -> str:
    if reading.stake(card) - reading.stake(instead) >= _A_PRIZE:
        return "risking a point card"
    if reading.wins_so_far(instead) and not reading.wins_so_far(card):
        return "letting a good trick go"
    if reading.stake(instead) - reading.stake(card) >= _A_PRIZE:
        return "holding a point card too long"
    if card in reading.trumps and reading.trumps.power(card) > reading.trumps.power(instead):
        return "spending a trump too soon"
    return "keeping the wrong card"
