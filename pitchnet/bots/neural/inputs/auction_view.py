"""What a seat knows when it bids or names trump. Suits are sorted, the strongest first."""

from typing import Final

import numpy as np
from msgspec.structs import replace

from pitchnet.actions import MOON
from pitchnet.bots.neural.inputs.context import (
    NetworkInput,
    bid_size,
    later_rule_fields,
    other_seats,
    rule_fields,
    score_fields,
)
from pitchnet.bots.neural.inputs.fields import Field, level, one_of, pack
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.bits import (
    FIRST_TRUMP,
    LANE,
    PLAIN_WIDTH,
    TRUMP_WIDTH,
    Ints,
    count_in_lane,
    slots_for,
)
from pitchnet.bots.neural.simulator.hands import Hands

# The auction network's options are 0 to pass, each bid by its value, and these. Bids too high
# to come before them come after the suits.
_SMUDGE: Final = 27
_MOON: Final = 28
_FIRST_SUIT: Final = 32
_HIGH_BID_SHIFT: Final = _FIRST_SUIT + 4 - _SMUDGE
_TRUMP_STRENGTH: Final = bits.sums([5, 5, 4, 4, 5, 4, 4, 4, 4, 4, 5, 5, 5, 6, 7, 6, 8, 9, 11])


def auction_question(hands: Hands) -> NetworkInput:
    rules, size = hands.rules, len(hands)
    suits = np.arange(4, dtype=np.int64)[:, None]
    by_suit = slots_for(rules).place(hands.mine, suits)
    lanes = by_suit >> FIRST_TRUMP
    strength = _TRUMP_STRENGTH.take(lanes).astype(np.int64)
    ranked = np.sort(strength << TRUMP_WIDTH + 2 | lanes << 2 | suits, axis=0)[::-1]
    suit_at, lanes = ranked & 3, ranked >> 2 & (1 << TRUMP_WIDTH) - 1
    plain = hands.of(by_suit, suit_at[0])
    others, bidding = other_seats(hands), hands.phase == "bid"
    calls = (1 << bid_size(rules, hands.of(hands.calls, others))) & ~1
    calls |= hands.of(hands.passed, others)
    ours = (hands.high > 0) & ((hands.bidder - hands.turn) % rules.sides == 0)
    fields: list[Field] = [
        *((lane, TRUMP_WIDTH) for lane in lanes[:3]),
        (not bidding, 1),
        (lanes[3], TRUMP_WIDTH),
        level(count_in_lane(lanes[0]), 7),
        level(count_in_lane(lanes[1]), 4),
        level(_index_from(bits.highest(lanes[0])) - 9, 10),
        level(10 - _index_from(bits.lowest(lanes[0])), 10),
        *(level(bits.count(plain & _rank_mask(rank)), 2) for rank in (8, 10, 11, 12)),
        (ours, 1),
        one_of(hands.high, _MOON + 1),
        one_of(rules.players - 1 - hands.turn, 6),
        one_of(rules.min_bid - 1, 8),
        (hands.of(hands.calls, hands.turn) > 0, 1),
        *((call, 8) for call in calls),
        *[(0, 8)] * (6 - rules.players),
        *score_fields(hands, hands.side_of(hands.turn)),
        rule_fields(rules),
        later_rule_fields(rules),
    ]
    words = pack((size,), fields)
    if not bidding:
        allowed = (hands.mine >> PLAIN_WIDTH * suit_at & LANE != 0) | (rules.trump == "named")
        options = (allowed << _FIRST_SUIT + suits).sum(axis=0)
        return NetworkInput(
            words, options, words[:0], lambda option: hands.of(suit_at, option - _FIRST_SUIT)
        )
    values = np.zeros(64, np.int64)
    floor = hands.bid_floor()
    options = (~hands.stuck()).astype(np.int64)
    for bid in rules.bids:
        option = bid if bid <= rules.total_points else _MOON if bid == MOON else _SMUDGE
        if _SMUDGE <= bid <= rules.total_points:
            option += _HIGH_BID_SHIFT
        values[option] = bid
        options |= (bid >= floor).astype(np.int64) << option
    return NetworkInput(words, options, words[:0], values.take)


def without_moon(hands: Hands, question: NetworkInput) -> NetworkInput:
    """Take the moon out of the options. Players bid it far less often than a network would."""
    if hands.phase != "bid":
        return question
    return replace(question, options=question.options & ~(1 << _MOON))


def _index_from(bit: Ints) -> Ints:
    """Which bit this is, from 1; 0 for none."""
    return bits.index_of(bit << 1)


def _rank_mask(rank: int) -> int:
    return bits.mask_of(range(rank, FIRST_TRUMP, PLAIN_WIDTH))
