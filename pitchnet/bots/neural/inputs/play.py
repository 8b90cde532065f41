# mypy: warn-return-any=False
"""The play network's input: what a seat knows when it calls, discards or plays, and its options.

Arrays have one entry for each hand of a batch, and sets of cards are bit masks by slot (see
`simulator.bits`). The three plain suits are sorted, so that the network learns each situation once.
Options 0 to 57 are the slots in that sorted order, and the patterns of discard follow them. The
trained weights depend on the order of the features.
"""

from typing import Final

import numpy as np

from pitchnet.bots.neural.arrays import Ints
from pitchnet.bots.neural.inputs.common import (
    bid_size,
    extra_rule_features,
    other_seats,
    rule_features,
    score_features,
)
from pitchnet.bots.neural.inputs.encoding import (
    BitField,
    flag,
    one_hot,
    pack,
    thermometer,
    thresholds,
)
from pitchnet.bots.neural.inputs.network_input import NetworkInput, without_traits
from pitchnet.bots.neural.inputs.shortlists import (
    DISCARD_PATTERNS,
    candidate_calls,
    candidate_discards,
)
from pitchnet.bots.neural.inputs.traits import card_traits
from pitchnet.bots.neural.simulator import bits, scoring, tells
from pitchnet.bots.neural.simulator.bits import (
    FIRST_TRUMP,
    LANE_MASK,
    PLAIN_STARTS,
    PLAIN_WIDTH,
    SLOT_COUNT,
    TRUMP_WIDTH,
    TRUMPS,
    count_in_lane,
)
from pitchnet.bots.neural.simulator.hands import NOBODY, HandBatch
from pitchnet.bots.neural.simulator.slots import slots_for
from pitchnet.cards import RANKS

_PIP_LEAD_EDGES: Final = (1, 2, 4, 6, 8, 10, 12, 15, 20, 28)
_LEAD_OFFSET: Final = 15
"""Added to a lead in pips that may be negative, since `thresholds` takes nothing below zero."""
_OFFSET_LEAD_EDGES: Final = tuple(
    _LEAD_OFFSET + lead for lead in (-14, -10, -7, -4, -2, 0, 1, 3, 5, 8, 11, 15)
)
_SMALL_RANKS: Final = RANKS.index("T")
"""How many ranks lie below the ten."""
_SMALL_COUNT_BITS: Final = 4
_SUMMARY_WIDTH: Final = PLAIN_WIDTH - _SMALL_RANKS + _SMALL_COUNT_BITS


def _summarise_suit(lane: int) -> int:
    """Keep a plain suit's cards from the ten up, and put a count in place of the small ones."""
    honours, small_cards = divmod(lane, 1 << _SMALL_RANKS)
    small_count = min(small_cards.bit_count(), _SMALL_COUNT_BITS)
    return (honours << _SMALL_COUNT_BITS) | ((1 << small_count) - 1)


_SUIT_SUMMARIES: Final = np.array(
    [_summarise_suit(lane) for lane in range(LANE_MASK + 1)], np.int64
)


class _Knowledge:
    """What the seat on turn knows in each hand, worked out once for all the features."""

    def __init__(self, hands: HandBatch) -> None:
        self.slots = slots_for(hands.rules)
        self.camp = hands.camp_of(hands.turn)
        self.held = hands.own_cards
        self.gone = hands.played.sum(axis=0) | hands.pick(hands.discarded, hands.turn)
        """The cards that anyone has played, and those that this seat discarded."""
        self.unseen = self.slots.deck & ~(self.held | self.gone)
        self.beating = self.slots.beating(hands.best_card)
        """The slots that beat the trick so far; none if this seat leads."""
        pips = bits.pips(hands.taken)
        rival_pips = np.where(hands.camps == self.camp, 0, pips).max(axis=0)
        self.pip_lead = hands.pick(pips, self.camp) - rival_pips
        """How far this camp is ahead of the best other one in the count for Game."""
        self.lane_starts = _sort_plain_lanes(self.held, self.gone, hands.led_lane)
        """(3, hands): the lowest slot of each plain suit, in the order that the network sees."""
        self._plain_mask = 0 if hands.rules.follow == "trumps-only" else LANE_MASK
        self.sorted_held = self.sort(self.held)
        self.sorted_gone = self.sort(self.gone)

    def sort(self, cards: Ints) -> Ints:
        """Move the plain suits into the network's order, or drop them if only trumps are played."""
        first, second, third = (cards >> self.lane_starts) & self._plain_mask
        return (cards & TRUMPS) | first | (second << PLAIN_WIDTH) | (third << (2 * PLAIN_WIDTH))


