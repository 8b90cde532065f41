"""Finds the kinds of move that are never right, and the moves to make in their place.

Every level and every hint passes its choice through here, whatever its weights say. A *sweep* is a
smudge or a moon, which the loss of one point sets.
"""

from collections.abc import Mapping

from pitchnet.actions import Action, Bid, Play
from pitchnet.bots.card_reading import CardReading, point_worth
from pitchnet.cards import Card
from pitchnet.engine import Cards, View, playable, trumps_for


def better_moves(view: View, action: Action) -> list[Action]:
    """List the moves that gain all that this one can, at less risk. Empty if it is no blunder."""
    if isinstance(action, Bid):
        return [Bid(value) for value in _lower_bids_as_good(view, action.value)[:1]]
    if isinstance(action, Play):
        reading = CardReading(view, trumps_for(view.rules, view.hand.trump or action.card.suit))
        legal = playable(view.hand, view.cards)[0]
        checks = _weak_lead_in_sweep, _lost_trick_in_sweep, _point_thrown_away, _point_held_back
        for check in checks:
            if better := check(reading, action.card, legal):
                return [Play(card) for card in better]
    return []


def correct_blunder(
    view: View, action: Action, values: Mapping[Action, float] | None = None
) -> Action:
    """Return the action, or if it is a blunder, its replacement with the highest of `values`."""
    rated = values or {}
    while better := better_moves(view, action):
        action = max(better, key=lambda move: rated.get(move, float("-inf")))
    return action


def without_blunders(view: View, values: Mapping[Action, float]) -> dict[Action, float]:
    """Replace each blunder with its correction, which takes its value, and sort best first."""
    sound: dict[Action, float] = {}
    for action in sorted(values, key=values.__getitem__, reverse=True):
        sound.setdefault(correct_blunder(view, action, values), values[action])
    return sound


def has_last_word(view: View) -> bool:
    """Check whether any bid that this seat now makes will take the auction."""
    if view.rules.auction == "once":
        return view.seat == view.hand.dealer
    return len(view.hand.auction.passed) == view.rules.players - 1


def _lower_bids_as_good(view: View, value: int) -> list[int]:
    """List the lower bids that would pay as much as this one, for a seat with the last word."""
    if not has_last_word(view):
        return []
    rules = view.rules
    score = view.scores[rules.side_of(view.seat)]
    points_needed = min(value, rules.total_points)
    prize = rules.worth_of(value)
    bidders_go_out_first = rules.win != "highest" and not rules.hands

    def pays_as_much(lower: int) -> bool:
        gain = points_needed if rules.pitcher_scores == "taken" else lower
        goes_out = bidders_go_out_first and score + gain >= rules.target
        risks_no_more = prize == 0 or lower <= prize  # A moon may be worth less than a number.
        return risks_no_more and (goes_out or 0 < prize <= gain)

    legal = [bid.value for bid in view.legal if isinstance(bid, Bid)]
    return [lower for lower in legal if lower < value and pays_as_much(lower)]


def _is_sweep(reading: CardReading) -> bool:
    """Check whether the bid is a smudge or a moon."""
    return (reading.hand.auction.high or 0) > reading.rules.total_points


def _weak_lead_in_sweep(reading: CardReading, card: Card, legal: Cards) -> list[Card]:
    """Return the unbeatable trumps, if the bidders in a sweep lead a trump that can be beaten."""
    hand = reading.hand
    leads_for_bidders = not hand.trick and reading.is_ours(hand.pitcher)
    # A called card that is still to come may win the trick for a low lead.
    if not (_is_sweep(reading) and leads_for_bidders and hand.camps_known):
        return []
    if card not in reading.trumps or reading.is_top(card) or not reading.opponents_may_trump:
        return []
    return [other for other in legal if reading.is_top(other)]


def _lost_trick_in_sweep(reading: CardReading, card: Card, legal: Cards) -> list[Card]:
    """Return the winning cards, if the last to play gives up a trick that decides a sweep."""
    hand = reading.hand
    plays_last = hand.trick and not reading.others_to_play
    if not (_is_sweep(reading) and hand.camps_known and plays_last):
        return []
    holds_a_point = any(point_worth(reading.trumps, played) for _, played in hand.trick)
    if not (holds_a_point or reading.rules.smudge):
        return []
    winners = [other for other in legal if reading.is_ours(reading.best_with(other)[0])]
    return [] if card in winners else winners


def _point_thrown_away(reading: CardReading, card: Card, legal: Cards) -> list[Card]:
    """Return the lower, worthless trumps, if a point trump is dropped on a lost trick."""
    if not point_worth(reading.trumps, card) or reading.sure_taker(card) != "theirs":
        return []
    power = reading.trumps.power
    return [
        other
        for other in reading.trumps.among(legal)
        if power(other) < power(card) and not reading.stake(other) and not reading.is_lowest(other)
    ]


def _point_held_back(reading: CardReading, card: Card, legal: Cards) -> list[Card]:
    """Return the lower point trumps, if a worthless trump is spent on a trick that is won."""
    trumps = reading.trumps
    is_worthless = card in trumps and not point_worth(trumps, card) and card.rank != "T"
    if not (is_worthless and reading.hand.trick) or reading.is_lowest(card):
        return []
    return [
        other
        for other in legal
        if point_worth(trumps, other)
        and trumps.power(other) < trumps.power(card)
        and not reading.is_top(other)
        and reading.sure_taker(other) == "ours"
        and reading.best_with(other)[0] == reading.best_with(card)[0]
    ]
