"""The `easy` level: rules of thumb that work under any rules."""

from pitchnet.actions import MOON, Action, Bid, Call, Discard, Misdeal, NameTrump, Out, Pass, Play
from pitchnet.bots.blunders import mended
from pitchnet.bots.reading import Reading, point_worth
from pitchnet.cards import SUITS, Card
from pitchnet.engine import Cards, Trumps, View, playable, trumps_for
from pitchnet.rules import POINTS, Rules

_BID_MARGIN = 0.08
"""The share of the expected points kept in hand when bidding."""


def choose(view: View) -> Action:
    return mended(view, _by_rule_of_thumb(view))


def _by_rule_of_thumb(view: View) -> Action:
    match view.hand.phase:
        case "bid":
            return Misdeal() if claims_misdeal(view) else _bid(view)
        case "trump":
            return NameTrump(best_suit(view))
        case "call":
            return Call(_best_missing(view.hand.trumps, view.cards))
        case "discard":
            return _discard(view)
    return _play(view)


def best_suit(view: View) -> str:
    """The suit that this seat would most like as trumps."""
    suits = [
        suit
        for suit in SUITS
        if view.rules.trump == "named" or any(card.suit == suit for card in view.cards)
    ]
    return max(suits, key=lambda suit: expected_points(view, suit))


def _best_missing(trumps: Trumps, cards: Cards) -> Card:
    return next((card for card in reversed(trumps.order) if card not in cards), trumps.order[-1])


def _partners(rules: Rules) -> int:
    """How many partners a pitcher expects."""
    return 1 if rules.partner == "called" else rules.players // rules.sides - 1


def expected_points(view: View, suit: str) -> float:
    """About what this seat's side would take if it pitched this suit."""
    rules, trumps = view.rules, trumps_for(view.rules, suit)
    mine = [card for card in trumps.order if card in view.cards]
    if not mine:
        return 0.0
    if rules.partner == "called":
        mine = sorted({*mine, _best_missing(trumps, view.cards)}, key=trumps.power)
    theirs, partners = _shares(view)
    above = len(trumps.order) - 1 - trumps.order.index(mine[-1])
    high = _ours_first(above, theirs, partners)
    rivals = (len(trumps.order) - len(mine)) * theirs / (rules.players - 1 - _partners(rules))
    honours = sum(card in mine for card in trumps.order[-3:])
    length = len(mine) + (len(trumps.order) - len(mine)) * _drawn_share(view)
    control = 0.3 + 0.1 * (length - rivals) + 0.08 * honours + 0.12 * high
    control += 0.08 * min(_partners(rules), 1)
    control = min(0.95, max(0.1, control))
    kept = min(0.97, control + 0.06 * len(mine))

    def captured(held: bool) -> float:
        return kept if held else partners * min(1.0, control + 0.2) + theirs * control * 0.6

    lowest = trumps.low_among(mine)
    below = len(trumps.lows) if lowest is None else trumps.lows.index(lowest)
    low = _ours_first(below, theirs, partners)
    chances = {
        "high": high,
        "low": low if rules.low == "held" else low * kept + (1 - low) * control * 0.7,
        "game": min(0.95, control + 0.08),
    }
    for name, card in trumps.point_cards.items():
        chances[name] = 1.0 if card == mine[-1] and not above else captured(card in mine)
    return sum(POINTS[name].worth * chances[name] for name in rules.points)


def _drawn_share(view: View) -> float:
    """The chance that the pitcher draws one given unseen trump."""
    rules = view.rules
    unseen = len(rules.deck) - rules.deal
    if rules.exchange == "refill" or (rules.exchange == "rob" and view.seat == view.hand.dealer):
        return max(0, view.hand.stock - 4 * (rules.players - 1)) / unseen
    to_come = {"draw": rules.deal / 2, "rob": 3}.get(rules.exchange, rules.kitty)
    return max(0, to_come + rules.deal - len(view.cards)) / unseen


def _shares(view: View) -> tuple[float, float]:
    """The chances that one unseen trump is played by an opponent, and by this side."""
    rules = view.rules
    seen_by_each = rules.deal + {"draw": 0.7 * rules.deal, "refill": 4, "rob": 4}.get(
        rules.exchange, 0
    )
    each = min(seen_by_each / (len(rules.deck) - rules.deal), 1 / (rules.players - 1))
    partners = _partners(rules)
    return each * (rules.players - 1 - partners), each * partners + _drawn_share(view)


def _ours_first(cards: int, theirs: float, ours: float) -> float:
    """The chance that the first of these unseen cards to be in play is ours, or that none is."""
    none = max(0.0, 1 - theirs - ours) ** cards
    return none + (1 - none) * ours / (ours + theirs)


