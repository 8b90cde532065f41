"""Measures one bot against another, for `pitchnet arena` and the benchmarks.

The deals are *duplicate*: each is played once with the first bot on each side, and the second bot
in every other seat, so that the luck of the cards cancels out.
"""

import math
import random
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

from pitchnet.actions import MOON, Action, Discard
from pitchnet.engine import Game, Hand, OpenHand, View, deal_out
from pitchnet.rules import Rules
from pitchnet_client.bots.levels import Bot

MAX_EXTRA_DEALS: Final = 200
"""A game is a draw after this many deals, on top of any fixed number: some rules never end."""


class RandomBot(Bot):
    """The level `random`. It passes or makes the lowest bid, and discards and plays at random."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def choose(self, view: View) -> Action:
        """Return a legal action, which is always the same for one seed and position."""
        rng = random.Random(f"{self._seed} {view.cards} {len(view.hand.actions)}")
        if view.hand.phase == "discard":
            choice = view.discard_choice
            more = rng.randint(choice.least, choice.most) - len(choice.must)
            return Discard((*choice.must, *rng.sample(choice.may, more)))
        return view.legal[0] if view.hand.phase == "bid" else rng.choice(view.legal)


@dataclass(frozen=True)
class Mean:
    """The mean of some results, with its standard error."""

    value: float
    error: float | None
    """The standard error, or None if there was only one result."""

    @classmethod
    def of(cls, results: Sequence[float]) -> "Mean":
        """Return the mean of one or more results."""
        error = statistics.stdev(results) / math.sqrt(len(results)) if len(results) > 1 else None
        return cls(statistics.fmean(results), error)


def duplicate_deal(rules: Rules, first: Bot, second: Bot, seed: int, number: int) -> float:
    """Play one deal from each side in turn, and return the first bot's mean net points.

    `seed` and `number` fix the deal, which starts at no score. Net points are a side's score less
    the mean score of the other sides.
    """
    game = Game.start(rules, number % rules.players)
    net = 0.0
    for side in range(rules.sides):
        bots = _seated(rules, first, second, side)
        hand = play_hand(game, bots, random.Random(f"deal {seed} {number}"))
        after = game.after(hand)
        scores = list(after.scores)
        if hand.auction.high == MOON and after.winner is not None and not rules.moon_worth:
            # Such a moon ends the game without scoring, so count it as all the hand's points.
            scores[after.winner] += rules.total_points
        net += scores[side] - (sum(scores) - scores[side]) / (rules.sides - 1)
    return net / rules.sides


def duplicate_game(rules: Rules, first: Bot, second: Bot, seed: int, number: int) -> float:
    """Play a whole game from each side in turn, and return the first bot's share of the wins.

    `seed` and `number` fix the sequence of deals.
    """
    wins = 0.0
    for side in range(rules.sides):
        bots = _seated(rules, first, second, side)
        rng = random.Random(f"game {seed} {number}")
        game = Game.start(rules, number % rules.players)
        while game.winner is None and len(game.results) < rules.hands + MAX_EXTRA_DEALS:
            game = game.after(play_hand(game, bots, rng))
        if game.winner is None:
            wins += 1 / rules.sides
        elif game.winner == side:
            wins += 1
    return wins / rules.sides


def _seated(rules: Rules, first: Bot, second: Bot, side: int) -> list[Bot]:
    return [first if rules.side_of(seat) == side else second for seat in range(rules.players)]


def play_hand(game: Game, bots: Sequence[Bot], rng: random.Random) -> Hand:
    """Deal the game's next hand, and have these bots, by seat, play it out."""
    rules = game.rules
    layout = deal_out(rules, game.dealer, rng.sample(rules.deck, len(rules.deck)))
    state = OpenHand.start(rules, game.dealer, layout)
    while state.hand.phase != "over":
        seat = state.hand.turn
        view = state.view(seat, game.scores, game.hands_played)
        state = state.after(bots[seat].choose(view))
    return state.hand
