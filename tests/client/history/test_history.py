"""Past games from each player's side, their statistics, and the index of records."""

import json
import re
import shutil
from functools import cache

import pytest

from pitchnet.actions import MOON
from pitchnet.identity import Identity
from pitchnet.rules import Rules
from pitchnet.table import Motion, read_record
from pitchnet_client.cli import main
from pitchnet_client.cli.commands import history as command
from pitchnet_client.history import reading, summary
from pitchnet_client.history.games import Partner, PastGame, summarise
from pitchnet_client.history.reading import read_history
from pitchnet_client.history.records import save_record
from pitchnet_client.history.report import other_players_text, sparkline
from pitchnet_client.history.statistics import CountOutOf, statistics
from pitchnet_client.runtime import workers
from pitchnet_client.storage.home import home_folder
from pitchnet_client.storage.identity import load_identity
from tests.support.clients import QUICK, practising
from tests.support.tables import TableGroup
from tests.support.terminal import Terminal


@cache
def finished():
    return TableGroup(QUICK, bots=2).play()


@pytest.fixture
def ann():
    """The key of a player with one finished game."""
    (home_folder("records") / "game.pitch").write_bytes(finished()[0].record)
    return finished()[0].key


@pytest.fixture
def readings(monkeypatch):
    """The records that are verified from now on."""
    read = []
    monkeypatch.setattr(summary, "read_record", lambda data: read.append(data) or read_record(data))
    return read


def past(outcome="won", partner=Partner("Cleo", "c1"), **changes):  # noqa: B008
    usual = {"file": "", "table": "", "time": 0, "rules": "", "seat": 0, "ending": "", "hands": 1}
    usual |= {"names": ("Ann", "Ben", "Cleo", "Dev"), "scores": (0, 0), "bids": (), "points": {}}
    return PastGame(outcome=outcome, partners=(partner,), **usual | changes)


def test_a_game_is_told_from_each_players_side():
    tables = finished()
    game = tables[0].snapshot.game
    ann, ben = (summarise("", tables[seat].table.log, tables[seat].key) for seat in (0, 1))
    assert [ann.outcome, ben.outcome][game.winner] == "won" != [ben, ann][game.winner].outcome
    assert ben.partners == (Partner("Plover", ""),)
    assert other_players_text(ben) == "with Plover against Ann and Heron"
    assert ben.bids == tuple(
        (r.hand.auction.high, r.made) for r in game.results if r.hand.pitcher == 1
    )
    for name, (taken, awarded) in ann.points.items():
        assert taken == sum(result.awards[name].side == 0 for result in game.results)
        assert taken + ben.points[name][0] == awarded
    stranger = summarise("", tables[0].table.log, bytes(32))
    assert (stranger.outcome, stranger.bids, stranger.points) == ("watched", (), {})


def test_with_a_called_partner_a_player_shares_the_points_of_the_camp():
    rules = Rules(ranks="JA", deal=2, teams=False, trump="named", partner="called", hands=3)
    tables = TableGroup(rules, bots=2).play()
    results = tables[1].snapshot.game.results
    assert any(result.hand.partner is not None for result in results)
    ben = summarise("", tables[1].table.log, tables[1].key)
    assert (ben.rules, ben.partners) == ("House Pitch, 3 hands", ())
    assert sum(taken for taken, _ in ben.points.values()) == sum(r.taken[1] for r in results)


def test_a_player_voted_out_lost_and_an_unfinished_game_is_neither():
    tables = TableGroup()
    tables.play(until=lambda: tables[3].snapshot.turn)
    assert summarise("", tables[0].table.log, tables[0].key).outcome == "unfinished"
    tables.set_online(3, False)
    tables.wait(61)
    for seat in range(3):
        tables[seat].table.vote(Motion(3, end=True))
        tables.settle()
    game = summarise("", tables[0].table.log, tables[3].key)
    assert game.outcome == "lost" and "Dev kept the table waiting" in game.ending


def test_a_seats_result_goes_to_the_last_person_who_held_it():
    tables = TableGroup(bots=2, grace_seconds=1)
    tables.set_online(1, False)
    zed = tables.arrive(or_watch=True)
    tables.play()
    tables[0].table.vote(Motion(1, newcomer=tables[0].snapshot.newcomers[0]))
    log = tables.play()[0].table.log
    assert summarise("", log, tables[1].key).outcome == "unfinished"
    assert summarise("", log, zed.key).outcome == ("lost", "won")[log.state.ending.winner]


def test_statistics():
    newest_first = [
        past("won", Partner("Cleopatra", "c1"), bids=((3, True), (MOON, False))),
        past("unfinished", bids=((3, False),), points={"high": (1, 2), "jack": (0, 0)}),
        past("lost", points={"high": (2, 4)}, bids=((2, True),)),
        past("lost", Partner("Cleo", "c2")),
        *[past("won", Partner("Wren", ""))] * 4,
    ]
    found = statistics(newest_first)
    assert found.won == CountOutOf(5, 7)
    assert [*found.bids.items()] == [
        ("2", CountOutOf(1, 1)),
        ("3", CountOutOf(1, 2)),
        ("moon", CountOutOf(0, 1)),
    ]
    assert found.points == {"high": CountOutOf(3, 6)}
    assert [(one.name, one.bot, one.won) for one in found.partners] == [
        ("Wren", True, CountOutOf(4, 4)),
        ("Cleopatra", False, CountOutOf(1, 2)),
        ("Cleo", False, CountOutOf(0, 1)),
    ]
    assert found.form == [1, 1, 1, 1, 0.8, 0.6, 0.6]
    assert (sparkline([0, 0.6, 1], ascii=False), sparkline([0, 1], ascii=True)) == ("▁▅█", "_^")


