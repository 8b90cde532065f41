"""A league's nights, playing early, and teams that come late or withdraw."""

from collections import Counter
from datetime import datetime

import pytest

from pitchnet_lobby.club.events import entries, league
from pitchnet_lobby.club.events.model import (
    NIGHT_SECONDS,
    FixtureResult,
)
from pitchnet_lobby.club.events.standings import standings
from tests.support.events import DUEL, GRACE, NAMES, START, ZONE, Night, member, person, told

WEEK = 7 * 86_400


def test_a_leagues_nights_keep_their_hour_when_the_clocks_change():
    first = int(datetime(2027, 3, 9, 19, 30, tzinfo=ZONE).timestamp())
    night = Night("league", 8, rounds=0, at=first)
    night.now = first
    nights = [datetime.fromtimestamp(it.night, ZONE) for it in night.step().event.rounds]
    assert [f"{it:%d %H:%M}" for it in nights] == ["09 19:30", "16 19:30", "23 19:30"]


def test_a_league_with_no_nights_plays_whenever_both_teams_are_there():
    night = Night("league", 8, rounds=0, absent=["Eve", "Flo", "Gus", "Hal"], at=0)
    night.event.state = "playing"
    [fixture] = night.step(NIGHT_SECONDS).step(10 * GRACE).sit().called
    assert sorted(night.names(fixture.players)) == ["Ann", "Ben", "Cleo", "Dev"]
    night.play()
    assert len(night.step(10 * GRACE).event.open_fixtures()) == 5


def test_on_its_night_a_team_is_filled_by_its_own_substitute_or_forfeits():
    night = Night("league", 8, rounds=0, absent=["Ann", "Cleo"])
    entries.stand_by(night.event, member("Sam"), member("Ben"))
    night.come("Sam")
    assert not night.step().called
    with_ann, with_cleo = night.step(GRACE).event.rounds[0].tables
    assert (
        with_ann.replaced == ((person("Ann"), person("Sam")),) and with_cleo.result.how == "forfeit"
    )


def test_a_late_team_meets_everyone_in_the_league():
    night = Night("league", 6, rounds=0).step()
    night.arrive("Yan", "Zed")
    for _ in range(3):
        night.step().play()
        night.step(7 * 86_400 - 1).step(1)
    assert night.event.state == "finished"
    assert [row.games for row in standings(night.event)] == [3] * 4
    assert len(night.event.rounds) == 3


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
