"""Rating a seat's actions: by the network alone, and by playing them out over likely deals."""

from collections.abc import Sequence
from typing import Final

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.random import Generator

from pitchnet.actions import Action, Discard, NameTrump, Play
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.inputs.observe import observe
from pitchnet.bots.neural.network import value_unit
from pitchnet.bots.neural.search.beliefs import sample_deals
from pitchnet.bots.neural.simulator import stakes
from pitchnet.bots.neural.simulator.bits import Floats, Ints, mask_of, slots_for
from pitchnet.bots.neural.simulator.hands import Hands, hand_size
from pitchnet.bots.neural.simulator.position import position, to_action, to_move
from pitchnet.cards import SUITS
from pitchnet.engine import View

_TURNS_A_DEAL: Final = 27
"""A deal costs at least this much of the budget, however little of the hand is left."""
_LEAST_DEALS: Final = 24
_HANDS_TRIED_SHARE: Final = 1 / 32


class Estimate(Struct, frozen=True):
    """What an action gains over another, in net points."""

    gain: float
    error: float


def network_values(brain: Brain, view: View, suit_margin: float = 0) -> dict[Action, float]:
    """The network's value for each action, in net points below the best, best first.

    Where the first lead makes trumps, only suits within `suit_margin` of the best are rated.
    """
    rated = _rate(brain, position(view))
    if view.hand.phase in ("discard", "play") and view.hand.trump is None:
        rated = {
            lead: value + more
            for named, value in sorted(rated.items(), key=lambda item: item[1])
            if isinstance(named, NameTrump) and value >= -suit_margin
            for lead, more in _rate(brain, position(view, named.suit)).items()
        }
    return dict(sorted(rated.items(), key=lambda item: -item[1]))


def _rate(brain: Brain, hands: Hands) -> dict[Action, float]:
    question = observe(hands)
    rows, options = question.legal()
    values = brain.sharp.network(hands).rate(question, rows, options) * value_unit(hands.rules)
    moves, gaps = question.moves(rows, options), values - values.max()
    return {to_action(hands, m): gap for m, gap in zip(moves.tolist(), gaps.tolist(), strict=True)}


class Rollouts(Struct, frozen=True):
    """Some actions, each played out on the same deals. Hands are in the order of the actions."""

    ended: Hands
    results: Floats
    """By action and deal, the net points of the seat that chose."""
    seat: Ints
    stages: Sequence[Hands]
    """The hands just after the action, and then as each trick is gathered."""
    tries: int

    def against(self, baseline: int) -> list[Estimate]:
        gains = self.results - self.results[baseline]
        # The deals are made from a limited number of hands, so they are not quite independent.
        errors = gains.std(axis=1) * np.sqrt(1 / gains.shape[1] + 1 / (2 * self.tries))
        return list(map(Estimate, gains.mean(axis=1).tolist(), errors.tolist()))


def roll_out(
    brain: Brain,
    view: View,
    actions: Sequence[Action],
    turns: int,
    rng: Generator,
    least_deals: int = _LEAST_DEALS,
) -> Rollouts:
    """Play each action out, in rollouts that add up to about this many turns."""
    count = max(turns // max(_turns_left(view) * len(actions), _TURNS_A_DEAL), least_deals)
    tries = max(round(turns * _HANDS_TRIED_SHARE), least_deals)
    deals = sample_deals(brain, view, count, tries, rng)
    hands = _after_each(deals, actions)
    stages = _play_out(brain, hands)
    ended = stages[-1]
    seat = np.tile(deals.turn, len(actions))
    results = ended.of(stakes.smooth_payoffs(ended, deals), ended.side_of(seat))
    by_action = results.reshape(len(actions), -1)
    return Rollouts(ended, by_action, seat, stages, tries)


def _play_out(brain: Brain, hands: Hands) -> list[Hands]:
    """Play to the end, and return `Rollouts.stages`."""
    stages = [hands]
    while True:
        if hands.phase in ("play", "over") and hands.step and not hands.step % hands.rules.players:
            stages.append(hands)
        if hands.phase == "over":
            return stages
        hands = hands.after(brain.moves(hands))


def _after_each(deals: Hands, actions: Sequence[Action]) -> Hands:
    """Every deal after the first action, then every deal after the second, and so on."""
    hands = deals.select(np.tile(np.arange(len(deals)), len(actions)))

    def each(moves: Sequence[int]) -> Ints:
        return np.repeat(np.array(moves, np.int64), len(deals))

    discards = [mask_of(action.cards) for action in actions if isinstance(action, Discard)]
    if deals.phase == "trump" and discards:
        # The discard for a kitty comes before the lead that makes trumps.
        on_turn = (hands.seats == hands.turn).astype(np.int64)
        thrown, kept = each(discards) * on_turn, (hands.hand_size + 1) * on_turn
        return replace(hands, step=1, held=hands.held & ~thrown, thrown=thrown, kept=kept)
    hands = hands.after(each([to_move(deals, action) for action in actions]))
    leads = [action.card for action in actions if isinstance(action, Play)]
    if deals.phase == "trump" and leads:
        slots = slots_for(deals.rules).of_card
        return hands.after(each([1 << slots[SUITS.index(card.suit)][card] for card in leads]))
    return hands


def _turns_left(view: View) -> int:
    """About how many turns one rollout takes, without the last trick's, which are forced."""
    hand, rules = view.hand, view.rules
    if hand.phase == "play":
        return max(sum(hand.counts) - rules.players, 2)
    before_play = rules.players * (
        1 + 2 * (rules.auction == "open") + 2 * (rules.exchange != "none")
    )
    return rules.players * (hand_size(rules) - 1) + before_play
