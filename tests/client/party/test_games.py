"""Whole games among real sessions, over real sockets."""

import asyncio
from unittest import mock

import pytest
import trustme
from msgspec.structs import replace

from pitchnet.errors import IllegalActionError
from pitchnet.rules import PRESETS
from pitchnet.table import Motion, Table, read_record
from pitchnet.wire.hall import Browse, Matched, Seek
from pitchnet.wire.invite import parse_invite, parse_lobby
from pitchnet_client.net.embedded import own_lobby
from pitchnet_client.net.lobby import UnreachableError
from pitchnet_client.party import arrival as arriving
from pitchnet_client.party.looking import open_hall
from pitchnet_client.party.requests import QuickMatch
from pitchnet_client.session.key_check import WARNING_SECONDS
from tests.support.cable import Cable
from tests.support.clients import QUICK, eventually
from tests.support.lobby import LobbyProcess, visit


async def test_a_host_needs_no_server_and_runs_the_bots(friends):
    await friends.sit_down(None, bots=2)
    assert [seat.kind for seat in friends[1].snapshot.seats] == ["human", "human", "bot", "bot"]
    assert parse_invite(str(friends.invite)) == friends.invite
    assert (await friends.finish()).state.ending.kind == "won"


async def test_the_longest_waiter_hosts_a_quick_match_and_nobody_links_directly(lobby, friends):
    counts, arrivals = [], []
    for number in range(4):
        player = friends.player()
        seeking = QuickMatch(lobby, QUICK, on_waiting=counts.append)
        arrivals.append(asyncio.create_task(player.open(seeking, player.options())))
        if number < 3:
            await eventually(lambda: any(pool.waiting > number for pool in counts))  # noqa: B023
    sessions = [visit.session for visit in await asyncio.gather(*arrivals)]
    assert [(it.snapshot.me, it.snapshot.host) for it in sessions] == [(n, 0) for n in range(4)]
    await friends.finish(friends.everyone)
    assert {session.link.kind for session in sessions} == {"relay"}


async def test_a_match_that_does_not_turn_up_is_sought_again(lobby, friends, monkeypatch):
    rules, counts = replace(QUICK, players=2, teams=False), []
    monkeypatch.setattr(arriving, "MATCH_WAIT_SECONDS", 0.2)
    ghost, ann, ben = await visit(lobby.url, "Ghost"), friends.player(), friends.player()
    await ghost.send(Seek(rules))
    seeking = QuickMatch(lobby, rules, on_waiting=counts.append)
    arrival = asyncio.create_task(ann.open(seeking, ann.options()))
    await ghost.expect(Matched)
    counts.clear()
    await eventually(lambda: counts)
    monkeypatch.setattr(arriving, "MATCH_WAIT_SECONDS", 60)
    await ghost.close()
    await asyncio.gather(arrival, ben.open(QuickMatch(lobby, rules), ben.options()))
    assert set(ann.snapshot.names) == {"Ann", "Ben"} and len(ann.games) == 1


async def test_only_a_public_table_is_listed_and_it_stays_on_the_relay(lobby, friends):
    await friends.host(lobby)
    await friends.host(lobby, public=True, bots=2)
    onlooker = friends.player()
    hall = await onlooker.enter(open_hall(lobby, onlooker.options()))
    hall.keep_requesting(Browse())
    await eventually(lambda: hall.listing and hall.listing.tables)
    assert [(it.code, it.free_seats) for it in hall.listing.tables] == [(friends.invite.code, 1)]
    await friends.add()
    await eventually(lambda: hall.listing.tables[0].started)
    await friends.finish()
    assert {player.session.link.kind for player in friends.seated} == {"relay"}
    await eventually(lambda: not hall.listing.tables)


async def test_a_host_plays_the_clubs_rules_unless_it_has_its_own(friends):
    with LobbyProcess("--rules", "smear") as club:
        lobby = parse_lobby(club.url)
        assert (await friends.host(lobby, house_rules=True)).snapshot.terms.rules == PRESETS[
            "smear"
        ]
        assert (await friends.host(lobby)).snapshot.terms.rules == QUICK


async def test_a_spectator_joins_in_mid_game_and_holds_no_cards(lobby, friends):
    await friends.sit_down(lobby, bots=2)
    await friends.move()
    watcher = await friends.player().watch(friends.invite)
    await watcher.until(lambda snapshot: snapshot.hand and snapshot.hand.actions)
    assert (watcher.snapshot.me, watcher.snapshot.view, watcher.snapshot.open_cards) == (None,) * 3
    log = await friends.finish()
    await watcher.until(lambda snapshot: snapshot.ending)
    assert watcher.snapshot.game == log.state.game and watcher.session.link.kind == "relay"
    assert not list(watcher.home.rglob("*.journal")) + list(watcher.home.rglob("*.pitch"))


async def lose_a_player(friends, lobby):
    """Seat 2 leaves on its turn. Gives those who stay."""
    await friends.sit_down(lobby, bots=1, terms={"grace_seconds": 0})
    await friends.reach_turn_of(friends[2])
    await friends[2].interrupt()
    stayers = friends.seated[:2]
    await friends.all(lambda it: it.awaited == (2,) and it.seats[2].away_since, stayers)
    return stayers


async def vote(voters, motion):
    voters[0].do(lambda table: table.vote(motion))
    await voters[1].until(lambda snapshot: snapshot.proposals)
    voters[1].do(lambda table: table.vote(motion))


async def test_a_vote_ends_the_game_and_nobody_lingers_for_the_absentee(lobby, friends):
    stayers = await lose_a_player(friends, lobby)
    await vote(stayers, Motion(2, end=True))
    assert (await friends.finish(stayers)).state.ending.kind == "voted"
    await friends.all(lambda snapshot: snapshot.unsettled == (2,), stayers)
    assert not any(player.session.end.owes_others for player in stayers)


