"""A regular table meets again with no invite, and its players agree on its tally."""

import asyncio
import shutil
import threading
from functools import partial

import pytest
from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.party import succession
from pitchnet.rules import Rules
from pitchnet.table import Motion, Terms
from pitchnet.table.charter import MAX_MEMBERS, CharterMember, Holdings
from pitchnet.wire.codec import encode
from pitchnet_client.history import reading
from pitchnet_client.history.reading import read_history
from pitchnet_client.history.tally import games_of, tally_of
from pitchnet_client.net.embedded import own_lobby
from pitchnet_client.net.transit import tunnel
from pitchnet_client.party import arrival
from pitchnet_client.party.requests import Host, Meet
from pitchnet_client.regular import catch_up
from pitchnet_client.regular.founding import found_table
from pitchnet_client.regular.members import set_dropped, set_same
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.known_keys import KnownKeys
from pitchnet_client.storage.regular_tables import pick_table, read_tables, save_table
from pitchnet_client.ui.controls.controls import Controls
from tests.support.clients import QUICK, Player, eventually
from tests.support.lobby import PATIENCE_SECONDS
from tests.support.plain import Transcribed

TINY = Rules(ranks="JQKA", deal=1, target=1)
DUEL = replace(TINY, players=2, teams=False)


@pytest.fixture(autouse=True)
def quick_looks(monkeypatch):
    """Two who then miss each other both host, until one gives way."""
    monkeypatch.setattr(arrival, "LOOK_SECONDS", 0.05)
    monkeypatch.setattr(tunnel, "_HASH_BYTES", 2**13)


@pytest.fixture(params=["lobby", "relay"])
def place(request, lobby, relay):
    return lobby if request.param == "lobby" else relay.place


def table_of(player):
    return player.run(pick_table, None)


def key_of(player):
    return player.run(load_identity).key


def tally(player):
    charter, history = table_of(player).charter, player.run(read_history, key_of(player))
    return tally_of(games_of(charter, history), charter.names)


def found(players, place, rules=DUEL, **terms):
    """Give these players a table, as if they had played at it."""
    first, *others = (CharterMember(key_of(player), player.name) for player in players)
    table = players[0].run(found_table, "Family", first, Terms(rules, **terms), place)
    table = replace(table, charter=replace(table.charter, members=(first, *others)))
    for player in players:
        player.run(save_table, table)


async def meet(player, table=None, **options):
    options = {"auto_start": True, **options}
    await player.open(Meet(table or table_of(player)), player.options(**options))


async def in_one_party(players):
    def agree():
        hosts = {player.visit.roll.host for player in players}
        return len(hosts) == 1 and all(player.visit.party.has_host for player in players)

    await eventually(agree)


async def come_in_turn(*players, **options):
    for count, player in enumerate(players, 1):
        await meet(player, **options)
        await in_one_party(players[:count])
        await player.until(lambda snapshot: snapshot.terms)


async def one_game(friends, players):
    """Play the game that these have met for, and go home."""
    await friends.all(lambda snapshot: snapshot.game and snapshot.me is not None, players)
    log = await friends.finish(players)
    await asyncio.gather(*(player.leave() for player in players))
    return log


async def meet_for_a_game(friends, players):
    await asyncio.gather(*map(meet, players))
    return await one_game(friends, players)


async def test_three_evenings_with_another_host_all_at_once_and_a_fifth(
    friends, place, monkeypatch
):
    monkeypatch.setattr(catch_up, "PIECE_BYTES", 3000)  # So that each record comes in several.
    await friends.sit_down(place, TINY)
    ann, ben, cleo, dev = friends.seated
    await friends.finish()
    assert ann.visit.meeting.may_keep and not ben.visit.meeting.may_keep
    ann.run(ann.visit.meeting.keep, "Family")
    await asyncio.gather(ann.leave(), ben.until(lambda _: ben.visit.meeting.table))
    await asyncio.gather(*(guest.leave() for guest in (ben, cleo, dev)))
    assert "Ann keeps this table as Family" in dev.notices

    await meet_for_a_game(friends, [ann, ben, cleo, dev])

    await come_in_turn(cleo, ben, dev)
    eve = await friends.player().join(cleo.visit.invite)
    third = await one_game(friends, [cleo, ben, dev, eve])
    assert third.opening.players[third.opening.creator].name == "Cleo"
    assert "Ben has arrived" in cleo.notices
    assert tally(eve) == tally(ben) == tally(cleo) == tally(dev)
    games = {row.names[0]: row.games for row in tally(eve).players}
    assert games == {"Ann": 2, "Ben": 3, "Cleo": 3, "Dev": 3, "Eve": 1}
    assert sum(row.wins for row in tally(eve).pairs) == 3 and tally(ann).games == 2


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


