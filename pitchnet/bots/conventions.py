"""The conventional moves that a person expects, for a bot to prefer when they cost next to nothing.

There are two conventions. Of cards that are as good as each other, lead the highest. Play no trump
to a trick that a partner is sure of, unless that brings home a point. The caller weighs the cost.
"""

from typing import Final

from pitchnet.actions import Action, Play
from pitchnet.bots.card_reading import CardReading, unseen_cards
from pitchnet.cards import Card
from pitchnet.engine import Cards, View, playable, trumps_for

_STAKE_WORTH_BANKING: Final = 0.5
"""In points, as `CardReading.stake` counts them."""


def conventional_moves(view: View, action: Action) -> list[Action]:
    """List the moves that a person would expect instead. Empty if there is no such move."""
    if not isinstance(action, Play):
        return []
    card = action.card
    legal = playable(view.hand, view.cards)[0]
    reading = CardReading(view, trumps_for(view.rules, view.hand.trump or card.suit))
    if not view.hand.trick:
        top = _top_of_suit(reading, card, legal)
        return [] if top is None else [Play(top)]
    if card in reading.trumps and _partner_has_won(reading) and not _banks_a_point(reading, card):
        return [Play(other) for other in legal if other not in reading.trumps]
    return []


def _top_of_suit(reading: CardReading, lead: Card, legal: Cards) -> Card | None:
    """Return a higher lead in the suit: a trump that nothing beats, or the top of a sequence."""
    trumps = reading.trumps
    power = trumps.power

    def is_above_lead(card: Card) -> bool:
        return trumps.suit_of(card) == trumps.suit_of(lead) and power(card) > power(lead)

    higher = [card for card in legal if is_above_lead(card)]
    if not higher:
        return None
    top = max(higher, key=power)
    if lead in trumps and not reading.unseen_above(top):
        return top
    unseen_powers = [power(card) for card in unseen_cards(reading.view) if is_above_lead(card)]
    first_gap = min(unseen_powers, default=float("inf"))
    return max((card for card in higher if power(card) < first_gap), key=power, default=None)


def _partner_has_won(reading: CardReading) -> bool:
    """Check whether a partner's card leads the trick, and is top or has no opponent after it."""
    hand = reading.hand
    taker = hand.taker(hand.trick)
    best = dict(hand.trick)[taker]
    return reading.is_ours(taker) and (reading.is_top(best) or not reading.opponents_to_play)


def _banks_a_point(reading: CardReading, card: Card) -> bool:
    """Check whether playing this trump to a won trick brings home a point, or ten pips for Game."""
    return reading.stake(card) >= _STAKE_WORTH_BANKING
