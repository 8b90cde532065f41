"""What must hold in any hand under any workable rules."""

import random

import msgspec
import pytest

from pitchnet.actions import MOON, Bid, Call, Discard, Misdeal, NameTrump, Out, Pass, Play
from pitchnet.cards import HIDDEN, SUITS, Card
from pitchnet.errors import IllegalActionError
from pitchnet.rules import POINTS, PRESETS
from pitchnet.rules.labels import OPTIONS
from tests.support.hands import on_turn
from tests.support.rules import random_hand, random_rules


@pytest.fixture(scope="module")
def hands():
    rng = random.Random(3)
    every = [*PRESETS.values(), *(random_rules(rng) for _ in range(200))]
    return [(rules, *random_hand(rules, rng.randrange(rules.players), rng)) for rules in every]


def test_the_sample_holds_every_choice_of_every_option(hands):
    mixed = [rules for rules, _, _ in hands[len(PRESETS) :]]
    for name, option in OPTIONS.items():
        assert {getattr(rules, name) for rules in mixed} >= set(option.choices), name
    assert {rules.players for rules in mixed} == {2, 3, 4, 5, 6}
    assert {name for rules in mixed for name in rules.points} == set(POINTS)


def test_cards_are_conserved(hands):
    for rules, _, states in hands:
        deck = sorted(rules.deck)
        for state in states:
            piles = (*state.layout.held, state.layout.stock, *state.discarded, state.hand.played)
            assert sorted(card for pile in piles for card in pile) == deck
            assert state.hand.counts == tuple(map(len, state.layout.held))
            assert state.hand.stock == len(state.layout.stock)


def test_a_legal_action_always_exists_for_one_seat_alone(hands):
    for rules, _, states in hands:
        for state in states[:-1]:
            able = [seat for seat in range(rules.players) if state.view(seat, ()).legal]
            assert able == [state.hand.turn]


def test_every_hand_ends_with_all_that_can_be_played_played(hands):
    for rules, transcript, states in hands:
        end = states[-1]
        assert len(transcript.actions) <= len(rules.bids) + 2 + rules.players * (rules.deal + 3)
        assert not end.hand.trick
        if end.hand.auction.bidder is not None:
            left = [card for held in end.layout.held for card in held]
            assert not [c for c in left if rules.follow != "trumps-only" or c in end.hand.trumps]


def test_an_action_is_accepted_exactly_if_it_is_listed_as_legal(hands):
    rng = random.Random(4)
    words = [Pass(), Misdeal(), Out(), Bid(MOON), *map(Bid, range(38)), *map(NameTrump, SUITS)]
    for _, _, states in hands:
        for state in rng.choices(states, k=3):
            view = on_turn(state)
            calls = (
                map(Call, map(Card, range(54))) if view.hand.phase == "call" else [Call(Card(0))]
            )
            plays = map(Play, (*view.cards, Card(rng.randrange(54))))
            accepted = {action for action in (*words, *calls, *plays) if accepts(state, action)}
            assert accepted == set(view.legal) - {Discard()}


def accepts(state, action):
    try:
        state.after(action)
    except IllegalActionError:
        return False
    return True


def cards_in(value):
    """Every card anywhere inside a value."""
    if isinstance(value, Card):
        return {value}
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.astuple(value)
    elif isinstance(value, Play | Call | Discard):
        value = [getattr(value, slot) for slot in value.__slots__]
    if isinstance(value, tuple | list | frozenset):
        return set().union(*map(cards_in, value))
    assert value is None or isinstance(value, int | str | Pass | Bid | Misdeal | NameTrump | Out)
    return set()


def test_no_view_holds_a_card_that_its_seat_may_not_know(hands):
    rng = random.Random(5)
    for rules, _, states in hands:
        for state in rng.choices(states, k=3):
            seat = rng.randrange(rules.players)
            known = {*state.layout.held[seat], *state.discarded[seat], *state.hand.played}
            known |= {state.hand.called} - {None}
            assert cards_in(state.view(seat, ())) - {HIDDEN} == known


def test_the_camps_divide_the_seats_and_are_known_after_one_trick(hands):
    for rules, _, states in hands:
        end = states[-1].hand
        if end.auction.bidder is None:
            continue
        seats = sorted(seat for camp in end.camps for seat in end.seats_with(camp))
        assert seats == list(range(rules.players))
        for state in states:
            assert state.hand.camps_known or not state.hand.tricks
            for seat in seats:
                partners = state.view(seat, ()).partners
                if state.hand.camps_known:
                    assert partners == end.seats_with(seat)[1:]
                assert set(partners) <= set(end.seats_with(seat))