def must_end_redeals(view: View) -> bool:
    """Whether a dealer to whom all have passed should bid, merely to get a hand played.

    Where nobody dares the lowest bid, redeals would never end. The deck's last card is the signal.
    """
    hand = view.hand
    last_word = hand.phase == "bid" and view.seat == hand.dealer and hand.auction.high is None
    return last_word and view.rules.all_pass == "redeal" and view.rules.deck[-1] in view.cards


def claims_misdeal(view: View) -> bool:
    """A hand bad enough for a misdeal is thrown in, unless a partner has the bid."""
    return Misdeal() in view.legal and view.hand.auction.bidder not in view.partners


def _bid(view: View) -> Action:
    rules, auction, legal = view.rules, view.hand.auction, view.legal
    bids = [bid.value for bid in legal if isinstance(bid, Bid)]
    if not bids:
        return Pass()
    if Pass() not in legal or must_end_redeals(view):
        return Bid(bids[0])
    worth = expected_points(view, best_suit(view)) * (1 - _BID_MARGIN)
    if auction.bidder is not None and auction.high is not None:
        side = rules.side_of(auction.bidder)
        if auction.bidder in view.partners:
            worth -= 0.25 * rules.total_points
        elif view.scores[side] + auction.high >= rules.target and not rules.hands:
            worth += 0.2 * rules.total_points
    if bids[0] == MOON or bids[0] > worth + 0.25:
        return Pass()
    if rules.auction == "open" or view.seat == auction.dealer:
        return Bid(bids[0])
    return Bid(max(bids[0], min(int(worth), rules.total_points)))


def _discard(view: View) -> Discard:
    choice = view.discard_choice
    trumps = trumps_for(view.rules, view.hand.trump or best_suit(view))

    def value(card: Card) -> tuple[bool, int, int]:
        return (
            card in trumps,
            point_worth(trumps, card) or card in trumps.precious,
            trumps.power(card),
        )

    spare = sorted(choice.may, key=value)
    count = choice.least
    if view.rules.exchange == "draw":
        count = sum(card not in trumps for card in spare)
    return Discard((*choice.must, *spare[: count - len(choice.must)]))


def _play(view: View) -> Action:
    hand = view.hand
    cards = playable(hand, view.cards)[0]
    if not cards:
        return Out()
    if len(cards) == 1:
        return Play(cards[0])
    reading = Reading(view, trumps_for(view.rules, hand.trump or best_suit(view)))
    if hand.trump is None:
        cards = tuple(card for card in cards if card.suit == reading.trumps.suit)
    if hand.trick:
        return Play(max(cards, key=lambda card: _gain(reading, card)))
    return Play(_lead(reading, cards))


def _lead(reading: Reading, cards: Cards) -> Card:
    trumps = reading.trumps
    mine = [card for card in cards if card in trumps]
    pitching = reading.is_ours(reading.hand.pitcher)
    drawing = any(seat not in reading.without_trumps for seat in reading.opponents_to_play)
    called = reading.called_to_come
    if mine and called is not None and not reading.unseen_above(called):
        # The partner must play the called card, which will take whatever is led.
        return max(mine, key=lambda card: (reading.stake(card), -trumps.power(card)))
    if mine and drawing:
        top = max(mine, key=trumps.power)
        above = reading.unseen_above(top)
        if not above or (pitching and above <= 2 and not point_worth(trumps, top)):
            return top

    def value(card: Card) -> float:
        chance = reading.holds_up(card)
        return (2 * chance - 1) * reading.stake(card) + 0.1 * chance - _use(reading, card)

    return max(cards, key=value)


def _gain(reading: Reading, card: Card) -> float:
    """About how many points following with this card wins, less what it could do later."""
    seat, best = reading.best_with(card)
    if reading.is_ours(seat):
        chance = reading.holds_up(best)
    else:
        partner_to_play = len(reading.others_to_play) > len(reading.opponents_to_play)
        beatable = best not in reading.trumps or reading.unseen_above(best) > 0
        chance = 0.25 * (partner_to_play and beatable)
    on_table = sum(reading.stake(other) for _, other in reading.hand.trick)
    to_come = 0.12 * len(reading.opponents_to_play)
    return (2 * chance - 1) * (on_table + reading.stake(card) + to_come) - _use(reading, card)


def _use(reading: Reading, card: Card) -> float:
    """What a card may yet be worth if it is kept."""
    if card not in reading.trumps:
        return 0.004 * reading.trumps.power(card)
    above = reading.unseen_above(card)
    return 0.3 + 0.4 * 0.7**above + reading.stake(card) * (0.25 + 0.75 * 0.6**above)
