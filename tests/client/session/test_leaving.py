"""Leaving for good, changing one's name, and finding the chat again after resuming."""

import asyncio

import pytest
from msgspec.structs import replace

from pitchnet.errors import IllegalActionError
from pitchnet.table import Motion
from pitchnet_client.party import give_up
from tests.support.clients import QUICK, eventually
from tests.support.tables import TableGroup


async def test_leaving_finishes_the_hand_and_hands_over_the_seat(lobby, friends):
    await friends.sit_down(lobby, bots=2)
    ann, ben = friends.seated
    await friends.move()
    ben.run(ben.session.leaving.after_hand)
    await ann.until(lambda snapshot: snapshot.leaving == (1,))
    assert not ann.snapshot.past and ann.snapshot.handing_over == (1,)
    ann.autoplay()
    await eventually(lambda: ben.session.abandoned)
    await ben.leave()
    await ann.until(lambda snapshot: snapshot.seats[1].kind == "bot" and snapshot.hand)
    assert all(past.result for past in ann.snapshot.past) and not ben.games


async def test_a_host_on_a_lan_leaves_after_the_hand_like_anyone(friends):
    await friends.sit_down(None, replace(QUICK, target=9), bots=1)
    ann, ben, cleo = friends.seated
    ann.run(ann.session.leaving.after_hand)
    ben.autoplay()
    cleo.autoplay()
    await eventually(lambda: ann.session.abandoned)
    assert not ann.snapshot.ending
    await ann.leave()
    assert (await friends.finish([ben, cleo])).state.roster.clients == (1, 2)


@pytest.mark.parametrize("from_the_table", [True, False])
async def test_nobody_waits_out_the_grace_for_a_player_who_left(lobby, friends, from_the_table):
    await friends.sit_down(lobby, bots=2, terms={"grace_seconds": 3600})
    leaver = await friends.on_turn()
    (stayer,) = (player for player in friends.seated if player is not leaver)
    seat = leaver.snapshot.me
    if from_the_table:
        leaver.run(leaver.session.leaving.at_once)
        await leaver.leave()
    else:
        await leaver.interrupt()
        record = await leaver.run(asyncio.create_task, give_up(leaver.games[0], leaver.options()))
        assert record.exists() and not leaver.games
    await stayer.until(lambda snapshot: snapshot.leaving and snapshot.seats[seat].away_since)
    stayer.do(lambda table: table.vote(Motion(seat)))
    await stayer.until(lambda snapshot: snapshot.seats[seat].kind == "bot")


async def test_the_chat_is_there_after_resuming_and_goes_with_the_journal(lobby, friends):
    await friends.sit_down(lobby, bots=2)
    ann, ben = friends.seated
    ann.say("back in a minute")
    await eventually(lambda: ben.chat)
    await ben.interrupt()
    await ben.resume()
    ben.say("here")
    said = [(line.number, line.name, line.text) for line in ben.visit.party.chat.lines]
    assert said == [(0, "Ann", "back in a minute"), (1, "Ben", "here")]
    ben.run(ben.session.abandon)
    await ben.leave()
    assert not list(ben.home.glob("journals/*"))


def test_host_and_guest_change_their_names_in_the_waiting_room():
    tables = TableGroup(bots=2, start=False)
    tables[0].table.rename("Anna")
    tables[1].table.rename("Benny\x1b")
    tables.settle()
    tables[1].restart()
    tables[0].table.start()
    tables.update_presence()
    assert tables[1].table.log.state.names[:2] == ("Anna", "Benny")
    with pytest.raises(IllegalActionError, match="only in the waiting room"):
        tables[1].table.rename("Bob")


def test_a_game_that_starts_before_a_new_name_arrives_keeps_the_old_one():
    tables = TableGroup(bots=2, start=False)
    tables[1].table.rename("Benny")
    tables[0].table.start()
    tables.settle()
    assert tables[1].snapshot.stage == "playing" and tables[1].snapshot.names[1] == "Ben"
