"""What becomes of an interrupted game when a regular table meets again."""

import asyncio

import pytest
from msgspec.structs import replace

from pitchnet.table import Motion
from pitchnet_client.storage.regular_tables import save_table
from tests.support.clients import QUICK, eventually
from tests.support.regular import (
    come_in_turn,
    found,
    meet,
    one_game,
    table_of,
    tally,
)


async def in_mid_game(friends, place, count):
    players = [friends.player() for _ in range(count)]
    found(players, place, replace(QUICK, players=count, teams=False, target=2))
    table = table_of(players[0])
    terms = replace(table.charter.terms, grace_seconds=0)
    for player in players:
        player.run(save_table, replace(table, charter=replace(table.charter, terms=terms)))
    await come_in_turn(*players)
    friends.seated = players
    await friends.all(lambda snapshot: snapshot.view)
    return players


async def test_an_interrupted_game_goes_on_once_its_players_are_there(friends, place):
    ann, ben = await in_mid_game(friends, place, 2)
    table_id = ann.snapshot.table_id
    await friends.close()
    await meet(ben)
    assert ben.snapshot.stage == "waiting" and "can go on once Ann is here" in ben.notices
    await meet(ann)
    assert (await one_game(friends, [ann, ben])).table_id == table_id


async def test_a_game_that_ended_without_a_player_is_fetched_and_closed(friends, lobby):
    ann, ben, cleo = await in_mid_game(friends, lobby, 3)
    await friends.reach_turn_of(cleo)
    await cleo.interrupt()
    await friends.all(lambda it: it.awaited == (2,) and it.seats[2].away_since, [ann, ben])
    ann.do(lambda table: table.vote(Motion(2)))
    await ben.until(lambda snapshot: snapshot.proposals)
    ben.do(lambda table: table.vote(Motion(2)))
    await one_game(friends, [ann, ben])
    await come_in_turn(cleo, ann)
    await eventually(lambda: "ended without you" in cleo.notices)
    await meet(ben)
    await one_game(friends, [ann, ben, cleo])
    assert not cleo.games and tally(cleo) == tally(ann) and tally(cleo).games == 2


@pytest.mark.parametrize("way_back", ["meet first", "meet last", "resume"])
async def test_a_game_that_the_others_gave_up_is_closed(friends, lobby, way_back):
    ann, ben, cleo = players = await in_mid_game(friends, lobby, 3)
    dead = ann.snapshot.table_id
    await ann.interrupt()
    for guest in (ben, cleo):
        guest.run(guest.session.leaving.at_once)
        await guest.leave()
    if way_back == "resume":
        await ann.resume(auto_start=True)
        await eventually(lambda: ann.visit.party.hosting)
    elif way_back == "meet first":
        await meet(ann)
    await asyncio.gather(meet(ben), meet(cleo))
    if way_back == "meet last":
        await meet(ann)
    await friends.all(lambda it: it.game and it.table_id != dead and it.me is not None, players)
    await one_game(friends, players)
    assert not ann.games and tally(ann).games == 1
