"""Who takes each point, what a hand scores, and who wins the game."""

import pytest

from pitchnet.engine import Game
from tests.support.hands import after, dealt, scored


def one_trick(preset, bid, trick, scores=None, **options):
    """Seat 0 pitches, and each seat holds one card."""
    state = dealt(preset, *trick.split(), **options)
    passes = ", pass" * (state.hand.rules.players - 1)
    named = f"trump {trick[1]}," if state.hand.rules.trump == "named" else ""
    return scored(after(state, f"bid {bid}{passes}, {named} {trick}"), scores)


def sides(result):
    return {name: award.side for name, award in result.awards.items()}


def test_a_lone_jack_is_high_low_and_jack():
    result = one_trick("family", 2, "JS 2D 3D 4D")
    assert sides(result) == {"high": 0, "low": 0, "jack": 0, "game": 0}
    assert result.scores == (4, 0)


def test_an_unplayed_jack_and_no_pips_go_to_nobody():
    result = one_trick("family", 3, "9S 2D 3D 4D")
    assert sides(result) == {"high": 0, "low": 0, "jack": None, "game": None}
    assert (result.made, result.scores) == (False, (-3, 0))


def test_no_pips_is_a_tie_that_the_bidder_may_take():
    assert sides(one_trick("family", 3, "9S 2D 3D 4D", game_tie="bidder"))["game"] == 0


def test_a_tie_among_defenders_goes_to_the_first_from_the_pitcher():
    state = dealt("cutthroat", "AS 3D", "2C 4D", "2S 2D", "3C AD", game_tie="bidder")
    state = after(state, "pass, pass, bid 2, pass, 2S 3C AS 2C, 3D 4D 2D AD")
    assert sides(scored(state))["game"] == 3


def test_low_may_stay_with_the_side_that_played_it():
    assert sides(one_trick("family", 2, "AS 2S 3D 4D"))["low"] == 0
    assert sides(one_trick("family", 2, "AS 2S 3D 4D", low="held"))["low"] == 1


def test_the_three_and_the_five_are_worth_their_numbers():
    points = "high, three, five, off_three, off_five"
    assert one_trick("family", 2, "5S 3S 5C 3C", points=points).scores == (17, 0)


def test_a_set_pays_every_other_side():
    assert one_trick("cutthroat", 3, "2S AS 3D 4D").scores == (-3, 6, 3, 3)


def test_a_smudge_scores_only_if_bid_and_fails_on_a_missing_point():
    assert one_trick("classic", 5, "JS 2D 3D 4D").scores == (5, 0)
    assert one_trick("classic", 4, "JS 2D 3D 4D").scores == (4, 0)
    assert one_trick("classic", 5, "AS 2D 3D 4D").scores == (-5, 5)


@pytest.mark.parametrize(
    ("trick", "before", "scores", "winner"),
    [
        ("JS 2D 3D 4D", (0, 9), (0, 9), 0),
        ("JS 2D 3D 4D", (-7, 9), (0, 9), None),
        ("JS QS 3D 4D", (11, -3), (11, -3), 1),
        ("AS 2D 3D 4D", (-7, 0), (-7, 0), 1),
    ],
)
def test_the_moon(trick, before, scores, winner):
    result = one_trick("family", "moon", trick, before, moon=True, set_bonus=True)
    assert (result.scores, result.winner) == (scores, winner)


@pytest.mark.parametrize(
    ("win", "trick", "before", "winner"),
    [
        ("bidder-first", "JS 2D 3D 4D", (8, 30, 0, 0), 0),
        ("bidder-first", "2S JS 3D 4D", (11, 8, 0, 0), 1),
        ("bidder-first", "2S JS 3D 4D", (11, 8, 12, 0), None),
        ("made-bid", "2S JS 3D 4D", (11, 8, 0, 0), None),
        ("made-bid", "2S JS 3D 4D", (30, 0, 0, 0), None),
        ("made-bid", "JS 2D 3D 4D", (8, 30, 0, 0), 0),
    ],
)
def test_who_wins(win, trick, before, winner):
    assert one_trick("family", 2, trick, before, teams=False, win=win).winner == winner


@pytest.mark.parametrize(
    ("bid", "trick", "options", "scores"),
    [
        (2, "JS 2D 3D 4D", {"pitcher_scores": "bid"}, (2, 0)),
        (2, "JS 2S 3D 4D", {"low": "held", "defenders_score": False}, (3, 0)),
        (2, "2S JS 3D 4D", {"defenders_score": False, "set_bonus": True}, (-2, 2)),
        (2, "9S 2D 3D 4D", {"points": "high, nine"}, (10, 0)),
        ("moon", "JS 2D 3D 4D", {"moon": True, "moon_worth": 3}, (3, 0)),
        ("moon", "2S JS 3D 4D", {"moon": True, "moon_worth": 7}, (-7, 4)),
        ("moon", "2S JS 3D 4D", {"moon": True, "moon_worth": 7, "set_bonus": True}, (-7, 11)),
        (2, "2S 2D 3D 4D JS 5D", {"players": 6, "team_size": 3}, (4, 0)),
    ],
)
def test_house_rules_of_scoring(bid, trick, options, scores):
    result = one_trick("family", bid, trick, **options)
    assert (result.scores, result.winner) == (scores, None)


@pytest.mark.parametrize(
    ("bid", "trick", "before", "options", "winner"),
    [
        (2, "JS 2D 3D 4D", (30, 0), {"hands": 2}, None),
        (2, "JS 2D 3D 4D", (0, 5), {"hands": 1, "target": 4, "win": "made-bid"}, 1),
        (2, "JS 2D 3D 4D", (0, 4), {"hands": 1}, None),
        ("moon", "JS 2D 3D 4D", (0, 9), {"hands": 1, "moon": True}, 0),
        ("moon", "2S JS 3D 4D", (9, 0), {"hands": 5, "moon": True}, 1),
        ("moon", "JS 2D 3D 4D", (-5, -1), {"hands": 1, "moon": True}, 0),
        ("moon", "2S JS 3D 4D", (0, 0), {"moon": True, "moon_worth": 5, "lose_at": -5}, 1),
        (2, "2S JS 3D 4D", (-3, -20), {"hands": 1, "lose_at": -5}, 1),
        (2, "2S JS 3D 4D", (-2, -20), {"lose_at": -5}, None),
        (2, "JS 2D 3D 4D", (-20, -20), {"lose_at": -5}, None),
    ],
)
def test_who_wins_with_fixed_hands_or_a_losing_score(bid, trick, before, options, winner):
    assert one_trick("family", bid, trick, before, **options).winner == winner


def test_six_players_are_three_sides():
    assert one_trick("six-player", 2, "2S 2D 3D 4D JS 5D").scores == (-2, 6, 2)


def test_the_deal_passes_left_after_a_played_hand():
    hand = one_trick("family", 2, "JS 2D 3D 4D").hand
    assert Game.start(hand.rules, 3).after(hand).dealer == 0
