"""Random seasons of every format, with all that can befall one."""

from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pitchnet_lobby.club.events import knockout
from pitchnet_lobby.club.events.standings import standings
from tests.support.season import Season
from tests.support.season_checks import FORMATS, check_online, check_season

seeds = st.integers(0, 2**32)
few = settings(max_examples=8)


@pytest.mark.parametrize("kind", FORMATS)
@few
@given(seed=seeds)
def test_every_night_is_scored_by_the_table_and_the_total_adds_them_up(kind, seed):
    check_season(kind, seed)


@pytest.mark.parametrize("kind", FORMATS)
@few
@given(seed=seeds)
def test_no_standing_depends_on_who_was_online(kind, seed):
    check_online(kind, seed)


@few
@given(seed=seeds)
def test_every_team_of_a_league_meets_every_other_whenever_it_came(seed):
    event = Season("league", seed).play_night()
    met = Counter(frozenset(fixture.teams) for _, _, fixture in event.fixtures())
    assert met == Counter(map(frozenset, combinations(event.teams(), 2)))
    for round_ in event.rounds:
        playing = [team for fixture in round_.tables for team in fixture.teams]
        assert len(playing) == len(set(playing))


@few
@given(seed=seeds)
def test_only_those_who_went_through_play_on_in_a_knockout(seed):
    event = Season("knockout", seed).play_night()
    out = set()
    for _, _, fixture in event.fixtures():
        assert out.isdisjoint(fixture.teams)
        if fixture.result:
            out |= set(fixture.teams) - {knockout.advancing_team(event, fixture)}
    if len(out) == len(event.seeds) - 1:
        assert [row.team for row in standings(event) if row.rank == 1] == [*{*event.seeds} - out]
