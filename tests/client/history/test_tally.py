"""What counts in a regular table's tally, how charters agree, and a rematch's seats."""

import json
from itertools import combinations

import pytest
from msgspec.structs import replace

from pitchnet.party.lineup import rotated
from pitchnet.rules import Rules
from pitchnet.rules.read import read_rules
from pitchnet.table import Motion, Player, Terms, read_record
from pitchnet.table.charter import (
    GAME_TAG_BYTES,
    MAX_KEYS,
    MAX_LISTED_GAMES,
    Charter,
    CharterMember,
    Holdings,
    decode_member_message,
)
from pitchnet.wire.codec import encode
from pitchnet.wire.room import MAX_PAYLOAD_BYTES
from pitchnet_client.bots import make_bot
from pitchnet_client.cli import main
from pitchnet_client.history.index import note_wanted
from pitchnet_client.history.records import save_record
from pitchnet_client.history.results import GameResult, result_of
from pitchnet_client.history.tally import brief_lines, counts_for, series_line, tag_of, tally_of
from pitchnet_client.party.channel import PARTY_PREFIX
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.regular_tables import new_table, read_tables, save_table
from tests.support.lobby import free_port
from tests.support.table_screen import parties_of
from tests.support.tables import TableGroup

NAMES = ("Ann", "Ben", "Cleo", "Dev")
KEYS = {name: name.encode().ljust(32) for name in (*NAMES, "Eve")}
MEMBERS = tuple(CharterMember(KEYS[name], name) for name in NAMES)
CHARTER = Charter(bytes(32), "Family", bytes(32), True, Terms(Rules()), MEMBERS)
DUEL = Rules(players=2, teams=False, ranks="JQKA", deal=1, target=1)


def game(winners, losers, time=0):
    sides = tuple(tuple((KEYS.get(n, b""), n) for n in it.split()) for it in (winners, losers))
    return GameResult(b"", time, CHARTER.id, sides, 0, frozenset(KEYS.values()))


def charter_of(tables):
    members = tuple(CharterMember(it.key, it.setup.name) for it in tables.clients)
    return replace(CHARTER, members=members, first_games=(tables[0].table.log.table_id,))


def test_players_and_pairs_tonight_and_ever():
    day = 86_400
    games = [
        game("Ann Cleo", "Ben Dev"),
        game("Ann Cleo", "Ben Wren"),
        game("Ben Ann", "Cleo Dev", day),
    ]
    assert brief_lines(CHARTER, games, now=day + 3600) == [
        "Tonight, 1 game: Ann 1, Ben 1, Cleo 0, Dev 0; best pair Ann and Ben 1.",
        "Ever, 3 games: Ann 3, Cleo 2, Ben 1, Dev 0; best pair Ann and Cleo 2.",
    ]


def test_no_pair_is_called_the_best_while_another_has_won_as_many():
    games = [game("Ann Ben", "Cleo Dev"), game("Ann Dev", "Ben Cleo")]
    assert brief_lines(CHARTER, games, now=0) == ["Tonight, 2 games: Ann 2, Ben 1, Dev 1, Cleo 0."]


def test_no_vote_and_no_cheat_overturns_a_game_that_needed_no_vote():
    played = game("Ann", "Ben")
    voted_early = replace(played, rulings=((5, 0),))
    voted_late = replace(played, rulings=((9, 1),))
    cheated = replace(played, has_cheat=True)
    assert played.corrects(voted_late) and voted_late.corrects(voted_early)
    assert not any(it.corrects(played) for it in (played, voted_early, voted_late, cheated))
    assert not played.corrects(cheated)
    assert len({tag_of(it) for it in (played, voted_early, voted_late)}) == 3


def test_a_rematch_says_who_leads_in_games():
    won = game("Ann Cleo", "Ben Wren")
    lost = replace(won, winner=1)
    assert series_line([won, lost]) == "So far: games 1–1."
    assert series_line([lost, won, lost]) == "So far: games 2–1 to Ben and Wren."
    assert series_line([won, game("Ann Ben", "Cleo Wren")]).endswith("Ann 2, Ben 1, Cleo 1.")


def test_a_game_with_a_called_partner_counts_for_the_seat_that_won():
    rules = Rules(
        players=4, teams=False, partner="called", trump="named", ranks="JQKA", deal=2, target=1
    )
    tables = TableGroup(rules).play()
    result = result_of(tables[0].table.log)
    assert counts_for(charter_of(tables), result)
    tally = tally_of([result], {})
    assert [row.wins for row in tally.players] == [1, 0, 0, 0] and not tally.pairs
    assert tally.players[0].names == (NAMES[tables[0].snapshot.ending.winner],)


