"""A regular table meets again with no invite, and its players agree on its tally."""

import asyncio
from unittest import mock

import pytest
from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.rules import Rules
from pitchnet.table import Terms
from pitchnet.table.charter import Holdings, Member
from pitchnet.wire.codec import encode
from pitchnet_client.history.reading import read_history
from pitchnet_client.history.tally import games_of, tally_of
from pitchnet_client.net.boards import Board, LobbyBoard
from pitchnet_client.net.embedded import own_lobby
from pitchnet_client.session import (
    catch_up,
    meeting,
    open_host,
    open_join,
    open_meet,
    play_on,
)
from pitchnet_client.session.regular import found_table
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.regular_tables import pick_table, read_tables, save_table
from tests.support.clients import eventually, same_game
from tests.support.lobby import PATIENCE_SECONDS

TINY = Rules(ranks="JQKA", deal=1, target=1)
DUEL = replace(TINY, players=2, teams=False)


@pytest.fixture(autouse=True)
def quick_looks(monkeypatch):
    """Two who then miss each other both host, until one gives way."""
    monkeypatch.setattr(Board, "look_seconds", 0.0)
    monkeypatch.setattr(LobbyBoard, "look_seconds", 0.05)


def table_of(player):
    return player.run(pick_table, None)


def key_of(player):
    return player.run(load_identity).key


def tally(player):
    charter, history = table_of(player).charter, player.run(read_history, key_of(player))
    return tally_of(games_of(charter, history), charter.names)


def found(players, place, rules=DUEL):
    """Give these players a table, as if they had played at it."""
    first, *others = (Member(key_of(player), player.name) for player in players)
    table = players[0].run(found_table, "Family", first, Terms(rules), place)
    table = replace(table, charter=replace(table.charter, members=(first, *others)))
    for player in players:
        player.run(save_table, table)


def attend(player, opener=None, autoplay=True):
    """Start a task that stays for one game, as the command does. It gives the session."""

    async def show(session):
        player.session, session.mover.autoplay = session, autoplay
        assert await session.until(
            lambda: session.error or session.snapshot.ending, PATIENCE_SECONDS
        )
        return False

    async def stay():
        way = opener or open_meet(table_of(player), player.options(), auto_start=True)
        async with way as session:
            return await play_on(session, show)

    player.session = None
    return player.run(asyncio.create_task, stay())


async def seated(player):
    await eventually(lambda: player.session and player.snapshot.me is not None)


async def come_second(player, **options):
    """Look for as long as it takes, since someone is waiting."""
    with mock.patch.object(LobbyBoard, "look_seconds", PATIENCE_SECONDS):
        await player.open(open_meet(table_of(player), player.options(**options)))
    await player.until(lambda snapshot: snapshot.terms)


async def come_in_turn(host, *guests, auto_start=True):
    await host.open(open_meet(table_of(host), host.options(), auto_start=auto_start))
    for guest in guests:
        await come_second(guest)


async def one_game(tasks):
    return same_game(session.end.record_path for session in await asyncio.gather(*tasks))


async def test_three_evenings_with_another_host_all_at_once_and_a_fifth(
    friends, lobby, monkeypatch
):
    monkeypatch.setattr(catch_up, "PIECE_BYTES", 3000)  # So that each record comes in several.
    ann, ben, cleo, dev, eve = (friends.player() for _ in range(5))
    host = await ann.open(open_host(Terms(TINY), ann.options(), lobby, auto_start=True))
    for guest in (ben, cleo, dev):
        await guest.join(host.invite)
    await friends.finish([ann, ben, cleo, dev])
    assert host.regular.may_keep and not ben.session.regular.may_keep
    ann.run(host.regular.keep, "Family")
    await asyncio.gather(ann.leave(), ben.until(lambda _: ben.session.regular.table))
    await asyncio.gather(*(guest.leave() for guest in (ben, cleo, dev)))
    assert "Ann keeps this table as Family" in dev.notices

    await one_game([attend(player) for player in (ann, ben, cleo, dev)])

    tasks = [attend(cleo)]
    await seated(cleo)
    tasks += [attend(ben), attend(dev), attend(eve, open_join(cleo.session.invite, eve.options()))]
    third = await one_game(tasks)
    assert third.opening.players[third.opening.creator].name == "Cleo"
    assert "has arrived" in cleo.notices or "have arrived" in cleo.notices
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
    await cleo.until(lambda snapshot: snapshot.ending)
    ann.session.rematch.partners = "next"
    for player in (cleo, ben, ann):
        player.session = await player.run(asyncio.create_task, player.session.play_again())
    await friends.all(lambda snapshot: snapshot.game, players)
    assert sorted(ann.snapshot.names) == ["Ann", "Cleo"] and ben.snapshot.me is None


