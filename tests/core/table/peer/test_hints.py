"""Telling the table who has taken hints."""

import pytest
from msgspec.structs import replace

from pitchnet.errors import IllegalActionError
from pitchnet.table import Table
from pitchnet.table.peer.snapshot import HintsTaken
from tests.support.cheats import finish_hand, until_turn
from tests.support.tables import SHORT, TableGroup


def test_the_table_counts_the_turns_with_a_hint_despite_lost_frames_and_a_restart():
    tables = until_turn(TableGroup(replace(SHORT, target=50)), 1)
    tables.tamper = lambda *frame: None
    tables.do(1, Table.announce_hint)
    tables.tamper = lambda *frame: frame[2]
    tables.wait(5)
    assert tables[3].snapshot.hints == (HintsTaken(1, 1, in_this_hand=True),)
    tables.do(1, Table.announce_hint)
    finish_hand(tables)
    assert tables[3].snapshot.hints == (HintsTaken(1, 1, in_this_hand=False),)
    tables[1].restore(tables[1].journal)
    until_turn(tables, 1).do(1, Table.announce_hint)
    assert tables[3].snapshot.hints == (HintsTaken(1, 2, in_this_hand=True),)


@pytest.mark.parametrize("terms", [{"hints": False}, {"referee": bytes(32)}])
def test_a_table_may_have_no_hints(terms):
    with pytest.raises(IllegalActionError, match="no hints"):
        until_turn(TableGroup(**terms), 1)[1].table.announce_hint()
