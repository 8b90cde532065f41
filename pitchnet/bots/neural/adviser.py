"""Hints, and the reasons for any move: every option is played out, and the results compared."""

from collections.abc import Sequence
from typing import Final

from msgspec import Struct
from msgspec.structs import replace
from numpy.random import Generator

from pitchnet.actions import Action, Bid
from pitchnet.bots import easy, reasons
from pitchnet.bots.advice import Hint, WeighedMove
from pitchnet.bots.manners import MOON_BID, is_rash_moon
from pitchnet.bots.neural.player import NeuralPlayer, blended, blended_error
from pitchnet.bots.neural.search.evidence import options_from, trump_named
from pitchnet.bots.neural.search.rollouts import Rollouts, network_values, roll_out
from pitchnet.engine import View

HINT_TURNS: Final = 24_000
"""A hint's budget: rollouts, times the turns in each."""
_TURNS_A_DEAL: Final = 240
"""A deal takes no more of the budget than this, so that every chance rests on enough of them."""
_MOST_DISCARDS: Final = 6
_LATE_DOUBT: Final = 3
"""Near the end of a game the stakes grow, and with them a network's errors."""


class Study(Struct, frozen=True):
    """The figures of some options in one position."""

    view: View
    options: Sequence[WeighedMove]
    """The chosen one first, and then by worth."""
    trump: str | None

    def of(self, action: Action) -> WeighedMove | None:
        return next((option for option in self.options if option.action == action), None)

    @property
    def lead(self) -> float:
        """What the first option gains over the second."""
        return self.options[0].worth - self.options[1].worth

    def revised(self, duel: "Study") -> list[WeighedMove]:
        """The options, with a duel's figures for the chosen one and one other.

        The rest keep their distance from the chosen one.
        """
        chosen, other = duel.options
        shift = chosen.worth - self.options[0].worth
        rest = [replace(o, worth=o.worth + shift) for o in self.options if not duel.of(o.action)]
        return [chosen, *sorted([other, *rest], key=lambda option: -option.worth)]

    def case_for(self, action: Action) -> reasons.MoveReason:
        chosen, *others = sorted(self.options, key=lambda option: option.action != action)
        return reasons.why(self.view, chosen, others, easy.choose(self.view), self.trump)


class Adviser(Struct, frozen=True):
    player: NeuralPlayer
    turns: int = HINT_TURNS

    def hint(self, view: View) -> Hint:
        settled = self.player.without_search(view)
        if settled and not any(isinstance(action, Bid) for action in view.legal):
            return Hint(settled, reasons.why_no_choice(view, settled))
        study = self.study(view)
        best, options = study.options[0], tuple(study.options)
        action = settled or best.action
        if action == best.action:
            reason = study.case_for(action)
        else:
            reason = reasons.MoveReason(reasons.why_no_choice(view, action))
        chances = {o.action.value: o.made for o in options if isinstance(o.action, Bid)}
        return Hint(
            action, reason.text, dict(sorted(chances.items())), options, study.trump, reason.idea
        )

    def study(self, view: View) -> Study:
        """Every option, judged as `expert` judges: by its rollouts and the network together."""
        player = self.player
        values = network_values(player.brain, view, suit_margin=float("inf"))
        actions = list(values)[:_MOST_DISCARDS] if view.hand.phase == "discard" else list(values)
        if MOON_BID in values:
            # The networks learnt among players who shoot the moon freely, so rollouts judge it.
            del values[MOON_BID]
            actions = [*values, MOON_BID]
        rollouts = self._roll_out(view, actions, player.rng(view))
        options = options_from(view, rollouts, actions)
        doubt = player.network_error(view) * (1 if options[0].wins is None else _LATE_DOUBT)
        gains = blended(actions, rollouts, values, doubt)
        barred = MOON_BID if is_rash_moon(view, options) else None
        allowed = {action: gain for action, gain in gains.items() if action != barred}
        best = actions.index(player.pick(view, allowed))
        options = [
            replace(
                option,
                worth=options[0].worth + gains[option.action],
                error=blended_error(gap.error, doubt),
            )
            for option, gap in zip(options, rollouts.against(best), strict=True)
        ]
        options.sort(key=lambda option: (option.action != actions[best], -option.worth))
        trump = trump_named(rollouts, actions, options) if view.hand.phase == "bid" else None
        return Study(view, options, trump)

    def duel(self, view: View, first: Action, second: Action) -> Study:
        """Two options, by their rollouts alone, on other deals than those of `study`."""
        actions, rng = [first, second], self.player.rng(view).spawn(1)[0]
        rollouts = self._roll_out(view, actions, rng)
        one, other = options_from(view, rollouts, actions)
        options = [one, replace(other, error=rollouts.against(0)[1].error)]
        trump = trump_named(rollouts, actions, options) if view.hand.phase == "bid" else None
        return Study(view, options, trump)

    def _roll_out(self, view: View, actions: Sequence[Action], rng: Generator) -> Rollouts:
        least_deals = self.turns // _TURNS_A_DEAL
        return roll_out(self.player.brain, view, actions, self.turns, rng, least_deals)
