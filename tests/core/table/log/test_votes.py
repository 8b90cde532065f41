"""Votes against an absent player, and the seats that change hands as a result."""

import pytest
from msgspec.structs import replace

from pitchnet.errors import IllegalActionError
from pitchnet.table import Motion, read_record
from tests.support.tables import SHORT, TableGroup, random_action

LONG = replace(SHORT, target=50)


def waiting_for(seat, **options):
    tables = TableGroup(LONG, **options)
    tables.play(until=lambda: tables[seat].snapshot.turn)
    tables.set_online(seat, False)
    tables.wait(60)
    return tables


def vote(tables, voters, motion):
    for voter in voters:
        tables[voter].table.vote(motion)
        tables.settle()


def finish_hand(tables):
    played = len(tables[0].snapshot.past)
    tables.play(until=lambda: len(tables[0].snapshot.past) > played)
    assert tables[0].snapshot.past[played].result


def test_nobody_votes_before_the_grace_time_is_up():
    tables = TableGroup()
    tables.play(until=lambda: tables[3].snapshot.turn)
    tables.set_online(3, False)
    tables.wait(59)
    with pytest.raises(IllegalActionError, match="not waited long enough"):
        tables[0].table.vote(Motion(3, end=True))


def test_a_client_that_is_itself_cut_off_cannot_vote():
    tables = waiting_for(1, bots=2)
    tables.set_online(0, False)
    assert [wait.vote_at for wait in tables[0].snapshot.waits] == [None]


def test_the_others_end_the_game_only_if_all_agree():
    tables = waiting_for(3)
    vote(tables, (0, 1), Motion(3, end=True))
    assert tables[2].snapshot.proposals[0].undecided == (2,)
    vote(tables, (2,), None)
    assert (tables[0].snapshot.ending, tables[0].snapshot.proposals) == (None, ())
    vote(tables, (2, 0, 1), Motion(3, end=True))
    ending = read_record(tables[1].record).state.ending
    assert (ending.kind, ending.seat, ending.winner) == ("voted", 3, 0)


def test_a_bot_takes_the_seat_and_gives_it_back_between_hands():
    tables = waiting_for(3)
    vote(tables, (0, 1, 2), Motion(3))
    assert tables[1].snapshot.seats[3].kind == "bot"
    assert [past.result for past in tables[1].snapshot.past] == [None]
    tables.set_online(3, True)
    tables.wait(5)
    assert (tables[3].snapshot.me, tables[3].snapshot.owed_seat) == (None, 3)
    finish_hand(tables)
    assert tables[3].snapshot.me == 3
    finish_hand(tables)


def test_a_newcomer_takes_the_seat_and_the_bots_that_went_with_it():
    tables = waiting_for(1, bots=1, host=1)
    newcomer = tables.arrive()
    vote(tables, (0, 2), Motion(1, newcomer=tables[0].snapshot.newcomers[0]))
    assert newcomer.snapshot.me == 1
    assert tables[0].snapshot.seats[3].key == newcomer.key
    finish_hand(tables)


def test_a_player_gives_up_the_seat_and_asks_for_it_again():
    tables = TableGroup(LONG)
    tables[2].table.give_up_seat()
    finish_hand(tables)
    assert tables[0].snapshot.seats[2].kind == "bot"
    tables[2].table.ask_for_seat()
    tables.settle()
    finish_hand(tables)
    assert tables[2].snapshot.me == 2


@pytest.mark.parametrize(("voters", "void_hands"), [((0, 1), 0), ((0, 1, 2), 1)])
def test_a_late_entry_stands_unless_the_vote_carried(voters, void_hands):
    tables = waiting_for(3)
    turn = tables[3].snapshot.turn
    tables[3].table.act(turn.token, random_action(turn.view, tables.rng))
    vote(tables, voters, Motion(3))
    tables.set_online(3, True)
    tables.wait(10)
    assert len({client.record for client in tables.clients}) == 1
    assert len(tables[3].snapshot.past) == void_hands
    finish_hand(tables)
