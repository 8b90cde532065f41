"""Compares a seat's actions by playing each one out on the same sampled deals.

A *rollout* is one imagined ending of the hand, in which the networks play every seat. A search's
budget is counted in *turns*: the number of rollouts, times the moves in each.
"""

from collections.abc import Sequence
from typing import Final

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.random import Generator

from pitchnet.actions import Action, Discard, Play
from pitchnet.bots.neural.arrays import Floats, Ints
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.search.sampling import sample_deals
from pitchnet.bots.neural.simulator.bits import mask_of
from pitchnet.bots.neural.simulator.convert import to_move
from pitchnet.bots.neural.simulator.hands import HandBatch, hand_size
from pitchnet.bots.neural.simulator.payoffs import smooth_payoffs
from pitchnet.bots.neural.simulator.slots import slots_for
from pitchnet.cards import SUITS
from pitchnet.engine import View

_LEAST_TURNS_PER_DEAL: Final = 27
"""A deal costs at least this much of the budget, however little of the hand is left."""
_LEAST_DEALS: Final = 24
_GUESSES_PER_TURN: Final = 1 / 32
"""How many hands are guessed for each other seat, for each turn of the budget."""


class Estimate(Struct, frozen=True):
    """What one action gains over another on average, in net points, with its standard error."""

    gain: float
    error: float


class Rollouts(Struct, frozen=True):
    """The results of playing several actions out on the same deals.

    Each batch here holds every deal after the first action, then after the second, and so on.
    """

    ended: HandBatch
    """The finished hands."""
    payoffs: Floats
    """(actions, deals): the payoff of the seat that chose, in net points."""
    seat: Ints
    """The seat that chose, by the simulator's number, repeated for each hand."""
    snapshots: Sequence[HandBatch]
    """The hands just after the action, and then at the end of each trick."""
    guess_count: int
    """How many guesses at each other seat's hand the deals were made from."""

    def gains_over(self, baseline: int) -> list[Estimate]:
        """Return what each action gains over the action with this index."""
        gains = self.payoffs - self.payoffs[baseline]
        # The deals are made from a limited number of hands, so they are not quite independent.
        errors = gains.std(axis=1) * np.sqrt(1 / gains.shape[1] + 1 / (2 * self.guess_count))
        return list(map(Estimate, gains.mean(axis=1).tolist(), errors.tolist()))


def roll_out(
    brain: Brain,
    view: View,
    actions: Sequence[Action],
    turns: int,
    rng: Generator,
    least_deals: int = _LEAST_DEALS,
) -> Rollouts:
    """Sample deals and play each action out on them, within a budget of about this many turns."""
    turns_per_deal = max(_turns_left(view) * len(actions), _LEAST_TURNS_PER_DEAL)
    deal_count = max(turns // turns_per_deal, least_deals)
    guess_count = max(round(turns * _GUESSES_PER_TURN), least_deals)
    deals = sample_deals(brain, view, deal_count, guess_count, rng)
    snapshots = _play_out(brain, _after_each(deals, actions))
    ended = snapshots[-1]
    seat = np.tile(deals.turn, len(actions))
    payoffs = ended.pick(smooth_payoffs(ended, deals), ended.side_of(seat))
    return Rollouts(ended, payoffs.reshape(len(actions), -1), seat, snapshots, guess_count)


def _play_out(brain: Brain, hands: HandBatch) -> list[HandBatch]:
    """Play to the end, and return `Rollouts.snapshots`."""
    snapshots = [hands]
    while True:
        play_has_begun = hands.phase in ("play", "over") and hands.step > 0
        if play_has_begun and hands.step % hands.rules.players == 0:
            snapshots.append(hands)
        if hands.phase == "over":
            return snapshots
        hands = hands.after(brain.moves(hands))


def _after_each(deals: HandBatch, actions: Sequence[Action]) -> HandBatch:
    """Return every deal after the first action, then every deal after the second, and so on."""
    hands = deals.select(np.tile(np.arange(len(deals)), len(actions)))

    def for_each_deal(moves: Sequence[int]) -> Ints:
        return np.repeat(np.array(moves, np.int64), len(deals))

    discards = [mask_of(action.cards) for action in actions if isinstance(action, Discard)]
    if deals.phase == "trump" and discards:
        # The discard for a kitty comes before the lead that makes trumps.
        on_turn = (hands.seats == hands.turn).astype(np.int64)
        discarded = for_each_deal(discards) * on_turn
        return replace(
            hands,
            step=1,
            held=hands.held & ~discarded,
            discarded=discarded,
            kept_plus_one=(hands.hand_size + 1) * on_turn,
        )
    hands = hands.after(for_each_deal([to_move(deals, action) for action in actions]))
    leads = [action.card for action in actions if isinstance(action, Play)]
    if deals.phase == "trump" and leads:
        # So far the lead has only named its suit as trumps.
        slot_of = slots_for(deals.rules).of_card
        cards = [1 << slot_of[SUITS.index(card.suit)][card] for card in leads]
        return hands.after(for_each_deal(cards))
    return hands


def _turns_left(view: View) -> int:
    """Estimate the turns in one rollout, without those of the last trick, which are forced."""
    rules = view.rules
    if view.hand.phase == "play":
        return max(sum(view.hand.counts) - rules.players, 2)
    rounds_before_play = 1
    if rules.auction == "open":
        rounds_before_play += 2
    if rules.exchange != "none":
        rounds_before_play += 2
    return rules.players * (rounds_before_play + hand_size(rules) - 1)
