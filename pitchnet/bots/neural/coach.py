"""The coach, which judges the moves of a played hand with only what their seat knew at the time.

It remarks on mistakes, good moves and bad luck, for the replay and for the list of past mistakes.
"""

from typing import Final

from msgspec import Struct

from pitchnet.actions import Action, Bid, Misdeal, Play
from pitchnet.bots import easy, reasons
from pitchnet.bots.advice import MadeMove, MoveVerdict, Remark, moves_of
from pitchnet.bots.figures import figures
from pitchnet.bots.neural.adviser import Adviser, Analysis
from pitchnet.bots.neural.network import value_unit
from pitchnet.engine import Game, Transcript, View, awards, score_hand
from pitchnet.rules.labels import POINT_LABELS
from pitchnet.wording.narration import move_words

# These three margins are in `value_unit`s, which are points in a game of four points a hand.
_SUSPECT_COST: Final = 0.12
"""A move that seems to cost this much is looked at again, on fresh deals."""
_MISTAKE_COST: Final = 0.2
"""A move that costs this much on those deals is a mistake."""
_GOOD_MOVE_GAIN: Final = 0.35
"""A move that gains this much over the obvious one is praised."""

_GOOD_ODDS: Final = 0.7
"""Failing at these odds or better is bad luck."""


class Coach(Struct, frozen=True):
    """Judges moves that were made, by comparing them with the adviser's analysis."""

    adviser: Adviser

    def review(self, game: Game, transcript: Transcript, seat: int) -> list[Remark]:
        """Return the remarks on one seat's moves in a hand, in order.

        `transcript` is the hand, and `game` is the game as it stood before that hand.
        """
        moves = moves_of(game, transcript)
        remarks: list[Remark] = []
        # Backwards, since a bid that was thrown away in the play was not unlucky.
        for index, (view, played) in reversed(list(enumerate(moves))):
            if view.seat != seat or played in (view.forced, Misdeal()):
                continue
            analysis = self.adviser.analyse(view)
            remark = self.find_mistake(analysis, index, played) or self._praise(
                analysis, index, played
            )
            if remark is None and all(later.kind != "mistake" for later in remarks):
                remark = _bad_luck(analysis, index, played, moves[-1])
            if remark is not None:
                remarks.append(remark)
        return remarks[::-1]

    def explain(self, view: View, played: Action) -> MoveVerdict:
        """Judge one move: give the reason for it, or for a move that was better."""
        if played in (view.forced, Misdeal()):
            return MoveVerdict(False, reasons.reason_for_settled(view, played))
        analysis = self.adviser.analyse(view)
        if comparison := self._prove_mistake(analysis, played):
            better = comparison.options[0].action
            cost = f"It was better to {move_words(better)}, by {comparison.margin:.1f} points."
            reason = f"{comparison.reason_for(better).text} {cost}"
            return MoveVerdict(True, reason, figures(analysis.updated_options(comparison)))
        if analysis.find(played) is None:
            analysis = self.adviser.compare(view, played, analysis.options[0].action)
        return MoveVerdict(False, analysis.reason_for(played).text, figures(analysis.options))

    def find_mistake(self, analysis: Analysis, index: int, played: Action) -> Remark | None:
        """Return a remark if the move played was a mistake. `index` is its place in the hand."""
        comparison = self._prove_mistake(analysis, played)
        if comparison is None:
            return None
        better = comparison.options[0].action
        reason = comparison.reason_for(better)
        return Remark(index, played, better, comparison.margin, reason.text, "mistake", reason.idea)

    def _prove_mistake(self, analysis: Analysis, played: Action) -> Analysis | None:
        """Return the comparison that shows the move to be a mistake, or None if it was not one.

        The move that a hint would have given is never a mistake.
        """
        view = analysis.view
        best = analysis.options[0]
        own = analysis.find(played)
        if own and best.worth - own.worth < _SUSPECT_COST * value_unit(view.rules):
            return None
        if played == self.adviser.player.settled_move(view):
            return None
        return self._confirm(view, best.action, played, _MISTAKE_COST)

    def _praise(self, analysis: Analysis, index: int, played: Action) -> Remark | None:
        """Return a remark if the move was about the best, and clearly beat the rule of thumb."""
        view = analysis.view
        own = analysis.find(played)
        obvious = analysis.find(easy.choose(view))
        if not (own and obvious and reasons.is_close(view, analysis.options[0], own)):
            return None
        if own.worth - obvious.worth < _GOOD_MOVE_GAIN * value_unit(view.rules):
            return None
        comparison = self._confirm(view, played, obvious.action, _GOOD_MOVE_GAIN)
        if comparison is None:
            return None
        reason = comparison.reason_for(played)
        return Remark(index, played, played, 0, reason.text, "good", reason.idea)

    def _confirm(self, view: View, better: Action, worse: Action, least: float) -> Analysis | None:
        """Compare two moves on fresh deals. Return None if the gain there is small or unsure."""
        comparison = self.adviser.compare(view, better, worse)
        needed = max(least * value_unit(view.rules), 2 * comparison.options[1].error)
        return comparison if comparison.margin >= needed else None


def _bad_luck(analysis: Analysis, index: int, played: Action, last: MadeMove) -> Remark | None:
    """Return a remark if the move failed at good odds. `last` is the hand's last move."""
    view = analysis.view
    option = analysis.find(played)
    ended = last.view.hand.after(last.action)
    if option is None or ended.phase != "over":
        return None
    failures = {}  # What did not happen, in words, and the chance that it had.
    if isinstance(played, Bid):
        stood = (ended.auction.bidder, ended.auction.high) == (view.seat, played.value)
        if stood and not score_hand(ended, view.scores).made:
            failures["With these cards the bid is made"] = option.made
    elif isinstance(played, Play):
        for name, award in awards(ended).items():
            if award.card == played.card and award.side != ended.camp_of(view.seat):
                words = f"With {played.card.pretty} you win {POINT_LABELS[name]}"
                failures[words] = option.points[name]
    for words, chance in failures.items():
        if chance >= _GOOD_ODDS:
            reason = f"{words} {chance:.0%} of the time, but not this time."
            return Remark(index, played, played, 0, reason, "unlucky")
    return None