async def test_a_bot_keeps_a_seat_until_its_player_resumes(lobby, friends):
    stayers = await lose_a_player(friends, lobby)
    await vote(stayers, Motion(2))
    await friends.all(lambda it: it.seats[2].kind == "bot" and it.view, stayers)
    await friends[2].resume()
    await friends[2].until(lambda snapshot: snapshot.owed_seat == 2)
    await friends[0].until(lambda snapshot: snapshot.newcomers)
    log = await friends.finish()
    assert log.state.roster.players[2].key == friends[2].session.key
    assert log.state.past[0].result is None


@pytest.mark.parametrize("at_relay", [False, True])
async def test_a_newcomer_is_voted_into_an_empty_seat(lobby, relay, friends, at_relay):
    stayers = await lose_a_player(friends, relay.place if at_relay else lobby)
    newcomer = await friends.player("Zed").join(friends.invite)
    await friends.all(lambda snapshot: snapshot.newcomers, stayers)
    await vote(stayers, Motion(2, newcomer=friends[0].snapshot.newcomers[0]))
    await newcomer.until(lambda snapshot: snapshot.me == 2)
    assert (await friends.finish([*stayers, newcomer])).state.names[2] == "Zed"


async def test_a_rematch_keeps_the_seats_and_the_invite(friends):
    await friends.sit_down(None, bots=1)
    first = await friends.finish()
    friends[2].rematch()
    await eventually(lambda: any(it.ready for it in friends[0].visit.party.company.here.values()))
    for player in friends.seated[:2]:
        player.rematch()
    await friends.all(lambda snapshot: snapshot.game and not snapshot.ending)
    second = await friends.finish()
    assert {player.visit.invite for player in friends.seated} == {friends.invite}
    assert second.state.names == first.state.names and second.table_id != first.table_id
    await asyncio.gather(*(player.leave() for player in friends.seated))
    assert [len(list(it.home.glob("records/*"))) for it in friends.seated] == [2] * 3
    assert not any(player.games for player in friends.seated)


async def test_a_second_start_and_a_repeated_move_change_nothing(lobby, friends):
    await friends.sit_down(lobby)
    player = await friends.on_turn()
    turn, table_id = player.snapshot.turn, player.snapshot.table_id
    friends[0].do(Table.start)
    await friends.move()
    with pytest.raises(IllegalActionError, match="That turn has passed"):
        player.session.act(turn, turn.view.legal[0])
    assert (await friends.finish()).table_id == table_id


async def test_two_players_with_one_name_stay_two_and_a_new_key_draws_a_warning(lobby, friends):
    ann = await friends.host(lobby, bots=2)
    await friends.add("Ben")
    await friends.finish()
    await asyncio.gather(*(player.leave() for player in friends.seated))
    ben = friends[1]
    assert not ann.session.notices

    await friends.host(lobby, bots=1, options={"name": "Ben"})
    await ben.join(friends.invite)
    await ben.until(lambda snapshot: snapshot.me == 1)
    await ann.join(friends.invite)
    await ann.until(lambda snapshot: snapshot.view)
    assert ann.snapshot.names[:3] == ("Ben", "Ben (2)", "Ann")
    [notice] = ann.session.notices
    assert notice.warning and notice.text.startswith("Ben has a new key")
    assert "how to carry a key over" in notice.text and notice.holds()
    later = ann.session.now() + WARNING_SECONDS
    with mock.patch.object(ann.session, "now", lambda: later):
        assert not notice.holds()


async def test_abandoning_keeps_an_unfinished_record_and_no_journal(lobby, friends):
    await friends.sit_down(lobby, bots=2)
    friends[1].run(friends[1].session.abandon)
    await friends[1].leave()
    assert read_record(friends[1].session.end.record_path.read_bytes()).state.ending is None
    assert not friends[1].games
    await friends[0].until(lambda snapshot: snapshot.seats[1].away_since)


async def test_ipv6_carries_the_lobby_and_direct_links(friends):
    try:
        listener = await asyncio.start_server(lambda *_: None, "::1", 0)
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    listener.close()
    async with own_lobby("::1", 0) as lobby:
        await friends.sit_down(lobby, bots=2, options={"bind": None})
        assert "@[::1]:" in str(friends.invite)
        await eventually(lambda: friends[1].session.link.kind == "direct")
        await friends.finish()


async def test_wss_needs_a_trusted_certificate_and_never_falls_back(friends, tmp_path, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)  # So that the system's own store refuses.
    authority, chain = trustme.CA(), tmp_path / "chain.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(chain)
    with LobbyProcess("--tls-certificate", chain) as server, LobbyProcess() as bare:
        lobby = parse_lobby(f"wss://127.0.0.1:{server.port}")
        with pytest.raises(UnreachableError, match="certificate is not trusted"):
            await friends.host(lobby)
        with pytest.raises(UnreachableError, match="wss://"):
            await friends.host(replace(lobby, port=bare.port))
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        await friends.sit_down(lobby, bots=2, options={"relay_only": True})
        assert parse_invite(str(friends.invite)).lobby.secure
        await friends.finish()


async def test_a_web_proxy_is_not_asked_for_nearby_addresses(lobby, friends, monkeypatch):
    async with Cable(lobby.port) as proxy:
        for name in ("http_proxy", "https_proxy", "ws_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.port}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        await friends.sit_down(lobby, bots=2)
        await eventually(lambda: friends[1].session.link.kind == "direct")
        assert not proxy.carried
