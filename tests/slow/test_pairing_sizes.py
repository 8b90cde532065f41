"""The pairing properties at every size from 4 to 64, over a long night."""

import pytest

from tests.support.pairing import check_seats, meetings, mixer, partnerships, swiss


@pytest.mark.parametrize("count", range(4, 65))
def test_nobody_is_seated_twice_sits_out_unevenly_or_meets_again(count):
    rounds = min(7, count - 1)
    draws = mixer(count, rounds, seed=count)
    check_seats(draws, count, 4)
    assert set(partnerships(draws).values()) == {1}
    draws = swiss(count, rounds, seed=count)
    check_seats(draws, count, 2)
    assert set(meetings(draws).values()) == {1}
