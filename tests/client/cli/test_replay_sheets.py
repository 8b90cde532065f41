"""`pitchnet replay` reads sheets and records, prints their results and converts between them."""

import io
import json
import os
import subprocess
import sys

import pytest

from pitchnet.rules import Rules
from pitchnet.sheet import read_sheet
from pitchnet.table import Motion
from pitchnet_client.cli import main
from pitchnet_client.ui.plain.lines import Keyboard, LineConsole
from pitchnet_client.ui.plain.replay import step_replay
from tests.support.hands import CASES
from tests.support.tables import TableGroup


def process(*words, **environment):
    return subprocess.run(
        [sys.executable, "-m", "pitchnet_client", "replay", *map(str, words)],
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )


@pytest.fixture
def replay(capsys):
    def run(*words):
        status = main(["replay", *map(str, words)])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def saved(tmp_path):
    def save(content, name="game"):
        path = tmp_path / str(name)
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    return save


def comparable(result):
    if "error" in result:
        return result["error"]["hand"], result["error"]["action"]
    waiting = result["next"] and (result["next"]["seat"], sorted(result["next"]["legal"]))
    return result | {"next": waiting}


def test_every_known_sheet_gives_its_result_in_one_run(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # Whole paths would be too long a command for Windows.
    done = process("--json", *(saved(case["sheet"], n).name for n, case in enumerate(CASES)))
    assert (done.returncode, len(CASES)) == (1, 421)
    for case, line in zip(CASES, done.stdout.splitlines(), strict=True):
        assert comparable(json.loads(line)) == comparable(case["result"]), case["about"]


def test_each_file_gets_one_line_whatever_it_is(replay, saved, tmp_path):
    files = {
        tmp_path / "absent": "cannot be read",
        tmp_path: "cannot be read",
        saved(b"", "empty"): "empty",
        saved(b"[]", "list"): "A sheet is a JSON object",
        saved(b" " * 10_000_001, "huge"): "10 MB",
        saved(b"pitchnet record 1\n\xff\xff", "record"): "cut off",
    }
    status, out, err = replay("--json", *files, saved(CASES[0]["sheet"]))
    *refusals, last = map(json.loads, out.splitlines())
    assert (status, last, err.count("\n")) == (1, CASES[0]["result"], len(files))
    for refusal, cause in zip(refusals, files.values(), strict=True):
        assert comparable(refusal) == (None, None)
        assert cause in refusal["error"]["message"]


def test_a_record_and_its_sheet_give_the_result_that_the_table_saw(replay, saved, monkeypatch):
    client = TableGroup(seed=3).play()[0]
    record, game = saved(client.record), client.table.log.state.game
    status, out, err = replay("--json", record)
    assert (status, err) == (0, "")
    assert (json.loads(out)["scores"], json.loads(out)["winner"]) == ([*game.scores], game.winner)
    assert game.winner is not None
    sheet = replay("--sheet", record)[1]
    assert json.loads(sheet)["names"] == ["Ann", "Ben", "Cleo", "Dev"]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(sheet.encode())))
    assert replay("--json", "-") == (0, out, "")
    assert replay(record)[1].endswith("won the game.\n")


def test_a_record_says_what_its_sheet_cannot(replay, saved):
    tables = TableGroup()
    unfinished = saved(tables[0].record, "unfinished")
    assert json.loads(replay("--json", unfinished)[1])["ending"]["kind"] == "unfinished"
    assert "The game is unfinished." in replay("--sheet", unfinished)[2]
    tables[1].table.resign()
    tables.settle()
    resigned = saved(tables.play()[0].record)
    found = json.loads(replay("--json", resigned)[1])
    assert (found["winner"], found["ending"]) == (0, {"kind": "resigned", "seat": 1})
    assert "The game ended early: Ben resigned." in replay(resigned)[2]


def test_without_a_terminal_the_whole_game_is_printed_even_in_ascii(saved):
    done = process(saved(CASES[0]["sheet"]), PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Hand 1. South dealt.\n  South: 5S 2S 8H 6H 4C 3D\n" in done.stdout
    assert "West led AS, so spades are trump.\n" in done.stdout
    assert done.stdout.endswith("Score: South and North 1; West and East 3.\n")


@pytest.mark.parametrize(
    ("keys", "last_line"),
    [
        ("", "  East: 5♥ 2♥ 10♣ 7♣ 6♣ 5♦"),
        ("\n\n", "North passed."),
        ("\n" * 7 + "b\n", "West bid 2. Trump is spades. On the table: West A♠, North J♠. East"),
        ("\n\nb\n\n", "North passed."),
        ("\nc\n", "West bid 2. North is next."),
        ("n\n", "Score: South and North 1; West and East 3."),
        ("n\n\n", "That is the end."),
        ("n\np\nb\n", "That is the start."),
        ("\nhuh\n", "Enter: forward."),
        ("\nq\n\n", "West bid 2."),
    ],
)
async def test_stepping_by_lines(keys, last_line, capsys):
    lines = LineConsole(
        ascii=False, keyboard=Keyboard(io.BytesIO(keys.encode()).read, "utf-8", attended=True)
    )
    await step_replay(lines, read_sheet(json.dumps(CASES[0]["sheet"]).encode()), "lesson", None)
    assert capsys.readouterr().out.splitlines()[-1].startswith(last_line)


def test_the_sheet_of_a_record_shows_the_discards_and_skips_a_void_hand(replay, saved):
    tables = TableGroup(Rules(ranks="9TJQKA", deal=3, target=3, trump="named", exchange="draw"))
    tables.play(until=lambda: tables[3].snapshot.turn)
    tables.set_online(3, False)
    tables.wait(61)
    for seat in range(3):
        tables[seat].table.vote(Motion(3))
        tables.settle()
    client = tables.play()[0]
    record = saved(client.record)
    found = json.loads(replay("--json", record)[1])
    assert (found.pop("void_hands"), found["scores"]) == (1, [*client.table.log.state.game.scores])
    _, sheet, err = replay("--sheet", record)
    assert "1 void hand is not shown." in err
    assert "discard" in sheet and "?" not in sheet
    assert json.loads(replay("--json", saved(sheet.encode(), "sheet"))[1]) == found
