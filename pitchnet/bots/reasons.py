"""Why one move is better than another, told from what differed in their rollouts.

Every claim is a measured figure or is read from the view, so none can contradict the position.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from pitchnet.actions import MOON, Action, Bid, Call, Discard, Misdeal, NameTrump, Out, Pass, Play
from pitchnet.bots.advice import Option
from pitchnet.cards import SUIT_NAMES
from pitchnet.engine import View
from pitchnet.rules import POINTS
from pitchnet.rules.labels import POINT_LABELS
from pitchnet.wording.narration import bid_words, move_words, pretty_cards
from pitchnet.wording.text import counted

MOST_CHARS: Final = 144
"""What fits in two lines of an 80-column screen."""
_CLOSE_SHARE: Final = 0.02
"""Moves are close if they differ by less than this share of a hand's points."""
_NOTICEABLE: Final = 0.05
"""The least difference between two chances that is worth a word."""
_LIKELY: Final = 0.6
_AT_RISK: Final = 0.75


class _Fact(NamedTuple):
    """One thing that two moves do more or less often."""

    words: str
    first: float
    second: float
    weight: float

    @property
    def edge(self) -> float:
        return (self.first - self.second) * self.weight


def is_close(view: View, first: Option, second: Option) -> bool:
    least = max(_CLOSE_SHARE * view.rules.total_points, 2 * first.error, 2 * second.error)
    return first.worth - second.worth < least


def why_no_choice(view: View, action: Action) -> str:
    """For a move that needs no rollouts."""
    match action:
        case Misdeal():
            return "These cards are poor enough to have the hand dealt again."
        case Pass():
            return "The bid cannot be beaten."
        case Bid() if view.forced is None:
            return "Somebody must bid in the end, or the cards are dealt again for ever."
        case Bid():
            return "Everyone else passed, and the dealer has only this bid."
        case Out():
            return "With no trump left, a player sits out the rest of the hand."
        case Discard():
            return "The rules leave no choice of discard."
        case Play(card) if card == view.hand.called:
            return f"{card.pretty} is the called card, which must be played at once."
    return "It is the only card that may be played."


def why(
    view: View, chosen: Option, others: Sequence[Option], obvious: Action, suit: str | None = None
) -> str:
    """The case for one option. `others` are best first, and `suit` is the trump behind a bid."""
    if view.hand.phase == "bid":
        return _fitted(_why_bid(view, chosen, others, suit), MOST_CHARS - len("bid 10. "))
    close = [other for other in others if is_close(view, chosen, other)]
    # The obvious move comes first. A worse move teaches nothing unless its rollouts show why.
    for rival in sorted(others, key=lambda other: other.action != obvious):
        if rival not in close and (contrast := _contrast(view, chosen, rival)):
            also = close[0] if close else None
            tie = f"{_name(view, also.action, chosen.action)} is about as good." if also else ""
            return _fitted([contrast, tie, *_details(view, chosen, rival)])
    return _fitted(_why_either(view, chosen, others, close))


def _fitted(sentences: Iterable[str], room: int = MOST_CHARS) -> str:
    """The first sentence, and each later one for which there is still room."""
    text = ""
    for sentence in filter(None, sentences):
        if not text or len(text) + len(sentence) < room:
            text = f"{text} {sentence[0].upper()}{sentence[1:]}".lstrip()
    return text


# Bidding


def _why_bid(
    view: View, chosen: Option, others: Sequence[Option], suit: str | None
) -> Iterator[str]:
    options = [chosen, *others]
    bid, value = next((o, o.action.value) for o in options if isinstance(o.action, Bid))
    passing = next((option for option in options if option.action == Pass()), None)
    stake = view.rules.worth_of(value)
    named = "The moon" if value == MOON else f"A bid of {value}"
    chance = f"{named}{f' in {SUIT_NAMES[suit]}' if suit else ''} is made {_how_often(bid.made)}"
    if (
        chosen is bid
        and suit
        and not any(card.rank in ("A", "K") and card.suit == suit for card in view.cards)
    ):
        chance += ", with no ace or king"
    yield f"{chance}; a set {f'costs {stake}' if stake else 'loses the game'}."
    if rival := passing or next(iter(others), None):
        yield _weighed(
            view, bid, rival, close=is_close(view, chosen, bid if chosen is rival else rival)
        )
    if passing is None:
        yield "As dealer you must bid."
    elif passing.partners_bid >= max(passing.others_set, 0.3) and chosen is passing:
        yield f"Then your partner pitches {passing.partners_bid:.0%}."
    elif passing.others_bid >= _LIKELY:
        failing = passing.others_set / passing.others_bid
        if chosen is not passing:
            yield f"Left to them, they make it {1 - failing:.0%}."
        elif failing >= 0.2:
            yield f"Left to them, they are set {failing:.0%}."


def _weighed(view: View, bid: Option, other: Option, *, close: bool) -> str:
    name = "passing" if other.action == Pass() else _name(view, other.action, bid.action)
    if bid.wins is None or other.wins is None:
        figures = f"worth {bid.worth:+z.1f} points, {name} {other.worth:+z.1f}."
        return f"Close: it is {figures}" if close else f"It is {figures}"
    close |= (bid.wins - other.wins) * (bid.worth - other.worth) <= 0
    figures = f"it wins the game {bid.wins:.0%}, {name} {other.wins:.0%}."
    return f"Close: {figures}" if close else f"At this score {figures}"


# Naming trump, calling, discarding and playing


