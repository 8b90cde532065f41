"""Turns the engine's views and actions into the simulator's hands and moves, and back."""

from collections.abc import Iterable

import numpy as np

from pitchnet.actions import Action, Bid, Call, Discard, NameTrump, Out, Pass, Play
from pitchnet.bots.neural.simulator.bits import (
    LANES,
    PLAIN_WIDTH,
    TRUMPS,
    Ints,
    bits_of,
    mask_of,
    slots_for,
)
from pitchnet.bots.neural.simulator.hands import (
    NOBODY,
    RICH_TRICK_PIPS,
    Hands,
    camp_count,
    hand_size,
    leads_trump,
    shown_void,
)
from pitchnet.bots.neural.simulator.signs import GIVEN, HEADED, LED, SIGNS
from pitchnet.cards import HIDDEN, SUITS, Card
from pitchnet.engine import Hand, View


def batch_seat(hand: Hand, seat: int) -> int:
    """The simulator's number for this seat, which counts from the dealer's left."""
    return (seat - hand.dealer - 1) % hand.rules.players


def position(view: View, suit: str | None = None) -> Hands:
    """The view as a batch of one hand, in which only this seat's cards are known.

    Where the first lead makes trumps, pass `suit` for the position just before that lead.
    """
    hand, rules = view.hand, view.rules
    suit = hand.trump or suit
    seats = rules.clockwise_from(rules.left_of(hand.dealer))
    fields = _auction_fields(hand)
    phase, step = hand.phase, _auction_step(hand) if hand.phase == "bid" else 0
    held, thrown = [0] * rules.players, [0] * rules.players
    if suit is None:
        held[batch_seat(hand, view.seat)] = mask_of(view.cards)
        if phase != "bid":
            # Only a pitcher whose lead makes trumps can have discarded by now, for a kitty.
            fields |= _exchange_fields(hand)
            thrown[batch_seat(hand, view.seat)] = mask_of(view.discarded)
            phase, step = "trump", int(isinstance(hand.actions[-1][1], Discard))
    else:
        slot = slots_for(rules).of_card[SUITS.index(suit)]
        held[batch_seat(hand, view.seat)] = mask_of(slot[card] for card in view.cards)
        thrown[batch_seat(hand, view.seat)] = mask_of(slot[card] for card in view.discarded)
        fields |= _exchange_fields(hand) | _play_fields(hand, slot) | {"suit": SUITS.index(suit)}
        step = len(hand.tricks) * rules.players + _turns_in_trick(hand)
        if phase == "discard":
            step = sum(isinstance(action, Discard) for _, action in hand.actions)
    fields |= {"turn": batch_seat(hand, hand.turn), "held": held, "thrown": thrown}
    fields["hands_played"] = view.hands_played
    scores = _column(view.scores[rules.side_of(seat)] for seat in seats[: rules.sides])
    blank = Hands.start(rules, scores, _column(held), _column([0]))
    arrays = {name: getattr(blank, name) for name in Hands.__struct_fields__[3:]}
    arrays |= {name: np.array(value, np.int64)[..., None] for name, value in fields.items()}
    return Hands(rules, phase, step, **arrays)


def _column(values: Iterable[int]) -> Ints:
    return np.array(list(values), np.int64)[:, None]


def _auction_step(hand: Hand) -> int:
    later_round = len(hand.actions) >= hand.rules.players
    return batch_seat(hand, hand.turn) + hand.rules.players * later_round


def _auction_fields(hand: Hand) -> dict[str, int | list[int]]:
    calls, passed = [0] * hand.rules.players, [0] * hand.rules.players
    for seat, action in hand.actions:
        if isinstance(action, Bid):
            calls[batch_seat(hand, seat)] = action.value
        elif isinstance(action, Pass):
            passed[batch_seat(hand, seat)] = 1
    bidder = 0 if hand.auction.bidder is None else batch_seat(hand, hand.pitcher)
    return {"calls": calls, "passed": passed, "high": hand.auction.high or 0, "bidder": bidder}


