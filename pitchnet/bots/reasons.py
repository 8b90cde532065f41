"""Writes the sentence or two that explains a move, for hints and the coach.

A reason compares the move with one that did clearly worse in the rollouts, which are imagined
endings of the hand. It gives the card player's idea, if one fits, and then one figure.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from pitchnet.actions import Action, Bid, Discard, Misdeal, Out, Pass, Play
from pitchnet.bots.advice import WeighedMove
from pitchnet.bots.ideas import idea_for
from pitchnet.bots.ideas.bidding import chance_of_making
from pitchnet.bots.ideas.idea import how_often, main_figure, move_name, net_points_figure
from pitchnet.bots.moon import MOON_BID, is_rash_moon
from pitchnet.engine import View
from pitchnet.wording.narration import move_words
from pitchnet.wording.text import counted

MOST_CHARS: Final = 144
"""The longest reason, which is what fits in two lines of an 80-column screen."""
CLOSE_CALL_PREFIX: Final = "It is close:"
"""How a reason begins when no move that was tried is clearly worse."""
_CLOSE_SHARE: Final = 0.02
"""Moves are close if they differ by less than this share of a hand's points."""


class MoveReason(NamedTuple):
    """A reason's sentences, and the title of the idea that they begin with, if any."""

    text: str
    idea: str = ""


def is_close(view: View, first: WeighedMove, second: WeighedMove) -> bool:
    """Check whether the second move is too little worse than the first for the gap to count."""
    least = max(_CLOSE_SHARE * view.rules.total_points, 2 * first.error, 2 * second.error)
    return first.worth - second.worth < least


def reason_for_settled(view: View, action: Action) -> str:
    """Return the reason for a move that is forced, or settled by a rule of thumb."""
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


def reason_for(
    view: View,
    chosen: WeighedMove,
    others: Sequence[WeighedMove],
    obvious: Action,
    suit: str | None = None,
) -> MoveReason:
    """Explain why `chosen` is a good move, by comparing it with the `others`, which are best first.

    `obvious` is the move that rules of thumb suggest, and is the first to be compared. While
    bidding, `suit` is the suit that the seat would make trumps.
    """
    if not others:
        return MoveReason(_reason_for_only_option(view, chosen.action))
    room = MOST_CHARS
    if view.hand.phase == "bid":
        room -= len("bid moon. ")  # The advised bid is shown before the reason.
    if len(others) > 1 and chosen.action != MOON_BID and is_rash_moon(view, [chosen, *others]):
        others = [other for other in others if other.action != MOON_BID]
    rivals = _clearly_worse(view, chosen, others, obvious)
    if not rivals:
        return MoveReason(_join_within(_close_call(view, chosen, others, suit), room))
    tie = _tie_sentence(view, chosen, [other for other in others if other not in rivals])
    for rival in rivals:
        if idea := idea_for(view, chosen, rival, suit):
            return MoveReason(_join_within([idea.words, idea.figure, tie], room), idea.lesson.value)
    return MoveReason(_join_within([*_figures_alone(view, chosen, rivals[0], suit), tie], room))


def _clearly_worse(
    view: View, chosen: WeighedMove, others: Sequence[WeighedMove], obvious: Action
) -> list[WeighedMove]:
    """List the clearly worse moves that are worth a comparison, the obvious one first."""
    worse = [other for other in others if not is_close(view, chosen, other)]
    if view.hand.phase == "bid":
        # Some bid is always far too high, so only the real alternative says whether it is close.
        alternative = _main_alternative(others)
        if alternative.action == MOON_BID and is_rash_moon(view, [chosen, alternative]):
            return [alternative]
        if alternative not in worse:
            return []
        worse = [other for other in worse if other is alternative or other.action == obvious]
    return sorted(worse, key=lambda other: other.action != obvious)


def _main_alternative(others: Sequence[WeighedMove]) -> WeighedMove:
    """Return the pass, or else the best of the other moves."""
    return next((other for other in others if other.action == Pass()), others[0])


def _join_within(sentences: Iterable[str], room: int) -> str:
    """Join the first sentence and each later one for which there is still room."""
    text = ""
    for sentence in filter(None, sentences):
        if not text or len(text) + len(sentence) < room:
            text = f"{text} {sentence[0].upper()}{sentence[1:]}".lstrip()
    return text


def _names(view: View, chosen: WeighedMove, other: WeighedMove) -> tuple[str, str]:
    name = move_name(view, chosen.action, other.action)
    other_name = move_name(view, other.action, chosen.action)
    return name, other_name


def _tie_sentence(view: View, chosen: WeighedMove, others: Sequence[WeighedMove]) -> str:
    """Name the first of these moves that is as good as the chosen one, or return an empty text."""
    for other in others:
        if is_close(view, chosen, other):
            name, other_name = _names(view, chosen, other)
            return f"{other_name} is about as good as {name}."
    return ""


def _figures_alone(
    view: View, chosen: WeighedMove, rival: WeighedMove, suit: str | None
) -> Iterator[str]:
    """Yield the sentences for a better move that no idea explains."""
    if view.hand.phase != "bid":
        yield main_figure(view, chosen, rival)
        return
    if chosen.wins is None or rival.wins is None or chosen.wins <= rival.wins:
        yield net_points_figure(view, chosen, rival)
    else:
        name, other = _names(view, chosen, rival)
        yield f"{name} wins the game {how_often(chosen.wins)}; {other}, {rival.wins:.0%}."
    yield chance_of_making(rival if chosen.action == Pass() else chosen, suit)


def _close_call(
    view: View, chosen: WeighedMove, others: Sequence[WeighedMove], suit: str | None
) -> Iterator[str]:
    """Yield the sentences for a move that is not clearly better than any other."""
    other = _main_alternative(others)
    name, other_name = _names(view, chosen, other)
    if len(others) > 1 and isinstance(chosen.action, Play):
        yield f"{CLOSE_CALL_PREFIX} any card that you may play does about as well as {name}."
    else:
        yield f"{CLOSE_CALL_PREFIX} {other_name} does about as well as {name}."
    if view.hand.phase == "bid":
        yield chance_of_making(other if chosen.action == Pass() else chosen, suit)


def _reason_for_only_option(view: View, action: Action) -> str:
    if not isinstance(action, Discard) or view.hand.trump is None:
        return f"No other move is worth trying than {move_words(action)}."
    held = len(view.hand.trumps.among(view.cards))
    discarded = len(view.hand.trumps.among(action.cards))
    if not held:
        return "With no trump in this hand, it matters little which cards go."
    if discarded:
        return f"Keep the best {held - discarded} of your {held} trumps, point cards first."
    return f"Keep your {counted(held, 'trump')}, and throw only plain cards."
