"""The `normal` and `expert` levels, hints and the coach."""

import hashlib
from typing import Final

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.random import Generator

from pitchnet.actions import Action, Misdeal, Play
from pitchnet.bots import easy
from pitchnet.bots.advice import Hint, Remark
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.network import value_unit
from pitchnet.bots.neural.search import Estimate, compare, making_chances, network_values
from pitchnet.bots.protocol import write_request
from pitchnet.bots.reasons import explain
from pitchnet.engine import Game, OpenHand, Transcript, View

EXPERT_TURNS: Final = 16_000
"""The search budget: rollouts, times the turns in each."""
_NORMAL_TURNS: Final = 3_000
"""What `normal` spends under rules that its network does not know."""
_MOST_CANDIDATES: Final = 4
_WORTH_A_REMARK: Final = 0.15
_REACH: Final = 3
"""An action is searched if the network has it within this many doubts of the best."""


class NeuralPlayer(Struct, frozen=True):
    """Chooses moves with a brain. The same seed and view always give the same action."""

    brain: Brain
    seed: int

    def normal(self, view: View) -> Action:
        if (action := self._without_search(view)) is not None:
            return action
        if self.brain.knows(view.rules):
            return next(iter(network_values(self.brain, view)))
        return self.expert(view, _NORMAL_TURNS)

    def expert(self, view: View, turns: int = EXPERT_TURNS) -> Action:
        if (action := self._without_search(view)) is not None:
            return action
        estimates = self._estimates(view, turns)
        return max(estimates, key=lambda action: estimates[action].gain)

    def hint(self, view: View) -> Hint:
        action = self.expert(view)
        bidding = view.hand.phase == "bid"
        chances = making_chances(self.brain, view, self._rng(view)) if bidding else {}
        return Hint(
            action, explain(view, action, easy.best_suit(view) if bidding else None), chances
        )

    def review(self, game: Game, transcript: Transcript, seat: int) -> list[Remark]:
        table, remarks = OpenHand.start(game.rules, transcript.dealer, transcript.layout), []
        for index, played in enumerate(transcript.actions):
            view, table = table.view(seat, game.scores, game.hands_played), table.after(played)
            if (
                view.on_turn
                and view.forced is None
                and played != Misdeal()
                and (remark := self._judge(view, index, played))
            ):
                remarks.append(remark)
        return remarks

    def _judge(self, view: View, index: int, played: Action) -> Remark | None:
        estimates = self._estimates(view, EXPERT_TURNS, played)
        better = max(estimates, key=lambda action: estimates[action].gain)
        cost, error = estimates[better].gain, estimates[better].error
        if cost < max(_WORTH_A_REMARK * value_unit(view.rules), 2 * error):
            return None
        # The coach never marks a move that a hint would have given.
        if played == self.expert(view):
            return None
        return Remark(index, played, better, cost, explain(view, better, easy.best_suit(view)))

    def _estimates(
        self, view: View, turns: int, baseline: Action | None = None
    ) -> dict[Action, Estimate]:
        """The promising actions against the baseline, or else against the network's choice."""
        known = self.brain.knows(view.rules)
        doubt = _network_error(view) * (1 if known else 1.4)
        margin = np.inf if baseline else _REACH * doubt
        values = network_values(self.brain, view, suit_margin=2 * margin)
        near = [action for action in values if values[action] >= -_REACH * doubt]
        actions = _without_equivalents(view, near)[:_MOST_CANDIDATES]
        if not known and (plain := easy.choose(view)) != Misdeal():
            # A network can be far out under new rules, and most of all about how high to bid.
            actions += [plain, *(view.legal[:1] if view.hand.phase == "bid" else ())]
        actions = list(dict.fromkeys([baseline or actions[0], *actions]))
        if len(actions) == 1:
            return {actions[0]: Estimate(0, 0)}
        estimates = {}
        found = compare(self.brain, view, actions, turns, self._rng(view))
        for action, rolled in zip(actions, found, strict=True):
            estimates[action] = rolled
            if action in values and actions[0] in values:
                estimates[action] = _blend(rolled, values[action] - values[actions[0]], doubt)
        return estimates

    def _without_search(self, view: View) -> Action | None:
        if easy.claims_misdeal(view):
            return Misdeal()
        if easy.must_end_redeals(view) and not self.brain.knows(view.rules):
            return easy.choose(view)
        return view.forced

    def _rng(self, view: View) -> Generator:
        tidy = replace(
            view, cards=tuple(sorted(view.cards)), discarded=tuple(sorted(view.discarded))
        )
        digest = hashlib.sha256(b"%d " % self.seed + write_request(tidy)).digest()
        return np.random.default_rng(int.from_bytes(digest))


def _network_error(view: View) -> float:
    """How far off the network's values tend to be, in points."""
    # Late in a hand the answer turns on exact counts, at which a network is poor.
    doubt = 0.16 + 0.02 * min(len(view.hand.tricks), 3) if view.hand.phase == "play" else 0.15
    return doubt * value_unit(view.rules)


def _blend(rolled: Estimate, rated: float, doubt: float) -> Estimate:
    """The rollouts and the network, each trusted by how exact it is."""
    trust = doubt**2 / (doubt**2 + rolled.error**2)
    return Estimate(rated + trust * (rolled.gain - rated), rolled.error * trust**0.5)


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
