"""Hints, and the reasons for any move: every move is played out, and the results are compared.

A move is played out in *rollouts*, which are imagined endings of the hand over sampled deals. The
budget for them is in *turns*: the number of rollouts, times the moves in each. The coach uses the
same analyses to judge moves that were already made.
"""

from collections.abc import Sequence
from typing import Final

from msgspec import Struct
from msgspec.structs import replace
from numpy.random import Generator

from pitchnet.actions import Action, Bid
from pitchnet.bots import easy, reasons
from pitchnet.bots.advice import Hint, WeighedMove
from pitchnet.bots.moon import MOON_BID, is_rash_moon
from pitchnet.bots.neural.player import NeuralPlayer
from pitchnet.bots.neural.search.move_stats import likely_trump, weigh_moves
from pitchnet.bots.neural.search.rollouts import Rollouts, roll_out
from pitchnet.bots.neural.search.values import blended_error, blended_gains, network_values
from pitchnet.engine import View

HINT_TURNS: Final = 24_000
"""The search budget of a hint."""
_MOST_TURNS_PER_DEAL: Final = 240
"""A deal takes no more of the budget than this, so that every chance rests on enough deals."""
_MOST_DISCARDS: Final = 6
_LATE_ERROR_FACTOR: Final = 3
"""Near the end of a game the stakes grow, and with them a network's errors."""


class Analysis(Struct, frozen=True):
    """The figures of some moves in one position."""

    view: View
    options: Sequence[WeighedMove]
    """The moves that were tried: the chosen one first, and then the rest by worth."""
    trump: str | None
    """While bidding: the suit that the seat would most likely make trumps."""

    def find(self, action: Action) -> WeighedMove | None:
        """Return this action's figures, or None if it was not tried."""
        return next((option for option in self.options if option.action == action), None)

    @property
    def margin(self) -> float:
        """The net points that the first move gains over the second."""
        return self.options[0].worth - self.options[1].worth

    def updated_options(self, comparison: "Analysis") -> list[WeighedMove]:
        """Return the moves, with fresh figures from a comparison of the chosen one and one other.

        The rest keep their distance from the chosen one.
        """
        chosen, other = comparison.options
        shift = chosen.worth - self.options[0].worth
        rest = [
            replace(option, worth=option.worth + shift)
            for option in self.options
            if comparison.find(option.action) is None
        ]
        return [chosen, *sorted([other, *rest], key=lambda option: -option.worth)]

    def reason_for(self, action: Action) -> reasons.MoveReason:
        """Put into words why this action, which must have been tried, is a good one."""
        chosen, *others = sorted(self.options, key=lambda option: option.action != action)
        return reasons.reason_for(self.view, chosen, others, easy.choose(self.view), self.trump)


class Adviser(Struct, frozen=True):
    """Analyses positions with one player's brain, and gives hints."""

    player: NeuralPlayer
    turns: int = HINT_TURNS
    """The search budget for each analysis."""

    def hint(self, view: View) -> Hint:
        """Return the best move for the seat on turn, with its reason and every move's figures."""
        settled = self.player.settled_move(view)
        may_bid = any(isinstance(action, Bid) for action in view.legal)
        if settled and not may_bid:
            return Hint(settled, reasons.reason_for_settled(view, settled))
        analysis = self.analyse(view)
        best = analysis.options[0].action
        action = settled or best
        if action == best:
            reason = analysis.reason_for(action)
        else:
            reason = reasons.MoveReason(reasons.reason_for_settled(view, action))
        chances = {
            option.action.value: option.made
            for option in analysis.options
            if isinstance(option.action, Bid)
        }
        return Hint(
            action=action,
            reason=reason.text,
            chances=dict(sorted(chances.items())),
            options=tuple(analysis.options),
            trump=analysis.trump,
            idea=reason.idea,
        )

    def analyse(self, view: View) -> Analysis:
        """Analyse every move as `expert` judges one: by its rollouts and the network together."""
        player = self.player
        values = network_values(player.brain, view, suit_margin=float("inf"))
        actions = list(values)[:_MOST_DISCARDS] if view.hand.phase == "discard" else list(values)
        if MOON_BID in values:
            # The networks learnt among players who shoot the moon freely, so rollouts judge it.
            del values[MOON_BID]
            actions = [*values, MOON_BID]
        rollouts = self._roll_out(view, actions, player.rng(view))
        measured = weigh_moves(view, rollouts, actions)

        network_error = player.network_error(view)
        if measured[0].wins is not None:
            network_error *= _LATE_ERROR_FACTOR
        gains = blended_gains(actions, rollouts, values, network_error)
        allowed = dict(gains)
        if is_rash_moon(view, measured):
            del allowed[MOON_BID]
        best = player.pick(view, allowed)

        options = [
            replace(
                option,
                worth=measured[0].worth + gains[option.action],
                error=blended_error(gap.error, network_error),
            )
            for option, gap in zip(measured, rollouts.gains_over(actions.index(best)), strict=True)
        ]
        options.sort(key=lambda option: (option.action != best, -option.worth))
        trump = likely_trump(rollouts, actions, options) if view.hand.phase == "bid" else None
        return Analysis(view, options, trump)

    def compare(self, view: View, first: Action, second: Action) -> Analysis:
        """Compare two moves by their rollouts alone, on other deals than those of `analyse`."""
        actions = [first, second]
        fresh_rng = self.player.rng(view).spawn(1)[0]
        rollouts = self._roll_out(view, actions, fresh_rng)
        one, other = weigh_moves(view, rollouts, actions)
        options = [one, replace(other, error=rollouts.gains_over(0)[1].error)]
        trump = likely_trump(rollouts, actions, options) if view.hand.phase == "bid" else None
        return Analysis(view, options, trump)

    def _roll_out(self, view: View, actions: Sequence[Action], rng: Generator) -> Rollouts:
        least_deals = self.turns // _MOST_TURNS_PER_DEAL
        return roll_out(self.player.brain, view, actions, self.turns, rng, least_deals)