def _sort_plain_lanes(held: Ints, gone: Ints, led_lane: Ints) -> Ints:
    """Return the plain lanes' starts: the suit led first, then by the cards held and gone."""
    is_led = (led_lane >> PLAIN_STARTS) & 1
    held_in_lane = (held >> PLAIN_STARTS) & LANE_MASK
    gone_in_lane = (gone >> PLAIN_STARTS) & LANE_MASK
    # A sort key for each lane, with the lane's start in its lowest six bits.
    a, b, c = (is_led << 32) | (held_in_lane << 19) | (gone_in_lane << 6) | PLAIN_STARTS
    first = np.maximum(np.maximum(a, b), c)
    last = np.minimum(np.minimum(a, b), c)
    middle = a + b + c - first - last
    return np.array([first, middle, last]) & 63


def play_input(hands: HandBatch) -> NetworkInput:
    """Encode the decision of the seat on turn, which is to call a card, discard or play."""
    rules = hands.rules
    known = _Knowledge(hands)
    seats_before = hands.step % rules.players
    seats_after = rules.players - 1 - seats_before
    fields: list[BitField] = [
        *_card_features(known.sorted_held),
        one_hot(seats_before, 5),
        extra_rule_features(rules),  # In the spare bits at the end of the first word.
        *_card_features(known.sorted_gone),
        one_hot(seats_after, 4),
        flag(hands.phase != "play"),
        *_trick_features(hands, known),
        *_trump_features(hands, known),
        *_progress_features(hands, known),
        score_features(hands),
        *_game_point_features(hands, known),
        rule_features(rules),
        *_called_card_features(hands, known),
    ]
    features = np.concatenate([pack((len(hands),), fields), _other_seat_words(hands, known)])
    if hands.phase == "call":
        return without_traits(features, candidate_calls(hands), lambda option: 1 << option)
    if hands.phase == "play":
        return _with_card_options(hands, known, features)
    return _with_discard_options(hands, features)


def _with_discard_options(hands: HandBatch, features: Ints) -> NetworkInput:
    """Offer each pattern of discard that differs from all the earlier ones."""
    discards = candidate_discards(hands)
    options = np.zeros(len(hands), np.int64)
    for pattern in range(DISCARD_PATTERNS):
        is_new = (discards[pattern] != discards[:pattern]).all(axis=0)
        options |= is_new.astype(np.int64) << (SLOT_COUNT + pattern)
    return without_traits(
        features, options, lambda option: hands.pick(discards, option - SLOT_COUNT)
    )