async def test_a_change_of_rules_and_a_dropped_player_reach_the_others(friends, lobby):
    ann, ben, cleo = players = [friends.player() for _ in range(3)]
    found(players, lobby)
    changed = table_of(ben).with_rules(rules := replace(DUEL, ranks="TJQKA"))
    charter = changed.charter.with_dropped(key_of(cleo), True, now=1)
    ben.run(save_table, replace(changed, charter=charter))
    await come_in_turn(ann, ben, auto_start=False)
    await friends.all(lambda it: it.terms == charter.terms and all(it.seats), [ann, ben])
    assert table_of(ann).charter.barred == (key_of(cleo),)
    assert "The rules have changed to " in ann.notices
    with pytest.MonkeyPatch.context() as patch, pytest.raises(PitchError, match="no longer one"):
        patch.setattr(arrival, "LOOK_SECONDS", 60)
        await meet(cleo)
    ann.do(lambda table: table.start())
    assert (await one_game(friends, [ann, ben])).state.terms.rules == rules


async def test_a_change_made_in_a_second_window_outlasts_the_meetings_own(friends, lobby):
    ann, ben = players = [friends.player() for _ in range(2)]
    found(players, lobby)
    await meet(ann, auto_start=False)
    ann.run(partial(set_dropped, dropped=True), table_of(ann), key_of(ben))
    ann.run(ann.visit.set_rules, rules := replace(DUEL, target=2))
    charter = table_of(ann).charter
    assert (charter.barred, charter.terms.rules) == ((key_of(ben),), rules)


async def test_someone_with_the_secret_is_not_shown_as_a_known_player(friends, lobby):
    ann, ben, poser = friends.player(), friends.player(), friends.player("ben")
    found([ann, ben], lobby, TINY)
    table = table_of(ann)
    await meet(ann, auto_start=False)
    await meet(poser, table)
    await in_one_party([ann, poser])
    await poser.until(lambda snapshot: snapshot.me is not None)
    forged = replace(table.charter, members=(CharterMember(key_of(poser), "Ben"),), revision=9)
    data = encode(Holdings(forged, b"", True))
    poser.run(poser.visit.do, lambda party: party.send_private(key_of(ann), data))
    poser.say("It is me.")
    await ann.until(lambda _: ann.chat)
    assert ann.snapshot.names[:2] == ("Ann", "ben (new)")
    assert Controls(ann.visit).status.chat[0].name == "ben (new)"
    assert table_of(ann).charter == table.charter


async def test_a_player_on_a_new_computer_has_the_old_name_once_a_member_vouches(friends, lobby):
    ann, ben, lost, cleo = map(friends.player, ("Ann", "Ben", "Cleo", "Cleo"))
    found([ann, ben, lost], lobby, TINY)
    ann.run(ann.run(KnownKeys).remember, [("Cleo", key_of(lost))])
    table = table_of(ben)
    charter = replace(
        table.charter, members=(*table.charter.members, CharterMember(key_of(cleo), "Cleo"))
    )
    ben.run(set_same, replace(table, charter=charter), key_of(cleo), key_of(lost))
    await ann.open(Host(Terms(TINY), lobby, keep="Family"), ann.options())
    await cleo.join(ann.visit.invite)
    await eventually(lambda: "Cleo has a new key" in ann.notices)
    assert "Cleo (new)" in ann.snapshot.names
    await meet(ben)
    await ann.until(lambda snapshot: "Cleo" in snapshot.names)
    await eventually(lambda: not any(it.warning and it.holds() for it in ann.session.notices))


async def test_a_65th_player_is_told_that_there_is_no_room(friends, lobby):
    ann = friends.player()
    found([ann], lobby)
    table = table_of(ann)
    others = (CharterMember(bytes([number]) * 32, f"P{number}") for number in range(1, MAX_MEMBERS))
    charter = replace(table.charter, members=(*table.charter.members, *others))
    ann.run(save_table, replace(table, charter=charter))
    await ann.open(Host(Terms(DUEL), lobby, keep="Family"), ann.options(auto_start=True))
    ben = await friends.player().join(ann.visit.invite)
    await eventually(lambda: "You can play tonight, but cannot join Family." in ben.notices)
    assert "Ben can play tonight, but cannot join Family." in ann.notices
    assert ben.run(read_tables) == ([], [])


