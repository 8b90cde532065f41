"""Files that the first release stored open whole. Never make those in tests/data/released anew.

Ann played three rated games against Ben, the last two in the season Winter. She then saved house
rules, and was killed in the third hand of a practice game. `history.json` and the CSV files are
what that release printed about them.
"""

import csv
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from pitchnet.rules import PRESETS
from pitchnet.table import read_record, write_record
from pitchnet_client import cli
from pitchnet_client.storage.house_rules import load_rules
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.known_keys import KnownKeys
from pitchnet_client.storage.settings import load_settings
from pitchnet_lobby import cli as lobby_cli
from tests.support.folders import DATA_FOLDER
from tests.support.stored_homes import holds

STORED = DATA_FOLDER / "released"
ANN = bytes.fromhex("3fa93b321556f675d58c6e8f024fa2e29e92d2aa1a202eda558e6c4c361522fb")
BEN = bytes.fromhex("8719cab3d6aefa9c90e195292f28e8d88194459452962f461dc50b54c2488433")
OURS = replace(PRESETS["classic"], target=15)


def test_a_released_home_folder_opens_whole(home, capsys):
    shutil.copytree(STORED / "home", home)
    settings, fault = load_settings()
    assert (settings.name, settings.rules, fault) == ("Ann", OURS, "")
    assert (load_identity().key, load_rules("ours")) == (ANN, OURS)
    assert KnownKeys().warning("Ben", BEN) is None and KnownKeys().warning("Ben", bytes(32))
    assert cli.main(["history", "--json"]) == 0
    history = json.loads(capsys.readouterr().out)
    for game in history["games"]:
        game["file"] = Path(game["file"]).name
    assert holds(history, json.loads((STORED / "history.json").read_bytes()))
    for path in home.glob("records/*.pitch"):
        assert write_record(read_record(path.read_bytes())) == path.read_bytes()


async def test_a_released_journal_resumes_in_mid_hand_and_plays_on(friends):
    ann = friends.player("Ann")
    shutil.copytree(STORED / "home", ann.home, dirs_exist_ok=True)
    await ann.resume()
    await ann.until(lambda snapshot: snapshot.turn)
    assert (ann.snapshot.terms.rules, ann.snapshot.game.scores) == (OURS, (5, 2))
    assert {*map(str, ann.snapshot.view.cards)} == {"QS", "8S", "7S", "4S", "TH", "3H"}
    ann.autoplay()
    await ann.until(lambda snapshot: len(snapshot.past) > 2)
    assert ann.snapshot.past[2].result is not None


@pytest.fixture
def club(tmp_path, capsys):
    folder = shutil.copytree(STORED / "club", tmp_path / "club")

    def run(*words):
        assert lobby_cli.main([*words, "--data", str(folder)]) == 0
        return capsys.readouterr().out.removeprefix("\ufeff").splitlines()

    run.path = folder / "club.db"
    return run


@pytest.mark.parametrize("what", ["standings", "games"])
def test_a_released_club_exports_what_it_did(club, what):
    released = (STORED / f"{what}.csv").read_text("utf-8").splitlines()
    assert holds([*csv.DictReader(club("export", what))], [*csv.DictReader(released)])


def test_a_released_club_keeps_every_row(club, tmp_path):
    before = shutil.copy(club.path, tmp_path / "before.db")
    assert [line.split()[0] for line in club("members", "list")] == ["Ann", "Ben", "Mal", "Zoë"]
    with closing(sqlite3.connect(before)) as old, closing(sqlite3.connect(club.path)) as new:
        for (table,) in old.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            rows = old.execute(f"SELECT * FROM {table}")
            columns = ", ".join(column[0] for column in rows.description)
            assert {*new.execute(f"SELECT {columns} FROM {table}")} == {*rows} != set()
