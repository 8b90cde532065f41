"""Random seasons of every format, with all that can befall one."""

from collections import Counter
from itertools import combinations, pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pitchnet.wire import events as wire
from pitchnet_lobby.club.events import knockout, series, stored
from pitchnet_lobby.club.events.standings import standings
from tests.support.season import NAME, Season, expected

FORMATS = ["mixer", "swiss", "league", "knockout"]
seeds = st.integers(0, 2**32)
few = settings(max_examples=8)


def merits(event):
    kind = "mixer" if event.format == "mixer" else "swiss"
    return {person: [*row.merit(kind)] for row in standings(event) for person in row.people}


def check_night(season, event):
    wanted = expected(season, event)
    assert merits(event) == {entry.person: wanted[entry.person] for entry in event.entries}
    if event.format != "knockout":
        for better, worse in pairwise(standings(event)):
            assert better.merit(event.format) >= worse.merit(event.format)
            if better.rank == worse.rank:
                assert better.merit(event.format) == worse.merit(event.format)


def check_season(kind, seed):
    season, sums = Season(kind, seed), Counter()
    for _ in range(2):
        event = season.play_night()
        check_night(season, event)
        for row in standings(event):
            sums[frozenset(row.people), "points"] += row.points
            sums[frozenset(row.people), "wins"] += row.wins
        season.act(wire.Create(NAME, like=NAME))
    rows = series.total(stored.series(season.db, NAME, 1)).rows
    total = {
        (frozenset(it.people), key): getattr(it, key) for it in rows for key in ("points", "wins")
    }
    assert {key: n for key, n in total.items() if n} == {key: n for key, n in sums.items() if n}


def check_online(kind, seed):
    unwatched = Season(kind, seed).play_night()
    watched = Season(kind, seed, online=Random(seed)).play_night()
    for one, other in zip(standings(watched), standings(unwatched), strict=True):
        one.notes = other.notes = []  # They name rounds, and a league's fixtures may have moved.
        assert one == other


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
