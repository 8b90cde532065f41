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
from tests.support.tables import SHORT, TableGroup

LONG = replace(SHORT, target=50)
TRIO = replace(LONG, players=3, teams=False)


def has_choice(client, phase):
    turn = client.snapshot.turn
    return turn and turn.view.hand.phase == phase and turn.view.forced is None


def slip(tables, seat, phase="play"):
    """Make a chosen move that leaves the hand in play, and give the view before it."""
    tables.play(
        until=lambda: has_choice(tables[seat], phase) and tables[seat].snapshot.turn.view.cards
    )
    view = tables[seat].snapshot.turn.view
    tables.move(lambda view, rng: view.legal[-1])
    return view


def answer(tables, seats, *, agrees=True):
    for seat in seats:
        tables.do(seat, lambda table: table.answer_take_back(agrees=agrees))


@pytest.mark.parametrize("phase", ["bid", "play"])
def test_play_returns_to_the_turn_once_everyone_agrees(phase):
    tables = TableGroup(LONG)
    spectator = tables.arrive(watching=True)
    before = slip(tables, 1, phase)
    tables.do(1, Table.ask_to_take_back)
    answer(tables, (0, 2))
    assert tables[0].snapshot.take_backs[0].undecided == (3,)
    assert tables[1].snapshot.hand != before.hand
    answer(tables, (3,))
    assert tables[1].snapshot.turn.view == before
    assert spectator.snapshot.hand == before.hand
    assert (tables[0].snapshot.take_backs, len(tables[0].snapshot.taken_back)) == ((), 1)
    finish_hand(tables)
    state = read_record(tables[2].record).state
    past, _, transcript = list(audited_hands(state.past))[-1]
    assert (state.ending, past.taken_back) == (None, ((1, before.legal[-1]),))
    assert list(transcript.actions) == [action for _, action in past.hand.actions]


def test_one_refusal_is_final_and_lets_the_bots_go_on():
    tables = TableGroup(TRIO, bots=1)
    slip(tables, 1, "bid")
    tables.do(1, Table.ask_to_take_back)
    answer(tables, (0,), agrees=False)
    assert tables[1].snapshot.take_backs[0].refusers == (0,)
    with pytest.raises(IllegalActionError, match="stands"):
        tables[1].table.ask_to_take_back()
    with pytest.raises(IllegalActionError, match="Nobody is asking"):
        tables[0].table.answer_take_back(agrees=True)
    assert tables.move()


@pytest.mark.parametrize("has_answered", [False, True], ids=["undecided", "on turn"])
def test_a_request_is_set_aside_while_a_player_whom_it_needs_is_away(has_answered):
    tables = TableGroup(LONG)
    tables.play(until=lambda: has_choice(tables[1], "bid") and not tables[1].snapshot.hand.actions)
    tables.move(lambda view, rng: Bid(2))
    tables.do(1, Table.ask_to_take_back)
    away = 2 if has_answered else 3
    answer(tables, (2,))
    tables.set_online(away, False)
    (request,) = tables[0].snapshot.take_backs
    assert not request.is_open and request.absent == (away,)
    with pytest.raises(IllegalActionError, match="Nobody is asking"):
        tables[0].table.answer_take_back(agrees=True)
    tables.set_online(away, True)
    answer(tables, (0, 3))
    assert tables[1].snapshot.turn.view.hand.actions == ()


def test_nobody_can_ask_while_a_player_is_away():
    tables = TableGroup(TRIO)
    slip(tables, 1, "bid")
    tables.set_online(0, False)
    with pytest.raises(IllegalActionError, match="while a player is away"):
        tables[1].table.ask_to_take_back()


def test_the_asker_can_withdraw():
    tables = TableGroup(TRIO)
    slip(tables, 1)
    tables.do(1, Table.ask_to_take_back)
    answer(tables, (1,), agrees=False)
    assert not tables[0].snapshot.take_backs[0].is_open


def test_bots_wait_for_the_answers_but_not_for_ever():
    tables = TableGroup(TRIO, bots=1)
    tables.play(
        until=lambda: tables[0].snapshot.bot_turn and not tables[1].snapshot.take_back_objection
    )
    tables.do(1, Table.ask_to_take_back)
    tables.wait(HOLD_SECONDS - 1)
    assert tables[0].snapshot.bot_turn is None
    assert tables[0].table.wake_at <= tables.now + 1
    tables.wait(1)
    assert tables[0].snapshot.bot_turn


