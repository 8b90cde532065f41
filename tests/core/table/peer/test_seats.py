"""A person outranks a bot, and the party's word on who may stay."""

import pytest

from pitchnet.errors import IllegalActionError
from pitchnet.identity import Identity
from pitchnet.table import Motion, Setup, Table, read_record
from pitchnet.table.peer.messages import Fetch
from tests.support.cheats import TINY, finish_hand, letter, until_turn
from tests.support.tables import TableGroup


def test_a_newcomer_takes_a_bots_seat_in_the_waiting_room_but_a_program_does_not():
    tables = TableGroup(bots=1, start=False)
    assert tables.arrive(kind="program").snapshot.refusal == "That table is full."
    assert tables.arrive().snapshot.me == 3


def test_whoever_waits_gets_the_first_seat_that_is_released():
    tables = TableGroup(start=False)
    first, second = tables.arrive(or_watch=True), tables.arrive(or_watch=True)
    tables.set_online(2, False)
    assert (first.snapshot.stage, first.snapshot.me) == ("waiting", None)
    tables.do(0, lambda table: table.waiting_room.release(tables[2].key))
    assert (first.snapshot.me, second.snapshot.me) == (2, None)
    tables.set_online(1, False)
    tables.do(0, lambda table: table.waiting_room.seat_bot(1))
    assert second.snapshot.me == 1


@pytest.mark.parametrize("started", [False, True])
def test_only_the_party_follows_a_game_that_has_no_spectators(started):
    tables = TableGroup(spectators=False, start=started)
    stranger = tables.arrive(or_watch=True)
    assert stranger.snapshot.refusal == "That table does not allow spectators."
    tables.clients.remove(stranger)
    tables.tamper = lambda *frame: None
    friend = tables.arrive(or_watch=True)
    tables.tamper = lambda *frame: frame[2]
    tables.do(4, lambda table: table.set_party([friend.key]))  # The others have yet to hear.
    tables.gather()
    tables.wait(5)
    tables.do(0, Table.start)
    assert tables.play()[0].record == friend.record


def test_the_host_swaps_a_seated_person_with_one_who_has_no_seat():
    tables = TableGroup(start=False)
    eve = tables.arrive(or_watch=True, watching=True)
    room = tables[0].table.waiting_room
    assert [player.key for player in tables[0].snapshot.unseated] == [eve.key]
    with pytest.raises(IllegalActionError, match="must have a seat"):
        room.give_seat(0, eve.key)
    with pytest.raises(IllegalActionError, match="not waiting"):
        room.give_seat(1, tables[2].key)
    room.give_seat(1, eve.key)
    tables.do(0, Table.start)
    assert (eve.snapshot.me, tables[1].snapshot.me, tables[1].snapshot.stage) == (
        1,
        None,
        "playing",
    )
    finish_hand(tables)


def test_a_barred_key_loses_its_seat_in_the_waiting_room():
    tables = TableGroup(start=False)
    eve = tables.arrive(or_watch=True)
    tables.gather(barred=[tables[1].key])
    tables.wait(5)
    assert eve.snapshot.me == 1
    assert "no longer" in tables[1].snapshot.refusal


def test_a_barred_player_gets_no_log_and_is_voted_out_at_once():
    tables = until_turn(TableGroup(TINY), 1)
    tables.gather(barred=[tables[1].key])
    for voter in (0, 2, 3):
        tables.do(voter, lambda table: table.vote(Motion(1)))
    finish_hand(tables)
    tables.wait(60)
    assert tables[1].snapshot.past == ()
    assert tables[0].snapshot.seats[1].kind == "bot"


def test_one_of_the_party_can_fetch_the_log_without_a_knock_but_a_stranger_cannot():
    """Whoever has a seat only in another part's log does not knock."""
    tables = TableGroup(TINY)
    table, visitor = tables[0].table, Identity(bytes(32))
    table.set_present([*(client.key for client in tables.clients), visitor.key], online=True)

    def is_answered():
        table.drain()
        table.receive(visitor.key, letter(visitor, Fetch(0)))
        return any(visitor.key in send.to for send in table.drain().sends)

    assert not is_answered()
    table.set_party([visitor.key], ())
    assert is_answered()


def test_barring_cannot_make_a_rated_player_forfeit():
    tables = TableGroup(referee=bytes(32))
    tables.gather(barred=[tables[1].key])
    assert tables.play()[1].snapshot.ending.kind == "won"


