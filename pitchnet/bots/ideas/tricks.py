"""The ideas of a card that does better with this trick, or with those to come."""

from collections.abc import Iterator
from typing import Final

from pitchnet.bots.ideas.idea import Idea, Lesson, main_figure
from pitchnet.bots.ideas.two_cards import CLEAR, TwoCards
from pitchnet.bots.reading import unseen_cards
from pitchnet.cards import SUIT_NAMES

_MORE_TRUMPS: Final = 0.25
"""How many more of the opponents' trumps a lead must fetch, on average, to be said to draw them."""


def trick_ideas(cards: TwoCards) -> Iterator[Idea]:
    """Yield the ideas that fit, the most telling first."""
    for lesson, words in _leading(cards) if cards.leading else _following(cards):
        yield Idea(lesson, words, main_figure(cards.view, cards.better, cards.worse))


def _leading(cards: TwoCards) -> Iterator[tuple[Lesson, str]]:
    card, other = cards.card, cards.other
    trumps, reading = cards.trumps, cards.reading
    draws = cards.better.trumps_drawn - cards.worse.trumps_drawn >= _MORE_TRUMPS
    if draws and card in trumps and other not in trumps and reading.opponents_may_trump:
        best = " while you hold the best one" if reading.is_top(card) else ""
        yield Lesson.DRAW_TRUMPS, f"Draw their trumps{best}."
    if cards.wins_more_often:
        if reading.is_top(card) and reading.opponents_may_trump:
            yield Lesson.DRAW_TRUMPS, "Draw their trumps with one that cannot be beaten."
        elif trumps.power(card) > trumps.power(other) and _wins_by_itself(cards):
            what = "a trump" if card in trumps and other not in trumps else "high"
            yield Lesson.LEAD_HIGH, f"Lead {what}, so that they cannot win the trick cheaply."
    if card not in trumps:
        yield from _leading_a_plain_card(cards)
    if cards.keeps_a_winner:
        if other in trumps and card not in trumps:
            words = f"Lead a plain card, and keep {other.pretty} to trump with later."
            yield Lesson.KEEP_A_WINNER, words
        elif trumps.power(other) > trumps.power(card):
            yield Lesson.KEEP_A_WINNER, f"Lead low, and keep {other.pretty} to win a later trick."
    called = reading.called_to_come
    if called is not None and called not in cards.view.cards:
        is_under = trumps.beats(called, card) and trumps.power(called) < trumps.power(other)
        if is_under and cards.better.partners_trick - cards.worse.partners_trick >= 3 * CLEAR:
            yield Lesson.KEEP_A_WINNER, f"Lead low, and let the called {called.pretty} win."
    elif _avoids_the_lead(cards):
        yield Lesson.STAY_OFF_LEAD, "Give up the lead, so that others must play before you."


def _leading_a_plain_card(cards: TwoCards) -> Iterator[tuple[Lesson, str]]:
    card, reading = cards.card, cards.reading
    suit = SUIT_NAMES[card.suit]
    if cards.better.trick - cards.worse.trick >= CLEAR:
        unseen = unseen_cards(cards.view)
        rivals = [other for other in unseen if other not in cards.trumps]
        if not any(cards.trumps.beats(other, card) for other in rivals):
            yield Lesson.LEAD_HIGH, f"Lead {card.pretty}: only a trump can beat it."
    if cards.other.suit == card.suit or not cards.wins_more_often:
        return
    if reading.without_suit(card.suit) & set(cards.view.partners):
        yield Lesson.LEAD_TO_A_VOID, f"Lead {suit}: your partner has none, and may play anything."
    if reading.without_suit(card.suit) & set(reading.opponents_to_play):
        yield Lesson.LEAD_TO_A_VOID, f"Lead {suit}: an opponent has none, and needs a trump to win."


def _following(cards: TwoCards) -> Iterator[tuple[Lesson, str]]:
    card, other = cards.card, cards.other
    is_higher = cards.trumps.power(card) > cards.trumps.power(other)
    if cards.keeps_a_winner and not (is_higher and cards.heads(card)):
        yield Lesson.KEEP_A_WINNER, _keeping(cards)
    if cards.heads(card) and cards.wins_more_often and cards.gains_now:
        if cards.reading.opponents_to_play and (is_higher or not cards.heads(other)):
            yield Lesson.PLAY_HIGH, "Play high, so that those after you cannot win cheaply."
        elif card.pips and "game" in cards.view.rules.points:
            yield Lesson.FIGHT_FOR_POINTS, "Take the trick: every pip counts toward Game."
    takes_it = cards.better.trick - cards.worse.trick >= 3 * CLEAR
    if takes_it and cards.heads(card) and cards.gains_later:
        yield Lesson.TAKE_THE_LEAD, "Take the trick, so that you lead to the next one."
    if _avoids_the_lead(cards) and cards.heads(other):
        yield Lesson.STAY_OFF_LEAD, "Stay off lead, so that others must play before you."


def _keeping(cards: TwoCards) -> str:
    """Say why the other card need not be spent on this trick."""
    keep = f"keep {cards.other.pretty} for a later trick."
    if not cards.heads(cards.other):
        return f"{cards.other.pretty} cannot win this trick, so keep it for a later one."
    if cards.heads(cards.card):
        return f"Play just high enough, and {keep}"
    if cards.partner_heads:
        return f"Your partner is winning, so {keep}"
    return f"Let this one go, and {keep}"


def _wins_by_itself(cards: TwoCards) -> bool:
    return cards.gains_now and cards.better.trick - cards.worse.trick >= CLEAR


def _avoids_the_lead(cards: TwoCards) -> bool:
    if cards.heads(cards.card) and cards.reading.is_top(cards.card):
        return False
    return cards.gains_later and cards.worse.trick - cards.better.trick >= 3 * CLEAR
