"""The properties of tests/lobby/club/events/test_seasons.py, over many more seasons."""

import pytest

from tests.support.season_checks import FORMATS, check_online, check_season


@pytest.mark.parametrize("kind", FORMATS)
def test_a_hundred_seasons_hold_the_table(kind):
    for seed in range(100):
        check_season(kind, seed)
        check_online(kind, seed)
