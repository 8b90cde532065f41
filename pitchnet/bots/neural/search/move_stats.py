"""Counts what happened in each action's rollouts, such as how often the bid was made.

The result is a `WeighedMove` for each action, from which hints and the coach build their reasons.
Arrays have one entry for each rollout: those of the first action, then the second, and so on.
"""

from collections.abc import Sequence
from typing import Final

import numpy as np
from msgspec.structs import replace

from pitchnet.actions import Action, Bid
from pitchnet.bots.advice import WeighedMove
from pitchnet.bots.card_reading import PIPS_PER_POINT
from pitchnet.bots.neural.arrays import Bools, Floats, Ints
from pitchnet.bots.neural.search.rollouts import Rollouts
from pitchnet.bots.neural.simulator import bits, payoffs, scoring
from pitchnet.bots.neural.simulator.bits import TRUMPS
from pitchnet.bots.neural.simulator.hands import NOBODY, HandBatch
from pitchnet.bots.neural.simulator.slots import slots_for
from pitchnet.cards import SUITS, Card
from pitchnet.engine import View, trumps_for

_PRIOR_DEALS: Final = 20
"""A bid that is mostly outbid leaves few deals to judge by, so the rest count for this many."""


def weigh_moves(view: View, rollouts: Rollouts, actions: Sequence[Action]) -> list[WeighedMove]:
    """Return each action's figures. `error` is left to the caller, who knows which is the best."""
    ended = rollouts.ended
    side = ended.side_of(rollouts.seat)
    camp = ended.camp_of(rollouts.seat)

    def by_action(values: Bools | Floats | Ints) -> list[float]:
        return [float(mean) for mean in values.reshape(len(actions), -1).mean(axis=1)]

    outcomes = scoring.score_hands(ended)
    was_bid = ended.high_bid > 0
    own_bid = was_bid & (ended.bidder == rollouts.seat)
    # This goes by side, since a partner who is yet to be called is no partner while bidding.
    sides_bid = ended.side_of(ended.bidder) == side
    we_won = outcomes.winner == side
    fields = {
        "made": by_action(outcomes.made),
        "own_bid": by_action(own_bid),
        "partners_bid": by_action(was_bid & sides_bid & ~own_bid),
        "others_bid": by_action(was_bid & ~sides_bid),
        "others_set": by_action(was_bid & ~sides_bid & ~outcomes.made),
        "we_go_out": by_action(we_won),
        "they_go_out": by_action(~we_won & (outcomes.winner != NOBODY)),
    }
    winners = {}
    if view.hand.phase == "play":
        fields |= {name: by_action(each) for name, each in _this_trick(view, rollouts).items()}
        winners = {card: by_action(won) for card, won in _trick_winners(view, rollouts).items()}
    points = {
        name: by_action(ended.pick(by_camp, camp))
        for name, by_camp in _point_scorers(ended).items()
    }
    wins = by_action(ended.pick(payoffs.chances_after(ended, outcomes), side))
    is_early = payoffs.is_early(ended)[0]
    moves = [
        WeighedMove(
            action,
            float(rollouts.payoffs[index].mean()),
            wins=None if is_early else wins[index],
            points={name: chances[index] for name, chances in points.items()},
            winners={card: chances[index] for card, chances in winners.items()},
            **{name: means[index] for name, means in fields.items()},
        )
        for index, action in enumerate(actions)
    ]
    return _with_chances_of_making(moves, ended, own_bid)


def likely_trump(
    rollouts: Rollouts, actions: Sequence[Action], best_first: Sequence[WeighedMove]
) -> str | None:
    """Return the suit that the seat most often made trumps, after its best bid that ever held.

    A higher bid may rest on another suit, so the bids are not counted together.
    """
    ended = rollouts.ended
    pitched = ((ended.high_bid > 0) & (ended.bidder == rollouts.seat)).reshape(len(actions), -1)
    suits = ended.trump_suit.reshape(len(actions), -1)
    for move in best_first:
        index = actions.index(move.action)
        named = suits[index][pitched[index]]
        if len(named):
            return SUITS[np.bincount(named.astype(np.intp)).argmax()]
    return None


