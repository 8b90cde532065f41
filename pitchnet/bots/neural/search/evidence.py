"""Counts what happened in each option's rollouts."""

from collections.abc import Sequence
from typing import Final

import numpy as np
from msgspec.structs import replace

from pitchnet.actions import Action, Bid
from pitchnet.bots.advice import WeighedMove
from pitchnet.bots.neural.search.rollouts import Rollouts
from pitchnet.bots.neural.simulator import bits, stakes
from pitchnet.bots.neural.simulator.bits import TRUMPS, Bools, Floats, Ints, slots_for
from pitchnet.bots.neural.simulator.hands import NOBODY, Hands
from pitchnet.bots.reading import PIPS_A_POINT
from pitchnet.cards import SUITS, Card
from pitchnet.engine import View, trumps_for

_BORROWED_DEALS: Final = 20
"""A bid that is mostly outbid leaves few deals to judge by, so the rest count for this many."""


def options_from(view: View, rollouts: Rollouts, actions: Sequence[Action]) -> list[WeighedMove]:
    """Each action's figures. Their errors are left for the caller, who knows which is best."""
    ended, seat = rollouts.ended, rollouts.seat
    camp = ended.camp_of(seat)

    def shares(happened: Bools | Floats | Ints) -> list[float]:
        return [float(share) for share in happened.reshape(len(actions), -1).mean(axis=1)]

    outcome = stakes.outcome(ended)
    made = outcome.made
    pitched = ended.high > 0
    own_bid = pitched & (ended.bidder == seat)
    # While bidding, a partner who is yet to be called is no partner.
    ours = ended.side_of(ended.bidder) == ended.side_of(seat)
    we_won = outcome.winner == ended.side_of(seat)
    columns = {
        "made": shares(made),
        "own_bid": shares(own_bid),
        "partners_bid": shares(pitched & ours & ~own_bid),
        "others_bid": shares(pitched & ~ours),
        "others_set": shares(pitched & ~ours & ~made),
        "we_go_out": shares(we_won),
        "they_go_out": shares(~we_won & (outcome.winner != NOBODY)),
    }
    winners = {}
    if view.hand.phase == "play":
        columns |= {name: shares(each) for name, each in _this_trick(view, rollouts).items()}
        winners = {card: shares(won) for card, won in _winners(view, rollouts).items()}
    points = {name: shares(ended.of(by_camp, camp)) for name, by_camp in _scorers(ended).items()}
    wins = ended.of(stakes.chances_after(ended, outcome), ended.side_of(seat))
    late = not stakes.is_early(ended)[0]
    options = [
        WeighedMove(
            action,
            float(rollouts.results[row].mean()),
            wins=shares(wins)[row] if late else None,
            points={name: chances[row] for name, chances in points.items()},
            winners={card: chances[row] for card, chances in winners.items()},
            **{name: column[row] for name, column in columns.items()},
        )
        for row, action in enumerate(actions)
    ]
    return _with_making_chances(options, ended, own_bid)


def _this_trick(view: View, rollouts: Rollouts) -> dict[str, Bools | Floats | Ints]:
    """What became of the trick to which the action was a card, by field of `WeighedMove`."""
    rules, ended = view.rules, rollouts.ended
    camp = ended.camp_of(rollouts.seat)
    played, gathered = rollouts.stages[:2]
    took = gathered.taker == rollouts.seat
    ours = ended.camp_of(gathered.taker) == camp
    earlier = _placed(ended, [card for trick in view.hand.tricks for _, card in trick.plays])
    trick = gathered.played.sum(axis=0) & ~earlier
    slots = slots_for(rules)
    worth = slots.worth(trick) + bits.pips(trick) / PIPS_A_POINT * ("game" in rules.points)
    if "low" in rules.points and rules.low == "taken":
        worth += trick & slots.low(ended.taken.sum(axis=0)) != 0
    opposing = ended.camp_of(ended.seats) != camp
    answers = ((gathered.played ^ played.played) * opposing).sum(axis=0)
    return {
        "trick": took,
        "partners_trick": ours & ~took,
        "haul": np.where(ours, worth, -worth),
        "trumps_drawn": bits.count(answers & TRUMPS),
    }


def _winners(view: View, rollouts: Rollouts) -> dict[Card, Bools]:
    """For each card that the seat holds, whether it took a trick."""
    ended = rollouts.ended
    held = _placed(ended, view.cards)
    won = np.zeros_like(held)
    for gathered in rollouts.stages[1:]:
        left = gathered.of(gathered.held, rollouts.seat)
        won |= (held ^ left) * (gathered.taker == rollouts.seat)
        held = left
    return {card: won & _placed(ended, [card]) != 0 for card in view.cards}


def _placed(hands: Hands, cards: Sequence[Card]) -> Ints:
    """These cards' slots in each hand, since hands differ in trumps where the lead makes them."""
    return slots_for(hands.rules).place(np.full_like(hands.suit, bits.mask_of(cards)), hands.suit)


def _scorers(ended: Hands) -> dict[str, Bools]:
    """For each listed point, by camp, whether it scored it."""
    rules = ended.rules
    fallen = ended.taken.sum(axis=0)
    slots = slots_for(rules)
    slot = slots.of_card[0]
    cards = trumps_for(rules, SUITS[0]).point_cards
    scorers = {name: ended.taken >> slot[card] & 1 != 0 for name, card in cards.items()}
    scorers["high"] = ended.taken & slots.high(fallen) != 0
    scorers["low"] = stakes.low_owners(ended) & slots.low(fallen) != 0
    scorers["game"] = stakes.takes_game(ended)
    return {name: scorers[name] for name in rules.points}


def _with_making_chances(
    options: list[WeighedMove], ended: Hands, own_bid: Bools
) -> list[WeighedMove]:
    """Give each bid its chance in those deals where it took the auction."""
    ceiling, count = 1.0, len(ended) // len(options)
    bids = [(o.action.value, row) for row, o in enumerate(options) if isinstance(o.action, Bid)]
    for value, row in sorted(bids):
        enough = stakes.outcome(replace(ended, high=np.full_like(ended.high, value))).made
        stood = (own_bid & (ended.high == value))[row * count :][:count]
        made = (enough[row * count :][:count] & stood).sum()
        usual = enough[own_bid].mean() if own_bid.any() else 0
        ceiling = min(ceiling, (made + usual * _BORROWED_DEALS) / (stood.sum() + _BORROWED_DEALS))
        options[row] = replace(options[row], made=float(ceiling))
    return options


def trump_named(
    rollouts: Rollouts, actions: Sequence[Action], best_first: Sequence[WeighedMove]
) -> str | None:
    """Give the suit that this seat most often made trumps, after the best bid that ever held.

    A higher bid may rest on another suit, so the bids are not counted together.
    """
    ended = rollouts.ended
    pitched = ((ended.high > 0) & (ended.bidder == rollouts.seat)).reshape(len(actions), -1)
    suits = ended.suit.reshape(len(actions), -1)
    for option in best_first:
        row = actions.index(option.action)
        if pitched[row].any():
            return SUITS[np.bincount(suits[row][pitched[row]].astype(np.intp)).argmax()]
    return None
