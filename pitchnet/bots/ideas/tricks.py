"""The ideas that explain a card by what it does for this trick, or for the tricks to come.

Hints and the coach fall back on these when no idea about a particular point fits.
"""

from collections.abc import Iterator
from typing import Final

from pitchnet.bots.card_reading import unseen_cards
from pitchnet.bots.ideas.card_comparison import CLEAR_GAP, CardComparison
from pitchnet.bots.ideas.idea import Idea, Lesson, main_figure
from pitchnet.cards import SUIT_NAMES

_MORE_TRUMPS: Final = 0.25
"""How many more of the opponents' trumps a lead must fetch, on average, to be said to draw them."""
_WIDE_GAP: Final = 3 * CLEAR_GAP
"""A difference in the chance of a trick that shows who is meant to have the next lead."""


def trick_ideas(pair: CardComparison) -> Iterator[Idea]:
    """Yield the ideas that explain why the better card beat the worse, the most telling first."""
    advice = _leading(pair) if pair.leading else _following(pair)
    for lesson, words in advice:
        yield Idea(lesson, words, main_figure(pair.view, pair.better, pair.worse))


def _leading(pair: CardComparison) -> Iterator[tuple[Lesson, str]]:
    card = pair.better_card
    other = pair.worse_card
    trumps = pair.trumps
    reading = pair.reading
    draws = pair.better.trumps_drawn - pair.worse.trumps_drawn >= _MORE_TRUMPS
    if draws and card in trumps and other not in trumps and reading.opponents_may_trump:
        best = " while you hold the best one" if reading.is_top(card) else ""
        yield Lesson.DRAW_TRUMPS, f"Draw their trumps{best}."
    if pair.wins_more_often:
        if reading.is_top(card) and reading.opponents_may_trump:
            yield Lesson.DRAW_TRUMPS, "Draw their trumps with one that cannot be beaten."
        elif trumps.power(card) > trumps.power(other) and _wins_by_itself(pair):
            what = "a trump" if card in trumps and other not in trumps else "high"
            yield Lesson.LEAD_HIGH, f"Lead {what}, so that they cannot win the trick cheaply."
    if card not in trumps:
        yield from _leading_a_plain_card(pair)
    if pair.keeps_a_winner:
        if other in trumps and card not in trumps:
            words = f"Lead a plain card, and keep {other.pretty} to trump with later."
            yield Lesson.KEEP_A_WINNER, words
        elif trumps.power(other) > trumps.power(card):
            yield Lesson.KEEP_A_WINNER, f"Lead low, and keep {other.pretty} to win a later trick."
    called = reading.called_to_come
    if called is not None and called not in pair.view.cards:
        is_under = trumps.beats(called, card) and trumps.power(called) < trumps.power(other)
        partner_wins = pair.better.partners_trick - pair.worse.partners_trick >= _WIDE_GAP
        if is_under and partner_wins:
            yield Lesson.KEEP_A_WINNER, f"Lead low, and let the called {called.pretty} win."
    elif _avoids_the_lead(pair):
        yield Lesson.STAY_OFF_LEAD, "Give up the lead, so that others must play before you."


def _leading_a_plain_card(pair: CardComparison) -> Iterator[tuple[Lesson, str]]:
    card = pair.better_card
    reading = pair.reading
    suit = SUIT_NAMES[card.suit]
    if pair.better.trick - pair.worse.trick >= CLEAR_GAP:
        unseen = unseen_cards(pair.view)
        rivals = [other for other in unseen if other not in pair.trumps]
        if not any(pair.trumps.beats(other, card) for other in rivals):
            yield Lesson.LEAD_HIGH, f"Lead {card.pretty}: only a trump can beat it."
    if pair.worse_card.suit == card.suit or not pair.wins_more_often:
        return
    if reading.without_suit(card.suit) & set(pair.view.partners):
        yield Lesson.LEAD_TO_A_VOID, f"Lead {suit}: your partner has none, and may play anything."
    if reading.without_suit(card.suit) & set(reading.opponents_to_play):
        yield Lesson.LEAD_TO_A_VOID, f"Lead {suit}: an opponent has none, and needs a trump to win."


def _following(pair: CardComparison) -> Iterator[tuple[Lesson, str]]:
    card = pair.better_card
    other = pair.worse_card
    is_higher = pair.trumps.power(card) > pair.trumps.power(other)
    if pair.keeps_a_winner and not (is_higher and pair.wins_so_far(card)):
        yield Lesson.KEEP_A_WINNER, _keeping(pair)
    if pair.wins_so_far(card) and pair.wins_more_often and pair.gains_now:
        if pair.reading.opponents_to_play and (is_higher or not pair.wins_so_far(other)):
            yield Lesson.PLAY_HIGH, "Play high, so that those after you cannot win cheaply."
        elif card.pips and "game" in pair.view.rules.points:
            yield Lesson.FIGHT_FOR_POINTS, "Take the trick: every pip counts toward Game."
    takes_it = pair.better.trick - pair.worse.trick >= _WIDE_GAP
    if takes_it and pair.wins_so_far(card) and pair.gains_later:
        yield Lesson.TAKE_THE_LEAD, "Take the trick, so that you lead to the next one."
    if _avoids_the_lead(pair) and pair.wins_so_far(other):
        yield Lesson.STAY_OFF_LEAD, "Stay off lead, so that others must play before you."


def _keeping(pair: CardComparison) -> str:
    """Say why the worse card need not be spent on this trick."""
    keep = f"keep {pair.worse_card.pretty} for a later trick."
    if not pair.wins_so_far(pair.worse_card):
        return f"{pair.worse_card.pretty} cannot win this trick, so keep it for a later one."
    if pair.wins_so_far(pair.better_card):
        return f"Play just high enough, and {keep}"
    if pair.partner_is_winning:
        return f"Your partner is winning, so {keep}"
    return f"Let this one go, and {keep}"


def _wins_by_itself(pair: CardComparison) -> bool:
    """Check whether the better card gains by taking this trick itself, not through a partner."""
    return pair.gains_now and pair.better.trick - pair.worse.trick >= CLEAR_GAP


def _avoids_the_lead(pair: CardComparison) -> bool:
    """Check whether the better card gains later by not taking this trick."""
    if pair.wins_so_far(pair.better_card) and pair.reading.is_top(pair.better_card):
        return False
    return pair.gains_later and pair.worse.trick - pair.better.trick >= _WIDE_GAP
