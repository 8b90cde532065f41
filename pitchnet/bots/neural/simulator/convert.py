"""Converts the engine's views and actions to the simulator's batches and moves, and back.

The engine has one hand, with cards as objects and seats numbered as at the table. The simulator
has arrays of hands, with cards as bit masks, moves as integers, and the dealer as the last seat.
"""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from msgspec.structs import replace

from pitchnet.actions import Action, Bid, Call, Discard, NameTrump, Out, Pass, Play
from pitchnet.bots.neural.arrays import Ints
from pitchnet.bots.neural.simulator import tells
from pitchnet.bots.neural.simulator.bits import LANE_OF_SLOT, TRUMPS, bits_of, mask_of
from pitchnet.bots.neural.simulator.hands import (
    DUCKED,
    DUCKED_RICH,
    NOBODY,
    RICH_TRICK_PIPS,
    HandBatch,
    camp_count,
    hand_size,
    must_open_with_trump,
    shown_void,
)
from pitchnet.bots.neural.simulator.slots import slots_for
from pitchnet.cards import HIDDEN, SUITS, Card
from pitchnet.engine import Hand, View

_Fields: TypeAlias = dict[str, int | list[int]]
"""Arrays of a `HandBatch` by name, for one hand: a number, or a list by seat or camp."""


def batch_seat(hand: Hand, seat: int) -> int:
    """Return the simulator's number for this seat, which counts from the dealer's left."""
    return (seat - hand.dealer - 1) % hand.rules.players


def to_batch(view: View, suit: str | None = None) -> HandBatch:
    """Convert a view to a batch of one hand, in which the other seats hold no cards.

    Where the first lead makes trumps, pass `suit` for the position just before that lead.
    """
    hand = view.hand
    rules = view.rules
    suit = hand.trump or suit
    phase = hand.phase
    fields = _auction_fields(hand) | _exchange_fields(hand)
    if suit is not None:
        slot_of = slots_for(rules).of_card[SUITS.index(suit)]
        held = mask_of(slot_of[card] for card in view.cards)
        discarded = mask_of(slot_of[card] for card in view.discarded)
        fields |= _play_fields(hand, slot_of)
        fields["trump_suit"] = SUITS.index(suit)
        step = _step_after_trump(hand)
    elif phase == "bid":
        held = mask_of(view.cards)
        discarded = 0
        step = _auction_step(hand)
    else:
        held = mask_of(view.cards)
        # Only a pitcher whose lead makes trumps can have discarded by now, for a kitty.
        discarded = mask_of(view.discarded)
        _, last_action = hand.actions[-1]
        phase = "trump"
        step = 1 if isinstance(last_action, Discard) else 0

    seats = rules.clockwise_from(rules.left_of(hand.dealer))
    fields["turn"] = batch_seat(hand, hand.turn)
    fields["hands_played"] = view.hands_played
    fields["discarded"] = [discarded if seat == view.seat else 0 for seat in seats]
    dealt = HandBatch.start(
        rules,
        scores=_column(view.scores[rules.side_of(seat)] for seat in seats[: rules.sides]),
        held=_column(held if seat == view.seat else 0 for seat in seats),
        stock=_column([0]),
    )
    arrays = {name: np.array(value, np.int64)[..., None] for name, value in fields.items()}
    return replace(dealt, phase=phase, step=step, **arrays)


def to_move(hands: HandBatch, action: Action) -> int:
    """Convert an action to the simulator's move. Every hand must have the same trump suit."""
    slot_of = slots_for(hands.rules).of_card[int(hands.trump_suit[0])]
    match action:
        case Bid(value):
            return value
        case NameTrump(suit):
            return SUITS.index(suit)
        case Discard(cards):
            return mask_of(slot_of[card] for card in cards)
        case Play(card) | Call(card):
            # A lead that makes trumps is two moves here, and the first names the suit.
            return SUITS.index(card.suit) if hands.phase == "trump" else 1 << slot_of[card]
    return 0


def to_action(hands: HandBatch, move: int) -> Action:
    """Convert the simulator's move to an action. Every hand must have the same trump suit."""
    if hands.phase == "bid":
        return Bid(move) if move else Pass()
    if hands.phase == "trump":
        return NameTrump(SUITS[move])
    card_at = slots_for(hands.rules).card_at[int(hands.trump_suit[0])]
    cards = tuple(card_at[slot] for slot in bits_of(move))
    if hands.phase == "discard":
        return Discard(cards)
    if hands.phase == "call":
        return Call(cards[0])
    return Play(cards[0]) if cards else Out()


