"""The members of a regular table find each other, settle on a host and get their seats."""

import asyncio

import pytest

from pitchnet.errors import PitchError
from pitchnet.party import succession
from pitchnet.table import Terms
from pitchnet_client.net.embedded import own_lobby
from pitchnet_client.party import arrival, routing
from pitchnet_client.party.requests import Host
from pitchnet_client.regular.meeting import meeting_code
from pitchnet_client.storage.home import home_path
from pitchnet_client.venues import rooms
from tests.support.clients import Player, eventually
from tests.support.regular import (
    DUEL,
    TINY,
    come_in_turn,
    found,
    in_one_party,
    meet,
    meet_for_a_game,
    one_game,
    table_of,
    tally,
)


async def test_one_too_many_watches_and_plays_in_the_next_partners_rematch(friends, lobby):
    ann, ben, cleo = players = [friends.player() for _ in range(3)]
    found(players, lobby)
    await come_in_turn(*players)
    await cleo.until(lambda snapshot: snapshot.game)
    assert cleo.snapshot.me is None
    await friends.finish([ann, ben])
    ben.rematch()
    ann.rematch("next")
    await friends.all(lambda snapshot: snapshot.game and not snapshot.ending, players)
    assert sorted(ann.snapshot.names) == ["Ann", "Cleo"] and ben.snapshot.me is None


async def test_an_invited_person_takes_a_spare_bots_seat(friends, lobby):
    ann, ben = players = [friends.player() for _ in range(2)]
    found(players, lobby, TINY)
    await come_in_turn(ann, ben, auto_start=False)
    await ann.until(lambda snapshot: all(snapshot.seats))
    cleo = await friends.player().join(ann.visit.invite)
    await cleo.until(lambda snapshot: snapshot.me == 2)
    assert "Cleo has arrived." in ann.notices


async def test_the_next_to_have_come_hosts_when_the_host_leaves_the_waiting_room(friends, place):
    ann, ben, cleo = players = [friends.player() for _ in range(3)]
    found(players, place)
    await meet(ann, auto_start=False)
    await meet(ben)
    await in_one_party([ann, ben])
    await ben.until(lambda snapshot: snapshot.me == 1)
    ben.run(ben.visit.rename, "Benny")
    await ann.leave()
    await meet(cleo)
    log = await one_game(friends, [ben, cleo])
    assert sorted(log.state.names) == ["Benny", "Cleo"] and not ben.games


async def test_with_no_discovery_a_lan_table_is_hosted_for_those_with_the_invite(friends):
    ann, ben = players = [friends.player() for _ in range(2)]
    found(players, None)
    await meet(ann)
    await ben.join(ann.visit.invite)
    await one_game(friends, players)
    assert "The others need the invite" in ann.notices and tally(ben).games == 1


async def test_a_table_that_is_hosted_and_one_that_is_met_at_become_one(friends, lobby):
    ann, ben = players = [friends.player() for _ in range(2)]
    found(players, lobby)
    await meet(ben)
    await ann.open(Host(Terms(DUEL), lobby, keep="Family"), ann.options(auto_start=True))
    assert (await one_game(friends, players)).opening.regular == table_of(ann).charter.id


async def test_two_pairs_who_met_apart_become_one_party(friends, place, monkeypatch):
    ann, ben, cleo, dev = players = [friends.player() for _ in range(4)]
    found(players, place, TINY)
    homes_apart = {cleo.home, dev.home}

    def code_while_apart(secret):
        return meeting_code(secret + b"apart" if home_path() in homes_apart else secret)

    monkeypatch.setattr(arrival, "meeting_code", code_while_apart)
    monkeypatch.setattr(routing, "meeting_code", code_while_apart)
    monkeypatch.setattr(rooms, "_UNNEEDED_ROOM_SECONDS", 0.5)
    await asyncio.gather(come_in_turn(ann, ben), come_in_turn(cleo, dev))
    # Once the guests are in their home rooms alone, neither host can see the other's guest.
    await eventually(lambda: len(ben.visit.venue._rooms) == len(dev.visit.venue._rooms) == 1)
    homes_apart.clear()
    await in_one_party(players)
    await one_game(friends, players)


async def test_meeting_does_not_return_to_a_waiting_room_that_has_closed(friends, lobby):
    ann, ben = players = [friends.player() for _ in range(2)]
    found(players, lobby)
    await come_in_turn(*players, auto_start=False)
    await friends.all(lambda snapshot: snapshot.terms and all(snapshot.seats), players)
    await ben.interrupt()
    await ann.interrupt()
    assert [game.started for game in ben.games] == [False] and not ann.games
    await meet_for_a_game(friends, [ben, ann])
    assert not ben.games


async def test_waiting_rooms_that_never_started_leave_no_pile_of_journals(friends, lobby):
    ann, ben = players = [friends.player() for _ in range(2)]
    found(players, lobby)
    for _ in range(3):
        await come_in_turn(ann, ben, auto_start=False)
        await ben.until(lambda snapshot: all(snapshot.seats))
        await eventually(lambda: len(ben.games) == 1)
        await ben.interrupt()
        await ann.interrupt()
        assert len(ben.games) == 1


async def test_a_rematch_gives_the_seat_of_someone_who_left_to_one_who_waits(friends, lobby):
    ann, ben, cleo = players = [friends.player() for _ in range(3)]
    found(players, lobby)
    await come_in_turn(*players)
    await friends.finish([ann, ben])
    await ben.leave()
    ann.rematch()
    await friends.all(lambda snapshot: snapshot.game and not snapshot.ending, [ann, cleo])
    assert ann.snapshot.names == ("Ann", "Cleo")


async def test_a_guest_whose_own_line_is_down_keeps_waiting_for_the_host(friends, monkeypatch):
    ann, ben = players = [friends.player() for _ in range(2)]
    async with own_lobby("127.0.0.1", 0) as lobby:
        found(players, lobby, TINY)
        await come_in_turn(ann, ben, auto_start=False, relay_only=True)
    await eventually(lambda: ben.session.link.kind == "reconnecting")
    monkeypatch.setattr(succession, "TAKE_OVER_SECONDS", 0.1)
    assert not await ben.visit.until(lambda: ben.visit.party.hosting, 0.6)


async def test_a_second_window_is_refused(friends, lobby):
    ann, ben = players = [friends.player() for _ in range(2)]
    found(players, lobby)
    await meet(ann)
    with pytest.raises(PitchError, match="already at that table in another window"):
        await meet(Player(ann.home, "Ann"))
    await meet(ben)
    await one_game(friends, players)