async def test_a_peers_table_never_replaces_one_of_the_same_name(friends, lobby):
    await friends.sit_down(lobby, DUEL)
    ann, ben = friends.seated
    found([ben, friends.player()], None)
    own = table_of(ben)
    await friends.finish()
    ann.run(ann.visit.meeting.keep, "family")
    await ben.until(lambda _: ben.visit.meeting.table)
    theirs, unchanged = ben.run(read_tables)[0]
    assert (theirs.name, theirs.lobby, unchanged) == ("family (2)", lobby, own)


async def test_a_record_that_does_not_verify_is_not_counted(friends, lobby, monkeypatch, caplog):
    ann, ben, cleo = players = [friends.player() for _ in range(3)]
    found(players, lobby)
    await meet_for_a_game(friends, [ann, ben])
    record = ann.session.end.record_path.read_bytes()
    (forged := ann.home / "forged").write_bytes(record[:-200] + bytes(8) + record[-192:])
    monkeypatch.setattr(catch_up, "record_path", lambda game: forged)
    monkeypatch.setattr("pitchnet_client.party.visit._SETTLE_SECONDS", 0.1)
    await asyncio.gather(meet(ann), meet(cleo))
    await eventually(lambda: "listed a record that could not be fetched" in caplog.text)
    await one_game(friends, [ann, cleo])
    assert (tally(ann).games, tally(cleo).games) == (2, 1)


async def test_a_record_under_a_short_tag_does_not_pass_for_a_game_that_is_new(friends, lobby):
    ann, ben = players = [friends.player() for _ in range(2)]
    found(players, lobby)
    log = await meet_for_a_game(friends, players)
    record = ben.session.end.record_path.read_bytes()
    await meet(ann)
    fetcher = ann.visit.meeting.catch_up
    await eventually(lambda: fetcher.has_counted)
    short_tag = log.table_id[:2]
    await ann.run(asyncio.create_task, fetcher._keep(key_of(ben), short_tag, record, None))
    assert fetcher._failed[key_of(ben)] == {short_tag}


async def test_a_tally_that_is_being_verified_says_so_and_gives_no_figure(
    friends, lobby, monkeypatch
):
    ann, _ = players = [friends.player() for _ in range(2)]
    found(players, lobby)
    await meet_for_a_game(friends, players)
    shutil.rmtree(ann.home / "cache")
    may_finish, verify = threading.Event(), reading._verify

    def verify_when_allowed(*args):
        may_finish.wait(PATIENCE_SECONDS)
        return verify(*args)

    monkeypatch.setattr(reading, "_verify", verify_when_allowed)
    await meet(ann)
    screen = ann.run(Transcribed().play, ann.visit)
    assert "1 game" not in await screen.hears("Counting the tally: verifying record 1 of 1.")
    may_finish.set()
    await screen.hears("Tonight, 1 game: ")


async def test_two_who_each_voted_the_other_out_agree_when_they_next_meet(friends, lobby):
    ann, ben = players = [friends.player() for _ in range(2)]
    found(players, lobby, replace(DUEL, target=3), grace_seconds=0)
    await come_in_turn(ann, ben)
    await friends.all(lambda snapshot: snapshot.view, players)
    await friends.close()
    records = {}
    for player in players:
        await player.resume()
        player.autoplay()
        await player.until(lambda snapshot: any(it.seat != snapshot.me for it in snapshot.waits))
        player.do(lambda table: table.vote(Motion(1 - table.snapshot().me, end=True)))
        await player.until(lambda snapshot: snapshot.ending)
        records[player.session.end.record_path] = player.session.end.record_path.read_bytes()
        await player.leave()
    assert tally(ann) != tally(ben)
    await come_in_turn(*players, auto_start=False)
    screens = [player.run(Transcribed().play, player.visit) for player in players]
    await eventually(lambda: any("ended in two ways" in screen.text for screen in screens))
    await eventually(lambda: ann.visit.meeting.games == ben.visit.meeting.games)
    assert tally(ann) == tally(ben) and tally(ann).games == 1
    assert records == {path: path.read_bytes() for path in records}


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


# Interrupted games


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
