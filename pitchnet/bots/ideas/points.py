"""The ideas that explain a card by one particular point that it wins or saves, such as Low or Jack.

Hints and the coach use them. Each private function below looks for the point in one place: on the
better card, on the worse card, in the trick, on a third card in the hand, or on an unseen trump.
"""

from collections.abc import Iterator
from typing import Final, TypeAlias

from pitchnet.bots.ideas.card_comparison import CLEAR_GAP, CardComparison
from pitchnet.bots.ideas.idea import Idea, Lesson, gain_figure, point_gains
from pitchnet.cards import Card
from pitchnet.rules.labels import POINT_LABELS

_Advice: TypeAlias = Iterator[tuple[Lesson, str]]
"""Lessons that fit, each with its wording for this position."""

_RANK_WORDS: Final = {"T": "ten", "A": "ace", "K": "king", "Q": "queen", "J": "jack"}
_SOME_PIPS: Final = 2
"""Two cards differ for Game if their pips differ by this much."""
_RICH_PIPS: Final = 4
"""A trick with this many pips is worth fighting for."""
_LIKELY: Final = 0.5
_VALUABLE: Final = 0.5
"""A card that brings this many points to its taker is too valuable to serve as a guard."""


def point_ideas(pair: CardComparison) -> Iterator[Idea]:
    """Yield the ideas about the points that the better card wins more often, largest gain first."""
    finders = (
        _point_on_better_card,
        _point_on_worse_card,
        _point_in_trick,
        _point_on_third_card,
        _point_on_unseen_trump,
    )
    for gain in point_gains(pair.better, pair.worse):
        for find in finders:
            for lesson, words in find(pair, gain.point):
                yield Idea(lesson, words, gain_figure(pair.view, pair.better, pair.worse, gain))


def _carries(pair: CardComparison, card: Card, point: str) -> bool:
    """Check whether the point goes with this card. For Game, a ten counts as carrying it."""
    if point == "game":
        return card.rank == "T"
    if point == "low":
        return pair.reading.is_lowest(card)
    return pair.trumps.point_cards.get(point) == card


def _carries_more(pair: CardComparison, card: Card, other: Card, point: str) -> bool:
    """Check whether `card` has more to do with this point than `other` has."""
    if point == "game":
        return card.pips - other.pips >= _SOME_PIPS and pair.gains_now
    return _carries(pair, card, point)


def _card_name(card: Card, point: str) -> str:
    """Name the card as a player would when thinking of this point: `ten`, `off-jack` or `2♠`."""
    if point == "low":
        return card.pretty
    return _RANK_WORDS[card.rank] if point == "game" else POINT_LABELS[point].lower()


def _point_on_better_card(pair: CardComparison, point: str) -> _Advice:
    """Advise playing the card that carries the point, for this camp to take it now."""
    card = pair.better_card
    better = pair.better
    if not _carries_more(pair, card, pair.worse_card, point):
        return
    name = _card_name(card, point)
    if point == "low":
        prefix = "Save Low: "
        feeding = bringing = Lesson.SAVE_LOW
    else:
        prefix = ""
        feeding = Lesson.FEED_PARTNER
        bringing = Lesson.BRING_HOME
    if better.partners_trick >= _LIKELY:
        if pair.partner_is_winning and not pair.wins_so_far(card):
            yield feeding, f"{prefix}give your partner the {name}."
        elif pair.partner_to_play:
            yield feeding, f"{prefix}play your {name} for your partner to take."
    if point == "game" and card.rank != "T":
        return
    if better.trick >= _LIKELY and pair.wins_so_far(card):
        yield bringing, f"{prefix}bring your {name} home while you can."
    elif better.our_trick >= 2 * CLEAR_GAP and _may_be_ours(pair, card):
        yield bringing, f"{prefix}risk your {name} now, as it is in more danger later."


def _may_be_ours(pair: CardComparison, card: Card) -> bool:
    return pair.wins_so_far(card) or pair.partner_is_winning or pair.partner_to_play