def _name(view: View, action: Action, other: Action) -> str:
    """The move as the subject of a sentence that sets it against the other."""
    match action, other:
        case Play(card), _:
            return card.pretty
        case Call(card), _:
            return "playing alone" if card in view.cards else f"calling {card.pretty}"
        case NameTrump(suit), _:
            return f"naming {SUIT_NAMES[suit]}"
        case Bid(value), _:
            return f"bidding {bid_words(view.rules, value)}"
        case Discard(thrown), Discard(instead):
            kept = [card for card in instead if card not in thrown]
            extra = [card for card in thrown if card not in instead]
            verb, cards = ("keeping", kept) if kept else ("discarding", extra or list(thrown))
            more = f" and {len(cards) - 3} more" if len(cards) > 3 else ""
            return f"{verb} {pretty_cards(cards[:3]) or 'nothing'}{more}"
    return move_words(action)


def _is_bidding_camp(view: View) -> bool:
    return view.hand.pitcher in (view.seat, *view.partners)


def _facts(view: View, first: Option, second: Option) -> list[_Fact]:
    """What the two moves do for this seat's camp, with the first move's best argument first."""
    stake = min(view.hand.auction.high or 0, view.rules.total_points) / 2
    if _is_bidding_camp(view):
        facts = [_Fact("make the bid", first.made, second.made, stake)]
    else:
        facts = [_Fact("set the bid", 1 - first.made, 1 - second.made, stake)]
    facts += [
        _Fact(f"win {POINT_LABELS[name]}", chance, second.points[name], POINTS[name].worth)
        for name, chance in first.points.items()
    ]
    return sorted(facts, key=lambda fact: -fact.edge)


def _contrast(view: View, chosen: Option, rival: Option) -> str:
    """The one or two things that the chosen move does more often, or "" if there is none."""
    facts = [fact for fact in _facts(view, chosen, rival) if fact.first - fact.second > _NOTICEABLE]
    if not facts:
        return ""
    way = "with" if isinstance(chosen.action, Play) else "by"
    name, other = _name(view, chosen.action, rival.action), _name(view, rival.action, chosen.action)
    main, *rest = facts
    lead = f"{way} {name} you {main.words} {main.first:.0%} of the time"
    if rest and rest[0].edge > main.edge / 3:
        lead += f" and {rest[0].words} {rest[0].first:.0%}"
        return f"{lead}; {way} {other}, {main.second:.0%} and {rest[0].second:.0%}."
    return f"{lead}; {way} {other}, {main.second:.0%}."


def _details(view: View, chosen: Option, rival: Option) -> Iterator[str]:
    """What happens to the trick, and what the rival has in its favour."""
    if isinstance(chosen.action, Play) and isinstance(rival.action, Play):
        card, other = chosen.action.card, rival.action.card
        if view.hand.trump is None:
            yield f"It makes {SUIT_NAMES[card.suit]} trumps."
        elif _heads_trick(view, rival.action) and rival.trick < _AT_RISK:
            beaten = "overtrumped" if other in view.hand.trumps else "beaten"
            spares_a_trump = other in view.hand.trumps and card not in view.hand.trumps
            if rival.trick < chosen.trick - _NOTICEABLE or spares_a_trump:
                yield f"{other.pretty} is {beaten} {_how_often(1 - rival.trick)}."
        if chosen.partners_trick >= _LIKELY:
            yield f"Your partner takes this trick {_how_often(chosen.partners_trick)}."
        elif rival.trick >= _LIKELY > chosen.trick:
            yield f"{other.pretty} does more for you later."
    if (cost := _facts(view, chosen, rival)[-1]).second - cost.first > 2 * _NOTICEABLE:
        yield f"The price: you {cost.words} less often."


def _heads_trick(view: View, play: Play) -> bool:
    return view.hand.taker((*view.hand.trick, (view.seat, play.card))) == view.seat


def _how_often(chance: float) -> str:
    return f"{chance:.0%} of the time"


def _why_either(
    view: View, chosen: Option, others: Sequence[Option], close: Sequence[Option]
) -> Iterator[str]:
    """Where no other move does anything clearly less often: say so, and how the hand stands."""
    if not others:
        yield _only_discard(view, chosen.action)
    else:
        rival = (close or others)[0]
        name = _name(view, chosen.action, rival.action)
        other = _name(view, rival.action, chosen.action)
        if not close:
            gain = chosen.worth - rival.worth
            yield f"{name} is {gain:.1f} points better than {other}, for no one reason."
        elif len(close) == len(others) > 1 and isinstance(chosen.action, Play):
            yield f"Close: any card that you may play does about as well as {name}."
        else:
            yield f"Close: {name} and {other} do about as well."
    if chosen.made in (0, 1):
        yield f"The bid is {'made' if chosen.made else 'set'} in every deal tried."
    else:
        yield f"The bid is made {_how_often(chosen.made)}."
    if live := [name for name, chance in chosen.points.items() if 0.1 < chance < 0.9]:
        name = max(live, key=lambda name: POINTS[name].worth - abs(chosen.points[name] - 0.5))
        yield f"{POINT_LABELS[name]} is still open: you win it {chosen.points[name]:.0%}."
    if chosen.partners_trick >= _LIKELY:
        yield f"Your partner takes this trick {_how_often(chosen.partners_trick)}."


def _only_discard(view: View, action: Action) -> str:
    if not isinstance(action, Discard) or view.hand.trump is None:
        return f"No other move is worth trying than {move_words(action)}."
    held, gone = (len(view.hand.trumps.among(cards)) for cards in (view.cards, action.cards))
    if not held:
        return "With no trump in this hand, it matters little which cards go."
    if gone:
        return f"This keeps the best {held - gone} of {held} trumps, point cards first."
    return f"This keeps {counted(held, 'trump')}, and only plain cards go."
