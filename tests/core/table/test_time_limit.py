"""At a table with a time limit, the club's secret makes the hand in play the last."""

import pytest
from msgspec.structs import replace

from pitchnet.errors import IllegalActionError
from pitchnet.table import read_record
from pitchnet.table.log.entries import TimeUp
from pitchnet.table.log.opening import time_limit_of
from pitchnet_client.history.verdict import RecordVerdict
from tests.support.tables import SHORT, TableGroup

SECRET = bytes(range(32))
ENDLESS = replace(SHORT, target=99)


def timed_tables(seed=0):
    return TableGroup(ENDLESS, seed=seed, time_limit=time_limit_of(SECRET))


@pytest.mark.parametrize("hands_before", [0, 1])
def test_one_seat_that_knows_the_secret_ends_the_game_after_the_hand_in_play(hands_before):
    tables = timed_tables()
    tables.play(until=lambda: len(tables[0].snapshot.past) == hands_before)
    tables[2].table.call_time(SECRET)
    [record] = {client.record for client in tables.play().clients}
    log = read_record(record)
    ending, (ours, theirs) = log.state.ending, log.state.game.scores
    assert (ending.kind, len(log.state.past)) == ("timed", hands_before + 1)
    assert ending.winner == (None if ours == theirs else int(theirs > ours))
    assert RecordVerdict(log).headline.startswith("Verified. Every")


def test_nobody_can_call_time_without_the_secret_or_within_a_hand():
    tables = timed_tables()
    tables.play(until=lambda: tables[0].snapshot.past)
    states = [step.state for step in tables[0].table.log.steps[1:]]
    first, second = (state for state in states if state.deal.stage == "commit")
    second.check(0, TimeUp(SECRET))
    untimed = replace(second, terms=replace(second.terms, time_limit=None))
    refused = [(first, SECRET), (second, bytes(32)), (untimed, SECRET), (states[-1], SECRET)]
    for state, secret in refused:
        with pytest.raises(IllegalActionError, match="timeup is not allowed"):
            state.check(state.authors[0], TimeUp(secret))
