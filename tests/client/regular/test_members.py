"""A regular table's players: one person under several keys, and how many fit."""

import json

import pytest
from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.rules import Rules
from pitchnet.table import Player, Terms
from pitchnet.table.charter import MAX_KEYS, MAX_MEMBERS, Charter, CharterMember
from pitchnet_client.cli import main
from pitchnet_client.history.records import save_record
from pitchnet_client.history.results import result_of
from pitchnet_client.history.tally import counts_for
from pitchnet_client.regular.members import namesake_notice, no_room_notice
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.regular_tables import new_table, save_table
from tests.support.tables import TableGroup

DUEL = Rules(players=2, teams=False, ranks="JQKA", deal=1, target=1)
ANN, BEN, NEW, THIRD = (bytes([number]) * 32 for number in range(200, 204))
MEMBERS = (
    CharterMember(ANN, "Ann"),
    CharterMember(BEN, "Ben"),
    CharterMember(NEW, "Ben"),
    CharterMember(THIRD, "Benny"),
)
CHARTER = Charter(bytes(32), "Family", bytes(32), True, Terms(DUEL), MEMBERS)


def newcomer(number):
    return Player(bytes([number]) * 32, bytes(32), f"P{number}")


def test_a_player_on_a_new_computer_gets_one_line(capsys):
    def meet(*words, status=0):
        assert main(["meet", "Family", *words]) == status
        return "".join(capsys.readouterr())

    def games_played():
        players = json.loads(meet("--tally", "--json"))["players"]
        return {player["name"]: player["games"] for player in players}

    parties = [TableGroup(DUEL, seed=seed).play() for seed in (1, 2)]
    logs = [tables[0].table.log for tables in parties]
    members = tuple(
        CharterMember(it.key, it.setup.name) for tables in parties for it in tables.clients
    )
    first_games = tuple(log.table_id for log in logs)
    save_table(new_table(replace(CHARTER, members=members, first_games=first_games), None))
    for log in logs:
        save_record(log, load_identity().key)
    assert "Ben (2) now counts as Ben" in meet("--same", "ben (2)", "Ben")
    assert games_played() == {"Ann": 1, "Ann (2)": 1, "Ben": 2}
    assert "Ben: won" in meet("--tally") and "Ben (2)" not in meet("--tally")
    assert "already counts as" in meet("--same", "Ben", "Ben (2)", status=1)
    assert "is no player's name" in meet("--same", "Zed", "Ben", status=1)
    meet("--same", "Ben (2)", "Ben (2)")
    assert games_played() == {"Ann": 1, "Ann (2)": 1, "Ben": 1, "Ben (2)": 1}


def test_one_person_with_two_keys_is_one_witness():
    tables = TableGroup(DUEL).play()
    log = tables[0].table.log
    members = tuple(CharterMember(it.key, "Ann") for it in tables.clients)
    charter = replace(CHARTER, members=members, first_games=(log.table_id,))
    assert counts_for(charter, result_of(log))
    assert not counts_for(
        charter.with_linked_key(tables[1].key, tables[0].key, now=1), result_of(log)
    )


def test_a_player_is_dropped_under_every_key():
    linked = CHARTER.with_linked_key(NEW, BEN, now=1).with_linked_key(THIRD, NEW, now=1)
    assert linked.people == {ANN: "Ann", BEN: "Ben"} and linked.names[THIRD] == "Ben"
    assert linked.with_dropped(NEW, True, now=2).keys == {ANN}
    with pytest.raises(PitchError, match="dropped"):
        CHARTER.with_dropped(BEN, True, now=2).with_linked_key(NEW, BEN, now=3)


def test_copies_agree_on_links_whoever_made_them():
    anns = CHARTER.with_linked_key(NEW, BEN, now=5).with_linked_key(THIRD, ANN, now=9)
    bens = CHARTER.with_linked_key(BEN, NEW, now=6).with_dropped(THIRD, True, now=1)
    agreed = anns.merged(bens)
    assert agreed == bens.merged(anns)
    assert (
        agreed.first_key_of(NEW) == agreed.first_key_of(BEN) and agreed.first_key_of(THIRD) == ANN
    )
    assert agreed.barred == (THIRD,)
    undone = agreed.with_linked_key(THIRD, THIRD, now=0)
    assert agreed.merged(undone).first_key_of(THIRD) == THIRD


def test_a_link_to_no_member_is_ignored():
    charter = replace(CHARTER, members=(CharterMember(ANN, "Ann", same_as=BEN),))
    assert charter.names == charter.people == {ANN: "Ann"}


def test_a_65th_player_is_refused_in_words_until_one_is_dropped():
    full = CHARTER.with_players(map(newcomer, range(MAX_MEMBERS - len(MEMBERS))))
    late = [newcomer(99)]
    assert len(full.people) == MAX_MEMBERS and full.with_players(late) == full
    notice = no_room_notice(new_table(full, None), late)
    assert "P99" in notice and "at most 64 players" in notice
    assert late[0].key in full.with_linked_key(NEW, BEN, now=1).with_players(late).keys
    swapped = full.with_dropped(BEN, True, now=1).with_players(late)
    assert late[0].key in swapped.keys and not no_room_notice(new_table(swapped, None), late)
    with pytest.raises(PitchError, match="at most 64 players"):
        swapped.with_dropped(BEN, False, now=2)


def test_the_keys_that_a_table_remembers_are_bounded():
    members = tuple(CharterMember(newcomer(n).key, "P", dropped=n > 0) for n in range(MAX_KEYS))
    charter = replace(CHARTER, members=members)
    assert charter.with_players([newcomer(MAX_KEYS)]) == charter
    assert "128 keys" in charter.why_full


def test_a_namesake_is_told_how_to_become_the_same_player():
    table = new_table(CHARTER, None)
    assert "counts you as Ben (2)" in namesake_notice(table, NEW)
    assert not namesake_notice(table, BEN)
    assert not namesake_notice(
        replace(table, charter=CHARTER.with_linked_key(NEW, BEN, now=1)), NEW
    )
