"""Crashes and splits, each cut down to the few steps that matter."""

import pytest
from msgspec.structs import replace

from pitchnet.table import Motion
from pitchnet.table.peer import log_sync
from tests.support.tables import SHORT, Party

PAIR = replace(SHORT, players=2, teams=False, target=50)
TRIO = replace(PAIR, players=3)


def test_a_journal_that_was_read_back_is_synced_before_anything_is_sent():
    """A kill between the write and the sync leaves an entry that a power cut could still take."""
    party = Party()
    party[1].restart()
    party[1].table.set_present([party[0].key], online=True)
    output = party[1].table.drain()
    assert output.sends
    assert output.durable
    assert not party[1].table.drain().durable


def leave_only(party, *indexes):
    for index, client in enumerate(party.clients):
        client.online = index in indexes
    party.update_presence()
    party.wait(60)


def give_seat_1_to_a_newcomer(party):
    leave_only(party, 0)
    party.play()
    newcomer = party.arrive()
    party[0].table.vote(Motion(1, newcomer=newcomer.table.me))
    party.settle()
    assert newcomer.snapshot.me == 1
    return newcomer


def test_a_newcomer_learns_that_the_vote_which_seated_it_was_taken_back():
    """Two lone humans vote each other out. The earlier vote stands, and the later seated Cleo."""
    party = Party(PAIR)
    party.play(until=lambda: party[0].snapshot.turn)
    leave_only(party, 1)
    party[1].table.vote(Motion(0))
    cleo = give_seat_1_to_a_newcomer(party)
    leave_only(party, 0, 1)
    leave_only(party, 0, 1, 2)
    assert cleo.snapshot.me is None
    assert not cleo.table.log.state.roster.ever_seated & {cleo.key}


def test_a_newcomer_gets_the_opening_from_the_player_whose_seat_it_was_voted():
    """Its own copy was lost, and with direct links alone it reaches nobody but the creator."""
    party = Party(PAIR)
    party.play(until=lambda: party[0].snapshot.turn)
    leave_only(party, 1)
    party.tamper = lambda sender, recipient, data: None if b"start" in data else data
    cleo = party.arrive()
    party.wait(200)
    party[1].table.vote(Motion(0, newcomer=cleo.table.me))
    leave_only(party, 0, 1)
    assert (party[0].snapshot.me, cleo.table.log) == (None, None)
    party.tamper = lambda sender, recipient, data: data
    leave_only(party, 0, 2)
    assert cleo.snapshot.me == 0


def test_a_spectator_fetches_every_page_from_a_newcomer_that_it_has_never_met(monkeypatch):
    monkeypatch.setattr(log_sync, "_PAGE_BYTES", 2000)
    party = Party(PAIR, spectators=True)
    spectator = party.arrive(watching=True)
    party.play(until=lambda: party[0].snapshot.turn)
    leave_only(party, 0, 1)
    party.play(until=lambda: len(party[0].snapshot.past) == 2)
    newcomer = give_seat_1_to_a_newcomer(party)
    leave_only(party, 2, 3)
    assert spectator.table.log.head.after == newcomer.table.log.head.after


def test_a_latecomer_hears_no_from_whoever_hosts_now():
    """It was shown the table by the creator, who then left for good."""
    party = Party(TRIO)
    party.play(until=lambda: party[0].snapshot.turn)
    party.set_online(2, False)
    party.tamper = lambda sender, recipient, data: None if b"start" in data else data
    latecomer = party.arrive()
    assert latecomer.snapshot.stage == "waiting"
    latecomer.online = False
    leave_only(party, 1, 2)
    for voter in (1, 2):
        party[voter].table.vote(Motion(0))
        party.settle()
    party.tamper = lambda sender, recipient, data: data
    leave_only(party, 1, 2, 3)
    assert latecomer.snapshot.refusal == "That table has already started its game."


@pytest.mark.parametrize(("rules", "stage"), [(TRIO, "playing"), (SHORT, "refused")])
def test_a_player_who_missed_the_waiting_room_is_let_in_without_the_creator(rules, stage):
    party = Party(TRIO, start=False)
    party[2].setup = replace(party[2].setup, expected_host=party[0].key, expected_rules=rules)
    del party[2].journal[1:]
    party.tamper = lambda sender, recipient, data: None if recipient is party[2] else data
    party[0].table.start()
    party.settle()
    party[2].restart()
    party.tamper = lambda sender, recipient, data: data
    leave_only(party, 1, 2)
    assert party[2].snapshot.stage == stage


@pytest.mark.parametrize("lost", ["the motion", "the answer"])
def test_a_voter_is_released_through_the_host_while_the_lobby_is_down(lost):
    """Ben moves against Ann, the host, just as she plays. Only Cleo's ballot can free him."""
    party = Party(TRIO)
    ann, ben, cleo = party.clients
    party.play(until=lambda: ann.snapshot.turn)
    party.wait(180)
    party.tamper = lambda sender, recipient, data: None if ben in (sender, recipient) else data
    ben.table.vote(Motion(0))
    party.move()
    dropped = (ann, cleo) if lost == "the motion" else (cleo, ann)
    cut = [(ben, cleo), (cleo, ben)]
    party.tamper = lambda *frame: None if frame[:2] in [dropped, *cut] else frame[2]
    party.wait(60)
    assert ben.table.log.head.number < ann.table.log.head.number
    party.tamper = lambda *frame: None if frame[:2] in cut else frame[2]
    party.wait(60)
    assert ben.record == ann.record == cleo.record
