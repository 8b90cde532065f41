"""The moves that a session makes by itself."""

import asyncio
import sys
import threading
import time

import pytest
from msgspec.structs import replace

from pitchnet.actions import Bid, Call, NameTrump, Pass
from pitchnet.errors import PitchError
from pitchnet.rules import Rules
from pitchnet_client.bots import make_bot
from pitchnet_client.history.reading import read_history
from pitchnet_client.party.requests import Practice
from pitchnet_client.session import mover
from pitchnet_client.storage.automatic_moves import automatic_moves
from tests.support.clients import PITCHNET, QUICK, eventually

pytestmark = pytest.mark.usefixtures("seeded")


@pytest.fixture
def at_keyboard(monkeypatch):
    """The players are people at terminals. Their pace is `instant`, as in every test."""
    monkeypatch.setattr(mover, "is_attended", lambda: True)
    monkeypatch.setattr(mover, "FIRST_DISGUISE_SECONDS", 0.01)


async def practise(friends, **options):
    player = friends.player()
    await player.open(Practice(QUICK), player.options(**options))
    friends.seated = [player]
    return player


async def test_only_real_choices_wait_for_the_player(friends):
    player, forced = await practise(friends), []
    while not player.snapshot.ending:
        await player.until(lambda it: it.ending or (it.turn and it.turn.view.forced is None))
        if player.snapshot.turn:
            forced.append(player.snapshot.turn.view.forced)
            await friends.move()
    own = [seat for past in player.snapshot.past for seat, _ in past.hand.actions if seat == 0]
    assert len(own) > len(forced) > 0


async def test_a_hold_keeps_bots_back_until_it_is_let_go(friends):
    player = await practise(friends)
    await friends.reach_turn_of(player)
    player.session.mover.held = True
    player.autoplay()
    hand = player.snapshot.hand
    assert not await player.session.until(lambda: player.snapshot.hand != hand, 0.3)
    player.session.mover.held = False
    await player.until(lambda snapshot: snapshot.ending)


async def test_a_hold_lapses_where_other_people_wait(lobby, friends, monkeypatch):
    monkeypatch.setattr(mover, "LONGEST_HOLD_SECONDS", 0.01)
    await friends.sit_down(lobby, bots=2)
    friends[0].session.mover.held = True
    await friends.finish()


async def test_a_bot_takes_as_long_over_a_forced_move_as_over_any_other(friends):
    player, times = await practise(friends, pace=0.03), {}

    def note():
        if turn := player.snapshot.turn or player.snapshot.bot_turn:
            times.setdefault(turn.token, (player.session.now(), turn.view.forced is not None))

    player.session.subscribe(note)
    player.autoplay()
    await player.until(lambda snapshot: snapshot.past)
    moves = list(times.values())[1:]
    pauses = [after - since for (since, forced), (after, _) in zip(moves, moves[1:]) if forced]  # noqa: B905, RUF007
    assert pauses and min(pauses) > 0.025


async def test_a_persons_forced_move_takes_as_long_as_their_choices(lobby, friends, at_keyboard):
    """A quick card would tell the others that the player had no other to play."""
    thinking_seconds = 0.2
    await friends.sit_down(lobby, bots=2)
    player, session, turns = friends[0], friends[0].session, {}
    friends[1].autoplay()

    def note():
        if turn := session.snapshot.turn:
            turns.setdefault(turn.token, session.now())

    session.subscribe(note)
    note()
    has_chosen = False
    while True:
        await player.until(lambda snapshot: snapshot.turn)
        turn = player.snapshot.turn
        if turn.view.forced is None:
            await asyncio.sleep(thinking_seconds)
            player.run(session.act, turn, make_bot("easy").choose(turn.view))
            has_chosen = True
        else:
            await player.until(lambda snapshot, turn=turn: snapshot.turn != turn)
            if has_chosen:
                break
    assert session.now() - turns[turn.token] > 0.75 * thinking_seconds


async def test_the_called_card_takes_as_long_as_its_holders_choices(lobby, friends, at_keyboard):
    """It is played with no keypress, and must not stand out from the holder's other moves."""
    thinking_seconds = 0.2
    rules = Rules(ranks="JQKA", deal=2, teams=False, trump="named", partner="called")
    await friends.sit_down(lobby, rules)
    pitcher = await friends.on_turn()
    holder = friends[rules.left_of(pitcher.snapshot.me)]
    card = holder.snapshot.view.cards[0]
    for action in (Bid(2), Pass(), Pass(), Pass(), NameTrump(card.suit), Call(card)):
        player = await friends.on_turn()
        if player is holder:
            await asyncio.sleep(thinking_seconds)
        player.run(player.session.act, player.snapshot.turn, action)
    before_the_lead = holder.session.now()
    await friends.move()
    await holder.until(lambda snapshot: card in snapshot.hand.played)
    assert holder.session.now() - before_the_lead > 0.75 * thinking_seconds


