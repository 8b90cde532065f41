"""Whole games between honest clients: turns, records, spectators, resigning and undo."""

import random

import pytest
from msgspec.structs import replace

from pitchnet.actions import Bid
from pitchnet.engine import OpenHand
from pitchnet.errors import IllegalActionError
from pitchnet.rules import PRESETS
from pitchnet.table import read_record
from tests.support.rules import random_rules
from tests.support.tables import SHORT, TableGroup, random_action

LONG = replace(SHORT, target=50)


def on_turn(tables):
    return next(client for client in tables.clients if client.snapshot.turn)


@pytest.mark.parametrize("preset", PRESETS)
def test_each_seat_plays_the_cards_that_the_audit_finds_it_held(preset):
    tables = TableGroup(PRESETS[preset])
    dealt = tuple(client.snapshot.view.cards for client in tables.clients)
    tables.play(until=lambda: tables[0].snapshot.past)
    assert len({client.record for client in tables.clients}) == 1
    assert read_record(tables[0].record).state.past[0].transcript.layout.held == dealt


@pytest.mark.parametrize("seed", range(6))
def test_under_mixed_rules_each_turn_shows_the_view_that_the_audit_finds(seed):
    rules, seen = random_rules(random.Random(seed), all_pass="stick", misdeal=False), []
    tables = TableGroup(rules, bots=rules.players - 1)

    def choose(view, rng):
        seen.append(sorted(view.cards))
        return random_action(view, rng)

    transcript = tables.play(lambda: tables[0].snapshot.past, choose)[0].snapshot.past[0].transcript
    position = OpenHand.start(rules, transcript.dealer, transcript.layout)
    for cards, action in zip(seen, transcript.actions, strict=True):
        assert cards == sorted(position.layout.held[position.hand.turn])
        position = position.after(action)


def test_all_seats_end_with_one_record_and_know_it():
    tables = TableGroup(bots=1).play()
    assert len({client.record for client in tables.clients}) == 1
    assert all(client.snapshot.settled for client in tables.clients)
    ending = read_record(tables[0].record).state.ending
    assert ending.kind == "won"
    assert tables[2].snapshot.game.scores[ending.winner] >= SHORT.target


def test_an_illegal_move_is_explained_and_asked_again():
    client = on_turn(TableGroup())
    turn = client.snapshot.turn
    with pytest.raises(IllegalActionError, match="You may pass, or bid 2, 3 or 4"):
        client.table.act(turn.token, Bid(9))
    assert client.snapshot.turn == turn


def test_a_repeated_move_changes_nothing():
    tables = TableGroup()
    client = on_turn(tables)
    token = client.snapshot.turn.token
    client.table.act(token, Bid(2))
    tables.settle()
    before = client.record
    with pytest.raises(IllegalActionError, match="has passed"):
        client.table.act(token, Bid(3))
    for sender, recipient, data in list(tables.wire):
        recipient.table.receive(sender.key, data)
    tables.settle()
    assert [client.record for client in tables.clients] == [before] * 4


def test_a_restarted_client_has_the_same_cards():
    tables = TableGroup(LONG)
    tables.play(until=lambda: tables[1].snapshot.past and tables[1].snapshot.hand.trick)
    before = tables[1].snapshot.view
    tables[1].restart()
    tables.update_presence()
    assert tables[1].snapshot.view == before


def test_the_lowest_seat_hosts_while_the_creator_is_away():
    tables = TableGroup(host=2)
    tables.set_online(2, False)
    assert tables[3].snapshot.host == 0
    assert tables[3].snapshot.seats[2].away_since == tables.now
    tables.set_online(2, True)
    assert tables[3].snapshot.host == 2


def test_a_spectator_catches_up_on_a_long_game_and_sees_no_card():
    tables = TableGroup(replace(PRESETS["family"], target=50), bots=3)
    tables.play(until=lambda: len(tables[0].snapshot.past) == 4)
    seen = tables.arrive(watching=True).snapshot
    assert seen.game == tables[0].snapshot.game
    assert (seen.me, seen.view, seen.open_cards, seen.bot_turn) == (None, None, None, None)


def test_a_table_may_refuse_spectators():
    assert "spectators" in TableGroup(spectators=False).arrive(watching=True).snapshot.refusal


def test_resigning_loses_the_game_for_that_side():
    tables = TableGroup(LONG)
    tables[1].table.resign()
    tables.settle()
    ending = tables.play()[0].snapshot.ending
    assert (ending.kind, ending.winner, ending.reason) == ("resigned", 0, "Ben resigned.")


def test_undo_returns_to_the_last_choice_and_survives_a_restart():
    tables = TableGroup(PRESETS["family"], bots=3)
    me = tables[0]
    tables.play(until=lambda: me.snapshot.turn and not me.snapshot.view.forced)
    before = me.snapshot.turn
    me.table.act(before.token, random_action(before.view, tables.rng))
    tables.move()
    me.table.undo()
    tables.settle()
    me.restart()
    tables.settle()
    assert me.snapshot.turn == before


def test_nobody_undoes_or_peeks_at_a_table_with_others():
    tables = TableGroup(bots=2)
    tables.play(until=lambda: tables[0].snapshot.hand.trick)
    with pytest.raises(IllegalActionError, match="no move to undo"):
        tables[0].table.undo()
    with pytest.raises(IllegalActionError, match="practice"):
        tables[0].table.peek(True)
