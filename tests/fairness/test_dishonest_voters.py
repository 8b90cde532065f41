"""Abuse of votes, hand-overs and the referee."""

import pytest
from msgspec.structs import replace

from pitchnet.deal.steps import Act, Commit
from pitchnet.errors import IllegalActionError
from pitchnet.identity import Identity
from pitchnet.table import REFEREE, Entry, Forfeit, Motion, Player, read_record
from pitchnet.table.log.entries import MAX_ROUNDS, Ballot, HandOver, Resign
from pitchnet.table.log.opening import bot_of
from pitchnet.table.peer.messages import Entries, Knock
from pitchnet.wire.codec import encode
from tests.support.cheats import (
    TINY,
    Silence,
    assert_named,
    cheating,
    finish_hand,
    hands_played,
    honest_clients,
    letter,
    send,
    signed,
    until_turn,
)
from tests.support.tables import Party

HALL = Identity(b"h" * 32)


def vote(party, voters, motion):
    for voter in voters:
        voter.table.vote(motion)
        party.settle()


@pytest.mark.parametrize("end", [True, False])
def test_two_partners_cannot_vote_out_an_opponent(end, seat, host):
    victim = (seat + 1) % 4
    party = until_turn(Party(TINY, host=host), victim)
    for voter in (seat, (seat + 2) % 4):
        ballot = signed(party[voter], voter, Ballot(0, Motion(victim, end)))
        send(party, party[voter], party.clients, ballot)
    finish_hand(party, victim)
    assert party[victim].snapshot.me == victim


def test_a_bot_has_no_vote():
    party = until_turn(Party(TINY, bots=1), 1)
    ballots = [signed(party[0], seat, Ballot(0, Motion(1, end=True))) for seat in (0, 3)]
    send(party, party[0], party.clients, *ballots)
    assert [(p.backers, p.undecided) for p in party[1].snapshot.proposals] == [((0,), (2,))]


def test_the_accused_cannot_use_up_the_rounds_of_the_vote(seat, host):
    party = until_turn(Party(TINY, host=host), seat)
    honest = honest_clients(party, seat)
    ballots = [signed(party[seat], seat, Ballot(number, None)) for number in range(MAX_ROUNDS)]
    send(party, party[seat], honest, *ballots)
    party.wait(180)
    vote(party, honest, Motion(seat, end=True))
    assert [client.snapshot.ending.seat for client in honest] == [seat] * 3


def test_a_voter_who_signs_two_ballots_in_one_round_is_named(seat, host):
    victim = (seat + 1) % 4
    party = until_turn(Party(TINY, host=host), victim)
    ballots = [signed(party[seat], seat, Ballot(0, motion)) for motion in (Motion(victim), None)]
    send(party, party[seat], party.clients, *ballots)
    assert_named(honest_clients(party, seat), seat, "two different entries")


def test_voters_who_have_played_on_cannot_go_back_and_vote():
    party = until_turn(Party(TINY), 3)
    step = party[0].table.log.head.number
    finish_hand(party)
    for voter in range(3):
        ballot = signed(party[voter], voter, Ballot(0, Motion(3, end=True)), step)
        send(party, party[voter], [party[3]], ballot)
    state = read_record(party[3].record).state
    assert (state.ending, len(state.game.results)) == (None, 1)


def test_leaving_voids_no_hand(seat, host):
    party = until_turn(Party(TINY, host=host), seat)
    cards = party[seat].snapshot.view.cards
    party.set_online(seat, False)
    party.wait(100)
    party.set_online(seat, True)
    assert (party[seat].snapshot.view.cards, hands_played(party)) == (cards, 0)


def test_the_only_other_person_can_vote_alone_and_the_record_says_whose_word_it_is():
    """This is not prevented: no log can show how long a seat was awaited."""
    party = until_turn(Party(TINY, bots=2), 1)
    send(party, party[0], party.clients, signed(party[0], 0, Ballot(0, Motion(1, end=True))))
    log = read_record(party[1].record)
    assert log.state.ending.kind == "voted"
    assert [entry.seat for entry in log.steps[-2].entries] == [0]


