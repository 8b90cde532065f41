"""The `easy` level: rules of thumb that work under any rules, with no network and no search.

It bids on an estimate of the points that its best suit would take, and plays the card with the best
rough expected gain. The hints use its choice as the obvious move, and training imitates it.
"""

from typing import Final

from pitchnet.actions import MOON, Action, Bid, Call, Discard, Misdeal, NameTrump, Out, Pass, Play
from pitchnet.bots.blunders import correct_blunder
from pitchnet.bots.card_reading import CardReading, point_worth
from pitchnet.cards import SUITS, Card
from pitchnet.engine import Cards, Trumps, View, playable, trumps_for
from pitchnet.rules import POINTS, Rules

_BID_MARGIN: Final = 0.08
"""The share of the expected points that is held back for safety when bidding."""


def choose(view: View) -> Action:
    """Return the move of `easy` for the seat on turn. A view always gets the same move."""
    return correct_blunder(view, _by_rule_of_thumb(view))


def _by_rule_of_thumb(view: View) -> Action:
    match view.hand.phase:
        case "bid":
            return Misdeal() if claims_misdeal(view) else _bid(view)
        case "trump":
            return NameTrump(best_suit(view))
        case "call":
            return Call(_best_missing_trump(view.hand.trumps, view.cards))
        case "discard":
            return _discard(view)
    return _play(view)


def best_suit(view: View) -> str:
    """Return the suit that this seat would most like as trumps, of those that it could make."""
    suits = [
        suit
        for suit in SUITS
        if view.rules.trump == "named" or any(card.suit == suit for card in view.cards)
    ]
    return max(suits, key=lambda suit: expected_points(view, suit))


def _best_missing_trump(trumps: Trumps, cards: Cards) -> Card:
    return next((card for card in reversed(trumps.order) if card not in cards), trumps.order[-1])


def _partner_count(rules: Rules) -> int:
    """Return how many partners a pitcher expects."""
    return 1 if rules.partner == "called" else rules.players // rules.sides - 1


def expected_points(view: View, suit: str) -> float:
    """Estimate the points that this seat's side would take if it pitched this suit."""
    rules = view.rules
    trumps = trumps_for(rules, suit)
    held = [card for card in trumps.order if card in view.cards]
    if not held:
        return 0.0
    if rules.partner == "called":  # The called card is as good as held.
        held = sorted({*held, _best_missing_trump(trumps, view.cards)}, key=trumps.power)
    with_opponents, with_us = _unseen_trump_chances(view)

    higher_count = len(trumps.order) - 1 - trumps.order.index(held[-1])
    has_high = _chance_first_is_ours(higher_count, with_opponents, with_us)
    lowest = trumps.low_among(held)
    lower_count = len(trumps.lows) if lowest is None else trumps.lows.index(lowest)
    has_low = _chance_first_is_ours(lower_count, with_opponents, with_us)

    control = _control(view, trumps, held, has_high, with_opponents)
    saves_own_card = min(0.97, control + 0.06 * len(held))
    takes_unseen_card = with_us * min(1.0, control + 0.2) + with_opponents * control * 0.6
    chances = {"high": has_high, "low": has_low, "game": min(0.95, control + 0.08)}
    if rules.low != "held":
        chances["low"] = has_low * saves_own_card + (1 - has_low) * control * 0.7
    for name, card in trumps.point_cards.items():
        if card == held[-1] and not higher_count:
            chances[name] = 1.0
        else:
            chances[name] = saves_own_card if card in held else takes_unseen_card
    return sum(POINTS[name].worth * chances[name] for name in rules.points)


def _control(
    view: View, trumps: Trumps, held: list[Card], has_high: float, with_opponents: float
) -> float:
    """Estimate the chance that the pitcher's side wins a contested trick, with these trumps."""
    partners = _partner_count(view.rules)
    missing = len(trumps.order) - len(held)
    opponents_length = missing * with_opponents / (view.rules.players - 1 - partners)
    own_length = len(held) + missing * _draw_chance(view)
    honours = sum(card in held for card in trumps.order[-3:])
    control = 0.3 + 0.1 * (own_length - opponents_length) + 0.08 * honours + 0.12 * has_high
    if partners:
        control += 0.08
    return min(0.95, max(0.1, control))


def _draw_chance(view: View) -> float:
    """Estimate the chance that the pitcher draws one given unseen trump."""
    rules = view.rules
    unseen = len(rules.deck) - rules.deal
    robs_the_stock = rules.exchange == "rob" and view.seat == view.hand.dealer
    if rules.exchange == "refill" or robs_the_stock:
        return max(0, view.hand.stock - 4 * (rules.players - 1)) / unseen
    to_come = {"draw": rules.deal / 2, "rob": 3}.get(rules.exchange, rules.kitty)
    return max(0, to_come + rules.deal - len(view.cards)) / unseen


def _unseen_trump_chances(view: View) -> tuple[float, float]:
    """Estimate the chances that one unseen trump is played by an opponent, and by this side."""
    rules = view.rules
    drawn = {"draw": 0.7 * rules.deal, "refill": 4, "rob": 4}.get(rules.exchange, 0)
    per_seat = min((rules.deal + drawn) / (len(rules.deck) - rules.deal), 1 / (rules.players - 1))
    partners = _partner_count(rules)
    opponents = rules.players - 1 - partners
    return per_seat * opponents, per_seat * partners + _draw_chance(view)


