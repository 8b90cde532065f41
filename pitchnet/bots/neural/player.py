"""Chooses the moves of the `normal` and `expert` levels.

`normal` takes the move that the network rates highest. `expert` also plays the best few moves out
over sampled deals. A search's budget is in *turns*: the number of rollouts, times the moves in
each. Values are in net points, and a `value_unit` is a quarter of the points in one hand.
"""

import hashlib
from collections.abc import Mapping
from typing import Final

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.random import Generator

from pitchnet.actions import Action, Misdeal, Play
from pitchnet.bots import easy
from pitchnet.bots.blunders import correct_blunder, without_blunders
from pitchnet.bots.conventions import conventional_moves
from pitchnet.bots.moon import MOON_BID, could_lose_now, is_rash_moon
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.network import value_unit
from pitchnet.bots.neural.search.move_stats import weigh_moves
from pitchnet.bots.neural.search.rollouts import roll_out
from pitchnet.bots.neural.search.values import blended_error, blended_gains, network_values
from pitchnet.bots.protocol import write_request
from pitchnet.engine import View

EXPERT_TURNS: Final = 42_000
"""The search budget of `expert`."""
_FIRST_ROUND_TURNS: Final = 10_000
"""What is spent on all the candidates. The rest goes to any that are still in doubt."""
_NORMAL_TURNS: Final = 3_000
"""What `normal` spends under rules that its network has not mastered."""
_SETTLED_ERROR: Final = 0.025
"""A gap between two actions that is known this well, in `value_unit`s, needs no more search."""
_MOON_DEALS: Final = 100
"""How many deals a moon is tried on before it is bid."""
_MOST_CANDIDATES: Final = 4
_CANDIDATE_ERRORS: Final = 3
"""An action is searched if the network has it within this many of its usual errors of the best."""
_CONVENTION_MARGIN: Final = 0.1
"""The most, in `value_unit`s, that a bot seems to give up to make the move that people expect."""


