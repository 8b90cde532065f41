"""The auction network's input: what a seat knows when it bids or names trump, and its options.

The suits are sorted by their strength as trumps, so that the network learns each holding once.
Arrays have one entry for each hand of a batch, and sets of cards are bit masks. The trained
weights depend on the order of the features, and on these numbers for the options:

    0        pass
    1-26     a bid of that value
    27, 28   a smudge, and the moon
    32-35    name a suit as trumps, the strongest first
    36 up    a bid of 27 or more
"""

from typing import Final

import numpy as np
from msgspec.structs import replace

from pitchnet.actions import MOON
from pitchnet.bots.neural.arrays import Ints
from pitchnet.bots.neural.inputs.common import (
    bid_size,
    extra_rule_features,
    other_seats,
    rule_features,
    score_features,
)
from pitchnet.bots.neural.inputs.encoding import BitField, flag, one_hot, pack, thermometer
from pitchnet.bots.neural.inputs.network_input import OPTION_COUNT, NetworkInput, without_traits
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.bits import (
    FIRST_TRUMP,
    LANE_MASK,
    PLAIN_WIDTH,
    TRUMP_LANE_MASK,
    TRUMP_WIDTH,
    count_in_lane,
)
from pitchnet.bots.neural.simulator.hands import HandBatch
from pitchnet.bots.neural.simulator.slots import slots_for
from pitchnet.cards import RANKS
from pitchnet.rules import Rules

_SMUDGE_OPTION: Final = 27
_MOON_OPTION: Final = 28
_FIRST_SUIT_OPTION: Final = 32
_FIRST_HIGH_BID_OPTION: Final = 36
_MOST_PLAYERS: Final = 6
_BID_BITS: Final = 8

_SUITS: Final = np.arange(4, dtype=np.int64)[:, None]
_TRUMP_STRENGTH: Final = bits.subset_sums(
    [5, 5, 4, 4, 5, 4, 4, 4, 4, 4, 5, 5, 5, 6, 7, 6, 8, 9, 11]
)
"""A rough strength for each holding of trumps, from a figure for each of `bits.TRUMP_RANKS`."""
_PLAIN_HONOURS: Final = [
    bits.mask_of(range(RANKS.index(rank), FIRST_TRUMP, PLAIN_WIDTH)) for rank in "TQKA"
]
"""The masks of the plain tens, queens, kings and aces."""


def auction_input(hands: HandBatch) -> NetworkInput:
    """Encode the decision of the seat on turn, which is to bid or to name trump."""
    rules = hands.rules
    cards_by_suit = slots_for(rules).from_cards(hands.own_cards, _SUITS)
    suits, trumps = _sort_suits(cards_by_suit)
    fields: list[BitField] = [
        (trumps[0], TRUMP_WIDTH),
        (trumps[1], TRUMP_WIDTH),
        (trumps[2], TRUMP_WIDTH),
        flag(hands.phase != "bid"),
        (trumps[3], TRUMP_WIDTH),
        *_holding_features(trumps, hands.pick(cards_by_suit, suits[0])),
        *_bidding_features(hands),
        score_features(hands),
        rule_features(rules),
        extra_rule_features(rules),
    ]
    features = pack((len(hands),), fields)
    if hands.phase == "bid":
        return _with_bid_options(hands, features)
    return _with_suit_options(hands, features, suits)


def without_moon(hands: HandBatch, decision: NetworkInput) -> NetworkInput:
    """Take the moon out of the options. Players bid it far less often than a network would."""
    if hands.phase != "bid":
        return decision
    return replace(decision, options=decision.options & ~(1 << _MOON_OPTION))


def _sort_suits(cards_by_suit: Ints) -> tuple[Ints, Ints]:
    """Return the suits' numbers, the strongest first, and the trumps that each would give.

    The argument is the seat's slots under each trump suit. All three arrays are (4, hands).
    """
    trumps = cards_by_suit >> FIRST_TRUMP
    strength = _TRUMP_STRENGTH.take(trumps).astype(np.int64)
    keys = (strength << (TRUMP_WIDTH + 2)) | (trumps << 2) | _SUITS
    keys = np.sort(keys, axis=0)[::-1]
    return keys & 3, (keys >> 2) & TRUMP_LANE_MASK


def _holding_features(trumps: Ints, cards_under_best_suit: Ints) -> list[BitField]:
    """Encode the two best suits' lengths, the best one's top and bottom, and the plain honours."""
    return [
        thermometer(count_in_lane(trumps[0]), 7),
        thermometer(count_in_lane(trumps[1]), 4),
        thermometer(bits.index_from_one(bits.highest(trumps[0])) - 9, 10),
        thermometer(10 - bits.index_from_one(bits.lowest(trumps[0])), 10),
        *(thermometer(bits.count(cards_under_best_suit & rank), 2) for rank in _PLAIN_HONOURS),
    ]


def _bidding_features(hands: HandBatch) -> list[BitField]:
    """Encode the auction so far, and this seat's place in it."""
    rules = hands.rules
    others = other_seats(hands)
    # For each other seat, bit 0 says that it has passed, and bit n that its bid has size n.
    their_bids = (1 << bid_size(rules, hands.pick(hands.bids, others))) & ~1
    their_bids |= hands.pick(hands.passed, others)
    side_has_the_bid = (hands.high_bid > 0) & ((hands.bidder - hands.turn) % rules.sides == 0)
    seats_before_dealer = rules.players - 1 - hands.turn
    has_bid = hands.pick(hands.bids, hands.turn) > 0
    return [
        flag(side_has_the_bid),
        one_hot(hands.high_bid, _MOON_OPTION + 1),
        one_hot(seats_before_dealer, _MOST_PLAYERS),
        one_hot(rules.min_bid - 1, 8),
        flag(has_bid),
        *((bid, _BID_BITS) for bid in their_bids),
        *[(0, _BID_BITS)] * (_MOST_PLAYERS - rules.players),
    ]


def _with_bid_options(hands: HandBatch, features: Ints) -> NetworkInput:
    floor = hands.bid_floor()
    options = (~hands.is_stuck()).astype(np.int64)  # Option 0 is the pass.
    bid_of_option = np.zeros(OPTION_COUNT, np.int64)
    for bid in hands.rules.bids:
        option = _option_of_bid(hands.rules, bid)
        bid_of_option[option] = bid
        options |= (bid >= floor).astype(np.int64) << option
    return without_traits(features, options, bid_of_option.take)


def _option_of_bid(rules: Rules, bid: int) -> int:
    if bid > rules.total_points:
        return _MOON_OPTION if bid == MOON else _SMUDGE_OPTION
    if bid >= _SMUDGE_OPTION:
        return _FIRST_HIGH_BID_OPTION + bid - _SMUDGE_OPTION
    return bid


def _with_suit_options(hands: HandBatch, features: Ints, suits: Ints) -> NetworkInput:
    holds_suit = (hands.own_cards >> (PLAIN_WIDTH * suits)) & LANE_MASK != 0
    allowed = holds_suit | (hands.rules.trump == "named")
    options = (allowed << (_FIRST_SUIT_OPTION + _SUITS)).sum(axis=0)
    return without_traits(
        features, options, lambda option: hands.pick(suits, option - _FIRST_SUIT_OPTION)
    )
