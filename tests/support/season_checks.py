"""The properties that the standings of every random season must have."""

from collections import Counter
from itertools import pairwise
from random import Random

from pitchnet.wire import events as wire
from pitchnet_lobby.club.events import series, stored
from pitchnet_lobby.club.events.standings import standings
from tests.support.season import NAME, Season, expected

FORMATS = ["mixer", "swiss", "league", "knockout"]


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
