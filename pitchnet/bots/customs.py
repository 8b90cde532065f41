"""The moves that a person expects, for a bot to prefer when they are about as good as its own."""

from pitchnet.actions import Action, Play
from pitchnet.bots.reading import Reading
from pitchnet.cards import Card
from pitchnet.engine import View, playable, trumps_for


def customary(view: View, action: Action) -> list[Action]:
    """What a person would expect in place of this action. Empty if it would surprise nobody."""
    if not isinstance(action, Play):
        return []
    card, cards = action.card, playable(view.hand, view.cards)[0]
    reading = Reading(view, trumps_for(view.rules, view.hand.trump or card.suit))
    if not view.hand.trick:
        top = _top_of_its_suit(reading, card, [other for other in cards if other != card])
        return [] if top is None else [Play(top)]
    if card in reading.trumps and _partner_has_won(reading) and not _banks_a_point(reading, card):
        return [Play(other) for other in cards if other not in reading.trumps]
    return []


def _top_of_its_suit(reading: Reading, lead: Card, others: list[Card]) -> Card | None:
    """The best trump still out, or else the top of the sequence that the lead is part of."""
    trumps, view = reading.trumps, reading.view
    suit, power = trumps.suit_of(lead), trumps.power
    higher = [c for c in others if trumps.suit_of(c) == suit and power(c) > power(lead)]
    if lead in trumps and higher and not reading.unseen_above(top := max(higher, key=power)):
        return top
    seen = {*view.cards, *view.discarded, *view.hand.played}
    unseen = [c for c in view.rules.deck if trumps.suit_of(c) == suit and c not in seen]
    gap = min((power(c) for c in unseen if power(c) > power(lead)), default=float("inf"))
    return max((card for card in higher if power(card) < gap), key=power, default=None)


def _partner_has_won(reading: Reading) -> bool:
    hand = reading.hand
    taker = hand.taker(hand.trick)
    best = dict(hand.trick)[taker]
    unbeatable = best in reading.trumps and not reading.unseen_above(best)
    return reading.is_ours(taker) and (unbeatable or not reading.opponents_to_play)


def _banks_a_point(reading: Reading, card: Card) -> bool:
    """Whether playing this trump to a won trick brings home a point, or ten pips for Game."""
    return reading.stake(card) >= 0.5