def _with_card_options(hands: HandBatch, known: _Knowledge, features: Ints) -> NetworkInput:
    playable = hands.playable()

    def to_moves(option: Ints) -> Ints:
        lane_start = hands.pick(known.lane_starts, np.minimum(option // PLAIN_WIDTH, 2))
        slot = np.where(option < FIRST_TRUMP, lane_start + option % PLAIN_WIDTH, option)
        return (1 << slot) & playable

    is_opponent = hands.camp_of(hands.seats) != known.camp
    opponents_voids = np.bitwise_or.reduce(hands.voids * is_opponent, axis=0)
    traits = card_traits(
        held=known.sorted_held,
        unseen=known.sort(known.unseen),
        gone=known.sorted_gone,
        winners=known.sort(known.held & known.beating),
        voids=known.sort(opponents_voids),
    )
    # A seat that is out has only option 0, which then plays no card.
    options = known.sort(playable) | (playable == 0)
    return NetworkInput(features, options, traits, to_moves)


def _card_features(cards: Ints) -> list[BitField]:
    """Encode trumps and high plain cards one by one, and the small cards of each suit by number."""
    plain_suits = (cards >> PLAIN_STARTS) & LANE_MASK
    return [
        (cards >> FIRST_TRUMP, TRUMP_WIDTH),
        *((summary, _SUMMARY_WIDTH) for summary in _SUIT_SUMMARIES.take(plain_suits)),
    ]


def _trick_features(hands: HandBatch, known: _Knowledge) -> list[BitField]:
    """Encode the trick so far: who is winning it, what can beat that, and what it is worth."""
    has_begun = hands.best_card != 0
    trump_was_led = hands.led_lane == TRUMPS
    trump_is_winning = hands.best_card & TRUMPS != 0
    camp_is_winning = has_begun & (hands.camp_of(hands.taker) == known.camp)
    winners = known.held & known.beating
    # The unseen cards that are above the winning card in its own suit.
    threats = known.unseen & known.beating
    above = np.where(trump_is_winning, threats >> FIRST_TRUMP, 0)
    above |= (threats >> known.lane_starts[0]) & LANE_MASK
    return [
        (winners >> FIRST_TRUMP, TRUMP_WIDTH),
        flag(winners & ~TRUMPS != 0),
        (hands.trick >> FIRST_TRUMP, TRUMP_WIDTH),
        flag(trump_was_led),
        flag(trump_is_winning & ~trump_was_led),
        flag(camp_is_winning),
        flag(known.held & hands.led_lane != 0),
        flag(winners != 0),
        one_hot(np.where(has_begun, count_in_lane(above) + 1, 0), 7),
        thresholds(bits.pips(hands.trick), (1, 3, 5, 10, 13, 20)),
        thermometer(known.slots.worth(hands.trick), 4),
    ]


def _trump_features(hands: HandBatch, known: _Knowledge) -> list[BitField]:
    """Encode how this seat's trumps rank among the unseen ones, and where High and Low stand."""
    held = known.held >> FIRST_TRUMP
    unseen = known.unseen >> FIRST_TRUMP
    has_trumps = held != 0
    top = bits.highest(held)
    unseen_above_top = count_in_lane(unseen & -top)
    unseen_below_bottom = count_in_lane(unseen & (bits.lowest(held) - 1))
    played = hands.played.sum(axis=0) & TRUMPS
    low = known.slots.low(played)
    high = known.slots.high(played)
    unseen_below_low = count_in_lane(unseen & ((low >> FIRST_TRUMP) - 1))
    holds_lower_than_low = known.held & TRUMPS & (low - 1) != 0
    holds_higher_than_high = (top << FIRST_TRUMP) > high
    taken = hands.pick(hands.taken, known.camp)
    return [
        (taken >> FIRST_TRUMP, TRUMP_WIDTH),
        thermometer(count_in_lane(held), 5),
        one_hot(np.where(has_trumps, unseen_above_top + 1, 0), 6),
        one_hot(np.where(has_trumps, unseen_below_bottom + 1, 0), 6),
        thermometer(unseen_below_low, 5),
        flag(holds_lower_than_low),
        flag(holds_higher_than_high),
        flag(low & hands.trick != 0),
        flag(low & hands.pick(scoring.cards_for_low(hands), known.camp) != 0),
        flag(high & hands.trick != 0),
        flag(high & taken != 0),
        thermometer(count_in_lane(played >> FIRST_TRUMP) - 1, 8),
    ]


def _progress_features(hands: HandBatch, known: _Knowledge) -> list[BitField]:
    """Encode how the hand stands: the pips, the tricks left, and what the bidders still need."""
    rules = hands.rules
    bidders = hands.camp_of(hands.bidder)
    points = scoring.card_points(hands)
    bidders_points = hands.pick(points, bidders)
    defenders_points = points.sum(axis=0) - bidders_points
    goal = np.minimum(hands.high_bid, rules.total_points)
    points_to_spare = rules.total_points - goal - defenders_points
    is_smudge_or_moon = hands.high_bid > rules.total_points
    bidders_lost_a_trick = hands.taken.sum(axis=0) != hands.pick(hands.taken, bidders)
    return [
        thresholds(known.pip_lead, _PIP_LEAD_EDGES),
        thresholds(-known.pip_lead, _PIP_LEAD_EDGES),
        thresholds(bits.pips(known.held), (2, 5, 10, 14, 20)),
        one_hot(hands.tricks_left - 1, 9),
        flag(hands.bidder == hands.turn),
        flag(bidders == known.camp),
        flag(is_smudge_or_moon),
        flag(bidders_lost_a_trick),
        thermometer(bid_size(rules, hands.high_bid) - 1, 6),
        thermometer(goal - bidders_points, 7),
        one_hot(points_to_spare + 1, 7),
        one_hot(rules.players - 1 - hands.bidder, 4),  # How far before the dealer the bidder sat.
    ]


def _game_point_features(hands: HandBatch, known: _Knowledge) -> list[BitField]:
    """Encode the lead in pips if this trick is won and if it is lost, and the unseen plain tens."""
    at_stake = bits.pips(hands.trick)
    unseen_tens = (known.unseen >> (PLAIN_STARTS + RANKS.index("T"))) & 1
    return [
        thresholds(_LEAD_OFFSET + known.pip_lead + at_stake, _OFFSET_LEAD_EDGES),
        thresholds(_LEAD_OFFSET + known.pip_lead - at_stake, _OFFSET_LEAD_EDGES),
        thermometer(np.sum(unseen_tens, axis=0), 3),
    ]


def _called_card_features(hands: HandBatch, known: _Knowledge) -> list[BitField]:
    """Encode the called card, for as long as it may yet fall on the first trick."""
    if hands.rules.partner != "called":
        return []
    is_first_trick = hands.step < hands.rules.players
    awaited = hands.called & ((known.held | known.unseen) * is_first_trick)
    higher_trumps = known.slots.deck & -(awaited << 1)
    pitcher_is_alone = (hands.partner == NOBODY) & (awaited == 0)
    # A single card's mask is greater than another mask if the card is above all of its cards.
    return [
        flag(hands.phase == "call"),
        flag(awaited != 0),
        flag(awaited > hands.best_card),
        flag(awaited > (known.unseen & ~awaited)),
        flag(awaited > known.held),
        thermometer(known.slots.worth(awaited), 3),
        thermometer(bits.count(higher_trumps), 3),
        flag(pitcher_is_alone),
    ]


def _other_seat_words(hands: HandBatch, known: _Knowledge) -> Ints:
    """Encode what each other seat has played, bid and shown. Shape: (seats - 1, hands)."""
    rules = hands.rules
    seats = other_seats(hands)
    voids = hands.pick(hands.voids, seats)
    played = hands.pick(hands.played, seats)
    their_tells = hands.pick(hands.tells, seats)
    in_own_camp = rules.partner == "called" and hands.camp_of(seats) == known.camp
    fields: list[BitField] = [
        (played >> FIRST_TRUMP, TRUMP_WIDTH),
        flag((voids >> FIRST_TRUMP) & 1),
        *(flag((voids >> start) & 1) for start in known.lane_starts),
        (hands.pick(hands.ducked, seats), 2),
        flag(seats == hands.bidder),
        flag(played & hands.best_card != 0),  # The seat is winning this trick.
        flag(played & hands.trick & TRUMPS != 0),  # The seat has played a trump to it.
        thermometer(bid_size(rules, hands.pick(hands.bids, seats)), 7),
        thermometer(count_in_lane(played >> FIRST_TRUMP), 4),
        thermometer(hands.pick(hands.kept_plus_one, seats), 7),
        flag(in_own_camp),
        (their_tells >> FIRST_TRUMP, tells.WIDTH),
        *(flag((their_tells >> start) & 1) for start in known.lane_starts),
    ]
    return pack(seats.shape, fields)[0]
