"""The network's value for each of a seat's actions, alone or blended with the result of rollouts.

All values here are in net points: the side's change in score, less that of the other sides.
"""

from collections.abc import Mapping, Sequence
from math import hypot

from pitchnet.actions import Action, NameTrump
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.inputs.observe import observe
from pitchnet.bots.neural.network import value_unit
from pitchnet.bots.neural.search.rollouts import Rollouts
from pitchnet.bots.neural.simulator.convert import to_action, to_batch
from pitchnet.bots.neural.simulator.hands import HandBatch
from pitchnet.engine import View


def network_values(brain: Brain, view: View, suit_margin: float = 0) -> dict[Action, float]:
    """Return the network's value for each action, best first. The best has 0, and the rest less.

    Where the first lead makes trumps, only suits within `suit_margin` of the best are rated.
    """
    values = _rate(brain, to_batch(view))
    if view.hand.phase in ("discard", "play") and view.hand.trump is None:
        # So far only the suits are rated. Add each action's own value to that of its suit.
        suit_values = sorted(values.items(), key=lambda item: item[1])
        values = {}
        for naming, suit_value in suit_values:
            if isinstance(naming, NameTrump) and suit_value >= -suit_margin:
                for action, value in _rate(brain, to_batch(view, naming.suit)).items():
                    values[action] = suit_value + value
    return dict(sorted(values.items(), key=lambda item: -item[1]))


def _rate(brain: Brain, position: HandBatch) -> dict[Action, float]:
    """Rate the legal moves in a batch of one hand, relative to the best."""
    decision = observe(position)
    rows, options = decision.legal()
    network = brain.sharp.network_for(position)
    values = network.rate(decision, rows, options) * value_unit(position.rules)
    actions = [to_action(position, move) for move in decision.moves_for(rows, options).tolist()]
    return dict(zip(actions, (values - values.max()).tolist(), strict=True))


def blended_gains(
    actions: Sequence[Action], rollouts: Rollouts, prior: Mapping[Action, float], prior_error: float
) -> dict[Action, float]:
    """Estimate each action's gain over the first, from its rollouts and its prior value together.

    Each of the two counts in inverse proportion to its variance. `prior` is usually the network's
    values, and an action that it lacks is judged by its rollouts alone.
    """
    gains = {}
    for action, measured in zip(actions, rollouts.gains_over(0), strict=True):
        expected = prior[action] - prior[actions[0]] if action in prior else measured.gain
        rollout_weight = prior_error**2 / (prior_error**2 + measured.error**2)
        gains[action] = expected + rollout_weight * (measured.gain - expected)
    return gains


def blended_error(rollout_error: float, prior_error: float) -> float:
    """Return the standard error of one of the `blended_gains`."""
    return rollout_error * prior_error / hypot(rollout_error, prior_error)