def test_a_latecomer_gets_a_bots_seat_between_hands_only_by_asking():
    tables = TableGroup(TINY, bots=1)
    dev, eve = tables.arrive(or_watch=True), tables.arrive(or_watch=True)
    tables.gather()
    finish_hand(tables)
    assert (dev.snapshot.me, dev.snapshot.may_sit) == (None, True)
    tables.do(4, Table.ask_for_seat)
    tables.do(3, Table.ask_for_seat)
    assert (eve.snapshot.me, eve.snapshot.sitting_down) == (None, True)
    finish_hand(tables)
    assert (eve.snapshot.me, dev.snapshot.me, dev.snapshot.may_sit) == (3, None, False)
    assert eve.snapshot.names_in(eve.snapshot.past[-1])[3] == "Plover"
    assert eve.snapshot.seat_in(eve.snapshot.past[-1]) is None
    finish_hand(tables)
    assert read_record(dev.record).state.past[-1].roster.seat_of(eve.key) == 3


@pytest.mark.parametrize("terms", [{}, {"referee": bytes(32)}])
def test_no_stranger_gets_a_bots_seat_and_nobody_at_a_rated_table(terms):
    tables = TableGroup(TINY, bots=1, **terms)
    dev = tables.arrive(or_watch=True)
    if terms:
        tables.gather()
    tables.do(3, Table.ask_for_seat)
    finish_hand(tables)
    assert (dev.snapshot.me, dev.snapshot.may_sit) == (None, False)


def test_a_seat_goes_first_to_the_one_who_gave_it_up():
    tables = TableGroup(TINY)
    eve = tables.arrive(or_watch=True)
    tables.gather()
    tables.do(2, Table.give_up_seat)
    finish_hand(tables)
    tables.do(4, Table.ask_for_seat)
    tables.do(2, Table.ask_for_seat)
    finish_hand(tables)
    assert (tables[2].snapshot.me, eve.snapshot.me) == (2, None)


def test_a_seat_that_is_owed_to_nobody_goes_first_and_a_player_may_come_back_to_another():
    tables = TableGroup(TINY, bots=1)
    ben, dev = tables[1], tables.arrive(or_watch=True)
    tables.gather()
    tables.do(1, Table.give_up_seat)
    finish_hand(tables)
    tables.do(3, Table.ask_for_seat)
    finish_hand(tables)
    assert dev.snapshot.me == 3
    eve = tables.arrive(or_watch=True)
    tables.gather()
    tables.do(4, Table.ask_for_seat)
    tables.do(3, Table.give_up_seat)
    finish_hand(tables)
    tables.do(1, Table.ask_for_seat)
    finish_hand(tables)
    assert (eve.snapshot.me, ben.snapshot.me) == (1, 3)


def test_the_creator_is_voted_out_like_anyone_else():
    tables = until_turn(TableGroup(TINY, bots=1), 0)
    tables.set_online(0, False)
    tables.wait(60)
    for voter in (1, 2):
        tables.do(voter, lambda table: table.vote(Motion(0)))
    finish_hand(tables, 1)


@pytest.mark.parametrize("started", [False, True])
def test_terms_that_name_a_referee_are_refused_where_there_is_no_hall(started):
    def hall_less(*args):
        return Table(*args, has_hall=False)

    tables = TableGroup(referee=bytes(32), classes={1: hall_less}, start=started)
    assert "names a referee" in tables[1].snapshot.refusal
    assert tables[1].table.log is None
    assert (
        "names a referee"
        in TableGroup(referee=bytes(32), classes={0: hall_less})[0].snapshot.refusal
    )


@pytest.mark.parametrize("seat", [0, 1])
def test_a_player_who_has_lost_the_journal_follows_and_gets_the_seat_back_by_a_vote(seat):
    tables = until_turn(TableGroup(TINY), seat)
    tables.set_online(seat, False)
    tables[seat].setup = Setup("test-table-1", "Ann", or_watch=True)
    tables[seat].online = True
    tables[seat].restore([])
    assert (tables[seat].snapshot.me, tables[seat].snapshot.orphans) == (None, (seat,))
    for voter in {0, 1, 2, 3} - {seat}:
        tables.do(voter, lambda table: table.vote(Motion(seat)))
    tables.wait(5)
    finish_hand(tables, 2)
    assert tables[seat].snapshot.me == seat
    finish_hand(tables, 2)


def test_a_game_against_bots_is_no_practice_once_one_of_the_party_follows_it():
    tables = TableGroup(TINY, bots=3)
    assert tables[0].snapshot.practice
    tables.arrive(or_watch=True)
    tables.gather()
    assert not tables[0].snapshot.practice


def test_a_creator_who_changed_name_comes_back_to_a_seat_under_the_new_one():
    tables = TableGroup(TINY, start=False)
    tables.do(0, lambda table: table.rename("Annie"))
    tables.do(0, Table.start)
    tables.do(0, Table.give_up_seat)
    tables.play(until=lambda: tables[0].snapshot.me is None)
    tables.do(0, Table.ask_for_seat)
    tables.play(until=lambda: tables[0].snapshot.me is not None)
    assert tables[1].snapshot.names[0] == "Annie"
