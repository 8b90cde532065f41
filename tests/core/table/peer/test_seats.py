"""A person outranks a bot, and the party's word on who may stay."""

import pytest

from pitchnet.errors import IllegalActionError
from pitchnet.identity import Identity
from pitchnet.table import Motion, Setup, Table, read_record
from pitchnet.table.peer.messages import Fetch
from tests.support.cheats import TINY, finish_hand, letter, until_turn
from tests.support.tables import Party


def test_a_newcomer_takes_a_bots_seat_in_the_waiting_room_but_a_program_does_not():
    party = Party(bots=1, start=False)
    assert party.arrive(kind="program").snapshot.refusal == "That table is full."
    assert party.arrive().snapshot.me == 3


def test_whoever_waits_gets_the_first_seat_that_is_released():
    party = Party(start=False)
    first, second = party.arrive(or_watch=True), party.arrive(or_watch=True)
    party.set_online(2, False)
    assert (first.snapshot.stage, first.snapshot.me) == ("waiting", None)
    party.do(0, lambda table: table.waiting_room.release(party[2].key))
    assert (first.snapshot.me, second.snapshot.me) == (2, None)
    party.set_online(1, False)
    party.do(0, lambda table: table.waiting_room.seat_bot(1))
    assert second.snapshot.me == 1


@pytest.mark.parametrize("started", [False, True])
def test_only_the_party_follows_a_game_that_has_no_spectators(started):
    party = Party(spectators=False, start=started)
    stranger = party.arrive(or_watch=True)
    assert stranger.snapshot.refusal == "That table does not allow spectators."
    party.clients.remove(stranger)
    party.tamper = lambda *frame: None
    friend = party.arrive(or_watch=True)
    party.tamper = lambda *frame: frame[2]
    party.do(4, lambda table: table.set_party([friend.key]))  # The others have yet to hear.
    party.gather()
    party.wait(5)
    party.do(0, Table.start)
    assert party.play()[0].record == friend.record


def test_the_host_swaps_a_seated_person_with_one_who_has_no_seat():
    party = Party(start=False)
    eve = party.arrive(or_watch=True, watching=True)
    room = party[0].table.waiting_room
    assert [player.key for player in party[0].snapshot.unseated] == [eve.key]
    with pytest.raises(IllegalActionError, match="must have a seat"):
        room.give_seat(0, eve.key)
    with pytest.raises(IllegalActionError, match="not waiting"):
        room.give_seat(1, party[2].key)
    room.give_seat(1, eve.key)
    party.do(0, Table.start)
    assert (eve.snapshot.me, party[1].snapshot.me, party[1].snapshot.stage) == (1, None, "playing")
    finish_hand(party)


def test_a_barred_key_loses_its_seat_in_the_waiting_room():
    party = Party(start=False)
    eve = party.arrive(or_watch=True)
    party.gather(barred=[party[1].key])
    party.wait(5)
    assert eve.snapshot.me == 1
    assert "no longer" in party[1].snapshot.refusal


def test_a_barred_player_gets_no_log_and_is_voted_out_at_once():
    party = until_turn(Party(TINY), 1)
    party.gather(barred=[party[1].key])
    for voter in (0, 2, 3):
        party.do(voter, lambda table: table.vote(Motion(1)))
    finish_hand(party)
    party.wait(60)
    assert party[1].snapshot.past == ()
    assert party[0].snapshot.seats[1].kind == "bot"


def test_one_of_the_party_can_fetch_the_log_without_a_knock_but_a_stranger_cannot():
    """Whoever has a seat only in another part's log does not knock."""
    party = Party(TINY)
    table, visitor = party[0].table, Identity(bytes(32))
    table.set_present([*(client.key for client in party.clients), visitor.key], online=True)

    def is_answered():
        table.drain()
        table.receive(visitor.key, letter(visitor, Fetch(0)))
        return any(visitor.key in send.to for send in table.drain().sends)

    assert not is_answered()
    table.set_party([visitor.key], ())
    assert is_answered()


def test_barring_cannot_make_a_rated_player_forfeit():
    party = Party(referee=bytes(32))
    party.gather(barred=[party[1].key])
    assert party.play()[1].snapshot.ending.kind == "won"