class NeuralPlayer(Struct, frozen=True):
    """Chooses moves with a brain. The same seed and view always give the same action."""

    brain: Brain
    seed: int

    def normal(self, view: View) -> Action:
        """Choose by the network alone, or with a small search under rules it has not mastered."""
        if self.brain.has_mastered(view.rules):
            return self.settled_move(view) or self.pick(view, self._values(view))
        return self.expert(view, _NORMAL_TURNS)

    def expert(self, view: View, turns: int = EXPERT_TURNS) -> Action:
        """Choose by searching the network's best few moves, within a budget of `turns`."""
        if (settled := self.settled_move(view)) is not None:
            return settled
        margin = _CANDIDATE_ERRORS * self.network_error(view)
        values = self._values(view, margin)
        candidates = self._candidates(view, values, margin)
        if len(candidates) == 1:
            return candidates[0]
        return self.pick(view, self._search(view, candidates, values, turns))

    def settled_move(self, view: View) -> Action | None:
        """Return the move if the rules or a rule of thumb settle it, or else None."""
        if easy.claims_misdeal(view):
            return Misdeal()
        if easy.must_end_redeals(view) and not self.brain.has_mastered(view.rules):
            return easy.choose(view)
        return view.forced

    def pick(self, view: View, values: Mapping[Action, float]) -> Action:
        """Return the best action, or one about as good that a person would expect. No blunders."""
        best = max(values, key=values.__getitem__)
        least = values[best] - _CONVENTION_MARGIN * value_unit(view.rules)
        expected = [
            action
            for action in conventional_moves(view, best)
            if values.get(action, -np.inf) >= least
        ]
        return correct_blunder(view, max(expected, key=values.__getitem__, default=best), values)

    def rng(self, view: View) -> Generator:
        """Return a random generator that depends only on the seed and on what the seat knows."""
        in_order = replace(
            view, cards=tuple(sorted(view.cards)), discarded=tuple(sorted(view.discarded))
        )
        digest = hashlib.sha256(b"%d " % self.seed + write_request(in_order)).digest()
        return np.random.default_rng(int.from_bytes(digest))

    def network_error(self, view: View) -> float:
        """Return how far off the network's values tend to be in such a position, in points."""
        # Late in a hand the answer turns on exact counts, at which a network is poor.
        error = 0.16 + 0.02 * min(len(view.hand.tricks), 3) if view.hand.phase == "play" else 0.15
        return error * value_unit(view.rules) * (1 if self.brain.has_mastered(view.rules) else 1.4)

    def _values(self, view: View, margin: float = 0) -> dict[Action, float]:
        """Return the network's values of the moves that a bot may make, best first.

        A moon is included only if it is within `margin` of the best, and is not rash.
        """
        values = without_blunders(view, network_values(self.brain, view, suit_margin=2 * margin))
        if MOON_BID in values and (values[MOON_BID] < -margin or self._moon_is_rash(view, values)):
            del values[MOON_BID]
        return values

    def _moon_is_rash(self, view: View, values: Mapping[Action, float]) -> bool:
        actions: list[Action] = [MOON_BID]
        if could_lose_now(view):
            # The ways to save a game without it: the best other move, a pass or the highest bid.
            others = [action for action in values if action != MOON_BID]
            by_size = [action for action in view.legal if action in others]
            actions += dict.fromkeys([others[0], by_size[0], by_size[-1]])
        rng = self.rng(view)
        rollouts = roll_out(self.brain, view, actions, _FIRST_ROUND_TURNS, rng, _MOON_DEALS)
        return is_rash_moon(view, weigh_moves(view, rollouts, actions))

    def _candidates(
        self, view: View, values: Mapping[Action, float], margin: float
    ) -> list[Action]:
        """List the actions that are worth searching, the network's best first."""
        least = max(values.values()) - margin
        near_best = [action for action in values if values[action] >= least]
        actions = _without_equivalents(view, near_best)[:_MOST_CANDIDATES]
        actions.append(self.pick(view, values))
        if not self.brain.has_mastered(view.rules):
            # A network can be far out under new rules, and most of all about how high to bid.
            easy_move = easy.choose(view)
            if easy_move != Misdeal():
                actions.append(easy_move)
                if view.hand.phase == "bid":
                    actions.append(view.legal[0])  # The pass, or a stuck dealer's lowest bid.
        return list(dict.fromkeys(actions))

    def _search(
        self, view: View, actions: list[Action], values: Mapping[Action, float], turns: int
    ) -> dict[Action, float]:
        """Estimate each action's gain over the first, in up to two rounds of rollouts."""
        rng = self.rng(view)
        network_error = self.network_error(view)
        rollouts = roll_out(self.brain, view, actions, min(turns, _FIRST_ROUND_TURNS), rng)
        gains = blended_gains(actions, rollouts, values, network_error)
        best = max(gains, key=gains.__getitem__)

        errors_in_doubt = {}
        for action, gap in zip(actions, rollouts.gains_over(actions.index(best)), strict=True):
            error = blended_error(gap.error, network_error)
            is_unsettled = error > _SETTLED_ERROR * value_unit(view.rules)
            if is_unsettled and gains[best] - gains[action] < 2 * error:
                errors_in_doubt[action] = error
        if errors_in_doubt and turns > _FIRST_ROUND_TURNS:
            finalists = [best, *errors_in_doubt]
            rollouts = roll_out(self.brain, view, finalists, turns - _FIRST_ROUND_TURNS, rng)
            over_best = blended_gains(finalists, rollouts, gains, max(errors_in_doubt.values()))
            gains |= {action: gains[best] + gain for action, gain in over_best.items()}
        return gains


def _without_equivalents(view: View, actions: list[Action]) -> list[Action]:
    """Keep only the first of any small plain cards that would do the same to the trick."""
    hand = view.hand
    first_of_kind: dict[object, Action] = {}
    for action in actions:
        kind: object = action
        if isinstance(action, Play) and hand.trump is not None:
            card = action.card
            if card not in hand.trumps and not card.pips:
                kind = card.suit, hand.taker((*hand.trick, (view.seat, card)))
        first_of_kind.setdefault(kind, action)
    return list(first_of_kind.values())
