"""Pairing, for any number of entrants and whatever the results."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pitchnet_lobby.club.events.pairing import Draw, league_rounds, mixer_round, swiss_round
from tests.support.pairing import check_seats, meetings, mixer, partnerships, swiss


def test_every_size_of_mixer_and_league_seats_all_once_and_repeats_nobody():
    for count in range(4, 65):
        draws = mixer(count, 3, seed=count)
        check_seats(draws, count, 4)
        assert set(partnerships(draws).values()) == {1}
        draws = league_rounds(range(count))
        check_seats(draws, count, 2)
        assert meetings(draws) == Counter(map(frozenset, combinations(range(count), 2)))


@settings(max_examples=12)
@given(st.integers(4, 64), st.integers(1, 8), st.integers(0, 1000))
@example(13, 13, 0)
@example(6, 6, 0)
def test_a_mixer_gives_new_partners(count, rounds, seed):
    draws = mixer(count, min(rounds, count - 1), seed)
    check_seats(draws, count, 4)
    assert set(partnerships(draws).values()) == {1}


@settings(max_examples=8)
@given(st.integers(4, 64), st.integers(1, 8), st.integers(0, 1000))
@example(64, 3, 0)
def test_a_swiss_has_no_rematch(count, rounds, seed):
    draws = swiss(count, min(rounds, count - 1), seed)
    check_seats(draws, count, 2)
    assert set(meetings(draws).values()) == {1}


@pytest.mark.parametrize("seed", range(3))
def test_eight_players_over_seven_rounds_each_partner_everyone_once(seed):
    everyone_once = Counter(map(frozenset, combinations(range(8), 2)))
    draws = mixer(8, 7, seed)
    assert partnerships(draws) == everyone_once
    assert max(meetings(draws).values()) <= 3


@pytest.mark.parametrize("count", [6, 7, 8, 10])
def test_a_swiss_can_go_on_until_everyone_has_met(count):
    for seed in range(8):
        draws = swiss(count, count - 1 + count % 2, seed)
        assert meetings(draws) == Counter(map(frozenset, combinations(range(count), 2)))


def test_when_all_have_met_a_rematch_is_allowed():
    assert set(meetings(swiss(4, 6)).values()) == {2}
    assert set(partnerships(mixer(4, 6)).values()) == {2}


def test_a_large_mixer_repeats_no_opponent():
    assert set(meetings(mixer(40, 5)).values()) == {1}


def test_like_plays_like_and_the_lowest_has_the_bye():
    wins = {0: 1, 1: 1, 2: 0, 3: 0, 4: 1}
    earlier = [Draw([((0,), (2,)), ((1,), (3,))], [4])]
    draw = swiss_round([0, 1, 4, 2, 3], wins, earlier)
    assert draw == Draw([((0,), (1,)), ((4,), (2,))], [3])


def test_a_late_arrival_is_not_the_next_to_sit_out():
    earlier = mixer(8, 1)
    assert all(8 not in mixer_round(range(9), earlier, Random(n)).sitting_out for n in range(5))


@pytest.mark.parametrize(("seats", "sides"), [(2, 2), (3, 3), (5, 5), (6, 2), (6, 3)])
def test_a_mixer_suits_any_table(seats, sides):
    draws = mixer(14, 4, seats=seats, sides=sides)
    check_seats(draws, 14, seats)
    assert {len(table) for draw in draws for table in draw.tables} == {sides}