@pytest.mark.parametrize(
    "options",
    [
        {"preset": "call-partner", "deal": 2, "ranks": "3TJA", "exchange": "none"},
        {"deal": 2, "ranks": "JQKA"},
    ],
    ids=["call-partner", "pairs"],
)
def test_a_game_of_fixed_hands_counts_for_the_top_score_below_the_target(options):
    rules = read_rules({**options, "hands": 2})
    tables = TableGroup(rules).play(choose=lambda view, rng: make_bot("easy", 0).choose(view))
    scores, result = tables[0].table.log.state.game.scores, result_of(tables[0].table.log)
    assert counts_for(charter_of(tables), result) and max(scores) < rules.target
    names = [it.setup.name for it in sorted(tables.clients, key=lambda it: it.snapshot.me)]
    winners = sorted(names[seat] for seat in rules.seats_of(scores.index(max(scores))))
    tally = tally_of([result], {})
    assert {row.names[0]: (row.wins, row.games) for row in tally.players} == {
        name: (int(name in winners), 1) for name in names
    }
    assert [row.wins for row in tally.pairs] == ([1, 0] if rules.teams else [])
    assert not rules.teams or tally.pairs[0].names == tuple(winners)


def test_one_member_cannot_pad_the_tally():
    alone = TableGroup(DUEL, bots=1).play()
    assert not counts_for(charter_of(alone), result_of(alone[0].table.log))

    unsigned = TableGroup(DUEL, grace_seconds=1, start=False)
    unsigned.tamper = lambda sender, recipient, data: data if sender is unsigned[0] else None
    unsigned[0].table.start()
    unsigned.set_online(1, False)
    unsigned.wait(2)
    unsigned[0].table.vote(Motion(1, end=True))
    assert not counts_for(charter_of(unsigned), result_of(unsigned[0].table.log))

    honest = TableGroup(DUEL).play()
    charter, result = charter_of(honest), result_of(honest[0].table.log)
    assert counts_for(charter, result)
    assert not counts_for(replace(charter, members=charter.members[:1]), result)
    assert not counts_for(replace(charter, first_games=()), result)


@pytest.mark.parametrize("how", ["voted out", "replaced by a bot", "stood up"])
def test_a_game_counts_though_one_of_two_people_left_it(how):
    tables = TableGroup(replace(DUEL, target=5), grace_seconds=1)
    if how == "stood up":
        tables[1].table.give_up_seat()
    else:
        tables.set_online(1, False)
        tables.play()
        tables[0].table.vote(Motion(1, end=how == "voted out"))
    log = tables.play()[0].table.log
    assert how == "voted out" or log.state.roster.clients == (0,)
    result = result_of(read_record(tables[0].record))
    assert result == result_of(log) and counts_for(charter_of(tables), result)
    rows = {row.names[0]: (row.wins, row.games) for row in tally_of([result], {}).players}
    winner = log.state.ending.winner
    assert rows == {"Ann": (int(winner == 0), 1), "Ben": (int(winner == 1), 1)}


def test_the_tally_says_what_it_lacks(home, capsys):
    tables = TableGroup(DUEL).play()
    charter = charter_of(tables)
    save_table(new_table(charter, None))
    log = tables[0].table.log
    note_wanted(charter.id, tables[1].key, [log.table_id[:GAME_TAG_BYTES]])
    note_wanted(charter.id, KEYS["Eve"], [bytes(GAME_TAG_BYTES)])  # She is no member.
    assert main(["meet", "--tally"]) == 0
    assert "The tally lacks 1 game" in capsys.readouterr().err
    path = save_record(log, load_identity().key)
    assert main(["meet", "--tally"]) == 0 and not capsys.readouterr().err
    path.with_name("damaged.pitch").touch()
    assert main(["meet", "--tally", "--json"]) == 0
    assert "leaves out 1 record" in capsys.readouterr().err


def test_copies_of_a_charter_come_to_agree():
    ann = CHARTER.with_dropped(KEYS["Dev"], True, now=5).with_terms(Terms(DUEL), now=9)
    ben = CHARTER.with_players([Player(KEYS["Eve"], bytes(32), "Eve")])
    ben = ben.with_terms(Terms(Rules(target=21)), now=7)
    assert ann.merged(ben) == ben.merged(ann)
    agreed = ann.merged(ben)
    assert agreed.terms.rules == DUEL and agreed.keys == set(KEYS.values()) - {KEYS["Dev"]}
    assert not agreed.merged(agreed.with_dropped(KEYS["Dev"], False, now=0)).barred


