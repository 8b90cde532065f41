"""Lost connections, lost lobbies and lost hosts."""

import asyncio
from contextlib import AsyncExitStack

import pytest
from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.table import Table
from pitchnet_client.net.embedded import own_lobby
from pitchnet_client.session import game_end
from tests.support.cable import Cable
from tests.support.clients import eventually, same_game

RELAY = {"relay_only": True}


def links(players):
    return {player.session.link.kind for player in players}


@pytest.mark.parametrize("fault", ["reset", "silent"])
async def test_a_move_made_with_the_network_down_arrives_once_it_is_back(lobby, friends, fault):
    async with Cable(lobby.port) as cable:
        host = await friends.host(lobby, bots=2, options=RELAY)
        guest = await friends.add(lobby=replace(lobby, port=cable.port))
        await friends.reach_turn_of(guest)
        made = guest.snapshot.hand.actions
        cable.cut(fault)
        await friends.move()
        await eventually(lambda: guest.session.link.kind == "reconnecting")
        assert len(host.snapshot.hand.actions) <= len(made)
        cable.mend()
        await host.until(lambda snapshot: len(snapshot.hand.actions) > len(made))
        await friends.finish()


async def test_a_game_ends_though_a_cable_is_pulled_at_every_kind_of_step(lobby, friends):
    async with Cable(lobby.port) as cable:
        await friends.host(lobby, options=RELAY)
        guest = await friends.add(lobby=replace(lobby, port=cable.port))
        pulled = set()

        def pull():
            if (stage := guest.snapshot.deal_stage) and stage not in pulled:
                pulled.add(stage)
                cable.cut("reset")
                cable.mend()

        guest.session.subscribe(pull)
        # With two more guests, a seed is still awaited whoever plays a hand's last card.
        await friends.add()
        await friends.add()
        await friends.finish()
    assert {"mask", "act", "reveal"} <= pulled


async def test_tables_carry_on_when_the_lobby_restarts(friends):
    async with own_lobby("127.0.0.1", 0) as lobby:
        await friends.sit_down(lobby, options=RELAY)
        await friends.move()
    await eventually(lambda: links(friends.seated) == {"reconnecting"})
    async with own_lobby("127.0.0.1", lobby.port):
        await friends.finish()


async def test_direct_links_carry_play_and_chat_while_the_lobby_is_down(friends):
    async with own_lobby("127.0.0.1", 0) as lobby:
        await friends.sit_down(lobby)
        await eventually(lambda: links(friends.seated) == {"direct"})
    friends[1].say("still here?")
    await eventually(lambda: all(it.chat == [("Ben", "still here?")] for it in friends.seated))
    await friends.finish()
    assert links(friends.seated) == {"direct"}
    await eventually(lambda: not any(player.session.end.owes_others for player in friends.seated))


async def test_a_guest_who_refuses_direct_links_stays_on_the_relay(lobby, friends):
    await friends.host(lobby, bots=1)
    shy, bold = await friends.add(**RELAY), await friends.add()
    await eventually(lambda: links([bold]) == {"direct"})
    await friends.finish()
    assert links([shy, friends[0]]) == {"relay"}


async def test_a_host_that_cannot_listen_says_so_and_uses_the_relay(lobby, friends):
    await friends.sit_down(lobby, bots=2, options={"port": lobby.port})
    await friends.finish()
    assert "Cannot listen for direct links" in friends[0].notices
    assert links(friends.seated) == {"relay"}


async def test_another_seat_hosts_while_the_creator_is_away(lobby, friends):
    await friends.sit_down(lobby)
    await eventually(lambda: links(friends.seated) == {"direct"})
    await friends.reach_turn_of(friends[0])
    cards, stayers = friends[0].snapshot.view.cards, friends.seated[1:]
    await friends[0].interrupt()
    await friends.all(lambda it: it.host == 1 and it.seats[0].away_since, stayers)
    await eventually(lambda: links(stayers) == {"direct"})
    friends[3].say("where is Ann?")
    await eventually(lambda: all(it.chat for it in stayers))
    await friends[0].resume()
    await friends[0].until(lambda snapshot: snapshot.turn)
    assert friends[0].snapshot.turn.view.cards == cards
    await friends.all(lambda snapshot: snapshot.host == 0)
    await eventually(lambda: links(friends.seated) == {"direct"})
    await friends.finish()