def _this_trick(view: View, rollouts: Rollouts) -> dict[str, Bools | Floats | Ints]:
    """Return what became of the trick that the seat played to, by field of `WeighedMove`."""
    rules = view.rules
    slots = slots_for(rules)
    ended = rollouts.ended
    camp = ended.camp_of(rollouts.seat)
    after_card, after_trick = rollouts.snapshots[:2]
    seat_took_it = after_trick.taker == rollouts.seat
    camp_took_it = ended.camp_of(after_trick.taker) == camp

    earlier_cards = [card for trick in view.hand.tricks for _, card in trick.plays]
    trick = after_trick.played.sum(axis=0) & ~_slots_of(ended, earlier_cards)
    worth = slots.worth(trick).astype(np.float64)
    if "game" in rules.points:
        worth += bits.pips(trick) / PIPS_PER_POINT
    if "low" in rules.points and rules.low == "taken":
        worth += trick & slots.low(ended.taken.sum(axis=0)) != 0

    is_opponent = ended.camp_of(ended.seats) != camp
    opponents_replies = ((after_trick.played ^ after_card.played) * is_opponent).sum(axis=0)
    return {
        "trick": seat_took_it,
        "partners_trick": camp_took_it & ~seat_took_it,
        "trick_points": np.where(camp_took_it, worth, -worth),
        "trumps_drawn": bits.count(opponents_replies & TRUMPS),
    }


def _trick_winners(view: View, rollouts: Rollouts) -> dict[Card, Bools]:
    """Return, for each card that the seat holds, whether it took a trick."""
    ended = rollouts.ended
    held = _slots_of(ended, view.cards)
    winners = np.zeros_like(held)
    for after_trick in rollouts.snapshots[1:]:
        still_held = after_trick.pick(after_trick.held, rollouts.seat)
        winners |= (held ^ still_held) * (after_trick.taker == rollouts.seat)
        held = still_held
    return {card: winners & _slots_of(ended, [card]) != 0 for card in view.cards}


def _slots_of(hands: HandBatch, cards: Sequence[Card]) -> Ints:
    """Return these cards' mask in each hand. Hands differ in trumps where the lead makes them."""
    by_number = np.full_like(hands.trump_suit, bits.mask_of(cards))
    return slots_for(hands.rules).from_cards(by_number, hands.trump_suit)


def _point_scorers(ended: HandBatch) -> dict[str, Bools]:
    """Return, for each point of the rules, whether each camp scored it. Shape: (camps, hands)."""
    rules = ended.rules
    slots = slots_for(rules)
    all_taken = ended.taken.sum(axis=0)
    scorers = {
        name: (ended.taken >> slots.of_card[0][card]) & 1 != 0
        for name, card in trumps_for(rules, SUITS[0]).point_cards.items()
    }
    scorers["high"] = ended.taken & slots.high(all_taken) != 0
    scorers["low"] = scoring.cards_for_low(ended) & slots.low(all_taken) != 0
    scorers["game"] = scoring.takes_game(ended)
    return {name: scorers[name] for name in rules.points}


def _with_chances_of_making(
    moves: list[WeighedMove], ended: HandBatch, own_bid: Bools
) -> list[WeighedMove]:
    """Set each bid's `made` to its chance in the deals where it took the auction.

    A higher bid is never given a better chance than a lower one.
    """
    deal_count = len(ended) // len(moves)
    bids = [
        (move.action.value, index)
        for index, move in enumerate(moves)
        if isinstance(move.action, Bid)
    ]
    chance = 1.0
    for value, index in sorted(bids):
        own_rollouts = slice(index * deal_count, (index + 1) * deal_count)
        at_this_bid = replace(ended, high_bid=np.full_like(ended.high_bid, value))
        would_make = scoring.score_hands(at_this_bid).made
        stood = (own_bid & (ended.high_bid == value))[own_rollouts]
        made = (would_make[own_rollouts] & stood).sum()
        prior = would_make[own_bid].mean() if own_bid.any() else 0
        chance = min(chance, (made + prior * _PRIOR_DEALS) / (stood.sum() + _PRIOR_DEALS))
        moves[index] = replace(moves[index], made=float(chance))
    return moves