def test_a_forced_move_neither_hides_the_chosen_one_nor_makes_the_request_lapse():
    tables = TableGroup(replace(TRIO, deal=5))

    def forced_again():
        snapshot = tables[1].snapshot
        if not snapshot.turn or snapshot.turn.view.forced is None or snapshot.take_back_objection:
            return False
        deal = tables[1].table.log.state.deal
        last = [point.step for point in deal.checkpoints if point.hand.turn == 1][-1]
        return tables[1].table._sitting.moves.last_choice() < last

    tables.play(until=forced_again)
    tables.do(1, Table.ask_to_take_back)
    assert tables[1].snapshot.turn is None
    answer(tables, (0, 2))
    assert tables[1].snapshot.turn.view.forced is None
    finish_hand(tables)


def test_a_request_lapses_when_the_asker_moves_again():
    tables = TableGroup(replace(TRIO, deal=5))
    tables.play(until=lambda: has_choice(tables[1], "play"))
    tables.do(1, Table.ask_to_take_back)
    answer(tables, (0,))
    tables.move()
    assert tables[2].snapshot.take_backs == ()


def test_a_person_alone_with_bots_needs_no_answer_and_a_spectator_follows():
    tables = TableGroup(TRIO, bots=2)
    spectator = tables.arrive(watching=True)
    before = slip(tables, 0)
    tables.move()
    tables.do(0, Table.ask_to_take_back)
    assert spectator.snapshot.hand == tables[0].snapshot.hand == before.hand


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
    tables = TableGroup(replace(LONG, **changes))
    tables.play(until=lambda: (hand := tables[0].snapshot.hand) and hand.actions and barrier(hand))
    state = tables[0].table.log.state
    assert all("stands" in state.take_back_objection(it.step) for it in state.deal.checkpoints)
    with pytest.raises(IllegalActionError, match="stands once"):
        tables[state.deal.hand.actions[-1][0]].table.ask_to_take_back()


def test_the_called_card_stands_once_it_is_played():
    tables = TableGroup(Rules(ranks="JQKA", deal=4, partner="called", trump="named", teams=False))
    tables.play(until=lambda: (hand := tables[0].snapshot.hand) and hand.called in hand.played)
    state = tables[0].table.log.state
    assert state.deal.hand.actions[-1][1] == Play(state.deal.hand.called)
    assert "stands" in state.take_back_objection(state.deal.checkpoints[-1].step)


def test_it_cannot_cross_the_last_card_and_a_rated_table_has_none():
    tables = TableGroup(LONG)
    finish_hand(tables)
    rated = TableGroup(LONG, referee=bytes(32))
    slip(rated, 1)
    for client, reason in ((tables[1], "no move in this hand"), (rated[1], "rated")):
        with pytest.raises(IllegalActionError, match=reason):
            client.table.ask_to_take_back()


def test_a_hand_allows_only_so_many():
    tables = TableGroup(replace(TRIO, players=2))
    asker = tables[0].snapshot.hand.turn
    for _ in range(MAX_TAKE_BACKS):
        tables.move(lambda view, rng: Bid(2))
        tables.do(asker, Table.ask_to_take_back)
        answer(tables, (1 - asker,))
    tables.move(lambda view, rng: Bid(2))
    assert "at most" in tables[asker].snapshot.take_back_objection
    finish_hand(tables)


def test_answers_go_through_the_host_and_outlive_lost_frames_and_a_restart():
    tables = TableGroup(TRIO)
    before = slip(tables, 1)
    guests = {tables[1], tables[2]}
    tables.tamper = lambda *frame: None
    tables.do(1, Table.ask_to_take_back)
    tables.tamper = lambda sender, recipient, data: None if {sender, recipient} == guests else data
    tables.wait(5)
    answer(tables, (2,))
    tables[0].restore(tables[0].journal)
    tables.wait(10)
    answer(tables, (0,))
    assert tables[1].snapshot.turn.view == before
