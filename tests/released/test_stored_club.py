"""A club that release 472747a stored opens whole. Never make tests/data/472747a/club anew.

Five members finished the mixer Tuesday, one of whose results was then corrected. The Winter League
is under way: two fixtures were played, Gus and Hal have two real-card scores, and two are left. Ann
organises, Mal is banned, Ida has an unused code, and the page has a members' link. `printed` holds
what that release said about all this, and `identities` the members' keys.
"""

import csv
import json
import shutil
import sqlite3
import time
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from msgspec import msgpack

from pitchnet.table import read_record
from pitchnet_client.storage.identity import load_identity
from pitchnet_lobby import cli
from pitchnet_lobby.club import ladder, members
from pitchnet_lobby.club.database import open_database
from pitchnet_lobby.club.events import merging
from pitchnet_lobby.run import running
from pitchnet_lobby.settings import LobbySettings
from tests.support.folders import DATA_FOLDER
from tests.support.lobby import fetch, refusal_of, visit
from tests.support.stored_homes import holds

STORED = DATA_FOLDER / "472747a/club"
MADE_AT = 1_798_702_000
"""Just after the club was stored, while Ida's code was good."""


def printed(name):
    return (STORED / "printed" / name).read_text("utf-8")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(STORED, tmp_path / "club")


@pytest.fixture
def club(folder, capsys):
    def run(*words):
        assert cli.main([*words, "--config", str(folder / "lobby.toml"), "--bind=127.0.0.1"]) == 0
        return capsys.readouterr().out.removeprefix("\ufeff")

    return run


@pytest.fixture
def db(folder):
    db = open_database(folder)
    yield db
    db.close()


@pytest.mark.parametrize(
    ("event", "file"), [("Tuesday", "tuesday.json"), ("Winter League", "league.json")]
)
def test_its_events_have_the_same_rounds_and_standings(club, event, file):
    assert holds(json.loads(club("event", "show", event, "--json")), json.loads(printed(file)))


@pytest.mark.parametrize("what", ["standings", "games"])
def test_its_ladder_exports_what_it_did(club, what):
    today = csv.DictReader(club("export", what).splitlines())
    released = csv.DictReader(printed(f"{what}.csv").splitlines())
    assert holds([*today], [*released])


def test_its_log_and_its_members_are_all_there(club):
    assert club("event", "log") == printed("log.txt")
    today = [line.split() for line in club("members", "list").splitlines()]
    for released in map(str.split, printed("members.txt").splitlines()):
        if released[0] != "Ida":  # Her line changes once her code has expired.
            assert any(set(released) <= set(line) for line in today)


def test_its_records_verify_and_its_code_admits(db, monkeypatch):
    for game in range(1, 6):
        assert read_record(ladder.record_of(db, game)).state.ending.kind == "won"
    monkeypatch.setattr(time, "time", lambda: MADE_AT)
    assert merging.redeem(db, printed("ida-code.txt").strip(), bytes(32))
    assert members.by_key(db, bytes(32)).name == "Ida"


def test_its_league_can_be_finished(club):
    for round_, table in ("2", "2"), ("3", "1"):
        place = ["--round", round_, "--table", table]
        club("event", "result", "Winter League", *place, "--scores", "3", "1", "--real-cards")
    shown = json.loads(club("event", "show", "Winter League", "--json"))
    assert [row["games"] for row in shown["standings"]] == [3, 3, 3, 3]
    assert shown["standings"][0]["players"] == ["Dev", "Cleo"]


async def test_its_lobby_admits_its_members_and_its_link_opens_the_page(folder, home):
    home.mkdir()
    shutil.copy(folder / "identities/zoe.key", home / "identity.key")
    settings = LobbySettings(
        bind="127.0.0.1", port=0, data=str(folder), membership="invitation", ladder=True
    )
    async with running(settings) as (_, port):
        url = f"ws://127.0.0.1:{port}"
        zoe = await visit(url, "Zoë", identity=load_identity())
        await zoe.close()
        assert (await refusal_of(visit(url, "Stranger"))).reason == "not-a-member"
        link = urlsplit(printed("page-link.txt").strip()).path
        status, _, page = await fetch(f"{url}{link}event-1")
        assert status == 200 and "Scored on the wrong side" in page
        assert "Zoë" not in (await fetch(f"{url}/event-1"))[2]


def test_its_events_gain_numbers_and_dates_and_its_people_can_be_renamed(club):
    club("members", "rename", "Gus", "Gus Ito")
    shown = json.loads(club("event", "show", "event-2", "--json"))
    assert (shown["name"], shown["date"]) == ("Winter League", "2027-01-05")
    assert ["Gus Ito", "Hal"] in [row["players"] for row in shown["standings"]]
    assert json.loads(club("event", "total", "Tuesday", "--json"))["nights"] == 1


def test_a_walkout_that_it_stored_is_scored_as_one(club, folder):
    with closing(sqlite3.connect(folder / "club.db")) as old, old:
        event = msgpack.decode(old.execute("SELECT content FROM events").fetchone()[0])
        del event["rounds"][1:]
        [table] = event["rounds"][0]["tables"]
        leaver, partner = table["players"][::2]
        table["result"] = {"how": "played", "scores": [3, 1], "reason": f"{leaver} resigned."}
        old.execute("UPDATE events SET content = ? WHERE id = 1", (msgpack.encode(event),))
    shown = json.loads(club("event", "show", "Tuesday", "--json"))
    points = {row["players"][0]: row["points"] for row in shown["standings"]}
    assert (points[leaver], points[partner]) == (0, 3)
    assert shown["rounds"][0]["tables"][0]["remarks"] == f"{leaver} resigned."
