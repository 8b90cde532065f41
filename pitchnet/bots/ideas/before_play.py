"""The ideas that explain a choice of trump suit, called card or discard, for hints and the coach.

Each function compares a better move with a worse one, by the figures from their rollouts, which
are imagined endings of the hand.
"""

from collections.abc import Iterator

from pitchnet.actions import Call, Discard, NameTrump, Play
from pitchnet.bots.advice import WeighedMove
from pitchnet.bots.card_reading import point_worth
from pitchnet.bots.ideas.idea import NOTICEABLE, Idea, Lesson, gain_figure, main_figure, point_gains
from pitchnet.cards import SUIT_NAMES, Card
from pitchnet.engine import Cards, View, trumps_for
from pitchnet.rules.labels import POINT_LABELS
from pitchnet.wording.text import counted


def before_play_ideas(view: View, better: WeighedMove, worse: WeighedMove) -> Iterator[Idea]:
    """Yield the ideas that explain why `better` beat `worse`, the most telling first.

    A first lead that makes trumps counts as naming its suit.
    """
    match better.action, worse.action:
        case NameTrump(suit), NameTrump(other):
            yield from _naming(view, suit, other, better, worse)
        case Play(lead), Play(other_lead):
            yield from _naming(view, lead.suit, other_lead.suit, better, worse)
        case Call(card), Call(other_card):
            yield from _calling(view, card, other_card, better, worse)
        case Discard(discard), Discard(other_discard) if view.hand.trump:
            yield from _discarding(view, discard, other_discard, better, worse)


def _naming(
    view: View, suit: str, other: str, better: WeighedMove, worse: WeighedMove
) -> Iterator[Idea]:
    trumps = trumps_for(view.rules, suit)
    other_trumps = trumps_for(view.rules, other)
    held = trumps.among(view.cards)
    other_held = other_trumps.among(view.cards)
    gains = point_gains(better, worse)
    if not (held and gains):
        return
    advice = f"Make {SUIT_NAMES[suit]} trumps"
    top = max(held, key=trumps.power)
    is_higher = all(other_trumps.power(card) < trumps.power(top) for card in other_held)
    for gain in gains:
        figure = gain_figure(view, better, worse, gain)
        if gain.point == "high" and is_higher:
            yield Idea(Lesson.BEST_SUIT, f"{advice}, with {top.pretty} for High.", figure)
        point_card = trumps.point_cards.get(gain.point)
        if point_card in held and other_trumps.point_cards[gain.point] not in other_held:
            words = f"{advice}: you hold the {POINT_LABELS[gain.point].lower()}."
            yield Idea(Lesson.BEST_SUIT, words, figure)
    figure = main_figure(view, better, worse)
    if len(held) > len(other_held):
        words = f"Length counts: {SUIT_NAMES[suit]} give you {counted(len(held), 'trump')}."
        yield Idea(Lesson.BEST_SUIT, words, figure)
    if is_higher:
        yield Idea(Lesson.BEST_SUIT, f"{advice}, headed by {top.pretty}.", figure)


def _calling(
    view: View, card: Card, other: Card, better: WeighedMove, worse: WeighedMove
) -> Iterator[Idea]:
    trumps = view.hand.trumps
    gains = point_gains(better, worse)
    makes_the_bid_more_often = better.made - worse.made >= NOTICEABLE
    if card in view.cards or not (gains or makes_the_bid_more_often):
        return
    figure = main_figure(view, better, worse)
    missing = [trump for trump in trumps.order if trump not in view.cards]
    if card == missing[-1]:
        words = "Call the best trump that you lack, to have it on your side."
        yield Idea(Lesson.CALL_WELL, words, figure)
    for gain in gains:
        if trumps.point_cards.get(gain.point) == card:
            words = f"Call the {POINT_LABELS[gain.point].lower()}: it must fall on your first lead."
            yield Idea(Lesson.CALL_WELL, words, gain_figure(view, better, worse, gain))
    if other in view.cards:
        yield Idea(Lesson.CALL_WELL, "Don't play alone: call a trump that you lack.", figure)


def _discarding(
    view: View, discard: Cards, other_discard: Cards, better: WeighedMove, worse: WeighedMove
) -> Iterator[Idea]:
    """Yield the ideas about the cards that only the better discard keeps, or only it throws."""
    trumps = view.hand.trumps
    kept = [card for card in other_discard if card not in discard]
    gone = [card for card in discard if card not in other_discard]
    gains = point_gains(better, worse)
    if not gains:
        return
    figure = main_figure(view, better, worse)
    points_kept = sum(point_worth(trumps, card) for card in kept)
    points_gone = sum(point_worth(trumps, card) for card in gone)
    if points_kept > points_gone:
        yield Idea(Lesson.DISCARD_WELL, "Keep the trumps that carry points.", figure)
    if len(trumps.among(kept)) > len(trumps.among(gone)):
        yield Idea(Lesson.DISCARD_WELL, "Keep your trumps.", figure)
    if gone and not kept and not trumps.among(gone) and view.rules.exchange == "draw":
        yield Idea(Lesson.DISCARD_WELL, "Throw plain cards, to draw for trumps.", figure)
    for gain in gains:
        if gain.point != "game":
            continue
        figure = gain_figure(view, better, worse, gain)
        if any(card.rank in ("A", "K") for card in kept):
            yield Idea(Lesson.DISCARD_WELL, "Keep high cards, to take pips for Game.", figure)
        if any(card.rank == "T" for card in gone):
            yield Idea(Lesson.DISCARD_WELL, "Throw a ten that they might catch.", figure)
