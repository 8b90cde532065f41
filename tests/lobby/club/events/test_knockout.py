"""A knockout's bracket, with its byes and level games."""

from pitchnet_lobby.club.events import knockout
from pitchnet_lobby.club.events.model import (
    FixtureResult,
)
from pitchnet_lobby.club.events.standings import standings
from tests.support.events import DUEL, Night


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
