"""Hands in which the pitcher calls a card to find a partner."""

import pytest

from pitchnet.errors import IllegalActionError
from tests.support.hands import after, cards, dealt, legal, on_turn, scored

CALLED = {"partner": "called", "teams": False, "trump": "named"}


def called(card, *held, bid=2, preset="family", **options):
    """Seat 0 pitches in spades, and calls this card."""
    state = dealt(preset, *held, **CALLED | options)
    passes = ", pass" * (state.hand.rules.players - 1)
    return after(state, f"bid {bid}{passes}, trump S, call {card}")


def test_any_trump_of_the_deck_may_be_called_and_nothing_else():
    state = dealt("six-point", "AS", ranks="JA", **CALLED)
    state = after(state, "bid 2, pass, pass, pass, trump S")
    assert legal(state) == "call AS, call HJ, call JC, call JS"
    for card in ("AC", "KS", "LJ"):
        with pytest.raises(IllegalActionError, match="You must call a trump"):
            after(state, f"call {card}")


def test_the_holder_plays_the_called_card_whatever_was_led():
    state = called("2S", "AH KS", "2S 3H", first_lead="any", follow="suit")
    assert legal(after(state, "AH")) == "2S"
    with pytest.raises(IllegalActionError, match="You must play the called card: 2♠"):
        after(state, "AH 3H")


def test_the_holder_plays_it_even_if_the_pitcher_is_out():
    state = after(called("2S", "AH KH", "AS 2S", follow="trumps-only"), "out")
    assert legal(state) == "2S"
    assert after(state, "2S").hand.partner == 1


def test_a_pitcher_who_holds_it_leads_it_and_plays_alone():
    state = called("2S", "AS 2S")
    assert legal(state) == "2S"
    hand = after(state, "2S").hand
    assert (hand.camps_known, hand.partner, hand.seats_with(1)) == (True, None, [1, 2, 3])


def test_only_the_holder_knows_its_partner_until_the_card_is_played():
    state = after(called("KS", "AS", "2D", "KS", "3D"), "AS 2D")
    assert [state.view(seat, ()).partners for seat in range(4)] == [[], [], [0], []]
    state = after(state, "KS")
    assert [state.view(seat, ()).partners for seat in range(4)] == [[2], [3], [0], [1]]


def test_whoever_draws_the_called_card_is_the_partner():
    state = called("KS", "AS", "2D", "3D", "4D", stock="KS", exchange="draw")
    assert after(state, "discard, discard, discard 3D, discard, AS 2D KS").hand.partner == 2


@pytest.mark.parametrize("options", [{"exchange": "draw"}, {"kitty": 1}, {"exchange": "discard"}])
def test_the_called_card_is_never_discarded(options):
    held = "2S 3D 4D 5D 6D 7D" + (" 8D" if options.get("exchange") == "discard" else "")
    state = called("2S", held, **options)
    assert set(on_turn(state).discard_choice.may) == set(on_turn(state).cards) - set(cards("2S"))
    with pytest.raises(IllegalActionError, match="You must keep 2♠, the called card"):
        after(state, "discard 2S")


def test_a_point_trump_may_go_while_a_small_called_trump_is_kept():
    points = "high, low, jack, ten, five, three"
    state = called("4S", "AS 2S JS TS 5S 3S 4S", points=points, exchange="trim")
    assert on_turn(state).discard_choice.may == cards("AS 2S JS TS 5S 3S")


def test_each_seat_scores_as_its_camp():
    made = after(called("JS", "2S", "JS", "3S", "4D", low="held", bid=4), "2S JS 3S 4D")
    assert scored(made).scores == (4, 4, 0, 0)
    result = scored(after(called("JS", "2S", "JS", "3D", "AS", set_bonus=True), "2S JS 3D AS"))
    assert result.scores == (-2, -2, 6, 6)
    assert {award.side for award in result.awards.values()} == {2}


def test_a_smudge_counts_the_tricks_of_the_camp():
    state = called("AS", "JS 2S", "AS 2D", "3D 4D", "5D 6D", bid=5, smudge=True)
    assert scored(after(state, "JS AS 3D 5D, 2D 4D 6D 2S")).scores == (5, 5, 0, 0)


def test_a_tie_for_game_favours_the_camp_of_the_pitcher():
    state = after(called("3S", "2S", "4S", "3S", "4D", game_tie="bidder"), "2S 4S 3S 4D")
    assert scored(state).awards["game"].side == 0


@pytest.mark.parametrize(
    ("before", "win", "winner"),
    [
        ((8, 20, 30, 0), "bidder-first", 0),
        ((7, 8, 30, 0), "made-bid", 1),
        ((7, 7, 30, 0), "bidder-first", 2),
        ((7, 7, 30, 30), "bidder-first", None),
        ((7, 7, 30, 0), "made-bid", None),
    ],
)
def test_the_pitcher_goes_out_first_and_then_the_partner(before, win, winner):
    state = after(called("JS", "2S", "JS", "3D", "4D", win=win), "2S JS 3D 4D")
    assert scored(state, before).winner == winner
