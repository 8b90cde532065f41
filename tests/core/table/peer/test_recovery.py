"""Crashes and splits, each cut down to the few steps that matter."""

import pytest
from msgspec.structs import replace

from pitchnet.table import Motion
from pitchnet.table.peer import log_sync
from tests.support.tables import SHORT, TableGroup

PAIR = replace(SHORT, players=2, teams=False, target=50)
TRIO = replace(PAIR, players=3)


def test_a_journal_that_was_read_back_is_synced_before_anything_is_sent():
    """A kill between the write and the sync leaves an entry that a power cut could still take."""
    tables = TableGroup()
    tables[1].restart()
    tables[1].table.set_present([tables[0].key], online=True)
    output = tables[1].table.drain()
    assert output.sends
    assert output.durable
    assert not tables[1].table.drain().durable


def leave_only(tables, *indexes):
    for index, client in enumerate(tables.clients):
        client.online = index in indexes
    tables.update_presence()
    tables.wait(60)


def give_seat_1_to_a_newcomer(tables):
    leave_only(tables, 0)
    tables.play()
    newcomer = tables.arrive()
    tables[0].table.vote(Motion(1, newcomer=newcomer.table.me))
    tables.settle()
    assert newcomer.snapshot.me == 1
    return newcomer


def test_a_newcomer_learns_that_the_vote_which_seated_it_was_taken_back():
    """Two lone humans vote each other out. The earlier vote stands, and the later seated Cleo."""
    tables = TableGroup(PAIR)
    tables.play(until=lambda: tables[0].snapshot.turn)
    leave_only(tables, 1)
    tables[1].table.vote(Motion(0))
    cleo = give_seat_1_to_a_newcomer(tables)
    leave_only(tables, 0, 1)
    leave_only(tables, 0, 1, 2)
    assert cleo.snapshot.me is None
    assert not cleo.table.log.state.roster.ever_seated & {cleo.key}


def test_a_newcomer_gets_the_opening_from_the_player_whose_seat_it_was_voted():
    """Its own copy was lost, and with direct links alone it reaches nobody but the creator."""
    tables = TableGroup(PAIR)
    tables.play(until=lambda: tables[0].snapshot.turn)
    leave_only(tables, 1)
    tables.tamper = lambda sender, recipient, data: None if b"start" in data else data
    cleo = tables.arrive()
    tables.wait(200)
    tables[1].table.vote(Motion(0, newcomer=cleo.table.me))
    leave_only(tables, 0, 1)
    assert (tables[0].snapshot.me, cleo.table.log) == (None, None)
    tables.tamper = lambda sender, recipient, data: data
    leave_only(tables, 0, 2)
    assert cleo.snapshot.me == 0


def test_a_spectator_fetches_every_page_from_a_newcomer_that_it_has_never_met(monkeypatch):
    monkeypatch.setattr(log_sync, "_PAGE_BYTES", 2000)
    tables = TableGroup(PAIR, spectators=True)
    spectator = tables.arrive(watching=True)
    tables.play(until=lambda: tables[0].snapshot.turn)
    leave_only(tables, 0, 1)
    tables.play(until=lambda: len(tables[0].snapshot.past) == 2)
    newcomer = give_seat_1_to_a_newcomer(tables)
    leave_only(tables, 2, 3)
    assert spectator.table.log.head.after == newcomer.table.log.head.after


def test_a_latecomer_hears_no_from_whoever_hosts_now():
    """It was shown the table by the creator, who then left for good."""
    tables = TableGroup(TRIO)
    tables.play(until=lambda: tables[0].snapshot.turn)
    tables.set_online(2, False)
    tables.tamper = lambda sender, recipient, data: None if b"start" in data else data
    latecomer = tables.arrive()
    assert latecomer.snapshot.stage == "waiting"
    latecomer.online = False
    leave_only(tables, 1, 2)
    for voter in (1, 2):
        tables[voter].table.vote(Motion(0))
        tables.settle()
    tables.tamper = lambda sender, recipient, data: data
    leave_only(tables, 1, 2, 3)
    assert latecomer.snapshot.refusal == "That table has already started its game."


@pytest.mark.parametrize(("rules", "stage"), [(TRIO, "playing"), (SHORT, "refused")])
def test_a_player_who_missed_the_waiting_room_is_let_in_without_the_creator(rules, stage):
    tables = TableGroup(TRIO, start=False)
    tables[2].setup = replace(tables[2].setup, expected_host=tables[0].key, expected_rules=rules)
    del tables[2].journal[1:]
    tables.tamper = lambda sender, recipient, data: None if recipient is tables[2] else data
    tables[0].table.start()
    tables.settle()
    tables[2].restart()
    tables.tamper = lambda sender, recipient, data: data
    leave_only(tables, 1, 2)
    assert tables[2].snapshot.stage == stage


@pytest.mark.parametrize("lost", ["the motion", "the answer"])
def test_a_voter_is_released_through_the_host_while_the_lobby_is_down(lost):
    """Ben moves against Ann, the host, just as she plays. Only Cleo's ballot can free him."""
    tables = TableGroup(TRIO)
    ann, ben, cleo = tables.clients
    tables.play(until=lambda: ann.snapshot.turn)
    tables.wait(180)
    tables.tamper = lambda sender, recipient, data: None if ben in (sender, recipient) else data
    ben.table.vote(Motion(0))
    tables.move()
    dropped = (ann, cleo) if lost == "the motion" else (cleo, ann)
    cut = [(ben, cleo), (cleo, ben)]
    tables.tamper = lambda *frame: None if frame[:2] in [dropped, *cut] else frame[2]
    tables.wait(60)
    assert ben.table.log.head.number < ann.table.log.head.number
    tables.tamper = lambda *frame: None if frame[:2] in cut else frame[2]
    tables.wait(60)
    assert ben.record == ann.record == cleo.record
