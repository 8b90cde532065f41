"""Joining a table and arranging its seats, before the game starts."""

import pytest
from msgspec.structs import replace

from pitchnet.errors import IllegalActionError
from pitchnet.identity import Identity
from pitchnet.table import Hosting, Player, Terms
from pitchnet.table.log.opening import display_names
from tests.support.tables import SHORT, TableGroup


def test_everyone_sees_the_seats_and_the_rules_before_the_start():
    tables = TableGroup(bots=1, start=False)
    for seat, client in enumerate(tables.clients):
        snapshot = client.snapshot
        assert (snapshot.stage, snapshot.me, snapshot.host) == ("waiting", seat, 0)
        assert snapshot.names == ("Ann", "Ben", "Cleo", "Plover")
        assert snapshot.terms.rules == SHORT


def test_points_follow_the_seats_that_players_changed_to():
    tables = TableGroup(start=False)
    tables[0].table.waiting_room.swap(0, 1)
    tables[0].table.start()
    tables.settle()
    tables.play()
    assert [client.snapshot.me for client in tables.clients] == [1, 0, 2, 3]
    ben, cleo = tables[1].snapshot, tables[2].snapshot
    assert ben.ending == cleo.ending
    for past in ben.past:
        high = past.result.awards["high"]
        taker = past.roster.players[high.taken_by].name
        assert high.side == (0 if taker in ("Ben", "Cleo") else 1)


def test_a_table_with_an_empty_seat_does_not_start():
    tables = TableGroup(bots=1, start=False)
    tables[0].table.waiting_room.remove_bot(3)
    with pytest.raises(IllegalActionError, match="Every seat needs"):
        tables[0].table.start()


def test_only_the_host_starts():
    with pytest.raises(IllegalActionError, match="Only the host"):
        TableGroup(start=False)[1].table.start()


def test_a_second_start_changes_nothing():
    tables = TableGroup()
    before = tables[0].record
    tables[0].table.start()
    tables.settle()
    assert [client.record for client in tables.clients] == [before] * 4


def test_a_guest_who_leaves_frees_the_seat():
    tables = TableGroup(start=False)
    tables.set_online(2, False)
    assert tables[1].snapshot.names == ("Ann", "Ben", "", "Dev")


@pytest.mark.parametrize(("start", "sentence"), [(False, "is full"), (True, "already started")])
def test_a_latecomer_is_told_why_and_a_name_opens_no_seat(start, sentence):
    tables = TableGroup(start=start)
    before = tables[0].snapshot
    assert sentence in tables.arrive(name="Ben").snapshot.refusal
    assert tables[0].snapshot == before


def test_a_seat_is_not_played_without_its_journal():
    tables = TableGroup()
    tables.set_online(1, False)
    again = tables.arrive(tables[1].identity)
    assert "pitchnet resume" in again.snapshot.refusal
    assert again.table.log is None


def test_a_guest_who_asked_for_other_rules_leaves():
    tables = TableGroup(bots=1, start=False)
    tables[0].table.waiting_room.remove_bot(3)
    guest = tables.arrive(expected_rules=replace(SHORT, target=9))
    assert "not the rules you asked for" in guest.snapshot.refusal


def test_reserved_seats_go_to_their_keys_alone():
    tables = TableGroup(bots=3, start=False)
    tables.set_online(0, False)
    host, friend = Identity(b"h" * 32), Identity(b"f" * 32)
    hosting = Hosting(
        Terms(SHORT), 0, bot_seats=(0, 2), reserved=(None, host.key, None, friend.key)
    )
    tables.arrive(host, hosting=hosting)
    assert [tables.arrive().snapshot.me for _ in range(2)] == [0, 2]
    assert "kept for other players" in tables.arrive().snapshot.refusal
    assert tables.arrive(friend).snapshot.me == 3


def test_hands_are_open_only_once_all_accept():
    tables = TableGroup(open_hands=True)
    for client in tables.clients[1:]:
        assert tables[0].snapshot.stage == "waiting"
        client.table.accept_open_hands()
        tables.settle()
    hands = tuple(client.snapshot.view.cards for client in tables.clients)
    assert [client.snapshot.open_cards for client in tables.clients] == [hands] * 4
    assert tables.play()[2].snapshot.ending.kind == "won"


def test_two_players_with_one_name_stay_two():
    players = [Player(bytes(32), bytes(32), name) for name in ("Ben", "ben", "Ben (2)", "You")]
    assert display_names(players) == ("Ben", "ben (2)", "Ben 2", "You (2)")