@pytest.mark.parametrize(("attended", "bots"), [(False, 2), (True, 3)])
async def test_a_pipe_or_a_lone_player_needs_no_disguise(
    attended, bots, lobby, friends, monkeypatch
):
    monkeypatch.setattr(mover, "is_attended", lambda: attended)
    await friends.sit_down(lobby, bots=bots)
    assert not friends[0].session.mover._needs_disguise


async def test_a_bots_forced_move_takes_as_long_as_its_thinking(
    lobby, friends, at_keyboard, monkeypatch
):
    class Slow:
        def choose(self, view):
            time.sleep(0.05)
            return make_bot("easy").choose(view)

        def close(self):
            pass

    monkeypatch.setattr(mover, "make_bot", lambda level: Slow())
    await friends.sit_down(lobby, replace(QUICK, deal=1), bots=2)
    host, seen = friends[0], {}

    def note():
        if host.snapshot.hand and host.snapshot.hand.phase == "play":
            seen.setdefault(len(host.snapshot.hand.played), host.session.now())

    host.session.subscribe(note)
    for player in friends.seated:
        player.autoplay()
    await host.until(lambda snapshot: snapshot.past)
    assert seen[3] - seen[1] > 0.04


def bids_in_history(player):
    return player.run(read_history, player.session.key).games[0].bids


async def test_autoplays_bids_are_not_the_players_own(friends):
    player = friends.player()
    await player.open(Practice(replace(QUICK, all_pass="stick", hands=8)), player.options())
    await player.until(lambda it: it.turn and Bid(4) in it.turn.view.legal)
    own_place = (player.snapshot.deal_number, len(player.snapshot.hand.actions))
    player.run(player.session.act, player.snapshot.turn, Bid(4))
    player.autoplay()
    await player.until(lambda snapshot: snapshot.ending)
    past = player.snapshot.past
    moves = {
        (hand.number, index)
        for hand in past
        for index, (seat, _) in enumerate(hand.hand.actions)
        if seat == 0
    }
    noted = player.run(automatic_moves, player.snapshot.table_id.hex())
    assert noted == {place for place in moves if place > own_place}
    assert sum(hand.hand.auction.bidder == 0 for hand in past) > 1
    assert [bid for bid, _ in bids_in_history(player)] == [4]


async def test_a_bots_move_that_is_taken_back_is_the_players_own_again(friends):
    player = await practise(friends)
    await friends.reach_turn_of(player)
    turn, table = player.snapshot.turn, player.snapshot.table_id.hex()
    player.run(player.session.mover.act_for_player, turn, make_bot("easy").choose(turn.view))
    assert len(player.run(automatic_moves, table)) == 1
    player.do(lambda table: table.undo())
    assert not player.run(automatic_moves, table)


async def test_the_turn_timer_moves_for_the_player_even_during_a_hold(lobby, friends):
    await friends.sit_down(lobby, bots=2, terms={"turn_seconds": 1})
    player = await friends.on_turn()
    token, session = player.snapshot.turn.token, player.session
    deadline, session.mover.held = session.mover.deadline, True
    assert deadline <= session.now() + 1
    await player.until(lambda snapshot: not snapshot.turn or snapshot.turn.token != token)
    assert session.mover.deadline != deadline


async def test_play_for_me_stops_when_it_is_switched_off(friends):
    player = await practise(friends)
    await friends.reach_turn_of(player)
    turn, player.session.mover.pace = player.snapshot.turn, 0.05
    player.autoplay()
    await asyncio.sleep(0)
    player.autoplay(False)
    assert not await player.session.until(lambda: player.snapshot.turn != turn, 0.3)


async def test_a_thinking_bot_holds_up_nothing(lobby, friends, monkeypatch):
    thinking, done = threading.Event(), threading.Event()

    class Slow:
        def choose(self, view):
            thinking.set()
            done.wait(60)
            return Pass()

        def close(self):
            done.set()

    monkeypatch.setattr(mover, "make_bot", lambda level: Slow())
    await friends.sit_down(lobby, bots=2)
    for player in friends.seated:
        player.autoplay()
    await eventually(thinking.is_set)
    friends[1].say("hurry up")
    await friends[0].until(lambda _: friends[0].chat)
    done.set()


async def test_another_program_plays_and_is_not_remembered(friends):
    command = " ".join([*PITCHNET, "bot", "--stdio", "--level", "easy"])
    player = await practise(friends, level=f"exec:{command}")
    await friends.reach_turn_of(player)
    await friends.move()
    await friends.reach_turn_of(player)
    await player.leave()
    assert b"stdio" not in player.games[0].path.read_bytes()
    await player.resume()
    assert "--level exec:COMMAND was not repeated" in player.notices


async def test_a_program_that_dies_stops_the_game_and_keeps_it(friends):
    player = await practise(friends, level=f"exec:{sys.executable} -c pass")
    player.autoplay()
    await eventually(lambda: player.session.error)
    with pytest.raises(PitchError, match="exited with status 0"):
        await player.leave()
    assert player.games[0].started
