# mypy: warn-return-any=False
"""What a seat knows when it calls, discards or plays.

The options are the slots, with the plain lanes sorted, and after them the styles of discard.
"""

from typing import Final

import numpy as np

from pitchnet.bots.neural.inputs.context import (
    NetworkInput,
    bid_size,
    later_rule_fields,
    other_seats,
    rule_fields,
    score_fields,
)
from pitchnet.bots.neural.inputs.discards import STYLES, calls, discards
from pitchnet.bots.neural.inputs.fields import Field, level, one_of, pack, steps
from pitchnet.bots.neural.inputs.traits import card_traits
from pitchnet.bots.neural.simulator import bits, signs, stakes
from pitchnet.bots.neural.simulator.bits import (
    FIRST_TRUMP,
    LANE,
    PLAIN_STARTS,
    PLAIN_WIDTH,
    SLOTS,
    TRUMP_WIDTH,
    TRUMPS,
    Ints,
    count_in_lane,
    slots_for,
)
from pitchnet.bots.neural.simulator.hands import Hands
from pitchnet.cards import RANKS

_EVEN: Final = 15
"""Added to a lead in pips, since `steps` takes nothing below zero."""
_LEAD_EDGES: Final = tuple(_EVEN + lead for lead in (-14, -10, -7, -4, -2, 0, 1, 3, 5, 8, 11, 15))
_SMALL_RANKS: Final = 8
_IN_BRIEF: Final = np.array(
    [
        (lane >> _SMALL_RANKS) << 4 | (1 << min(4, (lane % (1 << _SMALL_RANKS)).bit_count())) - 1
        for lane in range(LANE + 1)
    ],
    np.int64,
)


def _sorted_lanes(mine: Ints, gone: Ints, led: Ints) -> Ints:
    """Where the three plain lanes start: the suit led first, then by this seat's holding."""
    at = PLAIN_STARTS
    a, b, c = (led >> at & 1) << 32 | (mine >> at & LANE) << 19 | (gone >> at & LANE) << 6 | at
    first, last = np.maximum(np.maximum(a, b), c), np.minimum(np.minimum(a, b), c)
    return np.array([first, a + b + c - first - last, last]) & 63