def _exchange_fields(hand: Hand) -> dict[str, int | list[int]]:
    rules = hand.rules
    kept = [0] * rules.players
    for seat, action in hand.actions:
        if isinstance(action, Discard):
            count = rules.deal - len(action.cards) if draws(hand, seat) else hand_size(rules)
            kept[batch_seat(hand, seat)] = count + 1
    return {"kept": kept}


def draws(hand: Hand, seat: int) -> bool:
    """Whether this seat is dealt new cards after its discard."""
    return hand.rules.exchange == "draw" or (hand.rules.refills and seat != hand.last_to_discard)


def _turns_in_trick(hand: Hand) -> int:
    """The turns gone in this trick, with those of seats that are out."""
    if hand.phase != "play":
        return 0
    leader = hand.tricks[-1].winner if hand.tricks else hand.pitcher
    return (hand.turn - leader) % hand.rules.players


def _play_fields(hand: Hand, slot: dict[Card, int]) -> dict[str, int | list[int]]:
    rules = hand.rules
    played, voids, ducked, signs = ([0] * rules.players for _ in range(4))
    taken, taker, trick, led, best = [0] * camp_count(rules), 0, 0, 0, 0
    pitcher, partner = batch_seat(hand, hand.pitcher), NOBODY

    def camp(at: int) -> int:
        return at not in (pitcher, partner) if rules.partner == "called" else at % rules.sides

    for number, plays in enumerate((*(trick.plays for trick in hand.tricks), hand.trick)):
        trick = led = best = pips = 0
        heading = HIDDEN
        for seat, card in plays:
            at, bit = batch_seat(hand, seat), 1 << slot[card]
            leading = not trick
            first = leading and number == 0
            led = led or LANES[min(slot[card] // PLAIN_WIDTH, 3)]
            if leading or hand.trumps.beats(card, heading):
                heading, best, taker = card, bit, at
            trick, pips = trick | bit, pips + card.pips
            played[at] |= bit
            voids[at] |= shown_void(rules, bit, led, first and leads_trump(rules))
            if card == hand.called and at != pitcher:
                partner = at
            lost = camp(taker) != camp(at)
            if lost and not best & TRUMPS:
                ducked[at] |= 3 if pips >= RICH_TRICK_PIPS else 1
            if not first and rules.follow != "trumps-only":
                moment = LED if leading else HEADED if best == bit else GIVEN + lost
                signs[at] |= int(SIGNS[moment, slot[card]])
        if number < len(hand.tricks):
            taken[camp(taker)] |= trick
    for seat in hand.out:
        voids[batch_seat(hand, seat)] |= TRUMPS
    return {
        "played": played, "voids": voids, "ducked": ducked, "signs": signs, "taken": taken,
        "trick": trick, "led": led, "best": best, "taker": taker,
        "called": 0 if hand.called is None else 1 << slot[hand.called], "partner": partner,
    }  # fmt: skip


def to_move(hands: Hands, action: Action) -> int:
    """An action as the simulator takes it. Every hand of the batch must have the same trumps."""
    slot = slots_for(hands.rules).of_card[int(hands.suit[0])]
    match action:
        case Bid(value):
            return value
        case NameTrump(suit):
            return SUITS.index(suit)
        case Discard(cards):
            return mask_of(slot[card] for card in cards)
        case Play(card) | Call(card):
            return SUITS.index(card.suit) if hands.phase == "trump" else 1 << slot[card]
    return 0


def to_action(hands: Hands, move: int) -> Action:
    if hands.phase == "bid":
        return Bid(move) if move else Pass()
    if hands.phase == "trump":
        return NameTrump(SUITS[move])
    card_at = slots_for(hands.rules).card_at[int(hands.suit[0])]
    cards = tuple(card_at[slot] for slot in bits_of(move))
    if hands.phase == "discard":
        return Discard(cards)
    if hands.phase == "call":
        return Call(cards[0])
    return Play(cards[0]) if cards else Out()
