"""Abuse of votes, hand-overs and the referee."""

import pytest
from msgspec.structs import replace

from pitchnet.deal.bodies import Act, Commit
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
from tests.support.tables import TableGroup

HALL = Identity(b"h" * 32)


def vote(tables, voters, motion):
    for voter in voters:
        voter.table.vote(motion)
        tables.settle()


@pytest.mark.parametrize("end", [True, False])
def test_two_partners_cannot_vote_out_an_opponent(end, seat, host):
    victim = (seat + 1) % 4
    tables = until_turn(TableGroup(TINY, host=host), victim)
    for voter in (seat, (seat + 2) % 4):
        ballot = signed(tables[voter], voter, Ballot(0, Motion(victim, end)))
        send(tables, tables[voter], tables.clients, ballot)
    finish_hand(tables, victim)
    assert tables[victim].snapshot.me == victim


def test_a_bot_has_no_vote():
    tables = until_turn(TableGroup(TINY, bots=1), 1)
    ballots = [signed(tables[0], seat, Ballot(0, Motion(1, end=True))) for seat in (0, 3)]
    send(tables, tables[0], tables.clients, *ballots)
    assert [(p.backers, p.undecided) for p in tables[1].snapshot.proposals] == [((0,), (2,))]


def test_the_accused_cannot_use_up_the_rounds_of_the_vote(seat, host):
    tables = until_turn(TableGroup(TINY, host=host), seat)
    honest = honest_clients(tables, seat)
    ballots = [signed(tables[seat], seat, Ballot(number, None)) for number in range(MAX_ROUNDS)]
    send(tables, tables[seat], honest, *ballots)
    tables.wait(180)
    vote(tables, honest, Motion(seat, end=True))
    assert [client.snapshot.ending.seat for client in honest] == [seat] * 3


def test_a_voter_who_signs_two_ballots_in_one_round_is_named(seat, host):
    victim = (seat + 1) % 4
    tables = until_turn(TableGroup(TINY, host=host), victim)
    ballots = [signed(tables[seat], seat, Ballot(0, motion)) for motion in (Motion(victim), None)]
    send(tables, tables[seat], tables.clients, *ballots)
    assert_named(honest_clients(tables, seat), seat, "two different entries")


def test_voters_who_have_played_on_cannot_go_back_and_vote():
    tables = until_turn(TableGroup(TINY), 3)
    step = tables[0].table.log.head.number
    finish_hand(tables)
    for voter in range(3):
        ballot = signed(tables[voter], voter, Ballot(0, Motion(3, end=True)), step)
        send(tables, tables[voter], [tables[3]], ballot)
    state = read_record(tables[3].record).state
    assert (state.ending, len(state.game.results)) == (None, 1)


def test_leaving_voids_no_hand(seat, host):
    tables = until_turn(TableGroup(TINY, host=host), seat)
    cards = tables[seat].snapshot.view.cards
    tables.set_online(seat, False)
    tables.wait(100)
    tables.set_online(seat, True)
    assert (tables[seat].snapshot.view.cards, hands_played(tables)) == (cards, 0)


def test_the_only_other_person_can_vote_alone_and_the_record_says_whose_word_it_is():
    """This is not prevented: no log can show how long a seat was awaited."""
    tables = until_turn(TableGroup(TINY, bots=2), 1)
    send(tables, tables[0], tables.clients, signed(tables[0], 0, Ballot(0, Motion(1, end=True))))
    log = read_record(tables[1].record)
    assert log.state.ending.kind == "voted"
    assert [entry.seat for entry in log.steps[-2].entries] == [0]


def test_a_lone_voter_cannot_seat_newcomers_without_end():
    tables = until_turn(TableGroup(TINY, bots=2), 1)
    log = tables[0].table.log
    with pytest.raises(IllegalActionError):
        for number in range(100):
            newcomer = Player(bytes([number]) * 32, bytes(32), "Mal")
            log.add(signed(tables[0], 0, Ballot(0, Motion(1, newcomer=newcomer))))
    assert len(log.state.roster.ever_seated) == 16


def test_a_rated_table_takes_no_vote_and_no_forfeit_but_the_referees():
    tables = until_turn(TableGroup(TINY, referee=HALL.key), 1)
    for voter in (0, 2, 3):
        ballot = signed(tables[voter], voter, Ballot(0, Motion(1, end=True)))
        send(
            tables,
            tables[voter],
            tables.clients,
            ballot,
            signed(tables[voter], REFEREE, Forfeit(1)),
        )
    log = tables[1].table.log

    def by_hall(seat, body):
        return Entry.signed(HALL, log.table_id, log.head.number, seat, log.head.after, body)

    beyond_its_office = [(REFEREE, Forfeit(2)), (REFEREE, Act("pass")), (1, Act("pass"))]
    tables[1].table.receive_entries([by_hall(*entry) for entry in beyond_its_office])
    assert log.head.entries == []
    tables[1].table.receive_entries([by_hall(REFEREE, Forfeit(1))])
    assert (log.state.ending.kind, log.state.ending.seat) == ("forfeited", 1)


def withholds_commit(deal, seat, body, secrets):
    if isinstance(body, Commit):
        raise Silence


def test_telling_only_some_seats_of_a_hand_over_is_caught_by_all(seat, host):
    tables = cheating({seat: withholds_commit}, host=host)
    cheat, honest = tables[seat], honest_clients(tables, seat)
    leaving = signed(cheat, seat, HandOver(bot_of(honest[0].table.me, seat)))
    staying = signed(cheat, seat, Commit(bytes(32), bytes(32)))
    tables.tamper = lambda *_: None
    send(tables, cheat, honest[:1], leaving)
    send(tables, cheat, honest[1:], staying)
    tables.tamper = lambda sender, recipient, data: None if cheat in (sender, recipient) else data
    tables.wait(10)
    assert_named(honest, seat, "two different entries")


def test_a_player_who_has_left_cannot_end_the_game_of_those_who_stayed():
    tables = TableGroup(TINY)
    tables[3].table.give_up_seat()
    finish_hand(tables)
    assert tables[0].snapshot.seats[3].kind == "bot"
    send(tables, tables[3], tables.clients[:3], signed(tables[3], 3, Resign(), step=1))
    finish_hand(tables)
    assert tables[0].snapshot.ending is None


def test_a_player_cannot_stall_a_deal_by_leaving_and_coming_back_for_ever():
    tables = cheating({3: withholds_commit})
    cheat, runner = tables[3], tables[0]
    knock = letter(cheat.identity, Knock(cheat.table.me))
    leaving = signed(cheat, 3, HandOver(bot_of(runner.table.me, 3)))
    runner.table.receive(cheat.key, encode(Entries((leaving,))))
    runner.table.receive(cheat.key, knock)
    tables.settle()
    assert runner.snapshot.seats[3].kind == "bot"
    assert tables[0].snapshot.deal_stage == "act"


def test_a_player_alone_with_bots_is_never_named_to_a_spectator_for_an_undo():
    tables = TableGroup(replace(TINY, all_pass="redeal"), bots=3)
    until_turn(tables, 0).move(lambda view, rng: view.legal[0])
    assert tables[0].snapshot.can_undo
    tables.arrive(watching=True)
    with pytest.raises(IllegalActionError):
        tables[0].table.undo()
    tables.set_online(1, False)
    tables[0].table.undo()
    tables.settle()
    tables.move(lambda view, rng: view.legal[-1])
    tables.set_online(1, True)
    tables.wait(10)
    assert [client.snapshot.ending for client in tables.clients] == [None, None]
