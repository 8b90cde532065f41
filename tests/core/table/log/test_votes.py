"""Votes against an absent player, and the seats that change hands as a result."""

import pytest
from msgspec.structs import replace

from pitchnet.errors import IllegalActionError
from pitchnet.table import Motion, read_record
from tests.support.tables import SHORT, Party, random_action

LONG = replace(SHORT, target=50)


def waiting_for(seat, **options):
    party = Party(LONG, **options)
    party.play(until=lambda: party[seat].snapshot.turn)
    party.set_online(seat, False)
    party.wait(60)
    return party


def vote(party, voters, motion):
    for voter in voters:
        party[voter].table.vote(motion)
        party.settle()


def finish_hand(party):
    played = len(party[0].snapshot.past)
    party.play(until=lambda: len(party[0].snapshot.past) > played)
    assert party[0].snapshot.past[played].result


def test_nobody_votes_before_the_grace_time_is_up():
    party = Party()
    party.play(until=lambda: party[3].snapshot.turn)
    party.set_online(3, False)
    party.wait(59)
    with pytest.raises(IllegalActionError, match="not waited long enough"):
        party[0].table.vote(Motion(3, end=True))


def test_a_client_that_is_itself_cut_off_cannot_vote():
    party = waiting_for(1, bots=2)
    party.set_online(0, False)
    assert [wait.vote_at for wait in party[0].snapshot.waits] == [None]


def test_the_others_end_the_game_only_if_all_agree():
    party = waiting_for(3)
    vote(party, (0, 1), Motion(3, end=True))
    assert party[2].snapshot.proposals[0].undecided == (2,)
    vote(party, (2,), None)
    assert (party[0].snapshot.ending, party[0].snapshot.proposals) == (None, ())
    vote(party, (2, 0, 1), Motion(3, end=True))
    ending = read_record(party[1].record).state.ending
    assert (ending.kind, ending.seat, ending.winner) == ("voted", 3, 0)


def test_a_bot_takes_the_seat_and_gives_it_back_between_hands():
    party = waiting_for(3)
    vote(party, (0, 1, 2), Motion(3))
    assert party[1].snapshot.seats[3].kind == "bot"
    assert [past.result for past in party[1].snapshot.past] == [None]
    party.set_online(3, True)
    party.wait(5)
    assert (party[3].snapshot.me, party[3].snapshot.owed_seat) == (None, 3)
    finish_hand(party)
    assert party[3].snapshot.me == 3
    finish_hand(party)


def test_a_newcomer_takes_the_seat_and_the_bots_that_went_with_it():
    party = waiting_for(1, bots=1, host=1)
    newcomer = party.arrive()
    vote(party, (0, 2), Motion(1, newcomer=party[0].snapshot.newcomers[0]))
    assert newcomer.snapshot.me == 1
    assert party[0].snapshot.seats[3].key == newcomer.key
    finish_hand(party)


def test_a_player_gives_up_the_seat_and_asks_for_it_again():
    party = Party(LONG)
    party[2].table.give_up_seat()
    finish_hand(party)
    assert party[0].snapshot.seats[2].kind == "bot"
    party[2].table.ask_for_seat()
    party.settle()
    finish_hand(party)
    assert party[2].snapshot.me == 2


@pytest.mark.parametrize(("voters", "void_hands"), [((0, 1), 0), ((0, 1, 2), 1)])
def test_a_late_entry_stands_unless_the_vote_carried(voters, void_hands):
    party = waiting_for(3)
    turn = party[3].snapshot.turn
    party[3].table.act(turn.token, random_action(turn.view, party.rng))
    vote(party, voters, Motion(3))
    party.set_online(3, True)
    party.wait(10)
    assert len({client.record for client in party.clients}) == 1
    assert len(party[3].snapshot.past) == void_hands
    finish_hand(party)
