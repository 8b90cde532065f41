"""The organiser's commands, with no lobby running."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from pitchnet.rules import PRESETS, Rules
from pitchnet_lobby.club.database import open_database
from pitchnet_lobby.club.events import stored

PLAYERS = ["Ann", "Ben", "Cleo", "Dev", "Eve"]


@pytest.fixture
def event(command):
    def run(verb, *words, status=0):
        return command("event", verb, "Tuesday", *words, status=status)

    def start(*flags):
        run("create", *flags)
        for name in PLAYERS:
            run("sign-up", name)
        run("start")

    run.start, run.shown = start, lambda: json.loads(run("show", "--json"))
    return run


def at_table(round_, *words):
    return ["--round", round_, "--table", 1, *words]


def test_standings_have_everyone_from_the_moment_they_sign_up(event):
    created = event(
        "create", "--rounds", 2, "--rule", "hands=4", "--at", "7:30pm", "--timezone=utc"
    )
    assert "A mixer of 2 rounds" in created and "4 hands" in created and "19:30 UTC" in created
    event("sign-up", "Ann")
    shown = event.shown()
    assert (shown["name"], shown["state"], shown["rounds"]) == ("Tuesday", "signing-up", [])
    [row] = shown["standings"]
    assert (row["rank"], row["players"], row["points"], row["wins"]) == (1, ["Ann"], 0, 0)
    assert event("start", status=1) == "Tuesday needs 4 players, and has 1."


def test_a_night_with_real_cards_is_corrected_and_logged(event):
    event.start("--rounds", 2)
    [first] = event.shown()["rounds"]
    [table], [resting] = first["tables"], first["sitting_out"]
    assert (table["scores"], table["winner"]) == (None, None)
    assert "Give a reason" in event("result", *at_table(1, "--scores", 9, 4), status=1)
    assert "Unverified" in event("result", *at_table(1, "--scores", 9, -4, "--real-cards"))
    points = {row["players"][0]: row["points"] for row in event.shown()["standings"]}
    assert [points[name] for name in [*table["players"], resting]] == [9, -4, 9, -4, 2.5]

    event("start")
    event("void", *at_table(2, "--reason", "A misdeal"))
    winner = ["--winner", table["players"][1], "--reason", "Added up wrongly"]
    event("result", *at_table(1, "--scores", 9, 8, *winner))
    shown = event.shown()
    assert shown["state"] == "finished"
    assert [(row["rank"], row["points"], row["wins"]) for row in shown["standings"]] == [
        *[(1, 9, 0)] * 2,
        (3, 8.5, 0),
        *[(4, 8, 1)] * 2,
    ]
    assert "Voided by the organiser: A misdeal." in event("show")
    assert f'3,"{resting}",0,0,8.5,8.5' in event("show", "--csv")
    log = event("log").splitlines()
    assert len(log) == 11 and "command line: Round 1" in log[-1] and "Added up wrongly." in log[-1]


def test_pause_substitute_replay_and_end(event):
    event.start()
    [first] = event.shown()["rounds"]
    seated, resting = first["tables"][0]["players"], first["sitting_out"][0]
    assert "already has a seat" in event("substitute", seated[0], seated[1], status=1)
    event("substitute", seated[0].upper(), resting)
    event("pause")
    event("result", *at_table(1, "--scores", 1, 2, "--real-cards"))
    event("void", *at_table(1, "--reason", "Wrong table", "--replay"))
    shown = event.shown()
    [table] = shown["rounds"][0]["tables"]
    assert (table["players"], table["scores"]) == ([resting, *seated[1:]], None)
    assert shown["paused"] and event("start") == "Tuesday goes on."
    event("end")
    assert event("start", status=1) == "Tuesday has finished."
    event("create")
    assert event.shown()["state"] == "signing-up"


def test_a_mistake_gets_a_sentence_and_changes_nothing(event, command):
    event.start()
    before = event.shown()
    for words, sentence in [
        (["create"], "There is already an event Tuesday."),
        (["withdraw", "Cleoo"], "Did you mean Cleo?"),
        (["sign-up", "Flo", "Gus"], "everyone enters alone"),
        (["sign-up", "Flo", "--membership", "invitation"], "no member 'Flo'"),
        (["result", *at_table(2, "--scores", 1, 2)], "has 1 round so far"),
        (["result", *at_table(1, "--scores", 1)], "Give 2 scores"),
    ]:
        assert sentence in event(*words, status=1)
    assert event.shown() == before
    assert "Did you mean Tuesday?" in command("event", "show", "Tusday", status=1)
    cutthroat = ["--format", "swiss", "--rule", "teams=false"]
    assert "only a mixer" in command("event", "create", "Other", *cutthroat, status=1)
    assert "America/Chicago" in command("event", "list", "--timezone", "chicago", status=2)


def test_an_event_has_the_house_rules_with_its_own_changes(command, data, tmp_path):
    (config := tmp_path / "lobby.toml").write_text("[rules]\nmin_bid = 3\n", "utf-8")
    command("event", "create", "One", "--rule", "hands=4", "--config", config)
    command("event", "create", "Two", "--rules", "smear", "--config", config)
    with closing(open_database(Path(data))) as db:
        rules = [event.rules for event in stored.listed_events(db)]
    assert rules == [Rules(min_bid=3, hands=4), PRESETS["smear"]]


def test_a_tie_for_the_last_seed_is_told(event, command):
    event("create", "--rounds", 1, "--rule", "players=2", "--rule", "teams=false")
    for name in *PLAYERS, "Flo", "Gus", "Hal":
        event("sign-up", name)
    event("start")
    for table in range(1, 5):
        event("result", "--round", 1, "--table", table, "--scores", 5, 5, "--real-cards")
    seeding = ["--like", "Tuesday", "--format", "knockout", "--seeds-from", "Tuesday"]
    told = command("event", "create", "Cup", *seeding, "--top", 2)
    assert "Level with Ben for the last place, but out: Cleo, Dev, Eve, Flo and 2 others." in told
    assert "Level" not in command("event", "edit", "Cup", "--seeds-from", "Tuesday", "--top", 8)


def test_the_members_list_shows_who_organises(command):
    for name in "Ann", "Ben":
        command("members", "invite", name)
    command("members", "organiser", "Ben")
    ann, ben = command("members", "list").splitlines()
    assert "organiser" in ben and "organiser" not in ann
