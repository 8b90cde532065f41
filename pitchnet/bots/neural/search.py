"""Rating a seat's actions: by the network alone, and by playing them out over likely deals."""

from collections.abc import Sequence
from typing import Final

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.random import Generator

from pitchnet.actions import Action, Bid, Discard, NameTrump, Play
from pitchnet.bots.neural import stakes
from pitchnet.bots.neural.beliefs import sample_deals
from pitchnet.bots.neural.bits import Ints, mask_of, slots_for
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.hands import Hands, hand_size
from pitchnet.bots.neural.network import value_unit
from pitchnet.bots.neural.observe import observe
from pitchnet.bots.neural.position import position, to_action, to_move
from pitchnet.cards import SUITS
from pitchnet.engine import View

_MOST_DEALS: Final = 600
_LEAST_DEALS: Final = 24
_HANDS_TRIED_SHARE: Final = 1 / 32
_DEALS_FOR_CHANCES: Final = 300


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


def compare(
    brain: Brain, view: View, actions: Sequence[Action], turns: int, rng: Generator
) -> list[Estimate]:
    """Each action against the first, by rollouts that add up to about this many turns."""
    count = min(max(turns // (_turns_left(view) * len(actions)), _LEAST_DEALS), _MOST_DEALS)
    tries = max(round(turns * _HANDS_TRIED_SHARE), _LEAST_DEALS)
    deals = sample_deals(brain, view, count, tries, rng)
    count, side = len(deals), deals.side_of(deals.turn)[0]
    hands = _after_each(deals, actions)
    results = stakes.smooth_payoffs(brain.play_out(hands), deals)[side].reshape(-1, count)
    gains = results - results[0]
    # The deals are made from a limited number of hands, so they are not quite independent.
    errors = gains.std(axis=1) * np.sqrt(1 / count + 1 / (2 * tries))
    return [Estimate(*pair) for pair in zip(gains.mean(1).tolist(), errors.tolist(), strict=True)]


def _after_each(deals: Hands, actions: Sequence[Action]) -> Hands:
    """Every deal after the first action, then every deal after the second, and so on."""
    hands = deals.select(np.tile(np.arange(len(deals)), len(actions)))

    def each(moves: Sequence[int]) -> Ints:
        return np.repeat(moves, len(deals))

    discards = [mask_of(action.cards) for action in actions if isinstance(action, Discard)]
    if deals.phase == "trump" and discards:
        # The discard for a kitty comes before the lead that makes trumps.
        on_turn = hands.seats == hands.turn
        thrown, kept = each(discards) * on_turn, (hands.hand_size + 1) * on_turn
        return replace(hands, step=1, held=hands.held & ~thrown, thrown=thrown, kept=kept)
    hands = hands.after(each([to_move(deals, action) for action in actions]))
    leads = [action.card for action in actions if isinstance(action, Play)]
    if deals.phase == "trump" and leads:
        slots = slots_for(deals.rules).of_card
        return hands.after(each([1 << slots[SUITS.index(card.suit)][card] for card in leads]))
    return hands


def _winning_the_auction(deals: Hands, bid: Ints) -> Hands:
    calls = np.where(deals.seats == deals.turn, bid, deals.calls)
    return replace(deals, calls=calls, high=bid, bidder=deals.turn).after_auction()


def _turns_left(view: View) -> int:
    """About how many turns one rollout takes, without the last trick's, which are forced."""
    hand, rules = view.hand, view.rules
    if hand.phase == "play":
        return max(sum(hand.counts) - rules.players, 2)
    before_play = rules.players * (
        1 + 2 * (rules.auction == "open") + 2 * (rules.exchange != "none")
    )
    return rules.players * (hand_size(rules) - 1) + before_play


def making_chances(brain: Brain, view: View, rng: Generator) -> dict[int, float]:
    """For each legal bid, the chance of making it, should it take the auction."""
    bids = [bid.value for bid in view.legal if isinstance(bid, Bid)]
    if not bids:
        return {}
    count = min(_DEALS_FOR_CHANCES, _DEALS_FOR_CHANCES * 30 // _turns_left(view))
    deals = sample_deals(brain, view, count, count, rng)
    lowest = np.full(len(deals), bids[0])
    won = _winning_the_auction(deals, lowest)
    played = brain.play_out(won)
    return {
        bid: float(stakes.outcome(replace(played, high=np.full_like(lowest, bid))).made.mean())
        for bid in bids
    }