async def test_the_others_meet_again_when_the_host_leaves_the_waiting_room(friends, lobby):
    ann, ben, cleo = players = [friends.player() for _ in range(3)]
    found(players, lobby)
    await ann.open(open_meet(table_of(ann), ann.options()))
    tasks = [attend(ben)]
    await seated(ben)
    ben.session.rename("Benny")
    await ann.leave()
    log = await one_game([*tasks, attend(cleo)])
    assert sorted(log.state.names) == ["Benny", "Cleo"] and not ben.games


async def test_a_change_of_rules_and_a_dropped_player_reach_the_others(friends, lobby):
    ann, ben, cleo = players = [friends.player() for _ in range(3)]
    found(players, lobby)
    changed = table_of(ben).with_rules(rules := replace(DUEL, ranks="TJQKA"))
    charter = changed.charter.with_dropped(key_of(cleo), True, now=1)
    ben.run(save_table, replace(changed, charter=charter))
    tasks = [attend(ann, open_meet(table_of(ann), ann.options()))]
    await seated(ann)
    tasks.append(attend(ben, open_meet(table_of(ben), ben.options())))
    await eventually(
        lambda: all(
            it.session and it.snapshot.terms == charter.terms and all(it.snapshot.seats)
            for it in (ann, ben)
        )
    )
    assert table_of(ann).charter.barred == (key_of(cleo),)
    await eventually(lambda: "The rules here differ " in ann.notices)
    host = ann if ann.session.plan.setup.hosting else ben
    with pytest.raises(PitchError, match="no longer one of that table's players"):
        await attend(cleo, open_meet(table_of(cleo), cleo.options()))
    host.do(lambda table: table.start())
    assert (await one_game(tasks)).state.terms.rules == rules


async def test_someone_with_the_secret_is_not_shown_as_a_known_player(friends, lobby):
    ann, ben, poser = friends.player(), friends.player(), friends.player("ben")
    found([ann, ben], lobby, TINY)
    table = table_of(ann)
    await ann.open(open_meet(table, ann.options()))
    with mock.patch.object(LobbyBoard, "look_seconds", PATIENCE_SECONDS):
        await poser.open(open_meet(table, poser.options()))
    await poser.until(lambda snapshot: snapshot.me is not None)
    poser.do(lambda table: table.say("It is me."))
    forged = replace(table.charter, members=(Member(key_of(poser), "Ben"),), revision=9)
    poser.do(lambda it: it.send_private(key_of(ann), encode(Holdings(forged, b"", True))))
    await come_second(ben)
    await ann.until(lambda snapshot: snapshot.chat and all(snapshot.seats))
    assert ann.snapshot.names[:2] == ("Ann", "ben (new)")
    assert ann.snapshot.chat[0].name == "ben (new)" and table_of(ann).charter == table.charter


async def test_a_peers_table_never_replaces_one_of_the_same_name(friends, lobby):
    await friends.sit_down(lobby, DUEL)
    ann, ben = friends.seated
    found([ben, friends.player()], None)
    own = table_of(ben)
    await friends.finish()
    ann.run(ann.session.regular.keep, "family")
    await ben.until(lambda _: ben.session.regular.table)
    theirs, unchanged = ben.run(read_tables)[0]
    assert (theirs.name, theirs.lobby, unchanged) == ("family (2)", lobby, own)


async def test_a_record_that_does_not_verify_is_not_counted(friends, lobby, monkeypatch, caplog):
    ann, ben, cleo = players = [friends.player() for _ in range(3)]
    found(players, lobby)
    await one_game([attend(ann), attend(ben)])
    record = ann.session.end.record_path.read_bytes()
    (forged := ann.home / "forged").write_bytes(record[:-200] + bytes(8) + record[-192:])
    monkeypatch.setattr(catch_up, "record_path", lambda game: forged)
    await one_game([attend(ann), attend(cleo)])
    assert (tally(ann).games, tally(cleo).games) == (2, 1)
    assert "listed a record that could not be fetched" in caplog.text


async def test_meeting_returns_to_the_evenings_unfinished_game(friends, lobby):
    ann, ben = players = [friends.player() for _ in range(2)]
    found(players, lobby)
    await come_in_turn(*players)
    await friends.all(lambda snapshot: snapshot.view, players)
    table_id = ann.snapshot.table_id
    await asyncio.gather(ann.interrupt(), ben.interrupt())
    assert (await one_game([attend(ben), attend(ann)])).table_id == table_id