def test_a_lone_voter_cannot_seat_newcomers_without_end():
    party = until_turn(Party(TINY, bots=2), 1)
    log = party[0].table.log
    with pytest.raises(IllegalActionError):
        for number in range(100):
            newcomer = Player(bytes([number]) * 32, bytes(32), "Mal")
            log.add(signed(party[0], 0, Ballot(0, Motion(1, newcomer=newcomer))))
    assert len(log.state.roster.ever_seated) == 16


def test_a_rated_table_takes_no_vote_and_no_forfeit_but_the_referees():
    party = until_turn(Party(TINY, referee=HALL.key), 1)
    for voter in (0, 2, 3):
        ballot = signed(party[voter], voter, Ballot(0, Motion(1, end=True)))
        send(party, party[voter], party.clients, ballot, signed(party[voter], REFEREE, Forfeit(1)))
    log = party[1].table.log

    def by_hall(seat, body):
        return Entry.signed(HALL, log.table_id, log.head.number, seat, log.head.after, body)

    beyond_its_office = [(REFEREE, Forfeit(2)), (REFEREE, Act("pass")), (1, Act("pass"))]
    party[1].table.receive_entries([by_hall(*entry) for entry in beyond_its_office])
    assert log.head.entries == []
    party[1].table.receive_entries([by_hall(REFEREE, Forfeit(1))])
    assert (log.state.ending.kind, log.state.ending.seat) == ("forfeited", 1)


def withholds_commit(deal, seat, body, secrets):
    if isinstance(body, Commit):
        raise Silence


def test_telling_only_some_seats_of_a_hand_over_is_caught_by_all(seat, host):
    party = cheating({seat: withholds_commit}, host=host)
    cheat, honest = party[seat], honest_clients(party, seat)
    leaving = signed(cheat, seat, HandOver(bot_of(honest[0].table.me, seat)))
    staying = signed(cheat, seat, Commit(bytes(32), bytes(32)))
    party.tamper = lambda *_: None
    send(party, cheat, honest[:1], leaving)
    send(party, cheat, honest[1:], staying)
    party.tamper = lambda sender, recipient, data: None if cheat in (sender, recipient) else data
    party.wait(10)
    assert_named(honest, seat, "two different entries")


def test_a_player_who_has_left_cannot_end_the_game_of_those_who_stayed():
    party = Party(TINY)
    party[3].table.give_up_seat()
    finish_hand(party)
    assert party[0].snapshot.seats[3].kind == "bot"
    send(party, party[3], party.clients[:3], signed(party[3], 3, Resign(), step=1))
    finish_hand(party)
    assert party[0].snapshot.ending is None


def test_a_player_cannot_stall_a_deal_by_leaving_and_coming_back_for_ever():
    party = cheating({3: withholds_commit})
    cheat, runner = party[3], party[0]
    knock = letter(cheat.identity, Knock(cheat.table.me))
    leaving = signed(cheat, 3, HandOver(bot_of(runner.table.me, 3)))
    runner.table.receive(cheat.key, encode(Entries((leaving,))))
    runner.table.receive(cheat.key, knock)
    party.settle()
    assert runner.snapshot.seats[3].kind == "bot"
    assert party[0].snapshot.deal_stage == "act"


def test_a_player_alone_with_bots_is_never_named_to_a_spectator_for_an_undo():
    party = Party(replace(TINY, all_pass="redeal"), bots=3)
    until_turn(party, 0).move(lambda view, rng: view.legal[0])
    assert party[0].snapshot.can_undo
    party.arrive(watching=True)
    with pytest.raises(IllegalActionError):
        party[0].table.undo()
    party.set_online(1, False)
    party[0].table.undo()
    party.settle()
    party.move(lambda view, rng: view.legal[-1])
    party.set_online(1, True)
    party.wait(10)
    assert [client.snapshot.ending for client in party.clients] == [None, None]
