"""The `normal` and `expert` levels."""

import hashlib
from collections.abc import Mapping, Sequence
from math import hypot
from typing import Final

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.random import Generator

from pitchnet.actions import Action, Misdeal, Play
from pitchnet.bots import easy
from pitchnet.bots.blunders import mended, without_blunders
from pitchnet.bots.customs import customary
from pitchnet.bots.manners import MOON_BID, could_lose_now, is_rash_moon
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.network import value_unit
from pitchnet.bots.neural.search.evidence import options_from
from pitchnet.bots.neural.search.rollouts import Rollouts, network_values, roll_out
from pitchnet.bots.protocol import write_request
from pitchnet.engine import View

EXPERT_TURNS: Final = 42_000
"""The search budget: rollouts, times the turns in each."""
_FIRST_TURNS: Final = 10_000
"""What is spent on all the candidates. The rest goes to any that are still in doubt."""
_SETTLED: Final = 0.025
"""A gap between two actions that is known this well, in `value_unit`s, needs no more search."""
_NORMAL_TURNS: Final = 3_000
"""What `normal` spends under rules that its network does not know."""
_MOON_DEALS: Final = 100
"""How many deals a moon is tried on before it is bid."""
_MOST_CANDIDATES: Final = 4
_REACH: Final = 3
"""An action is searched if the network has it within this many of its usual errors of the best."""
_AS_GOOD: Final = 0.1
"""The most, in `value_unit`s, that a bot seems to give up to make the move that people expect."""


class NeuralPlayer(Struct, frozen=True):
    """Chooses moves with a brain. The same seed and view always give the same action."""

    brain: Brain
    seed: int

    def normal(self, view: View) -> Action:
        if self.brain.knows(view.rules):
            return self.without_search(view) or self.pick(view, self._values(view))
        return self.expert(view, _NORMAL_TURNS)

    def expert(self, view: View, turns: int = EXPERT_TURNS) -> Action:
        if (action := self.without_search(view)) is not None:
            return action
        reach = _REACH * self.network_error(view)
        values = self._values(view, reach)
        near = [action for action in values if values[action] >= max(values.values()) - reach]
        actions = _without_equivalents(view, near)[:_MOST_CANDIDATES]
        actions.append(self.pick(view, values))
        if not self.brain.knows(view.rules) and (plain := easy.choose(view)) != Misdeal():
            # A network can be far out under new rules, and most of all about how high to bid.
            actions += [plain, *(view.legal[:1] if view.hand.phase == "bid" else ())]
        if len(actions := list(dict.fromkeys(actions))) == 1:
            return actions[0]
        return self.pick(view, self._searched(view, actions, values, turns))

    def _values(self, view: View, reach: float = 0) -> dict[Action, float]:
        """The network's values of the moves that a bot may make, best first.

        A moon is there only if it is within `reach` of the best, and is not rash.
        """
        values = without_blunders(view, network_values(self.brain, view, suit_margin=2 * reach))
        if MOON_BID in values and (values[MOON_BID] < -reach or self._moon_is_rash(view, values)):
            del values[MOON_BID]
        return values

    def _moon_is_rash(self, view: View, values: Mapping[Action, float]) -> bool:
        actions: list[Action] = [MOON_BID]
        if could_lose_now(view):
            # The ways to save a game without it: the best other move, a pass or the highest bid.
            others = [action for action in values if action != MOON_BID]
            by_size = [action for action in view.legal if action in others]
            actions += dict.fromkeys([others[0], by_size[0], by_size[-1]])
        rollouts = roll_out(self.brain, view, actions, _FIRST_TURNS, self.rng(view), _MOON_DEALS)
        return is_rash_moon(view, options_from(view, rollouts, actions))

    def _searched(
        self, view: View, actions: list[Action], values: Mapping[Action, float], turns: int
    ) -> dict[Action, float]:
        """Each action's gain over the first."""
        rng, doubt, unit = self.rng(view), self.network_error(view), value_unit(view.rules)
        rollouts = roll_out(self.brain, view, actions, min(turns, _FIRST_TURNS), rng)
        gains = blended(actions, rollouts, values, doubt)
        best = max(gains, key=gains.__getitem__)
        errors = {
            action: error
            for action, gap in zip(actions, rollouts.against(actions.index(best)), strict=True)
            if (error := blended_error(gap.error, doubt)) > _SETTLED * unit
            and gains[best] - gains[action] < 2 * error
        }
        if errors and turns > _FIRST_TURNS:
            close = [best, *errors]
            rollouts = roll_out(self.brain, view, close, turns - _FIRST_TURNS, rng)
            again = blended(close, rollouts, gains, max(errors.values()))
            gains |= {action: gains[best] + gain for action, gain in again.items()}
        return gains

    def without_search(self, view: View) -> Action | None:
        """The move, where the rules or a rule of thumb settle it."""
        if easy.claims_misdeal(view):
            return Misdeal()
        if easy.must_end_redeals(view) and not self.brain.knows(view.rules):
            return easy.choose(view)
        return view.forced

    def pick(self, view: View, gains: Mapping[Action, float]) -> Action:
        """The best action, or else one about as good that a person would expect."""
        best = max(gains, key=gains.__getitem__)
        least = gains[best] - _AS_GOOD * value_unit(view.rules)
        expected = [
            action for action in customary(view, best) if gains.get(action, -np.inf) >= least
        ]
        return mended(view, max(expected, key=gains.__getitem__, default=best), gains)

    def rng(self, view: View) -> Generator:
        """Random numbers that depend only on the seed and on what the seat knows."""
        tidy = replace(
            view, cards=tuple(sorted(view.cards)), discarded=tuple(sorted(view.discarded))
        )
        digest = hashlib.sha256(b"%d " % self.seed + write_request(tidy)).digest()
        return np.random.default_rng(int.from_bytes(digest))

    def network_error(self, view: View) -> float:
        """How far off the network's values tend to be, in points."""
        # Late in a hand the answer turns on exact counts, at which a network is poor.
        error = 0.16 + 0.02 * min(len(view.hand.tricks), 3) if view.hand.phase == "play" else 0.15
        return error * value_unit(view.rules) * (1 if self.brain.knows(view.rules) else 1.4)


def blended(
    actions: Sequence[Action], rollouts: Rollouts, values: Mapping[Action, float], doubt: float
) -> dict[Action, float]:
    """Each action's gain over the first, from the rollouts and the network's values together.

    Each counts by how exact it is. `doubt` is the network's error.
    """
    gains = {}
    for action, rolled in zip(actions, rollouts.against(0), strict=True):
        rated = values[action] - values[actions[0]] if action in values else rolled.gain
        trust = doubt**2 / (doubt**2 + rolled.error**2)
        gains[action] = rated + trust * (rolled.gain - rated)
    return gains


def blended_error(error: float, doubt: float) -> float:
    """The error that is left in a `blended` gain."""
    return error * doubt / hypot(error, doubt)


def _without_equivalents(view: View, actions: list[Action]) -> list[Action]:
    """Only the first of any small plain cards that would do the same to the trick."""
    hand, kinds = view.hand, dict[object, Action]()
    for action in actions:
        kind: object = action
        if isinstance(action, Play) and hand.trump is not None:
            card = action.card
            if card not in hand.trumps and not card.pips:
                kind = card.suit, hand.taker((*hand.trick, (view.seat, card)))
        kinds.setdefault(kind, action)
    return list(kinds.values())
