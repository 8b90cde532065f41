"""The kinds of move that are never right. No level makes one, whatever its weights say."""

from collections.abc import Mapping

from pitchnet.actions import Action, Bid, Play
from pitchnet.bots.reading import Reading, point_worth
from pitchnet.cards import Card
from pitchnet.engine import View, playable, trumps_for


def better_moves(view: View, action: Action) -> list[Action]:
    """List the moves that gain all that this one can, at less risk. Empty if it is no blunder."""
    if isinstance(action, Bid):
        return [Bid(value) for value in _lower_bids_as_good(view, action.value)[:1]]
    if isinstance(action, Play):
        reading = Reading(view, trumps_for(view.rules, view.hand.trump or action.card.suit))
        cards = playable(view.hand, view.cards)[0]
        for kind in _risks_a_sweep, _settles_a_sweep_wrongly, _throws_a_point, _hoards_a_point:
            if better := kind(reading, action.card, cards):
                return [Play(card) for card in better]
    return []


def mended(view: View, action: Action, values: Mapping[Action, float] | None = None) -> Action:
    """Return the action, or if it is a blunder the best of the better moves, by `values`."""
    rated = values or {}
    while better := better_moves(view, action):
        action = max(better, key=lambda move: rated.get(move, float("-inf")))
    return action


def without_blunders(view: View, values: Mapping[Action, float]) -> dict[Action, float]:
    """Give each blunder's value to the move that replaces it, and sort the best first."""
    sound: dict[Action, float] = {}
    for action in sorted(values, key=values.__getitem__, reverse=True):
        sound.setdefault(mended(view, action, values), values[action])
    return sound


def has_last_word(view: View) -> bool:
    """Whether any bid that this seat now makes will take the auction."""
    if view.rules.auction == "once":
        return view.seat == view.hand.dealer
    return len(view.hand.auction.passed) == view.rules.players - 1


def _lower_bids_as_good(view: View, value: int) -> list[int]:
    """With the last word, a higher bid must pay more than a lower one would for the same cards."""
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


def _is_sweep(reading: Reading) -> bool:
    """Whether the bid is a smudge or a moon, which the loss of one point sets."""
    return (reading.hand.auction.high or 0) > reading.rules.total_points


def _risks_a_sweep(reading: Reading, card: Card, cards: tuple[Card, ...]) -> list[Card]:
    """Leading a trump that can be beaten while holding one that cannot, in a smudge or a moon."""
    hand = reading.hand
    leads_for_bidders = not hand.trick and reading.is_ours(hand.pitcher)
    # A called card that is still to come may win the trick for a low lead.
    if not (_is_sweep(reading) and leads_for_bidders and hand.camps_known):
        return []
    if card not in reading.trumps or reading.is_top(card) or not reading.opponents_may_trump:
        return []
    return [other for other in cards if reading.is_top(other)]


def _settles_a_sweep_wrongly(reading: Reading, card: Card, cards: tuple[Card, ...]) -> list[Card]:
    """Playing last, and letting the other camp have a trick that decides a smudge or a moon."""
    hand = reading.hand
    if not (_is_sweep(reading) and hand.camps_known and hand.trick) or reading.others_to_play:
        return []
    holds_a_point = any(point_worth(reading.trumps, played) for _, played in hand.trick)
    if not (holds_a_point or reading.rules.smudge):
        return []
    winners = [other for other in cards if reading.is_ours(reading.best_with(other)[0])]
    return [] if card in winners else winners


def _throws_a_point(reading: Reading, card: Card, cards: tuple[Card, ...]) -> list[Card]:
    """Dropping a point trump on a trick that is lost, when a lower, worthless trump would do."""
    if not point_worth(reading.trumps, card) or reading.sure_taker(card) != "theirs":
        return []
    power = reading.trumps.power
    return [
        other
        for other in reading.trumps.among(cards)
        if power(other) < power(card) and not reading.stake(other) and not reading.is_lowest(other)
    ]


def _hoards_a_point(reading: Reading, card: Card, cards: tuple[Card, ...]) -> list[Card]:
    """Spending a bare trump on a won trick, when a lower one would bring a point home."""
    trumps = reading.trumps
    is_bare = card in trumps and not point_worth(trumps, card) and card.rank != "T"
    if not (is_bare and reading.hand.trick) or reading.is_lowest(card):
        return []
    return [
        other
        for other in cards
        if point_worth(trumps, other)
        and trumps.power(other) < trumps.power(card)
        and not reading.is_top(other)
        and reading.sure_taker(other) == "ours"
        and reading.best_with(other)[0] == reading.best_with(card)[0]
    ]
