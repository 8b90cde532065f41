"""Judges the moves of a finished hand, with only what their seat knew at the time."""

from typing import Final

from msgspec import Struct

from pitchnet.actions import Action, Bid, Misdeal, Play
from pitchnet.bots import easy, reasons
from pitchnet.bots.advice import MadeMove, MoveVerdict, Remark, moves_of
from pitchnet.bots.figures import figures
from pitchnet.bots.neural.adviser import Adviser, Study
from pitchnet.bots.neural.network import value_unit
from pitchnet.engine import Game, Transcript, View, awards, score_hand
from pitchnet.rules.labels import POINT_LABELS
from pitchnet.wording.narration import move_words

# In `value_unit`s.
_MISTAKE: Final = 0.2
_SUSPECT: Final = 0.12
"""A move that seems to cost this much is looked at again, on fresh deals."""
_PRAISE: Final = 0.35
_GOOD_ODDS: Final = 0.7
"""Failing at these odds or better is bad luck."""


class Coach(Struct, frozen=True):
    adviser: Adviser

    def review(self, game: Game, transcript: Transcript, seat: int) -> list[Remark]:
        """What there is to say of one seat's moves in the next hand of this game, in order."""
        moves = moves_of(game, transcript)
        remarks: list[Remark] = []
        # Backwards, since a bid that was thrown away in the play was not unlucky.
        for index, (view, played) in reversed(list(enumerate(moves))):
            if view.seat != seat or played in (view.forced, Misdeal()):
                continue
            study = self.adviser.study(view)
            remark = self.mistake(study, index, played) or self._praise(study, index, played)
            if remark is None and all(later.kind != "mistake" for later in remarks):
                remark = _bad_luck(study, index, played, moves[-1])
            remarks += [remark] if remark else []
        return remarks[::-1]

    def mistake(self, study: Study, index: int, played: Action) -> Remark | None:
        if (duel := self._case_against(study, played)) is None:
            return None
        better = duel.options[0].action
        reason = duel.case_for(better)
        return Remark(index, played, better, duel.lead, reason.text, "mistake", reason.idea)

    def _case_against(self, study: Study, played: Action) -> Study | None:
        """The move that a hint would have given is never a mistake."""
        best, own = study.options[0], study.of(played)
        if own and best.worth - own.worth < _SUSPECT * value_unit(study.view.rules):
            return None
        if played == self.adviser.player.without_search(study.view):
            return None
        return self._confirm(study.view, best.action, played, _MISTAKE)

    def _praise(self, study: Study, index: int, played: Action) -> Remark | None:
        """For a best move that is clearly better than the one that rules of thumb suggest."""
        view, own = study.view, study.of(played)
        obvious = study.of(easy.choose(view))
        if not (own and obvious and reasons.is_close(view, study.options[0], own)):
            return None
        if own.worth - obvious.worth < _PRAISE * value_unit(view.rules):
            return None
        duel = self._confirm(view, played, obvious.action, _PRAISE)
        if duel is None:
            return None
        reason = duel.case_for(played)
        return Remark(index, played, played, 0, reason.text, "good", reason.idea)

    def _confirm(self, view: View, better: Action, worse: Action, least: float) -> Study | None:
        """The two moves on fresh deals, unless the gain there is small or unsure."""
        duel = self.adviser.duel(view, better, worse)
        sure = duel.lead >= max(least * value_unit(view.rules), 2 * duel.options[1].error)
        return duel if sure else None

    def explain(self, view: View, played: Action) -> MoveVerdict:
        """The case for a move, or for one that was better."""
        if played in (view.forced, Misdeal()):
            return MoveVerdict(False, reasons.why_no_choice(view, played))
        study = self.adviser.study(view)
        if duel := self._case_against(study, played):
            better = duel.options[0].action
            cost = f"It was better to {move_words(better)}, by {duel.lead:.1f} points."
            return MoveVerdict(
                True, f"{duel.case_for(better).text} {cost}", figures(study.revised(duel))
            )
        if study.of(played) is None:
            study = self.adviser.duel(view, played, study.options[0].action)
        return MoveVerdict(False, study.case_for(played).text, figures(study.options))


def _bad_luck(study: Study, index: int, played: Action, last: MadeMove) -> Remark | None:
    """For a sound move that failed to bring what the odds promised."""
    view, option, ended = study.view, study.of(played), last.view.hand.after(last.action)
    if option is None or ended.phase != "over":
        return None
    hopes = {}
    if isinstance(played, Bid):
        stood = (ended.auction.bidder, ended.auction.high) == (view.seat, played.value)
        if stood and not score_hand(ended, view.scores).made:
            hopes["With these cards the bid is made"] = option.made
    elif isinstance(played, Play):
        for name, award in awards(ended).items():
            if award.card == played.card and award.side != ended.camp_of(view.seat):
                hopes[f"With {played.card.pretty} you win {POINT_LABELS[name]}"] = option.points[
                    name
                ]
    for words, chance in hopes.items():
        if chance >= _GOOD_ODDS:
            reason = f"{words} {chance:.0%} of the time, but not this time."
            return Remark(index, played, played, 0, reason, "unlucky")
    return None