async def test_with_no_discovery_a_lan_table_is_hosted_for_those_with_the_invite(friends):
    ann, ben = players = [friends.player() for _ in range(2)]
    found(players, None)
    task = attend(ann)
    await seated(ann)
    await one_game([task, attend(ben, open_join(ann.session.invite, ben.options()))])
    assert "The others need the invite" in ann.notices and tally(ben).games == 1


async def test_the_others_meet_again_when_the_host_falls_silent(friends, lobby, monkeypatch):
    monkeypatch.setattr(meeting, "HOSTLESS_SECONDS", 0.3)
    ann, ben, cleo = players = [friends.player() for _ in range(3)]
    found(players, lobby)
    await ann.open(open_meet(table_of(ann), ann.options()))
    tasks = [attend(ben)]
    await seated(ben)
    ann.session.links.send = lambda to, payload: None  # As in a crash, nothing more is said.
    await ann.interrupt()
    log = await one_game([*tasks, attend(cleo)])
    assert sorted(log.state.names) == ["Ben", "Cleo"]


async def test_whoever_hosted_while_cut_off_gives_way_to_a_host_who_kept_the_table(friends, lobby):
    ben, ann = sorted((friends.player() for _ in range(2)), key=key_of)  # Ben would win a tie.
    found([ann, ben], lobby)
    task = attend(ben)
    await seated(ben)
    keeping = open_host(Terms(DUEL), ann.options(), lobby, auto_start=True, keep="Family")
    opening = (await one_game([task, attend(ann, keeping)])).opening
    assert opening.players[opening.creator].key == key_of(ann)


async def test_meeting_does_not_return_to_a_waiting_room_that_has_closed(friends, lobby):
    ann, ben = players = [friends.player() for _ in range(2)]
    found(players, lobby)
    await come_in_turn(*players, auto_start=False)
    await friends.all(lambda snapshot: snapshot.terms and all(snapshot.seats), players)
    await ben.leave()
    await ann.leave()
    assert [game.started for game in ben.games] == [False]
    await one_game([attend(ben), attend(ann)])


@pytest.mark.parametrize("by_invite", [False, True])
async def test_those_who_want_a_rematch_meet_again_once_the_host_goes(friends, lobby, by_invite):
    ann, ben, cleo = players = [friends.player() for _ in range(3)]
    found(players, lobby)
    host = await ann.open(open_meet(table_of(ann), ann.options(), auto_start=True))
    await (ben.join(host.invite) if by_invite else come_second(ben))
    await friends.finish([ann, ben])
    await ann.leave()

    async def show(session):
        if is_first := session is ben.session:
            await session.until(lambda: session.rematch.host_has_gone, PATIENCE_SECONDS)
        return is_first

    again = await ben.run(asyncio.create_task, play_on(ben.session, show))
    await come_second(cleo)
    await cleo.until(lambda snapshot: snapshot.me is not None)
    assert cleo.session.invite == again.invite and cleo.snapshot.names == ("Ben", "Cleo")


async def test_a_rematch_gives_the_seat_of_someone_who_left_to_one_who_waits(friends, lobby):
    ann, ben, cleo = players = [friends.player() for _ in range(3)]
    found(players, lobby)
    await come_in_turn(*players)
    await friends.finish([ann, ben])
    await cleo.until(lambda snapshot: snapshot.ending)
    await ben.leave()
    await ann.until(lambda snapshot: snapshot.seats[1].away_since is not None)
    for player in (ann, cleo):
        player.session = await player.run(asyncio.create_task, player.session.play_again())
    await friends.all(lambda snapshot: snapshot.game, [ann, cleo])
    assert ann.snapshot.names == ("Ann", "Cleo")


async def test_a_guest_whose_own_line_is_down_keeps_waiting_for_the_host(friends, monkeypatch):
    ann, ben = players = [friends.player() for _ in range(2)]
    async with own_lobby("127.0.0.1", 0) as lobby:
        found(players, lobby, TINY)
        await ann.open(open_meet(table_of(ann), ann.options()))
        await come_second(ben, relay_only=True)
        guest = ben.session
        monkeypatch.setattr(meeting, "HOSTLESS_SECONDS", 0.1)
    await eventually(lambda: guest.link.kind == "reconnecting")
    assert not await guest.until(lambda: guest.error, 0.4)