def test_a_record_is_verified_once_until_it_changes(ann, readings):
    first = read_history(ann)
    assert read_history(ann) == first and len(readings) == len(first.games) == 1
    (path,) = home_folder("records").iterdir()
    path.write_bytes(path.read_bytes()[:-1])
    damaged = read_history(ann)
    assert not damaged.games and str(path) in damaged.faults[0] and "damaged" in damaged.faults[0]
    path.unlink()
    assert read_history(ann) == reading.History([], [])


@pytest.mark.parametrize("damage", [b"", b"[" * 5000, None], ids=["empty", "junk", "cut off"])
def test_the_index_is_rebuilt(ann, damage, readings):
    first = read_history(ann)
    (path,) = home_folder("cache").iterdir()
    path.write_bytes(path.read_bytes()[:5000] if damage is None else damage)
    assert read_history(ann) == read_history(ann) == first and len(readings) == 2
    assert read_history(Identity(bytes(32)).key).games[0].outcome == "watched"


def test_an_index_that_cannot_be_written_costs_only_time(ann, home):
    (home / "cache").write_text("in the way")
    assert len(read_history(ann).games) == 1


def test_a_copied_home_and_a_renamed_record_verify_nothing(ann, home, readings, monkeypatch):
    first = read_history(ann)
    copy = shutil.copytree(home, home.with_name("copy"), copy_function=shutil.copyfile)
    monkeypatch.setenv("PITCHNET_HOME", str(copy))
    assert read_history(ann) == first
    (copy / "records/game.pitch").rename(copy / "records/renamed.pitch")
    for _ in range(2):
        assert read_history(ann).games[0].file == "renamed.pitch"
    assert len(readings) == 1


def test_many_records_are_verified_in_other_processes(readings, monkeypatch, capsys):
    monkeypatch.setattr(workers, "worker_count", lambda jobs: 2)
    paths = [home_folder("records") / f"{seed}.pitch" for seed in range(3)]
    for seed, path in enumerate(paths):
        path.write_bytes(TableGroup(bots=2, seed=seed)[0].record[: -1 if seed == 1 else None])
    told = []
    found = read_history(bytes(32), lambda *progress: told.append(progress))
    assert [game.file for game in found.games] == ["2.pitch", "0.pitch"] and not readings
    assert "1.pitch" in found.faults[0] and told == [(0, 3), (1, 3), (2, 3)]
    assert main(["verify", "--json", *map(str, paths)]) == 1
    verdicts = map(json.loads, capsys.readouterr().out.splitlines())
    assert [verdict["ok"] for verdict in verdicts] == [True, False, True]


def test_a_copy_counts_once_and_a_saved_game_is_not_verified(readings):
    ann = finished()[0].key
    path = save_record(finished()[0].table.log, ann)
    assert len(read_history(ann).games) == 1 and not readings
    path.with_name("copy.pitch").write_bytes(path.read_bytes())
    path.with_name("folder.pitch").mkdir()
    found = read_history(ann)
    assert (len(found.games), len(found.faults)) == (1, 1)


def test_as_lines_and_as_json(ann, monkeypatch, capsys):
    monkeypatch.setattr(command, "load_identity", lambda: finished()[0].identity)
    (home_folder("records") / "bad.pitch").write_bytes(b"pitchnet record 99\n")
    assert main(["history", "--json"]) == 0
    out, err = capsys.readouterr()
    found, snapshot = json.loads(out), finished()[0].snapshot
    assert found["games"][0]["scores"] == [*snapshot.game.scores]
    assert " ".join(found["games"][0]) == "file table time rules names seat outcome scores hands"
    assert [*found["statistics"]] == ["won", "bids", "points", "partners", "form"]
    assert found["statistics"]["won"] == {"count": int(snapshot.game.winner == 0), "of": 1}
    assert re.search(r"bad\.pitch.*needs a newer pitchnet", err) and found["skipped"]
    assert main(["history", "--plain"]) == 0
    out = capsys.readouterr().out
    assert "with Heron against Ben and Plover" in out and found["games"][0]["file"] in out
    assert "Points that your side took\n  High: " in out


def test_no_games_yet(capsys):
    assert main(["history"]) == 0
    assert "No games yet." in capsys.readouterr().out


async def test_from_the_list_to_the_statistics_and_the_replay(look, home, seeded):
    async with practising(QUICK) as visit:
        session = visit.session
        session.mover.autoplay = True
        await session.until(lambda: session.snapshot.ending)
    (home_folder("records") / "bad.pitch").write_text("junk")
    game, (size, flags) = read_history(load_identity().key).games[0], look
    with Terminal("history", *flags, home=home, size=size) as terminal:
        score = f"{game.outcome} {game.scores[0]} to {game.scores[1]}, with Heron against"
        terminal.wait_for(score, "1 cannot be read", "Form: ", " played. Enter replays it.")
        terminal.press("enter")
        terminal.wait_for(f"hand 1 of {game.hands}", "Coach for Ann")
        terminal.press("q")
        terminal.wait_for(score)
        terminal.press("s")
        terminal.wait_for("Games won, by partner", "Heron (bot): ")
        terminal.press("q")
        terminal.wait_gone("Games won")
        terminal.press("k")
        terminal.wait_for("bad.pitch", "Skipped")
        terminal.press("c-c")
        assert terminal.wait_exit() == 130 and terminal.restored
        assert terminal.output.isascii() == bool(flags)
