"""What a round is worth, above all one that was not played out, and how ties are broken."""

from fractions import Fraction

import pytest

from pitchnet_lobby.club.events import rounds, wording
from pitchnet_lobby.club.events.model import (
    FixtureResult,
)
from pitchnet_lobby.club.events.standings import standings
from tests.support.events import DUEL, Night


def points_at(night, fixture):
    return [night.row(name).points for name in night.names(fixture.players)]


def test_sitting_out_a_mixer_scores_the_mean_and_equals_share_a_rank():
    night = Night("mixer", 9).step()
    [resting] = night.resting()
    night.play((9, 4), (-2, 9))
    assert (night.row(resting).points, night.row(resting).wins) == (5, 0)
    rows = standings(night.event)
    assert [row.rank for row in rows] == [1, 1, 1, 1, 5, 6, 6, 8, 8]
    assert [(row.points, row.against) for row in rows[-2:]] == [(-2, 9)] * 2


def test_a_swiss_bye_is_a_win_by_the_winners_mean_margin_and_the_difference_breaks_ties():
    night = Night("swiss", 10).step()
    night.play((9, 8), (9, 0))
    rows = [(row.rank, row.wins, row.points - row.against) for row in standings(night.event)]
    assert rows == [(1, 1, 9), (2, 1, 5), (3, 1, 1), (4, 0, -1), (5, 0, -9)]
    lowest = standings(night.event)[-1].players
    assert tuple(night.step().resting(2)) == lowest


def test_an_end_in_mid_round_gives_the_unfinished_table_the_mean():
    night = Night("mixer", 9).step()
    finished, unfinished = night.called
    finished.result = FixtureResult("played", (9, 4), 0)
    rounds.finish(night.event, night.now)
    assert points_at(night, unfinished) == [6.5] * 4 == [night.row(*night.resting()).points] * 4


def test_a_swiss_round_that_is_cut_short_is_dropped_with_its_bye():
    night = Night("swiss", 10).step()
    night.called[0].result = FixtureResult("played", (9, 4), 0)
    rounds.finish(night.event, night.now)
    assert {(row.rank, row.wins, row.points) for row in standings(night.event)} == {(1, 0, 0)}


@pytest.mark.parametrize(
    ("scores", "points"),
    [((0, 0), [0, 5, 5, 5]), ((8, 7), [0, 7, 8, 7]), ((-3, 1), [-3, 5, 5, 5])],
)
def test_a_walkout_costs_only_the_leaver_and_stays_out_of_the_mean(scores, points):
    night = Night("mixer", 8).step()
    left, finished = night.called
    left.result = FixtureResult("played", scores, 1, absent=(left.players[0],), deed="resigned.")
    finished.result = FixtureResult("played", (6, 4), 0)
    assert points_at(night, left) == points
    assert wording.remarks(night.event, left) == f"{night.names(left.players)[0]} resigned."


def test_a_level_game_is_half_a_win_each():
    night = Night("swiss", 4).step()
    night.called[0].result = FixtureResult("played", (5, 5), None)
    assert [row.wins for row in standings(night.event)] == [Fraction(1, 2)] * 2


def test_level_teams_are_parted_by_their_own_game():
    night = Night("league", 4, rounds=0, rules=DUEL).step()
    wins = ["Ben Ann", "Ann Cleo", "Ann Dev", "Ben Cleo", "Dev Ben", "Cleo Dev"]
    for _, _, fixture in night.event.fixtures():
        winner = int(" ".join(night.names(fixture.players)) not in wins)
        fixture.result = FixtureResult("played", ((9, 4), (4, 9))[winner], winner)
    rows = standings(night.event)
    assert [(row.rank, *row.players) for row in rows] == [
        *enumerate(["Ben", "Ann", "Cleo", "Dev"], 1)
    ]