def test_no_member_takes_anothers_name_or_changes_the_secret():
    thief = replace(
        CHARTER, secret=b"x" * 32, members=(CharterMember(KEYS["Ann"], "Dev", revision=9),)
    )
    assert CHARTER.merged(thief).names == CHARTER.names
    assert CHARTER.merged(thief).secret == CHARTER.secret
    seats = [Player(KEYS[key], bytes(32), "DEV") for key in ("Ann", "Eve")]
    assert [*CHARTER.with_players(seats).names.values()] == [*NAMES, "DEV (2)"]


def test_the_largest_holdings_fit_in_one_payload():
    tables = TableGroup(DUEL, start=False)
    ann, ben = parties_of(tables).values()
    keys = [bytes([number]) * 32 for number in range(MAX_KEYS)]
    members = tuple(CharterMember(key, "🂡" * 20, True, 2**40, key, 2**40) for key in keys)
    charter = replace(CHARTER, name="🂡" * 80, first_games=(bytes(32),) * 64, members=members)
    assert CHARTER.most_listed_games == MAX_LISTED_GAMES > charter.most_listed_games > 2000
    data = encode(Holdings(charter, bytes(charter.most_listed_games * GAME_TAG_BYTES), True))
    ann.send_private(ben.key, data)
    (send,) = ann.drain().sends
    assert len(PARTY_PREFIX + send.data) <= MAX_PAYLOAD_BYTES
    ben.receive(ann.key, send.data)
    ((_, heard),) = ben.drain().private
    assert decode_member_message(heard).charter == charter


@pytest.mark.parametrize("count", [4, 6])
def test_the_rotation_makes_every_pair_once(count):
    seats, pairs = list(range(count)), []
    for _ in range(count - 1):
        pairs += [tuple(sorted(seats[at :: count // 2])) for at in range(count // 2)]
        seats = rotated(seats)
    assert sorted(pairs) == list(combinations(range(count), 2))


def test_a_tables_name_is_only_text(home):
    save_table(new_table(replace(CHARTER, name="../\x1b[2J" + "x" * 70), None))
    assert [path.name for path in home.glob("tables/*")] == [f"{CHARTER.id.hex()}.table"]
    assert read_tables()[0][0].name == "../[2J" + "x" * 24


def test_the_command_lists_tallies_drops_and_forgets(capsys):
    def meet(*words, status=0):
        assert main(["meet", *words]) == status
        said = capsys.readouterr()
        return said.out + said.err

    assert "pitchnet host --keep NAME" in meet(status=1)
    tables = TableGroup(DUEL).play()
    save_record(tables[0].table.log, load_identity().key)
    save_table(new_table(charter_of(tables), None))
    winner, loser = sorted(
        NAMES[:2], key=lambda name: name != NAMES[tables[0].snapshot.ending.winner]
    )
    assert json.loads(meet("family", "--tally", "--json")) == {
        "games": 1,
        "players": [
            {"name": winner, "games": 1, "wins": 1},
            {"name": loser, "games": 1, "wins": 0},
        ],
        "pairs": [],
    }
    assert f"{winner}: won 1 of 1" in meet("--tally")
    assert "Did you mean Family?" in meet("Famly", status=1)
    meet("--drop", "ben")
    assert meet("--list").startswith("Family: Ann. Family Pitch")
    meet("--forget")
    assert meet("--list") == "You have no regular table.\n"


def test_a_damaged_or_newer_file_is_named_and_left_alone(home, capsys):
    table = new_table(CHARTER, None)
    save_table(table)
    (path,) = home.glob("tables/*")
    for data, said in [(encode(replace(table, version=3)), "newer"), (b"\xc1", "damaged")]:
        path.write_bytes(data)
        assert main(["meet", "Family"]) == 1
        assert said in capsys.readouterr().err and path.read_bytes() == data


def test_a_relay_that_does_not_answer_does_not_become_the_tables_place(capsys):
    save_table(table := new_table(CHARTER, None))
    wrong = ["--transit", f"tcp://127.0.0.1:{free_port()}", "--bind", "127.0.0.1", "--no-discovery"]
    assert main(["meet", "--plain", "--name", "Ann", *wrong]) == 1
    assert "No relay answered" in capsys.readouterr().err
    assert read_tables()[0][0].place == table.place
