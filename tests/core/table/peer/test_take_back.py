"""Asking for a take-back, answering one, and the moves that cannot be taken back."""

import pytest
from msgspec.structs import replace

from pitchnet.actions import Bid, Call, Play
from pitchnet.deal.public import MAX_TAKE_BACKS
from pitchnet.errors import IllegalActionError
from pitchnet.rules import Rules
from pitchnet.sheet.played import audited_hands
from pitchnet.table import Table, read_record
from pitchnet.table.peer.take_back import HOLD_SECONDS
from tests.support.cheats import finish_hand
from tests.support.tables import SHORT, Party

LONG = replace(SHORT, target=50)
TRIO = replace(LONG, players=3, teams=False)


def has_choice(client, phase):
    turn = client.snapshot.turn
    return turn and turn.view.hand.phase == phase and turn.view.forced is None


def slip(party, seat, phase="play"):
    """Make a chosen move that leaves the hand in play, and give the view before it."""
    party.play(
        until=lambda: has_choice(party[seat], phase) and party[seat].snapshot.turn.view.cards
    )
    view = party[seat].snapshot.turn.view
    party.move(lambda view, rng: view.legal[-1])
    return view


def answer(party, seats, *, agrees=True):
    for seat in seats:
        party.do(seat, lambda table: table.answer_take_back(agrees=agrees))


@pytest.mark.parametrize("phase", ["bid", "play"])
def test_play_returns_to_the_turn_once_everyone_agrees(phase):
    party = Party(LONG)
    spectator = party.arrive(watching=True)
    before = slip(party, 1, phase)
    party.do(1, Table.ask_to_take_back)
    answer(party, (0, 2))
    assert party[0].snapshot.take_backs[0].undecided == (3,)
    assert party[1].snapshot.hand != before.hand
    answer(party, (3,))
    assert party[1].snapshot.turn.view == before
    assert spectator.snapshot.hand == before.hand
    assert (party[0].snapshot.take_backs, len(party[0].snapshot.taken_back)) == ((), 1)
    finish_hand(party)
    state = read_record(party[2].record).state
    past, _, transcript = list(audited_hands(state.past))[-1]
    assert (state.ending, past.taken_back) == (None, ((1, before.legal[-1]),))
    assert list(transcript.actions) == [action for _, action in past.hand.actions]


def test_one_refusal_is_final_and_lets_the_bots_go_on():
    party = Party(TRIO, bots=1)
    slip(party, 1, "bid")
    party.do(1, Table.ask_to_take_back)
    answer(party, (0,), agrees=False)
    assert party[1].snapshot.take_backs[0].refusers == (0,)
    with pytest.raises(IllegalActionError, match="stands"):
        party[1].table.ask_to_take_back()
    with pytest.raises(IllegalActionError, match="Nobody is asking"):
        party[0].table.answer_take_back(agrees=True)
    assert party.move()


@pytest.mark.parametrize("has_answered", [False, True], ids=["undecided", "on turn"])
def test_a_request_is_set_aside_while_a_player_whom_it_needs_is_away(has_answered):
    party = Party(LONG)
    party.play(until=lambda: has_choice(party[1], "bid") and not party[1].snapshot.hand.actions)
    party.move(lambda view, rng: Bid(2))
    party.do(1, Table.ask_to_take_back)
    away = 2 if has_answered else 3
    answer(party, (2,))
    party.set_online(away, False)
    (request,) = party[0].snapshot.take_backs
    assert not request.is_open and request.absent == (away,)
    with pytest.raises(IllegalActionError, match="Nobody is asking"):
        party[0].table.answer_take_back(agrees=True)
    party.set_online(away, True)
    answer(party, (0, 3))
    assert party[1].snapshot.turn.view.hand.actions == ()


def test_nobody_can_ask_while_a_player_is_away():
    party = Party(TRIO)
    slip(party, 1, "bid")
    party.set_online(0, False)
    with pytest.raises(IllegalActionError, match="while a player is away"):
        party[1].table.ask_to_take_back()


def test_the_asker_can_withdraw():
    party = Party(TRIO)
    slip(party, 1)
    party.do(1, Table.ask_to_take_back)
    answer(party, (1,), agrees=False)
    assert not party[0].snapshot.take_backs[0].is_open


