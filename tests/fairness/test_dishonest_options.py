"""Cheats at a misdeal, a kitty, a robbed pack and a called card."""

import pytest
from msgspec.structs import replace

from pitchnet.actions import Play
from pitchnet.deal.bodies import Act, Drop
from tests.support.cheats import TINY, cheating, with_cards
from tests.support.lies import (
    BASE,
    REFILL,
    SHARE,
    assert_named_in_its_hand,
    play_out,
    share_of,
)
from tests.support.tables import TableGroup

CALLED = replace(TINY, ranks="JQ", deal=2, teams=False, trump="named", partner="called")


@with_cards
def false_misdeal(view, deal):
    return view.hand.phase == "bid" and Act("misdeal")


@with_cards
def withhold(view, deal):
    if view.hand.phase != "play" or view.hand.tricks or view.hand.called not in view.cards:
        return None
    if view.rules.follow == "trumps-only":
        return Act("out")
    return Act(str(Play(next(card for card in view.cards if card != view.hand.called))))


@with_cards
def bury(view, deal):
    if view.hand.phase != "discard" or view.hand.called not in view.cards:
        return None
    return Drop(tuple(sorted(deal.layout.held[view.seat])))


@with_cards
def keep_plain_cards(view, deal):
    """Discards the right number, but with a trump among them."""
    if view.hand.phase != "discard" or not view.hand.trumps.among(view.cards):
        return None
    positions = dict(zip(view.cards, deal.layout.held[view.seat], strict=True))
    best_first = sorted(view.cards, key=view.hand.trumps.power, reverse=True)
    return Drop(tuple(sorted(map(positions.get, best_first[: view.discard_choice.least]))))


def test_a_false_misdeal(seat, host):
    tables = play_out(cheating({seat: false_misdeal}, replace(TINY, misdeal=True), host=host))
    assert_named_in_its_hand(tables, seat, "claimed a misdeal with cards that were too good")


def test_a_true_misdeal_passes_the_audit_and_the_same_seat_deals_again():
    tables = TableGroup(replace(TINY, ranks="89", points=("high", "low"), misdeal=True))
    dealer = tables[0].snapshot.hand.dealer
    tables.move(lambda view, rng: view.legal[-1])
    snapshot = tables[0].snapshot
    assert (snapshot.ending, snapshot.deal_number, snapshot.hand.dealer) == (None, 1, dealer)
    assert [str(action) for action in snapshot.past[0].transcript.actions] == ["misdeal"]


@pytest.mark.parametrize(
    ("lie", "options", "accusation"),
    [
        (withhold, {}, "when bound to play the called card"),
        (withhold, {"follow": "trumps-only"}, "said out while holding the called card"),
        (bury, {"ranks": "JQKA", "exchange": "draw"}, "discarded the called card"),
    ],
)
def test_a_called_card_that_is_withheld(lie, options, accusation, seat):
    tables = play_out(cheating({seat: lie}, replace(CALLED, **options), seed=seat))
    assert_named_in_its_hand(tables, seat, accusation)


@pytest.mark.parametrize("exchange", ["trim", "rob"])
@pytest.mark.parametrize("seat", [0, 1])
def test_a_trump_discarded_before_a_plain_card(exchange, seat):
    rules = replace(REFILL, deal=7, exchange=exchange, target=50)
    tables = play_out(cheating({seat: keep_plain_cards}, rules))
    assert_named_in_its_hand(tables, seat, "a discard that the rules forbid")


@pytest.mark.parametrize(
    "rules", [replace(TINY, players=2, teams=False, kitty=1), replace(REFILL, exchange="rob")]
)
@pytest.mark.parametrize("seat", [0, 1])
def test_a_false_share_of_the_kitty_or_the_pack(rules, seat):
    def lie(deal, *rest):
        return bool(deal.shares) and share_of(BASE)(deal, *rest)

    assert_named_in_its_hand(play_out(cheating({seat: lie}, rules)), seat, SHARE)
