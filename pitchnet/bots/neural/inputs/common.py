# mypy: warn-return-any=False
"""The features that the auction and play networks both get: the rules, the score and bid sizes.

Features come in `BitField`s, each a value and its width in bits. The trained weights depend on
their order. Arrays have one entry for each hand of a batch.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Final

import numpy as np

from pitchnet.actions import MOON
from pitchnet.bots.neural.arrays import Ints
from pitchnet.bots.neural.inputs.encoding import BitField, flag, pack, thermometer, thresholds
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.hands import HandBatch
from pitchnet.bots.neural.simulator.payoffs import is_early
from pitchnet.rules import POINTS, Rules

_SCORE_BITS: Final = 36
_BELOW_ANY_SCORE: Final = -(1 << 40)
_LEAD_EDGES: Final = (1, 3, 6, 10)
_TWO_WAY_OPTIONS: Final = (
    "teams",
    "low",
    "game_tie",
    "auction",
    "steal",
    "all_pass",
    "smudge",
    "moon",
    "set_bonus",
)
"""The rule options that have only two values, and so take one feature each."""


@lru_cache(maxsize=64)
def rule_features(rules: Rules) -> BitField:
    """Encode the rules, with one bit for each way in which they can differ from `family`."""
    family = Rules()
    flags = [
        *(getattr(rules, option) != getattr(family, option) for option in _TWO_WAY_OPTIONS),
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
    return _field_of(flags)


@lru_cache(maxsize=64)
def extra_rule_features(rules: Rules) -> BitField:
    """Encode the rule options that `rule_features` lacks.

    These go in spare bits, where up to ten flags fit without moving a trained feature.
    """
    has_jokers = bool(rules.joker_cards)
    flags = [
        rules.win == "highest",
        has_jokers and rules.jokers == "first-played",
        has_jokers and rules.jokers == "lowest",
    ]
    return _field_of(flags)


def _field_of(flags: Sequence[bool]) -> BitField:
    return bits.mask_of(bit for bit, is_set in enumerate(flags) if is_set), len(flags)


def score_features(hands: HandBatch) -> BitField:
    """Encode how near the target the side on turn and its best rival are, and which one leads.

    Early in a game the score matters only to a moon, so it is left out under other rules. In a game
    of a fixed length the networks are told nothing, and search alone weighs the score.
    """
    rules = hands.rules
    is_late = ~is_early(hands)
    if rules.hands or not (rules.moon or is_late.any()):
        return 0, _SCORE_BITS
    side = hands.side_of(hands.turn)
    is_own_side = np.arange(rules.sides)[:, None] == side
    ours = hands.pick(hands.scores, side)
    theirs = np.where(is_own_side, _BELOW_ANY_SCORE, hands.scores).max(axis=0)
    bidders = hands.pick(hands.scores, hands.side_of(hands.bidder))

    # Distances are in quarters of one hand's points, so that they mean the same under all rules.
    def nearness(score: Ints, width: int) -> BitField:
        quarters_to_go = -((score - rules.target) * 4 // rules.total_points)
        return thermometer((width - quarters_to_go) * is_late, width)

    lead = (ours - theirs) * 4 // rules.total_points * (is_late | rules.moon)
    fields = [
        flag(is_late),
        nearness(ours, 10),
        nearness(theirs, 10),
        nearness(bidders, 6 if rules.sides > 2 else 0),
        thresholds(lead, _LEAD_EDGES),
        thresholds(-lead, _LEAD_EDGES),
        flag((ours < 0) & rules.moon),
    ]
    return pack(is_late.shape, fields)[0], _SCORE_BITS


def bid_size(rules: Rules, value: Ints) -> Ints:
    """Put bids on one scale for all rules: 0 for no bid, 1 for the lowest, and so on up to 7."""
    return _bid_sizes(rules).take(value)


@lru_cache(maxsize=64)
def _bid_sizes(rules: Rules) -> Ints:
    span = max(rules.total_points + 1 - rules.min_bid, 6)
    values = np.arange(MOON + 1, dtype=np.int64)
    sizes = np.minimum((values - rules.min_bid) * 6 // span + 1, 7)
    return np.where(values >= rules.min_bid, sizes, 0)


def other_seats(hands: HandBatch) -> Ints:
    """Return the seats not on turn, clockwise from the one that is. Shape: (seats - 1, hands)."""
    seats = hands.seats
    others_by_seat = (seats.T + seats[1:]) % len(seats)
    return others_by_seat.take(hands.turn, 1)