def test_bots_wait_for_the_answers_but_not_for_ever():
    party = Party(TRIO, bots=1)
    party.play(
        until=lambda: party[0].snapshot.bot_turn and not party[1].snapshot.take_back_objection
    )
    party.do(1, Table.ask_to_take_back)
    party.wait(HOLD_SECONDS - 1)
    assert party[0].snapshot.bot_turn is None
    assert party[0].table.wake_at <= party.now + 1
    party.wait(1)
    assert party[0].snapshot.bot_turn


def test_a_forced_move_neither_hides_the_chosen_one_nor_makes_the_request_lapse():
    party = Party(replace(TRIO, deal=5))

    def forced_again():
        snapshot = party[1].snapshot
        if not snapshot.turn or snapshot.turn.view.forced is None or snapshot.take_back_objection:
            return False
        deal = party[1].table.log.state.deal
        last = [point.step for point in deal.checkpoints if point.hand.turn == 1][-1]
        return party[1].table._sitting.moves.last_choice() < last

    party.play(until=forced_again)
    party.do(1, Table.ask_to_take_back)
    assert party[1].snapshot.turn is None
    answer(party, (0, 2))
    assert party[1].snapshot.turn.view.forced is None
    finish_hand(party)


def test_a_request_lapses_when_the_asker_moves_again():
    party = Party(replace(TRIO, deal=5))
    party.play(until=lambda: has_choice(party[1], "play"))
    party.do(1, Table.ask_to_take_back)
    answer(party, (0,))
    party.move()
    assert party[2].snapshot.take_backs == ()


def test_a_person_alone_with_bots_needs_no_answer_and_a_spectator_follows():
    party = Party(TRIO, bots=2)
    spectator = party.arrive(watching=True)
    before = slip(party, 0)
    party.move()
    party.do(0, Table.ask_to_take_back)
    assert spectator.snapshot.hand == party[0].snapshot.hand == before.hand


@pytest.mark.parametrize(
    ("changes", "barrier"),
    [
        ({"kitty": 1}, lambda hand: hand.phase == "discard"),
        ({"exchange": "draw", "trump": "named", "deal": 2}, lambda hand: hand.stock < 12),
        (
            {"partner": "called", "trump": "named", "teams": False},
            lambda hand: isinstance(hand.actions[-1][1], Call),
        ),
    ],
)
def test_it_cannot_cross_a_kitty_a_draw_or_a_called_card(changes, barrier):
    party = Party(replace(LONG, **changes))
    party.play(until=lambda: (hand := party[0].snapshot.hand) and hand.actions and barrier(hand))
    state = party[0].table.log.state
    assert all("stands" in state.take_back_objection(it.step) for it in state.deal.checkpoints)
    with pytest.raises(IllegalActionError, match="stands once"):
        party[state.deal.hand.actions[-1][0]].table.ask_to_take_back()


def test_the_called_card_stands_once_it_is_played():
    party = Party(Rules(ranks="JQKA", deal=4, partner="called", trump="named", teams=False))
    party.play(until=lambda: (hand := party[0].snapshot.hand) and hand.called in hand.played)
    state = party[0].table.log.state
    assert state.deal.hand.actions[-1][1] == Play(state.deal.hand.called)
    assert "stands" in state.take_back_objection(state.deal.checkpoints[-1].step)


def test_it_cannot_cross_the_last_card_and_a_rated_table_has_none():
    party = Party(LONG)
    finish_hand(party)
    rated = Party(LONG, referee=bytes(32))
    slip(rated, 1)
    for client, reason in ((party[1], "no move in this hand"), (rated[1], "rated")):
        with pytest.raises(IllegalActionError, match=reason):
            client.table.ask_to_take_back()


def test_a_hand_allows_only_so_many():
    party = Party(replace(TRIO, players=2))
    asker = party[0].snapshot.hand.turn
    for _ in range(MAX_TAKE_BACKS):
        party.move(lambda view, rng: Bid(2))
        party.do(asker, Table.ask_to_take_back)
        answer(party, (1 - asker,))
    party.move(lambda view, rng: Bid(2))
    assert "at most" in party[asker].snapshot.take_back_objection
    finish_hand(party)


def test_answers_go_through_the_host_and_outlive_lost_frames_and_a_restart():
    party = Party(TRIO)
    before = slip(party, 1)
    guests = {party[1], party[2]}
    party.tamper = lambda *frame: None
    party.do(1, Table.ask_to_take_back)
    party.tamper = lambda sender, recipient, data: None if {sender, recipient} == guests else data
    party.wait(5)
    answer(party, (2,))
    party[0].restore(party[0].journal)
    party.wait(10)
    answer(party, (0,))
    assert party[1].snapshot.turn.view == before
