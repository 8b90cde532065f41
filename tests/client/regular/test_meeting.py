"""A party becomes a regular table, and its members keep their charters the same."""

import asyncio
from functools import partial

import pytest
from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.table import Terms
from pitchnet.table.charter import MAX_MEMBERS, CharterMember, Holdings
from pitchnet.wire.codec import encode
from pitchnet_client.party import arrival
from pitchnet_client.party.requests import Host
from pitchnet_client.regular import transfer
from pitchnet_client.regular.members import set_dropped, set_same_player
from pitchnet_client.storage.known_keys import KnownKeys
from pitchnet_client.storage.regular_tables import read_tables, save_table
from pitchnet_client.ui.controls.controls import Controls
from tests.support.clients import eventually
from tests.support.regular import (
    DUEL,
    TINY,
    come_in_turn,
    found,
    in_one_party,
    key_of,
    meet,
    meet_for_a_game,
    one_game,
    table_of,
    tally,
)


async def test_three_evenings_with_another_host_all_at_once_and_a_fifth(
    friends, place, monkeypatch
):
    monkeypatch.setattr(transfer, "PIECE_BYTES", 3000)  # So that each record comes in several.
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


async def test_a_kept_table_counts_a_game_from_before_its_keeper_restarted(friends, lobby):
    await friends.sit_down(lobby, DUEL, options={"attended": True})
    ann, ben = friends.seated
    await friends.finish()
    await friends.all(lambda snapshot: snapshot.settled)
    await ann.leave()
    await ben.until(lambda _: ben.visit.party.hosting)
    ben.rematch()
    await ben.until(lambda snapshot: snapshot.stage == "waiting")
    await ann.join(friends.invite, attended=True)
    await friends.all(lambda snapshot: snapshot.stage == "playing")
    await friends.finish()
    assert len(ann.visit.results) == 1
    await ben.leave()
    await ann.until(lambda _: ann.visit.meeting.may_keep)
    ann.run(ann.visit.meeting.keep, "Family")
    assert tally(ann).games == 2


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
    poser.run(poser.visit.call_party, lambda party: party.send_private(key_of(ann), data))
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
    ben.run(set_same_player, replace(table, charter=charter), key_of(cleo), key_of(lost))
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