async def test_a_table_that_all_left_is_resumed_in_any_order(friends):
    await friends.sit_down(None, bots=1)
    await friends.move()
    table_id = friends[0].snapshot.table_id
    await friends.close()
    for player in reversed(friends.seated):
        [game] = player.games
        assert game.started and game.names[:3] == ("Ann", "Ben", "Cleo") and not game.in_use
        await player.resume(port=None)
    assert friends[0].visit.invite == friends.invite
    assert (await friends.finish()).table_id == table_id


async def test_the_invite_of_an_unfinished_game_returns_to_its_seat(lobby, friends):
    await friends.sit_down(lobby, bots=2)
    cards = friends[1].snapshot.view.cards
    await friends[1].leave()
    await friends[1].join(friends.invite)
    assert friends[1].snapshot.view.cards == cards
    await friends.finish()


async def test_without_its_journal_a_client_signs_nothing(lobby, friends):
    await friends.sit_down(lobby, bots=2)
    await friends[1].leave()
    friends[1].games[0].path.unlink()
    await friends[0].until(lambda snapshot: snapshot.seats[1].away_since)
    with pytest.raises(PitchError, match="Your key already has a seat"):
        await friends[1].join(friends.invite)
        await eventually(lambda: friends[1].session.error)
        await friends[1].leave()


async def resign_unheard(friends, lobby, stack):
    """The host ends the game while its guest is cut off."""
    cable = await stack.enter_async_context(Cable(lobby.port))
    host = await friends.host(lobby, bots=2, options=RELAY)
    guest = await friends.add(lobby=replace(lobby, port=cable.port))
    await friends.reach_turn_of(host)
    cable.cut("reset")
    host.do(Table.resign)
    assert host.snapshot.ending and host.session.end.owes_others
    return host, guest, cable


async def test_a_client_lingers_for_a_seat_that_lacks_the_end(lobby, friends):
    async with AsyncExitStack() as stack:
        host, guest, cable = await resign_unheard(friends, lobby, stack)
        leaving = asyncio.create_task(host.leave())
        await eventually(lambda: guest.session.link.kind == "reconnecting")
        cable.mend()
        await leaving
        assert host.snapshot.settled and not host.games
        same_game([host.session.end.record_path, guest.session.end.record_path])


async def test_lingering_is_bounded_and_the_journal_is_kept_for_one_more_try(
    lobby, friends, monkeypatch
):
    monkeypatch.setattr(game_end, "LINGER_SECONDS", 0.1)
    async with AsyncExitStack() as stack:
        host, _, _ = await resign_unheard(friends, lobby, stack)
        await host.leave()
        assert host.session.end.record_path.exists() and not host.snapshot.settled
        await host.resume()
        await host.leave()
        assert not host.games


async def test_a_client_stopped_at_the_end_gets_its_record_and_delivers_the_end(lobby, friends):
    async with AsyncExitStack() as stack:
        host, guest, cable = await resign_unheard(friends, lobby, stack)
        await host.interrupt()
        host.session.end.record_path.unlink()
        cable.mend()
        await host.resume()
        await guest.until(lambda snapshot: snapshot.ending)
        await host.leave()
        same_game([host.session.end.record_path, guest.session.end.record_path])
        assert not host.games


async def test_a_seat_in_the_waiting_room_leaves_no_journal_behind(lobby, friends):
    host = await friends.host(lobby)
    guest = await friends.add()
    await guest.leave()
    await host.until(lambda snapshot: snapshot.seats.count(None) == 3)
    await host.leave()
    assert not list(host.home.glob("journals/*")) + list(guest.home.glob("journals/*"))


async def test_a_guest_who_missed_the_start_keeps_its_claim_to_the_seat(lobby, friends):
    async with Cable(lobby.port) as cable:
        host = await friends.host(lobby, bots=2, options=RELAY, auto_start=False)
        guest = await friends.add(lobby=replace(lobby, port=cable.port))
        cable.cut("reset")
        host.do(Table.start)
        await guest.interrupt()
        await guest.resume()
        assert guest.snapshot.stage == "knocking"
        await guest.leave()
        cable.mend()
        await guest.resume()
        await friends.finish()


async def test_a_table_follows_its_lobby_to_a_new_address(lobby, friends):
    async with own_lobby("127.0.0.1", 0) as old:
        await friends.sit_down(old, bots=2)
        await friends.close()
    for player in friends.seated:
        await player.resume(lobby)
    await friends.finish()
