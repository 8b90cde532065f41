"""An evening over real sockets: people come and go, the host too, and the rules change."""

import asyncio

import pytest
from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.rules import Rules
from pitchnet.table import Motion, Table
from pitchnet.wire.invite import parse_relays
from pitchnet_client.net.transit import tunnel
from pitchnet_client.ui.controls.commands import COMMANDS
from pitchnet_client.ui.controls.controls import Controls
from tests.support.cable import Cable
from tests.support.clients import QUICK, eventually

TRIO = Rules(players=3, teams=False, ranks="9TJQKA", deal=2, target=2)
DUEL = Rules(players=2, teams=False, ranks="JQKA", deal=1, target=1)
PERSON = {"attended": True}


@pytest.fixture(autouse=True)
def quick_hash(monkeypatch):
    monkeypatch.setattr(tunnel, "_HASH_BYTES", 2**13)


@pytest.fixture(params=["lan", "lobby", "relay"])
def place(request, lobby, relay):
    return {"lan": None, "lobby": lobby, "relay": relay.place}[request.param]


def command(player, line):
    name, _, text = line.partition(" ")
    return player.run(COMMANDS[name].run, Controls(player.visit), text)


def is_playing(snapshot):
    return snapshot.stage == "playing"


async def test_the_host_goes_in_mid_hand_and_the_evening_goes_on(friends, place):
    await friends.sit_down(place, TRIO, terms={"grace_seconds": 0}, options=PERSON)
    ann, ben, cleo = friends.seated
    await friends.reach_turn_of(ann)
    await ann.interrupt()
    await friends.all(lambda it: it.seats[0].away_since and it.awaited == (0,), [ben, cleo])
    cleo.say("has Ann gone to bed?")
    await eventually(lambda: ben.chat == [("Cleo", "has Ann gone to bed?")])
    await eventually(lambda: Controls(ben.visit).status.votable_waits)
    command(ben, "vote bot")
    await cleo.until(lambda snapshot: snapshot.proposals)
    command(cleo, "agree")
    await friends.finish([ben, cleo])
    await eventually(lambda: "Ann has gone. Ben is now the host." in cleo.notices)

    assert ben.visit.invite.code == friends.invite.code
    dev = await friends.player().join(friends.invite if place else ben.visit.invite, **PERSON)
    await eventually(lambda: dev.visit.key in ben.visit.party.company.here)
    cleo.rematch()
    ben.rematch()
    await friends.all(is_playing, [ben, cleo, dev])
    assert (await friends.finish([ben, cleo, dev])).state.names == ("Dev", "Ben", "Cleo")


async def test_a_latecomer_chats_and_takes_a_bots_seat_between_hands(friends, lobby):
    await friends.sit_down(lobby, replace(QUICK, target=9), bots=2, terms={"spectators": False})
    ann, ben = friends.seated
    cleo = await friends.player().join(friends.invite, **PERSON)
    await cleo.until(lambda snapshot: snapshot.may_sit)
    assert "Cleo has arrived." in ann.notices
    command(cleo, "say sorry I am late")
    await eventually(lambda: ben.chat == [("Cleo", "sorry I am late")])
    assert [guest.name for guest in Controls(ben.visit).status.evening.unseated] == ["Cleo"]
    command(cleo, "sit")
    await ann.until(lambda snapshot: snapshot.newcomers)
    assert "Cleo" in (await friends.finish([ann, ben, cleo])).state.names


async def test_a_watcher_reads_no_chat_and_a_public_table_takes_no_latecomer(friends, lobby):
    await friends.sit_down(lobby, bots=2, public=True)
    ann, ben = friends.seated
    watcher = await friends.player().watch(friends.invite)
    await watcher.until(is_playing)
    ann.say("between us")
    await eventually(lambda: ben.chat)
    late = friends.player()
    with pytest.raises(PitchError, match="already started"):
        await late.join(friends.invite, **PERSON)
        await eventually(lambda: late.visit.error)
        await late.leave()
    assert not watcher.chat and not late.chat


async def test_new_rules_keep_the_guests_their_seats_and_the_invite(friends, lobby):
    ann = await friends.host(lobby, bots=1, auto_start=False)
    ben, cleo = await friends.add(), await friends.add()
    command(ann, "swap 2 3")
    await ann.until(lambda snapshot: snapshot.names[1] == "Cleo")
    with pytest.raises(PitchError, match="Only the host sets the rules"):
        command(ben, "rules smear")
    command(ann, "rules smear")
    await friends.all(lambda it: it.terms and it.terms.rules.target == 11 and all(it.seats))
    assert cleo.snapshot.names[:3] == ("Ann", "Cleo", "Ben")
    assert ben.visit.invite == friends.invite and "changed to Smear Pitch" in ben.notices
    assert len(ben.games) == 1


