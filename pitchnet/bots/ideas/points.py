"""The ideas of a card that wins or saves one particular point."""

from collections.abc import Iterator
from typing import Final, TypeAlias

from pitchnet.bots.ideas.idea import Idea, Lesson, figure, point_gains
from pitchnet.bots.ideas.two_cards import CLEAR, TwoCards
from pitchnet.cards import Card
from pitchnet.rules.labels import POINT_LABELS

_Said: TypeAlias = Iterator[tuple[Lesson, str]]

_RANK_WORDS: Final = {"T": "ten", "A": "ace", "K": "king", "Q": "queen", "J": "jack"}
_SOME_PIPS: Final = 2
_RICH_PIPS: Final = 4
_LIKELY: Final = 0.5
_DEAR: Final = 0.5
"""A card that brings this many points to its taker is a prize itself."""


def point_ideas(cards: TwoCards) -> Iterator[Idea]:
    """Yield the ideas that fit the points which separate the two cards, the largest gain first."""
    for gain in point_gains(cards.better, cards.worse):
        for kind in _playing_it, _holding_it_back, _on_the_table, _guarding_it, _still_out:
            for lesson, words in kind(cards, gain.point):
                yield Idea(lesson, words, figure(cards.view, cards.better, cards.worse, gain))


def _carries(cards: TwoCards, card: Card, point: str) -> bool:
    """Whether the point goes with this card. Game goes with no one card, but a ten comes near."""
    if point == "game":
        return card.rank == "T"
    if point == "low":
        return cards.reading.is_lowest(card)
    return cards.trumps.point_cards.get(point) == card


def _carries_more(cards: TwoCards, card: Card, other: Card, point: str) -> bool:
    if point == "game":
        return card.pips - other.pips >= _SOME_PIPS and cards.gains_now
    return _carries(cards, card, point)


def _name(card: Card, point: str) -> str:
    """What a player calls the card when thinking of this point: `ten`, `off-jack` or `2♠`."""
    if point == "low":
        return card.pretty
    return _RANK_WORDS[card.rank] if point == "game" else POINT_LABELS[point].lower()


def _playing_it(cards: TwoCards, point: str) -> _Said:
    """The better card carries the point."""
    card, better = cards.card, cards.better
    if not _carries_more(cards, card, cards.other, point):
        return
    name = _name(card, point)
    if point == "low":
        start = "Save Low: "
        feeding = bringing = Lesson.SAVE_LOW
    else:
        start = ""
        feeding = Lesson.FEED_PARTNER
        bringing = Lesson.BRING_HOME
    if better.partners_trick >= _LIKELY:
        if cards.partner_heads and not cards.heads(card):
            yield feeding, f"{start}give your partner the {name}."
        elif cards.partner_to_play:
            yield feeding, f"{start}play your {name} for your partner to take."
    if point == "game" and card.rank != "T":
        return
    if better.trick >= _LIKELY and cards.heads(card):
        yield bringing, f"{start}bring your {name} home while you can."
    elif better.our_trick >= 2 * CLEAR and _may_be_ours(cards, card):
        yield bringing, f"{start}risk your {name} now, as it is in more danger later."


def _may_be_ours(cards: TwoCards, card: Card) -> bool:
    return cards.heads(card) or cards.partner_heads or cards.partner_to_play