def _point_on_worse_card(pair: CardComparison, point: str) -> _Advice:
    """Advise keeping the card that carries the point out of a trick that may be lost."""
    worse_card = pair.worse_card
    trick_is_safe = pair.worse.our_trick > 1 - CLEAR_GAP
    if trick_is_safe or not _carries_more(pair, worse_card, pair.better_card, point):
        return
    name = _card_name(worse_card, point)
    lesson = Lesson.SAVE_LOW if point == "low" else Lesson.SAVE_A_POINT
    prefix = "Save Low: " if point == "low" else ""
    can_draw_trumps = pair.reading.is_top(pair.better_card) and pair.reading.opponents_may_trump
    if pair.opponent_is_winning and not pair.wins_so_far(worse_card):
        best = pair.best_so_far
        if pair.trumps.suit_of(best) == pair.trumps.suit_of(worse_card):
            yield lesson, f"{prefix}don't drop your {name} under their {best.pretty}."
        else:
            yield lesson, f"Don't throw your {name} on their trick: its pips count for Game."
    elif not (_carries(pair, worse_card, point) and _can_be_beaten(pair, worse_card)):
        return
    elif pair.leading and can_draw_trumps:
        yield Lesson.DRAW_TRUMPS, f"Draw their trumps before you risk your {name}."
    elif pair.leading:
        yield lesson, f"{prefix}don't lead your {name} while they may take it."
    else:
        yield lesson, f"{prefix}don't risk your {name} with an opponent still to play."


def _can_be_beaten(pair: CardComparison, card: Card) -> bool:
    """Check whether an opponent still to play may take this card, for all that this seat knows."""
    reading = pair.reading
    if card in pair.trumps:
        return reading.opponents_may_trump and not reading.is_top(card)
    return bool(reading.opponents_to_play)


def _point_in_trick(pair: CardComparison, point: str) -> _Advice:
    """Advise fighting for a trick that already holds the point."""
    if not (pair.wins_more_often and pair.wins_so_far(pair.better_card)):
        return
    pips = sum(card.pips for card in pair.trick_cards)
    point_card = next((card for card in pair.trick_cards if _carries(pair, card, point)), None)
    if point == "game" and pips >= _RICH_PIPS:
        holds = f"it holds {pips} pips for Game"
    elif point_card is None:
        return
    elif point == "low":
        holds = f"{point_card.pretty} is the lowest trump so far"
    else:
        holds = f"the {_card_name(point_card, point)} is in it"
    if pair.wins_so_far(pair.worse_card) or pair.partner_is_winning:
        yield Lesson.FIGHT_FOR_POINTS, f"Play high to protect this trick: {holds}."
    else:
        yield Lesson.FIGHT_FOR_POINTS, f"Go after this trick: {holds}."


def _point_on_third_card(pair: CardComparison, point: str) -> _Advice:
    """Advise keeping the worse card as a guard for another held card, which carries the point."""
    suit_of = pair.trumps.suit_of
    suit = suit_of(pair.worse_card)
    rest = [card for card in pair.view.cards if suit_of(card) == suit and card != pair.worse_card]
    if suit_of(pair.better_card) == suit or len(rest) > 2 or not pair.gains_later:
        return
    if pair.reading.is_top(pair.worse_card) or pair.reading.stake(pair.worse_card) >= _VALUABLE:
        return  # A guard is a card that can be spared.
    for point_card in rest:
        if _carries(pair, point_card, point) and not pair.reading.is_top(point_card):
            name = _card_name(point_card, point)
            yield Lesson.KEEP_A_GUARD, f"Keep {pair.worse_card.pretty} as a guard for your {name}."


def _point_on_unseen_trump(pair: CardComparison, point: str) -> _Advice:
    """Advise playing, or keeping, a card that beats the unseen trump which carries the point."""
    point_card = pair.trumps.point_cards.get(point)
    if point_card is None or point_card not in pair.reading.unseen_trumps:
        return
    name = _card_name(point_card, point)
    power = pair.trumps.power
    stops_it = pair.wins_so_far(pair.better_card) and power(pair.better_card) > power(point_card)
    if stops_it and pair.gains_now and pair.reading.others_to_play:
        if pair.leading and pair.reading.is_top(pair.better_card):
            yield Lesson.LEAD_HIGH, f"Lead a sure winner: if the {name} falls, it is yours."
        elif pair.reading.opponents_may_trump and _lets_it_win(pair, point_card):
            yield Lesson.PLAY_HIGH, f"Play above the {name}, so that it cannot take this trick."
    is_stronger = power(pair.worse_card) > power(pair.better_card)
    catches_it = is_stronger and pair.trumps.beats(pair.worse_card, point_card)
    if catches_it and pair.keeps_a_winner:
        words = f"Keep {pair.worse_card.pretty} to win the {name} when it falls."
        yield Lesson.CATCH_A_POINT, words


def _lets_it_win(pair: CardComparison, point_card: Card) -> bool:
    """Check whether this unseen trump would beat the worse card and the rest of the trick."""
    return pair.trumps.beats(point_card, pair.reading.best_with(pair.worse_card)[1])
