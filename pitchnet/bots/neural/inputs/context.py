# mypy: warn-return-any=False
"""What every question to a network has in it: the rules, the score and the bids."""

from collections.abc import Callable
from functools import lru_cache
from typing import Final

import numpy as np
from msgspec import Struct

from pitchnet.actions import MOON
from pitchnet.bots.neural.inputs.fields import Field, level, pack, steps
from pitchnet.bots.neural.simulator import bits, stakes
from pitchnet.bots.neural.simulator.bits import Ints
from pitchnet.bots.neural.simulator.hands import Hands
from pitchnet.rules import POINTS, Rules

_SCORE_BITS: Final = 36


class NetworkInput(Struct, frozen=True):
    """A decision in each hand of a batch, as a network takes it."""

    words: Ints
    """The input: rows of bits, with a column for each hand."""
    options: Ints
    """The legal options, as bits."""
    traits: Ints
    """By trait, the options that have it. It has no rows where the options are not cards."""
    move: Callable[[Ints], Ints]
    """From rows of one option for each hand to the moves that `Hands.after` takes."""

    def legal(self) -> tuple[Ints, Ints]:
        """Every legal option of every hand, as the hands' numbers and the options."""
        places = np.flatnonzero(bits.spread(self.options))
        return places >> 6, (places & 63).astype(np.int64)

    def moves(self, rows: Ints, options: Ints) -> Ints:
        """`move`, for any number of options in each hand. The hands' numbers must be in order."""
        places = np.arange(len(rows)) - np.searchsorted(rows, rows)
        by_place = np.tile(bits.index_of(bits.lowest(self.options)), (places.max() + 1, 1))
        by_place[places, rows] = options
        return self.move(by_place)[places, rows]

    def options_for(self, moves: Ints) -> Ints:
        """In each hand, the option that makes this move."""
        rows, options = self.legal()
        found, making = np.zeros_like(moves), self.moves(rows, options) == moves[rows]
        found[rows[making]] = options[making]
        return found

    def about(self, rows: Ints) -> "NetworkInput":
        """The question for these hands alone. Its `move` is still for the whole batch."""
        words, traits = self.words.take(rows, 1), self.traits.take(rows, 1)
        return NetworkInput(words, self.options.take(rows), traits, self.move)


@lru_cache(maxsize=64)
def rule_fields(rules: Rules) -> Field:
    """One bit for each way in which the rules differ from `family`."""
    family = Rules()
    plain = ("teams", "low", "game_tie", "auction", "steal", "all_pass", "smudge", "moon")
    flags = [
        *(getattr(rules, o) != getattr(family, o) for o in (*plain, "set_bonus")),
        rules.win == "made-bid",
        rules.trump == "named",
        rules.trump == "named" and rules.first_lead == "any",
        *(rules.players == players for players in (2, 3, 5, 6)),
        rules.exchange == "draw",
        rules.exchange in ("discard", "trim"),
        rules.refills,
        *(rules.follow == follow for follow in ("suit", "suit-then-trump", "trumps-only")),
        *((name in rules.points) != (name in family.points) for name in POINTS if name != "nine"),
        *(rules.deal < size for size in (4, 6)),
        *(rules.deal > size for size in (6, 9)),
        *(len(rules.ranks) < size for size in (9, 13)),
        "nine" in rules.points,
        rules.exchange == "rob",
        rules.kitty > 0,
        rules.kitty > 0 and rules.kitty_taken == "after-trump",
        rules.partner == "called",
        rules.players == 3 * rules.sides,
        rules.pitcher_scores == "bid",
        not rules.defenders_score,
        rules.moon and rules.moon_worth > 0,
    ]
    return bits.mask_of(bit for bit, flag in enumerate(flags) if flag), len(flags)


@lru_cache(maxsize=64)
def later_rule_fields(rules: Rules) -> Field:
    """More of `rule_fields`. Up to ten flags fit here without moving a trained input."""
    has_jokers = bool(rules.joker_cards)
    flags = [
        rules.win == "highest",
        has_jokers and rules.jokers == "first-played",
        has_jokers and rules.jokers == "lowest",
    ]
    return bits.mask_of(bit for bit, flag in enumerate(flags) if flag), len(flags)


def score_fields(hands: Hands, side: Ints) -> list[Field]:
    """How near the target each side is. Early in a game the score changes nothing but a moon.

    In a game of a fixed length the networks are told nothing: search alone weighs the score.
    """
    rules = hands.rules
    late = ~stakes.is_early(hands)
    if rules.hands or not (rules.moon or late.any()):
        return [(0, _SCORE_BITS)]
    ours = hands.of(hands.scores, side)
    others = np.where(np.arange(rules.sides)[:, None] == side, -(1 << 40), hands.scores)
    theirs = others.max(axis=0)

    def nearness(score: Ints, width: int) -> Field:
        quarters_to_go = -((score - rules.target) * 4 // rules.total_points)
        return level((width - quarters_to_go) * late, width)

    lead = (ours - theirs) * 4 // rules.total_points * (late | rules.moon)
    fields = [
        (late, 1),
        nearness(ours, 10),
        nearness(theirs, 10),
        nearness(hands.of(hands.scores, hands.side_of(hands.bidder)), 6 * (rules.sides > 2)),
        steps(lead, (1, 3, 6, 10)),
        steps(-lead, (1, 3, 6, 10)),
        ((ours < 0) & rules.moon, 1),
    ]
    return [(pack(late.shape, fields)[0], _SCORE_BITS)]


def bid_size(rules: Rules, value: Ints) -> Ints:
    """0 for no bid, 1 for the lowest, and so on up to 7."""
    return _bid_sizes(rules).take(value)


@lru_cache(maxsize=64)
def _bid_sizes(rules: Rules) -> Ints:
    span, values = (
        max(rules.total_points + 1 - rules.min_bid, 6),
        np.arange(MOON + 1, dtype=np.int64),
    )
    return np.minimum((values - rules.min_bid) * 6 // span + 1, 7) * (values >= rules.min_bid)


def other_seats(hands: Hands) -> Ints:
    """The other seats, from the left."""
    seats = hands.seats
    return ((seats.T + seats[1:]) % len(seats)).take(hands.turn, 1)