async def test_a_removed_stranger_cannot_come_back_and_the_new_invite_works(friends, place):
    ann = await friends.host(place, auto_start=False)
    ben, mal = await friends.add(), await friends.add("Mal")
    with pytest.raises(PitchError, match="Only the host"):
        command(ben, "remove Mal")
    pick = next(item for item in command(ann, "remove").options if item.label == "Mal")
    assert [item.label for item in pick.choose().options] == ["No, go back", "Yes: remove Mal"]
    assert not ann.visit.roll.removed
    command(ann, "remove mal")
    await eventually(lambda: mal.visit.error)
    with pytest.raises(PitchError, match="has removed you"):
        await mal.leave()
    with pytest.raises(PitchError, match="invite has changed"):
        await friends.player("Mal again").join(friends.invite)
    await eventually(lambda: "Ann removed Mal." in ben.notices)
    assert ben.visit.invite == ann.visit.invite != friends.invite and not mal.games
    assert [game.invite.code for game in ben.games] == [ann.visit.invite.code]
    cleo = await friends.player("Cleo").join(ann.visit.invite)
    await ben.until(lambda snapshot: snapshot.names == ("Ann", "Ben", "Cleo", ""))
    cleo.say("hello")
    await eventually(lambda: ben.chat == [("Cleo", "hello")])


async def test_chat_typed_while_cut_off_is_marked_and_sent_later(friends, lobby):
    async with Cable(lobby.port) as cable:
        ann = await friends.host(lobby, DUEL, options={"relay_only": True})
        ben = await friends.add(lobby=replace(lobby, port=cable.port))
        await friends.all(lambda snapshot: snapshot.view)
        cable.cut("reset")
        await eventually(lambda: ben.session.link.kind == "reconnecting")
        ben.say("can you hear me?")
        assert Controls(ben.visit).status.has_unsent_chat
        await ben.interrupt()
        await ben.resume()
        cable.mend()
        await eventually(lambda: not any(line.unsent for line in ben.visit.party.chat.lines))
        assert ann.chat == ben.chat == [("Ben", "can you hear me?")]


async def test_a_player_who_missed_the_end_gets_it_during_the_next_game(friends, lobby):
    await friends.sit_down(lobby, DUEL, terms={"grace_seconds": 0}, options=PERSON)
    ann, ben = friends.seated
    await ben.interrupt()
    ann.autoplay()
    await ann.until(lambda snapshot: snapshot.waits and snapshot.seats[1].away_since)
    ann.do(lambda table: table.vote(Motion(1, end=True)))
    first = ann.snapshot.table_id
    ann.rematch()
    await ben.resume(**PERSON)
    await ben.until(lambda snapshot: snapshot.ending)
    assert ben.snapshot.table_id == first and Controls(ben.visit).status.evening.next_is_open
    ben.rematch()
    await friends.all(is_playing)
    assert [game.table_id for game in ben.games] == [ben.snapshot.table_id] != [first]


async def test_a_missed_end_comes_from_a_player_who_has_restarted_in_the_next_game(friends, lobby):
    await friends.sit_down(lobby, replace(DUEL, deal=2, target=9), options=PERSON)
    ann, ben = friends.seated
    await friends.reach_turn_of(ann)
    await ben.interrupt()
    ann.do(Table.resign)
    await ann.until(lambda snapshot: snapshot.ending and snapshot.seats[1].away_since)
    first_record = ann.session.end.record_path
    ann.rematch()
    ann.do(lambda table: table.waiting_room.seat_bot(1))
    await ann.until(is_playing)
    await ann.interrupt()
    await ann.resume(**PERSON)
    assert is_playing(ann.snapshot)
    await ben.resume(**PERSON)
    await ben.until(lambda snapshot: snapshot.ending)
    assert ben.session.end.record_path.read_bytes() == first_record.read_bytes()


async def test_a_host_that_is_stopped_in_the_waiting_room_leaves_nothing_to_resume(friends, lobby):
    ann = await friends.host(lobby, bots=2, auto_start=False)
    await friends.add()
    assert not ann.games
    ann.do(Table.start)
    assert [game.started for game in ann.games] == [True]


async def test_a_party_of_four_holds_at_most_eight_relay_connections(friends, relay):
    async with Cable(relay.port) as cable:
        await friends.sit_down(parse_relays(f"tcp://127.0.0.1:{cable.port}"), keep="Family")
        await eventually(lambda: all(player.visit.meeting.table for player in friends.seated))
        await eventually(lambda: cable.connections == 8)
        await friends[0].interrupt()
        await eventually(lambda: friends[1].visit.party.hosting and cable.connections == 6)
        await asyncio.gather(*(player.interrupt() for player in friends.seated))
