"""One sentence on what a move does, for a beginner. It fits any move, whichever bot chose it."""

from pitchnet.actions import MOON, Action, Bid, Call, Discard, Misdeal, NameTrump, Out, Pass, Play
from pitchnet.bots.reading import Reading, point_worth
from pitchnet.cards import SUIT_NAMES, SUITS, Card
from pitchnet.engine import View, trumps_for
from pitchnet.wording.text import listed

_SAFE = 0.9
_NAMED_CARDS = 4


def explain(view: View, action: Action, suit: str | None = None) -> str:
    """`suit` is the trump that a bid has in mind."""
    match action:
        case Pass():
            return _why_pass(view)
        case Bid(value):
            return _why_bid(view, value, suit or _longest_suit(view))
        case NameTrump(named):
            return f"Your best suit is {_holding(view, named)}."
        case Discard(cards):
            return _why_discard(view, cards)
        case Misdeal():
            return "These cards are poor enough to have the hand dealt again."
        case Call(card) if card in view.cards:
            return f"You hold {card.pretty} yourself, so you play alone and share nothing."
        case Call(card):
            return f"Whoever holds {card.pretty} must play it on your first lead, as your partner."
        case Out():
            return "You have no trump left, so you sit out the rest of the hand."
        case Play(card):
            return _why_card(view, card)


def _longest_suit(view: View) -> str:
    def strength(suit: str) -> int:
        trumps = trumps_for(view.rules, suit)
        return sum(trumps.power(card) for card in view.cards if card in trumps)

    return max(SUITS, key=strength)


def _holding(view: View, suit: str) -> str:
    held = [card for card in reversed(trumps_for(view.rules, suit).order) if card in view.cards]
    names = [card.pretty for card in held[:_NAMED_CARDS]]
    if len(held) > _NAMED_CARDS:
        names.append(f"{len(held) - _NAMED_CARDS} more")
    return f"{SUIT_NAMES[suit]}, with {listed(names)}" if names else SUIT_NAMES[suit]


def _why_pass(view: View) -> str:
    bidder = view.hand.auction.bidder
    bids = [call.value for call in view.legal if isinstance(call, Bid)]
    if not bids:
        return "That bid cannot be beaten."
    if bidder in view.partners:
        return "Your partner has the bid, and your cards can help without raising it."
    goal = "the moon" if bids[0] == MOON else f"a bid of {bids[0]}"
    return f"With these cards {goal} risks more than it stands to gain."


def _why_bid(view: View, value: int, suit: str) -> str:
    rules, auction, holding = view.rules, view.hand.auction, _holding(view, suit)
    if auction.is_stuck(rules):
        return f"Everyone passed, so you must bid; your best suit is {holding}."
    if auction.bidder is not None and auction.high is not None:
        side = rules.side_of(auction.bidder)
        if side != rules.side_of(view.seat) and view.scores[side] + auction.high >= rules.target:
            return f"Their bid would win them the game, so take it away in {holding}."
        if value == auction.high:
            return f"As dealer you can steal the bid without raising it, in {holding}."
    if value == MOON or value > rules.total_points:
        return f"It is worth trying for everything in {holding}."
    return f"A bid of {value} is worth the risk in {holding}."


def _why_discard(view: View, cards: tuple[Card, ...]) -> str:
    if view.forced is not None:
        return "The rules leave you no choice of discard."
    if not cards:
        return "Every card that you hold is worth keeping."
    if view.hand.trump and any(card in view.hand.trumps for card in cards):
        return "You cannot keep every trump, so keep those that take or carry points."
    if view.rules.exchange == "draw":
        return "Keep your trumps, and swap weak plain cards for the chance of more."
    return "Keep your trumps, and let the least useful plain cards go."


def _why_card(view: View, card: Card) -> str:
    if view.forced is not None:
        return "It is the only card that you may play."
    reading = Reading(view, trumps_for(view.rules, view.hand.trump or card.suit))
    if view.hand.trump is None:
        lead = f"Leading {card.pretty} makes {SUIT_NAMES[card.suit]} trumps"
        sure = not reading.unseen_above(card)
        return f"{lead}, and nothing can beat it." if sure else f"{lead}, and draws out theirs."
    return _why_follow(reading, card) if view.hand.trick else _why_lead(reading, card)


def _why_lead(reading: Reading, card: Card) -> str:
    name = card.pretty
    drawing = any(seat not in reading.without_trumps for seat in reading.opponents_to_play)
    if card in reading.trumps:
        if not drawing:
            return f"Your opponents are out of trumps, so {name} is safe to lead."
        if not reading.unseen_above(card):
            return f"No trump still out can beat {name}, and it may pull points from their hands."
        return f"Leading {name} makes the others spend their trumps."
    if card.rank in "AK":
        return f"{name} is high in its suit, and may take the trick without costing a trump."
    if _prize(reading, card):
        return f"{name} has to go some time, and leading it now is its best chance."
    saved = any(other in reading.trumps for other in reading.view.cards)
    return f"Leading {name} risks little" + (", and saves your trumps." if saved else ".")


def _why_follow(reading: Reading, card: Card) -> str:
    name, prize = card.pretty, _prize(reading, card)
    seat, best = reading.best_with(card)
    safe = reading.holds_up(best) >= _SAFE
    if seat == reading.view.seat:
        richest = max((other for _, other in reading.hand.trick), key=reading.stake)
        verb = "takes" if safe else "tries for"
        if on_table := _prize(reading, richest):
            return f"{name} {verb} a trick that holds {on_table}."
        if prize:
            return f"{name} {verb} the trick, which would bring home {prize}."
        return f"{name} {verb} the trick, and with it the lead."
    if reading.is_ours(seat):
        if prize:
            state = "has this trick" if safe else "is winning so far"
            return f"Your partner {state}, so add {prize} to it."
        return f"Your partner is winning, so play {name} and keep your other cards for later."
    if prize and reading.opponents_to_play != [] and reading.rules.teams:
        return f"{name} puts {prize} at risk, but your other cards are worth more later."
    if any(reading.wins_so_far(a.card) for a in reading.view.legal if isinstance(a, Play)):
        return f"This trick is not worth a better card, so let it go with {name}."
    return f"You cannot take this trick, and {name} is the card that you can best spare."


def _prize(reading: Reading, card: Card) -> str:
    """What makes this card worth taking, or "" if nothing much does."""
    if card in reading.trumps:
        if worth := point_worth(reading.trumps, card):
            return f"the {'point' if worth == 1 else f'{worth} points'} for {card.pretty}"
        if reading.may_be_low(card):
            return "the lowest trump so far"
    return "ten pips for Game" if card.rank == "T" and "game" in reading.rules.points else ""
