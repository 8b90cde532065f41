"""Home folders that release 472747a stored open whole. Never make them anew.

Each folder of tests/data/472747a/homes holds the players of one table, who all said a line of chat
and were then killed in the middle of a second hand. Ann hosted, and ran the bots.

- `regular`: the third game of the regular table Family, through a transit relay.
- `lan`: a first game, at the lobby inside Ann's client.
- `lobby`: a rematch, at a separate lobby.

The JSON files beside the homes are what that release printed about them. Their journals are played
on in tests/slow/test_stored_games.py.
"""

import json
from pathlib import Path

import pytest

from pitchnet.table import read_record, write_record
from pitchnet_client import cli
from pitchnet_client.storage.identity import load_identity
from pitchnet_client.storage.known_keys import KnownKeys
from pitchnet_client.storage.settings import load_settings
from tests.support.stored_homes import HOMES, PLAYERS, holds, restore

EVERYONE = [(table, name) for table, names in PLAYERS.items() for name in names]


def printed(capsys, *words):
    assert cli.main(list(words)) == 0
    return capsys.readouterr().out


def by_file_name(history):
    for game in history["games"]:
        game["file"] = Path(game["file"]).name
    return history


@pytest.mark.parametrize("table", PLAYERS)
def test_settings_and_known_keys_open(table, tmp_path, monkeypatch):
    keys = {}
    for name in PLAYERS[table]:
        monkeypatch.setenv("PITCHNET_HOME", str(restore(table, name, tmp_path / name)))
        keys[name] = load_identity().key
        settings, fault = load_settings()
        assert (settings.name, fault) == (name, "")
    assert KnownKeys().warning("Ann", keys["Ann"]) is None
    assert KnownKeys().warning("Ann", bytes(32))


@pytest.mark.parametrize(("table", "name"), EVERYONE)
def test_the_unfinished_game_is_offered(table, name, home, capsys):
    restore(table, name, home)
    (journal,) = home.glob("journals/*.journal")
    (line,) = printed(capsys, "resume", "--list").splitlines()
    assert journal.stem in line and all(player in line for player in PLAYERS[table])


@pytest.mark.parametrize(("table", "name"), [("regular", "Ben"), ("lobby", "Ann")])
def test_history_says_what_it_did(table, name, home, capsys):
    restore(table, name, home)
    today = json.loads(printed(capsys, "history", "--json"))
    released = json.loads((HOMES / table / f"{name.lower()}-history.json").read_bytes())
    assert released["games"] and holds(by_file_name(today), by_file_name(released))


def test_records_of_format_2_are_read_whole():
    records = [path.read_bytes() for path in HOMES.glob("regular/ann/records/*.pitch")]
    assert len(records) == 2
    for record in records:
        assert record.startswith(b"pitchnet record 2\n")
        written = write_record(read_record(record))
        assert written.partition(b"\n")[2] == record.partition(b"\n")[2]


def test_the_regular_table_has_its_players_and_its_tally(home, capsys):
    restore("regular", "Cleo", home)
    listed = printed(capsys, "meet", "--list")
    assert all(word in listed for word in ("Family", *PLAYERS["regular"]))
    tally = json.loads(printed(capsys, "meet", "Family", "--tally", "--json"))
    assert holds(tally, json.loads((HOMES / "regular/tally.json").read_bytes()))