def _holding_it_back(cards: TwoCards, point: str) -> _Said:
    """The worse card carries the point, into a trick that may be lost."""
    other = cards.other
    if not _carries_more(cards, other, cards.card, point) or cards.worse.our_trick > 1 - CLEAR:
        return
    name = _name(other, point)
    lesson, start = (Lesson.SAVE_LOW, "Save Low: ") if point == "low" else (Lesson.SAVE_A_POINT, "")
    if cards.opponent_heads and not cards.heads(other):
        best = cards.best_so_far
        if cards.trumps.suit_of(best) == cards.trumps.suit_of(other):
            yield lesson, f"{start}don't drop your {name} under their {best.pretty}."
        else:
            yield lesson, f"Don't throw your {name} on their trick: its pips count for Game."
    elif not (_carries(cards, other, point) and _can_be_beaten(cards, other)):
        return
    elif cards.leading and cards.reading.is_top(cards.card) and cards.reading.opponents_may_trump:
        yield Lesson.DRAW_TRUMPS, f"Draw their trumps before you risk your {name}."
    elif cards.leading:
        yield lesson, f"{start}don't lead your {name} while they may take it."
    else:
        yield lesson, f"{start}don't risk your {name} with an opponent still to play."


def _can_be_beaten(cards: TwoCards, card: Card) -> bool:
    """Whether an opponent still to play may take this card, for all that this seat knows."""
    reading = cards.reading
    if card in cards.trumps:
        return reading.opponents_may_trump and not reading.is_top(card)
    return bool(reading.opponents_to_play)


def _on_the_table(cards: TwoCards, point: str) -> _Said:
    """The point is already in the trick."""
    if not (cards.wins_more_often and cards.heads(cards.card)):
        return
    pips = sum(card.pips for card in cards.table)
    prize = next((card for card in cards.table if _carries(cards, card, point)), None)
    if point == "game" and pips >= _RICH_PIPS:
        holds = f"it holds {pips} pips for Game"
    elif prize is None:
        return
    elif point == "low":
        holds = f"{prize.pretty} is the lowest trump so far"
    else:
        holds = f"the {_name(prize, point)} is in it"
    if cards.heads(cards.other) or cards.partner_heads:
        yield Lesson.FIGHT_FOR_POINTS, f"Play high to protect this trick: {holds}."
    else:
        yield Lesson.FIGHT_FOR_POINTS, f"Go after this trick: {holds}."


def _guarding_it(cards: TwoCards, point: str) -> _Said:
    """The point is on a third card in the hand, which the worse card would leave bare."""
    suit_of = cards.trumps.suit_of
    suit = suit_of(cards.other)
    rest = [card for card in cards.view.cards if suit_of(card) == suit and card != cards.other]
    if suit_of(cards.card) == suit or len(rest) > 2 or not cards.gains_later:
        return
    if cards.reading.is_top(cards.other) or cards.reading.stake(cards.other) >= _DEAR:
        return  # A guard is a card that can be spared.
    for prize in rest:
        if _carries(cards, prize, point) and not cards.reading.is_top(prize):
            words = f"Keep {cards.other.pretty} as a guard for your {_name(prize, point)}."
            yield Lesson.KEEP_A_GUARD, words


def _still_out(cards: TwoCards, point: str) -> _Said:
    """The point is on a trump that this seat has not seen."""
    prize = cards.trumps.point_cards.get(point)
    if prize is None or prize not in cards.reading.unseen_trumps:
        return
    name = _name(prize, point)
    power = cards.trumps.power
    stops_it = cards.heads(cards.card) and power(cards.card) > power(prize)
    if stops_it and cards.gains_now and cards.reading.others_to_play:
        if cards.leading and cards.reading.is_top(cards.card):
            yield Lesson.LEAD_HIGH, f"Lead a sure winner: if the {name} falls, it is yours."
        elif cards.reading.opponents_may_trump and _lets_it_win(cards, prize):
            yield Lesson.PLAY_HIGH, f"Play above the {name}, so that it cannot take this trick."
    catches_it = cards.trumps.beats(cards.other, prize) and power(cards.other) > power(cards.card)
    if catches_it and cards.keeps_a_winner:
        yield Lesson.CATCH_A_POINT, f"Keep {cards.other.pretty} to win the {name} when it falls."


def _lets_it_win(cards: TwoCards, prize: Card) -> bool:
    """Whether this unseen trump would beat the worse card and all that is on the table."""
    return cards.trumps.beats(prize, cards.reading.best_with(cards.other)[1])
