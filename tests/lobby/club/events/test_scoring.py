"""What a game that was not played out is worth, and who is drawn after one."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise

import pytest

from pitchnet.rules import Rules
from pitchnet_lobby.club.events import entries, knockout, league, rounds, wording
from pitchnet_lobby.club.events.model import FixtureResult, is_house_bot
from pitchnet_lobby.club.events.news import Places
from pitchnet_lobby.club.events.seating import substitute_in
from pitchnet_lobby.club.events.standings import standings
from tests.support.events import GRACE, NAMES, START, ZONE, Night, member, person
from tests.support.lobby import identity_of

DUEL = Rules(players=2, teams=False)
WEEK = 7 * 86_400


def points_at(night, fixture):
    return [night.row(name).points for name in night.names(fixture.players)]


def told(night, name):
    places = Places(night.event, night.present, identity_of("Referee"), ZONE, night.now)
    return places.of(person(name), name, name.encode()).status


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


@pytest.mark.parametrize("real_cards", [False, True])
def test_a_team_that_withdraws_loses_to_all_it_had_yet_to_meet_until_it_returns(real_cards):
    night = Night("league", 6, rounds=0, absent=NAMES[:6])
    night.arrive("Yan", "Zed", real_cards=real_cards)
    night.step().drop_out("Yan", "Zed")
    assert [row.wins for row in standings(night.step().event)] == [1, 1, 1, 0]
    night.arrive("Yan", "Zed", real_cards=real_cards)
    assert len(night.step().event.open_fixtures()) == 6


@pytest.mark.parametrize(
    ("teams", "rounds_", "played", "games", "nights"),
    [(4, 0, 0, 4, 5), (4, 0, 1, 4, 5), (4, 6, 0, 8, 10), (5, 0, 0, 5, 5), (8, 2, 0, 2, 3)],
)
def test_a_late_team_gets_as_many_games_as_the_others_in_the_fewest_nights(
    teams, rounds_, played, games, nights
):
    night = Night("league", teams, rounds=rounds_, rules=DUEL, at=START + WEEK)
    night.event.state = "playing"
    for round_ in night.step().event.rounds[:played]:
        for fixture in round_.tables:
            fixture.result = FixtureResult("played", (9, 4), 0)
    night.arrive("Zed")
    counts = Counter(team for _, _, it in night.step().event.fixtures() for team in it.teams)
    assert [*counts.values()] == [games] * (teams + 1)
    assert len(night.event.rounds) == nights


def test_a_fixture_before_its_night_needs_both_teams_to_ask():
    night = Night("league", 8, rounds=0).step()
    night.play()
    assert not night.step(10 * GRACE).step(10 * GRACE).called
    fixture = night.event.rounds[1].tables[0]
    fixture.asked = fixture.teams[:1]
    assert not night.step(GRACE).called
    assert told(night, night.names(fixture.players)[1]).endswith("asks to play it early.")
    fixture.asked = fixture.teams
    assert night.step().called == [fixture]


def test_a_league_skips_a_holiday():
    night = Night("league", 8, rounds=0).step()
    league.move_night(night.event, 2, START + WEEK + 86_400, ZONE)
    assert [(it.night - START) // 86_400 for it in night.event.rounds] == [0, 8, 14]
    league.move_night(night.event, 2, START + 2 * WEEK, ZONE)
    assert [(it.night - START) // 86_400 for it in night.event.rounds] == [0, 14, 20]


@pytest.mark.parametrize("count", [5, 6, 7, 11])
def test_nobody_sits_out_twice_running(count):
    night = Night("mixer", count, rounds=12)
    while night.step().event.state == "playing":
        night.play()
    rests = [set(round_.sitting_out) for round_ in night.event.rounds]
    assert all(one.isdisjoint(following) for one, following in pairwise(rests))
    counts = Counter(one for rest in rests for one in rest)
    assert len(counts) == count and max(counts.values()) - min(counts.values()) <= 1


def test_with_too_few_players_a_mixer_waits_and_says_so():
    night = Night("mixer", 4, break_seconds=60).step()
    night.play()
    night.step().drop_out("Ann")
    assert wording.status(night.step(600).event, ZONE) == "Waiting for players: round 2 needs 4."
    night.arrive("Zed")
    assert night.step().called


def test_a_game_that_starts_again_after_time_was_called_has_its_whole_time():
    night = Night("mixer", 5, round_seconds=600).step().sit().step(600)
    [fixture], round_ = night.called, night.event.rounds[0]
    substitute_in(night.event, round_, fixture, fixture.players[0], round_.sitting_out[0])
    assert not night.step().sit().step(599).called[0].time_up
    assert night.step(1).called[0].time_up


def test_house_bots_fill_the_last_table_in_turns_and_are_never_ranked():
    night = Night("mixer", 6, house_bots=True)
    while night.step().event.state == "playing":
        tables = night.event.rounds[-1].tables
        night.present |= {it: night.present[person("Ann")] for it in tables[-1].players}
        night.step().play()
    last_tables = [round_.tables[-1].players for round_ in night.event.rounds]
    with_bots = [one for players in last_tables for one in players if not is_house_bot(one)]
    assert sorted(night.names(with_bots)) == NAMES[:6]
    assert [row.games for row in standings(night.event)] == [3] * 6


@pytest.mark.parametrize(("with_cards", "borrowed"), [(4, 0), (3, 3), (2, 6)])
def test_real_card_players_sit_together_and_laptops_join_them_in_turns(with_cards, borrowed):
    night = Night("mixer", 8 - with_cards)
    for name in NAMES[-with_cards:]:
        night.arrive(name, real_cards=True)
    laptops = []
    while night.step().event.state == "playing":
        [table] = [it for it in night.event.rounds[-1].tables if not it.code]
        for name in set(night.names(table.players)) - set(NAMES[-with_cards:]):
            assert "Play it with real cards" in told(night, name)
            laptops.append(name)
        table.result = FixtureResult("real-cards", (9, 4), 0)
        night.play()
    assert len(laptops) == len(set(laptops)) == borrowed


def test_the_odd_one_out_of_a_swiss_is_told():
    night = Night("swiss", 4)
    entries.sign_up(night.event, member("Zed"))
    assert told(night.step(), "Zed").startswith("You have no partner")


def test_a_knockouts_best_seeds_get_the_byes_and_a_level_game():
    night = Night("knockout", 6, rounds=0, rules=DUEL).step()
    first, *_ = knockout.bracket(night.event)
    assert [tie.teams for tie in first] == [(1, None), (4, 5), (2, None), (3, 6)]
    upset, level = night.called
    upset.result, level.result = (
        FixtureResult("played", (4, 9), 1),
        FixtureResult("played", (5, 5), None),
    )
    assert [fixture.teams for fixture in night.step().called] == [(1, 5), (2, 3)]
    night.play()
    night.step().play((4, 9))
    assert night.step().event.state == "finished"
    ranks = [(row.rank, row.team) for row in standings(night.event)]
    assert ranks == [(1, 2), (2, 1), (3, 3), (3, 5), (5, 4), (5, 6)]


def test_nobody_loses_a_game_while_a_house_bot_starts():
    night = Night("mixer", 3, house_bots=True, grace_seconds=5).step().step(30)
    assert night.event.rounds[0].tables[0].result is None