def draws_after_discard(hand: Hand, seat: int) -> bool:
    """Check whether this seat, by the engine's number, is dealt new cards after its discard."""
    return hand.rules.exchange == "draw" or (hand.rules.refills and seat != hand.last_to_discard)


def _column(values: Iterable[int]) -> Ints:
    return np.array(list(values), np.int64)[:, None]


def _auction_step(hand: Hand) -> int:
    """Return `HandBatch.step` while bidding. Every round after the first counts as the second."""
    players = hand.rules.players
    step = batch_seat(hand, hand.turn)
    return step + players if len(hand.actions) >= players else step


def _step_after_trump(hand: Hand) -> int:
    """Return `HandBatch.step` once trump is known. Seats that are out count as taking turns."""
    players = hand.rules.players
    if hand.phase == "discard":
        return sum(isinstance(action, Discard) for _, action in hand.actions)
    step = len(hand.tricks) * players
    if hand.phase == "play":
        leader = hand.tricks[-1].winner if hand.tricks else hand.pitcher
        step += (hand.turn - leader) % players
    return step


def _auction_fields(hand: Hand) -> _Fields:
    bids = [0] * hand.rules.players
    passed = [0] * hand.rules.players
    for seat, action in hand.actions:
        if isinstance(action, Bid):
            bids[batch_seat(hand, seat)] = action.value
        elif isinstance(action, Pass):
            passed[batch_seat(hand, seat)] = 1
    bidder = 0 if hand.auction.bidder is None else batch_seat(hand, hand.pitcher)
    return {"bids": bids, "passed": passed, "high_bid": hand.auction.high or 0, "bidder": bidder}


def _exchange_fields(hand: Hand) -> _Fields:
    rules = hand.rules
    kept_plus_one = [0] * rules.players
    for seat, action in hand.actions:
        if not isinstance(action, Discard):
            continue
        if draws_after_discard(hand, seat):
            kept = rules.deal - len(action.cards)
        else:
            kept = hand_size(rules)
        kept_plus_one[batch_seat(hand, seat)] = kept + 1
    return {"kept_plus_one": kept_plus_one}


def _play_fields(hand: Hand, slot_of: dict[Card, int]) -> _Fields:
    """Replay the tricks, and return what `HandBatch.after` would have recorded of them."""
    rules = hand.rules
    played = [0] * rules.players
    voids = [0] * rules.players
    ducked = [0] * rules.players
    seat_tells = [0] * rules.players
    taken = [0] * camp_count(rules)
    taker = trick = led_lane = best_bit = 0
    pitcher = batch_seat(hand, hand.pitcher)
    partner = NOBODY

    def camp_of(seat: int) -> int:
        if rules.partner == "called":
            return 0 if seat in (pitcher, partner) else 1
        return seat % rules.sides

    tricks = [*(finished.plays for finished in hand.tricks), hand.trick]
    for number, plays in enumerate(tricks):
        trick = led_lane = best_bit = pips = 0
        best_card = HIDDEN
        for engine_seat, card in plays:
            seat = batch_seat(hand, engine_seat)
            slot = slot_of[card]
            bit = 1 << slot
            leads = not trick
            opens_play = leads and number == 0
            wins = leads or hand.trumps.beats(card, best_card)
            if leads:
                led_lane = LANE_OF_SLOT[slot]
            if wins:
                best_card = card
                best_bit = bit
                taker = seat
            trick |= bit
            pips += card.pips
            played[seat] |= bit
            must_be_trump = opens_play and must_open_with_trump(rules)
            voids[seat] |= shown_void(rules, bit, led_lane, must_be_trump)
            if card == hand.called and seat != pitcher:
                partner = seat
            lost = camp_of(taker) != camp_of(seat)
            if lost and not best_bit & TRUMPS:
                ducked[seat] |= DUCKED_RICH if pips >= RICH_TRICK_PIPS else DUCKED
            if not opens_play and rules.follow != "trumps-only":
                seat_tells[seat] |= int(tells.TELLS[_moment(leads, wins, lost), slot])
        if number < len(hand.tricks):
            taken[camp_of(taker)] |= trick
    for engine_seat in hand.out:
        voids[batch_seat(hand, engine_seat)] |= TRUMPS
    return {
        "played": played,
        "voids": voids,
        "ducked": ducked,
        "tells": seat_tells,
        "taken": taken,
        "trick": trick,
        "led_lane": led_lane,
        "best_card": best_bit,
        "taker": taker,
        "called": 0 if hand.called is None else 1 << slot_of[hand.called],
        "partner": partner,
    }


def _moment(leads: bool, wins: bool, lost: bool) -> int:
    if leads:
        return tells.LED
    if wins:
        return tells.OVERTOOK
    return tells.LOST if lost else tells.GIVEN
