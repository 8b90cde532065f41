"""The ideas of naming trump, calling a partner and discarding."""

from collections.abc import Iterator

from pitchnet.actions import Call, Discard, NameTrump, Play
from pitchnet.bots.advice import WeighedMove
from pitchnet.bots.ideas.idea import NOTICEABLE, Idea, Lesson, figure, main_figure, point_gains
from pitchnet.bots.reading import point_worth
from pitchnet.cards import SUIT_NAMES, Card
from pitchnet.engine import Cards, View, trumps_for
from pitchnet.rules.labels import POINT_LABELS
from pitchnet.wording.text import counted


def preparing_ideas(view: View, better: WeighedMove, worse: WeighedMove) -> Iterator[Idea]:
    """Yield the ideas that fit, the most telling first."""
    match better.action, worse.action:
        case NameTrump(suit), NameTrump(other):
            yield from _naming(view, suit, other, better, worse)
        case Play(lead), Play(other_lead):
            yield from _naming(view, lead.suit, other_lead.suit, better, worse)
        case Call(card), Call(other_card):
            yield from _calling(view, card, other_card, better, worse)
        case Discard(thrown), Discard(instead) if view.hand.trump:
            yield from _discarding(view, thrown, instead, better, worse)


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
    start = f"Make {SUIT_NAMES[suit]} trumps"
    top = max(held, key=trumps.power)
    is_higher = all(other_trumps.power(card) < trumps.power(top) for card in other_held)
    for gain in gains:
        proof = figure(view, better, worse, gain)
        if gain.point == "high" and is_higher:
            yield Idea(Lesson.BEST_SUIT, f"{start}, with {top.pretty} for High.", proof)
        prize = trumps.point_cards.get(gain.point)
        if prize in held and other_trumps.point_cards[gain.point] not in other_held:
            words = f"{start}: you hold the {POINT_LABELS[gain.point].lower()}."
            yield Idea(Lesson.BEST_SUIT, words, proof)
    proof = main_figure(view, better, worse)
    if len(held) > len(other_held):
        words = f"Length counts: {SUIT_NAMES[suit]} give you {counted(len(held), 'trump')}."
        yield Idea(Lesson.BEST_SUIT, words, proof)
    if is_higher:
        yield Idea(Lesson.BEST_SUIT, f"{start}, headed by {top.pretty}.", proof)


def _calling(
    view: View, card: Card, other: Card, better: WeighedMove, worse: WeighedMove
) -> Iterator[Idea]:
    trumps = view.hand.trumps
    gains = point_gains(better, worse)
    if card in view.cards or not (gains or better.made - worse.made >= NOTICEABLE):
        return
    proof = main_figure(view, better, worse)
    missing = [trump for trump in trumps.order if trump not in view.cards]
    if card == missing[-1]:
        words = "Call the best trump that you lack, to have it on your side."
        yield Idea(Lesson.CALL_WELL, words, proof)
    for gain in gains:
        if trumps.point_cards.get(gain.point) == card:
            words = f"Call the {POINT_LABELS[gain.point].lower()}: it must fall on your first lead."
            yield Idea(Lesson.CALL_WELL, words, figure(view, better, worse, gain))
    if other in view.cards:
        yield Idea(Lesson.CALL_WELL, "Don't play alone: call a trump that you lack.", proof)


def _discarding(
    view: View, thrown: Cards, instead: Cards, better: WeighedMove, worse: WeighedMove
) -> Iterator[Idea]:
    trumps = view.hand.trumps
    kept = [card for card in instead if card not in thrown]
    gone = [card for card in thrown if card not in instead]
    gains = point_gains(better, worse)
    if not gains:
        return
    proof = main_figure(view, better, worse)
    if sum(point_worth(trumps, card) for card in kept) > sum(point_worth(trumps, c) for c in gone):
        yield Idea(Lesson.DISCARD_WELL, "Keep the trumps that carry points.", proof)
    if len(trumps.among(kept)) > len(trumps.among(gone)):
        yield Idea(Lesson.DISCARD_WELL, "Keep your trumps.", proof)
    if gone and not kept and not trumps.among(gone) and view.rules.exchange == "draw":
        yield Idea(Lesson.DISCARD_WELL, "Throw plain cards, to draw for trumps.", proof)
    for gain in gains:
        if gain.point != "game":
            continue
        proof = figure(view, better, worse, gain)
        if any(card.rank in ("A", "K") for card in kept):
            yield Idea(Lesson.DISCARD_WELL, "Keep high cards, to take pips for Game.", proof)
        if any(card.rank == "T" for card in gone):
            yield Idea(Lesson.DISCARD_WELL, "Throw a ten that they might catch.", proof)