def play_question(hands: Hands) -> NetworkInput:
    rules, size, mine = hands.rules, len(hands), hands.mine
    slots, camp = slots_for(rules), hands.camp_of(hands.turn)
    gone = hands.played.sum(axis=0) | hands.of(hands.thrown, hands.turn)
    starts = _sorted_lanes(mine, gone, hands.led)
    seen_in_lane = 0 if rules.follow == "trumps-only" else LANE

    def in_order(cards: Ints) -> Ints:
        a, b, c = cards >> starts & seen_in_lane
        return cards & TRUMPS | a | b << PLAIN_WIDTH | c << 2 * PLAIN_WIDTH

    unseen = slots.deck & ~(mine | gone)
    playing, pips = hands.phase == "play", bits.pips(hands.taken)
    lead = hands.of(pips, camp) - np.where(hands.camps == camp, 0, pips).max(axis=0)
    fields: list[Field] = [
        *_card_fields(ordered_mine := in_order(mine)),
        one_of(hands.step % rules.players, 5),
        later_rule_fields(rules),  # In the spare bits at the end of the first word.
        *_card_fields(ordered_gone := in_order(gone)),
        one_of(rules.players - 1 - hands.step % rules.players, 4),
        (not playing, 1),
        *_trick_fields(hands, mine, unseen, starts[0]),
        *_trump_fields(hands, mine, unseen, camp),
        *_tally_fields(hands, mine, camp, lead),
        *score_fields(hands, hands.side_of(hands.turn)),
        *_game_fields(hands, unseen, lead),
        rule_fields(rules),
        *_called_fields(hands, mine, unseen),
    ]
    words = np.concatenate([pack((size,), fields), _seat_words(hands, starts)])
    if hands.phase == "call":
        return NetworkInput(words, calls(hands), words[:0], lambda option: 1 << option)
    if not playing:
        thrown = discards(hands)
        fresh = [(thrown[style] != thrown[:style]).all(axis=0) for style in range(STYLES)]
        places = np.arange(SLOTS, SLOTS + STYLES, dtype=np.int64)[:, None]
        options = (np.array(fresh, np.int64) << places).sum(axis=0)
        return NetworkInput(
            words, options, words[:0], lambda option: hands.of(thrown, option - SLOTS)
        )
    playable = hands.playable()

    def move(option: Ints) -> Ints:
        start = hands.of(starts, np.minimum(option // PLAIN_WIDTH, 2))
        slot = np.where(option < FIRST_TRUMP, start + option % PLAIN_WIDTH, option)
        return 1 << slot & playable

    opposing = hands.camp_of(hands.seats) != camp
    voids = np.bitwise_or.reduce(hands.voids * opposing, axis=0)
    winners = in_order(mine & _better(hands))
    traits = card_traits(ordered_mine, in_order(unseen), ordered_gone, winners, in_order(voids))
    # A seat that is out has one option, which plays no card.
    return NetworkInput(words, in_order(playable) | (playable == 0), traits, move)


def _better(hands: Hands) -> Ints:
    """The slots that would head the trick; none for its leader."""
    return slots_for(hands.rules).beating(hands.best)


def _card_fields(cards: Ints) -> list[Field]:
    """Trumps and high plain cards one by one, and the small cards of each suit by number."""
    lanes = cards >> PLAIN_STARTS & LANE
    return [
        (cards >> FIRST_TRUMP, TRUMP_WIDTH),
        *((lane, PLAIN_WIDTH - 4) for lane in _IN_BRIEF.take(lanes)),
    ]


def _trick_fields(hands: Hands, mine: Ints, unseen: Ints, led_start: Ints) -> list[Field]:
    best, led, led_trump = hands.best, hands.led, hands.led == TRUMPS
    better = _better(hands)
    trumped = best & TRUMPS != 0
    ours = (best != 0) & (hands.camp_of(hands.taker) == hands.camp_of(hands.turn))
    above = np.where(trumped, (unseen & better) >> FIRST_TRUMP, 0)
    above |= (unseen & better) >> led_start & LANE
    return [
        ((mine & better) >> FIRST_TRUMP, TRUMP_WIDTH),
        (mine & better & ~TRUMPS != 0, 1),
        (hands.trick >> FIRST_TRUMP, TRUMP_WIDTH),
        (led_trump, 1),
        (trumped & ~led_trump, 1),
        (ours, 1),
        (mine & led != 0, 1),
        (mine & better != 0, 1),
        one_of(count_in_lane(above) + 1 * (best != 0), 7),
        steps(bits.pips(hands.trick), (1, 3, 5, 10, 13, 20)),
        level(slots_for(hands.rules).worth(hands.trick), 4),
    ]


def _trump_fields(hands: Hands, mine: Ints, unseen: Ints, camp: Ints) -> list[Field]:
    held, out = mine >> FIRST_TRUMP, unseen >> FIRST_TRUMP
    fallen = hands.played.sum(axis=0) & TRUMPS
    slots = slots_for(hands.rules)
    low, high = slots.low(fallen), slots.high(fallen)
    top, bottom = bits.highest(held), bits.lowest(held)
    ours = hands.of(hands.taken, camp)
    return [
        (ours >> FIRST_TRUMP, TRUMP_WIDTH),
        level(count_in_lane(held), 5),
        one_of((count_in_lane(out & -top) + 1) * (held != 0), 6),
        one_of((count_in_lane(out & bottom - 1) + 1) * (held != 0), 6),
        level(count_in_lane(out & (low >> FIRST_TRUMP) - 1), 5),
        ((held != 0) & (mine & TRUMPS & low - 1 != 0), 1),
        (top << FIRST_TRUMP > high, 1),
        (low & hands.trick != 0, 1),
        (low & hands.of(stakes.low_owners(hands), camp) != 0, 1),
        (high & hands.trick != 0, 1),
        (high & ours != 0, 1),
        level(count_in_lane(fallen >> FIRST_TRUMP) - 1, 8),
    ]


def _tally_fields(hands: Hands, mine: Ints, camp: Ints, lead: Ints) -> list[Field]:
    rules, bidders = hands.rules, hands.camp_of(hands.bidder)
    points = stakes.card_points(hands)
    won = hands.of(points, bidders)
    goal = np.minimum(hands.high, rules.total_points)
    to_spare = rules.total_points - goal - (points.sum(axis=0) - won)
    edges = (1, 2, 4, 6, 8, 10, 12, 15, 20, 28)
    return [
        steps(lead, edges),
        steps(-lead, edges),
        steps(bits.pips(mine), (2, 5, 10, 14, 20)),
        one_of(hands.tricks_left - 1, 9),
        (hands.bidder == hands.turn, 1),
        (bidders == camp, 1),
        (hands.high > rules.total_points, 1),
        (hands.taken.sum(axis=0) != hands.of(hands.taken, bidders), 1),
        level(bid_size(rules, hands.high) - 1, 6),
        level(goal - won, 7),
        one_of(to_spare + 1, 7),
        one_of(rules.players - 1 - hands.bidder, 4),
    ]


def _game_fields(hands: Hands, unseen: Ints, lead: Ints) -> list[Field]:
    """The lead in pips if this trick is won and if it is lost, and the tens that are still out."""
    at_stake = bits.pips(hands.trick)
    return [
        steps(_EVEN + lead + at_stake, _LEAD_EDGES),
        steps(_EVEN + lead - at_stake, _LEAD_EDGES),
        level(np.sum(unseen >> PLAIN_STARTS + RANKS.index("T") & 1, axis=0), 3),
    ]


def _called_fields(hands: Hands, mine: Ints, unseen: Ints) -> list[Field]:
    """The called card, for as long as it is yet to fall."""
    if hands.rules.partner != "called":
        return []
    slots, first_trick = slots_for(hands.rules), hands.step < hands.rules.players
    due = hands.called & (mine | unseen) * first_trick
    return [
        (hands.phase == "call", 1),
        (due != 0, 1),
        (due > hands.best, 1),
        (due > unseen & ~due, 1),
        (due > mine, 1),
        level(slots.worth(due), 3),
        level(bits.count(slots.deck & -(due << 1)), 3),
        ((hands.partner < 0) & (due == 0), 1),
    ]


def _seat_words(hands: Hands, starts: Ints) -> Ints:
    """One word for each other seat: what it has played, bid and shown."""
    rules, seats = hands.rules, other_seats(hands)
    voids, played = hands.of(hands.voids, seats), hands.of(hands.played, seats)
    fields: list[Field] = [
        (played >> FIRST_TRUMP, TRUMP_WIDTH),
        (voids >> FIRST_TRUMP & 1, 1),
        *((voids >> start & 1, 1) for start in starts),
        (hands.of(hands.ducked, seats), 2),
        (seats == hands.bidder, 1),
        (played & hands.best != 0, 1),
        (played & hands.trick & TRUMPS != 0, 1),
        level(bid_size(rules, hands.of(hands.calls, seats)), 7),
        level(count_in_lane(played >> FIRST_TRUMP), 4),
        level(hands.of(hands.kept, seats), 7),
    ]
    called = rules.partner == "called"
    fields.append((called and hands.camp_of(seats) == hands.camp_of(hands.turn), 1))
    shown = hands.of(hands.signs, seats)
    fields += [(shown >> FIRST_TRUMP, signs.WIDTH), *((shown >> start & 1, 1) for start in starts)]
    return pack(seats.shape, fields)[0]