def _chance_first_is_ours(count: int, with_opponents: float, with_us: float) -> float:
    """Return the chance that no opponent has the first of `count` unseen cards to be in play."""
    none_in_play = max(0.0, 1 - with_opponents - with_us) ** count
    return none_in_play + (1 - none_in_play) * with_us / (with_us + with_opponents)


def must_end_redeals(view: View) -> bool:
    """Check whether a dealer to whom all have passed should bid, merely to get a hand played.

    Where nobody dares the lowest bid, redeals would never end. So the dealer bids whenever it holds
    the last card of the unshuffled deck, which serves as a coin toss that needs no randomness.
    """
    hand = view.hand
    all_passed = hand.phase == "bid" and view.seat == hand.dealer and hand.auction.high is None
    return all_passed and view.rules.all_pass == "redeal" and view.rules.deck[-1] in view.cards


def claims_misdeal(view: View) -> bool:
    """Check whether a bot claims a misdeal. It does when it may, unless a partner has the bid."""
    return Misdeal() in view.legal and view.hand.auction.bidder not in view.partners


def _bid(view: View) -> Action:
    rules = view.rules
    auction = view.hand.auction
    legal = view.legal
    bids = [bid.value for bid in legal if isinstance(bid, Bid)]
    if not bids:
        return Pass()
    lowest = bids[0]
    if Pass() not in legal or must_end_redeals(view):
        return Bid(lowest)
    worth = expected_points(view, best_suit(view)) * (1 - _BID_MARGIN)
    if auction.bidder is not None and auction.high is not None:
        score_if_made = view.scores[rules.side_of(auction.bidder)] + auction.high
        if auction.bidder in view.partners:
            worth -= 0.25 * rules.total_points
        elif score_if_made >= rules.target and not rules.hands:
            worth += 0.2 * rules.total_points
    if lowest == MOON or lowest > worth + 0.25:
        return Pass()
    if rules.auction == "open" or view.seat == auction.dealer:
        return Bid(lowest)
    return Bid(max(lowest, min(int(worth), rules.total_points)))


def _discard(view: View) -> Discard:
    choice = view.discard_choice
    trumps = trumps_for(view.rules, view.hand.trump or best_suit(view))

    def value(card: Card) -> tuple[bool, int, int]:
        points = point_worth(trumps, card) or int(card in trumps.precious)
        return card in trumps, points, trumps.power(card)

    worst_first = sorted(choice.may, key=value)
    count = choice.least
    if view.rules.exchange == "draw":
        count = sum(card not in trumps for card in worst_first)
    return Discard((*choice.must, *worst_first[: count - len(choice.must)]))


def _play(view: View) -> Action:
    hand = view.hand
    cards = playable(hand, view.cards)[0]
    if not cards:
        return Out()
    if len(cards) == 1:
        return Play(cards[0])
    reading = CardReading(view, trumps_for(view.rules, hand.trump or best_suit(view)))
    if hand.trump is None:
        cards = tuple(card for card in cards if card.suit == reading.trumps.suit)
    if hand.trick:
        return Play(max(cards, key=lambda card: _value_of_following(reading, card)))
    return Play(_lead(reading, cards))


def _lead(reading: CardReading, cards: Cards) -> Card:
    trumps = reading.trumps
    held_trumps = trumps.among(cards)
    called = reading.called_to_come
    if held_trumps and called is not None and not reading.unseen_above(called):
        # The partner must play the called card, which will take whatever is led.
        return max(held_trumps, key=lambda card: (reading.stake(card), -trumps.power(card)))
    can_draw_trumps = any(seat not in reading.without_trumps for seat in reading.opponents_to_play)
    if held_trumps and can_draw_trumps:
        top = max(held_trumps, key=trumps.power)
        higher_count = reading.unseen_above(top)
        is_pitching = reading.is_ours(reading.hand.pitcher)
        is_worth_risking = is_pitching and higher_count <= 2 and not point_worth(trumps, top)
        if not higher_count or is_worth_risking:
            return top
    return max(cards, key=lambda card: _value_of_leading(reading, card))


def _value_of_leading(reading: CardReading, card: Card) -> float:
    """Estimate the points that leading this card wins, less what it could do later."""
    chance = reading.chance_unbeaten(card)
    return (2 * chance - 1) * reading.stake(card) + 0.1 * chance - _value_if_kept(reading, card)


def _value_of_following(reading: CardReading, card: Card) -> float:
    """Estimate the points that following with this card wins, less what it could do later."""
    seat, best = reading.best_with(card)
    if reading.is_ours(seat):
        chance = reading.chance_unbeaten(best)
    else:
        partner_to_play = len(reading.others_to_play) > len(reading.opponents_to_play)
        is_beatable = best not in reading.trumps or reading.unseen_above(best) > 0
        chance = 0.25 if partner_to_play and is_beatable else 0.0
    on_table = sum(reading.stake(other) for _, other in reading.hand.trick)
    to_come = 0.12 * len(reading.opponents_to_play)
    at_stake = on_table + reading.stake(card) + to_come
    return (2 * chance - 1) * at_stake - _value_if_kept(reading, card)


def _value_if_kept(reading: CardReading, card: Card) -> float:
    """Estimate the points that a card may yet win if it is not played now."""
    if card not in reading.trumps:
        return 0.004 * reading.trumps.power(card)
    higher_count = reading.unseen_above(card)
    return 0.3 + 0.4 * 0.7**higher_count + reading.stake(card) * (0.25 + 0.75 * 0.6**higher_count)