def test_a_latecomer_gets_a_bots_seat_between_hands_only_by_asking():
    party = Party(TINY, bots=1)
    dev, eve = party.arrive(or_watch=True), party.arrive(or_watch=True)
    party.gather()
    finish_hand(party)
    assert (dev.snapshot.me, dev.snapshot.may_sit) == (None, True)
    party.do(4, Table.ask_for_seat)
    party.do(3, Table.ask_for_seat)
    assert (eve.snapshot.me, eve.snapshot.sitting_down) == (None, True)
    finish_hand(party)
    assert (eve.snapshot.me, dev.snapshot.me, dev.snapshot.may_sit) == (3, None, False)
    assert eve.snapshot.names_in(eve.snapshot.past[-1])[3] == "Plover"
    assert eve.snapshot.seat_in(eve.snapshot.past[-1]) is None
    finish_hand(party)
    assert read_record(dev.record).state.past[-1].roster.seat_of(eve.key) == 3


@pytest.mark.parametrize("terms", [{}, {"referee": bytes(32)}])
def test_no_stranger_gets_a_bots_seat_and_nobody_at_a_rated_table(terms):
    party = Party(TINY, bots=1, **terms)
    dev = party.arrive(or_watch=True)
    if terms:
        party.gather()
    party.do(3, Table.ask_for_seat)
    finish_hand(party)
    assert (dev.snapshot.me, dev.snapshot.may_sit) == (None, False)


def test_a_seat_goes_first_to_the_one_who_gave_it_up():
    party = Party(TINY)
    eve = party.arrive(or_watch=True)
    party.gather()
    party.do(2, Table.give_up_seat)
    finish_hand(party)
    party.do(4, Table.ask_for_seat)
    party.do(2, Table.ask_for_seat)
    finish_hand(party)
    assert (party[2].snapshot.me, eve.snapshot.me) == (2, None)


def test_a_seat_that_is_owed_to_nobody_goes_first_and_a_player_may_come_back_to_another():
    party = Party(TINY, bots=1)
    ben, dev = party[1], party.arrive(or_watch=True)
    party.gather()
    party.do(1, Table.give_up_seat)
    finish_hand(party)
    party.do(3, Table.ask_for_seat)
    finish_hand(party)
    assert dev.snapshot.me == 3
    eve = party.arrive(or_watch=True)
    party.gather()
    party.do(4, Table.ask_for_seat)
    party.do(3, Table.give_up_seat)
    finish_hand(party)
    party.do(1, Table.ask_for_seat)
    finish_hand(party)
    assert (eve.snapshot.me, ben.snapshot.me) == (1, 3)


def test_the_creator_is_voted_out_like_anyone_else():
    party = until_turn(Party(TINY, bots=1), 0)
    party.set_online(0, False)
    party.wait(60)
    for voter in (1, 2):
        party.do(voter, lambda table: table.vote(Motion(0)))
    finish_hand(party, 1)


@pytest.mark.parametrize("started", [False, True])
def test_terms_that_name_a_referee_are_refused_where_there_is_no_hall(started):
    def hall_less(*args):
        return Table(*args, has_hall=False)

    party = Party(referee=bytes(32), classes={1: hall_less}, start=started)
    assert "names a referee" in party[1].snapshot.refusal
    assert party[1].table.log is None
    assert "names a referee" in Party(referee=bytes(32), classes={0: hall_less})[0].snapshot.refusal


@pytest.mark.parametrize("seat", [0, 1])
def test_a_player_who_has_lost_the_journal_follows_and_gets_the_seat_back_by_a_vote(seat):
    party = until_turn(Party(TINY), seat)
    party.set_online(seat, False)
    party[seat].setup = Setup("test-table-1", "Ann", or_watch=True)
    party[seat].online = True
    party[seat].restore([])
    assert (party[seat].snapshot.me, party[seat].snapshot.orphans) == (None, (seat,))
    for voter in {0, 1, 2, 3} - {seat}:
        party.do(voter, lambda table: table.vote(Motion(seat)))
    party.wait(5)
    finish_hand(party, 2)
    assert party[seat].snapshot.me == seat
    finish_hand(party, 2)


def test_a_game_against_bots_is_no_practice_once_one_of_the_party_follows_it():
    party = Party(TINY, bots=3)
    assert party[0].snapshot.practice
    party.arrive(or_watch=True)
    party.gather()
    assert not party[0].snapshot.practice


def test_a_creator_who_changed_name_comes_back_to_a_seat_under_the_new_one():
    party = Party(TINY, start=False)
    party.do(0, lambda table: table.rename("Annie"))
    party.do(0, Table.start)
    party.do(0, Table.give_up_seat)
    party.play(until=lambda: party[0].snapshot.me is None)
    party.do(0, Table.ask_for_seat)
    party.play(until=lambda: party[0].snapshot.me is not None)
    assert party[1].snapshot.names[0] == "Annie"
