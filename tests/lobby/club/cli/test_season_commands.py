"""A season from the command line: weekly nights, totals, past events, and people."""

import json
from datetime import date, timedelta
from functools import cache

import pytest

from pitchnet_lobby import cli

NAMES = ["Ann", "Ben", "Cleo", "Dev"]
DUEL = ["--rule", "players=2", "--rule", "teams=false"]
FIRST = date.today() + timedelta(30)


@pytest.fixture
def event(command, monkeypatch):
    monkeypatch.setattr(cli, "build_parser", cache(cli.build_parser))  # It takes most of the time.

    def run(*words, status=0):
        return command("event", *words, status=status)

    def shown(name="Tuesday"):
        return json.loads(run("show", name, "--json"))

    def play(**scores):
        """Run a Tuesday of duels with real cards, in which each player scores so much."""
        for name in scores:
            run("sign-up", "Tuesday", name, "--real-cards")
        run("start", "Tuesday")
        for number, table in enumerate(shown()["rounds"][0]["tables"], 1):
            theirs = [scores[name] for name in table["players"]]
            run("result", "Tuesday", *at(1, number), "--scores", *theirs, "--real-cards")

    run.shown, run.play = shown, play
    return run


def at(round_, table=1):
    return ["--round", round_, "--table", table]


def total(event, *flags):
    shown = json.loads(event("total", "Tuesday", "--json", *flags))
    return shown["nights"], [
        (*it["players"], it["points"], it["nights"]) for it in shown["standings"]
    ]


def weekly(event):
    event("create", "Tuesday", "--weekly", "--rounds", 1, "--at", f"{FIRST} 19:30", *DUEL)


def test_a_weekly_night_brings_the_next_with_its_real_card_players(event):
    weekly(event)
    event.play(Ann=9, Ben=4)
    last, following = event.shown("event-1"), event.shown()
    assert (last["state"], last["date"]) == ("finished", str(FIRST))
    assert (following["number"], following["date"]) == (2, str(FIRST + timedelta(7)))
    assert [row["players"] for row in following["standings"]] == [["Ann"], ["Ben"]]
    assert f"event-1   {FIRST}  Tuesday: Finished." in event("list")


def test_the_total_has_corrections_best_nights_and_one_season(event, command):
    weekly(event)
    event.play(Ann=9, Ben=4)
    event.play(Ann=2, Ben=5, Cleo=7, Dev=1)
    assert total(event) == (2, [("Ann", 11, 2), ("Ben", 9, 2), ("Cleo", 7, 1), ("Dev", 1, 1)])
    event("result", "event-1", *at(1), "--scores", 6, 6, "--reason", "Added up wrongly")
    assert total(event, "--best", 1)[1][0] == ("Cleo", 7, 1)
    assert event("total", "Tuesday", "--csv").splitlines()[1].startswith('1,"Ben",2,')
    command("season", "start", "Spring")
    assert total(event) == (0, [])
    assert total(event, "--season", "Season 1")[0] == 2


def test_a_knockout_pairs_neighbours_in_the_total_and_follows_a_correction(event):
    weekly(event)
    event.play(Ann=1, Ben=2, Cleo=3, Dev=4, Eve=5, Flo=6, Gus=7, Hal=0)
    seeded = ["create", "Cup", "--format", "knockout", "--seeds-from", "Tuesday", "--top"]
    assert "only 8 players" in event(*seeded, 10, status=1)
    assert "do not make" in event(*seeded, 5, status=1)
    event(*seeded, 6, "--break-seconds", 0)
    event("start", "Cup")
    assert event.shown("Cup")["rounds"][0]["sitting_out"] == ["Gus", "Flo"]
    event("result", "Cup", *at(1), "--scores", 12, 3, "--real-cards")
    assert "drawn again" in event("result", "Cup", *at(1), "--scores", 3, 12, "--reason", "Sides")
    assert event.shown("Cup")["rounds"][1]["tables"][0]["players"] == ["Gus", "Cleo", "Flo", "Ben"]
    event("forfeit", "Cup", "Flo")
    assert event.shown("Cup")["standings"][0]["players"] == ["Cleo", "Ben"]
    late = event("result", "Cup", *at(1), "--scores", 12, 3, "--reason", "No", status=1)
    assert "the same team must win" in late


def test_a_tie_for_the_last_place_in_a_knockout_is_pointed_out(event):
    weekly(event)
    event.play(Ann=4, Ben=4, Cleo=4, Dev=4)
    seeds = ["--format", "knockout", "--seeds-from", "event-1", "--top", 2, *DUEL]
    assert event("create", "Cup", *seeds).endswith("Ben for the last place, but out: Cleo and Dev.")


def test_an_event_is_edited_copied_and_deleted(event):
    event("create", "Tuesday", "--format", "swiss", "--rounds", 3, "--rule", "hands=4")
    event("edit", "Tuesday", "--name", "Friday", "--rounds", 4, "--rule", "min_bid=3")
    copied = event("create", "Other", "--like", "Friday", "--round-seconds", 600)
    assert "A Swiss of 4 rounds, 10 minutes each at most" in copied
    assert event("show", "Other").split("Rules")[1] == event("show", "Friday").split("Rules")[1]
    assert "already an event Friday" in event("edit", "Other", "--name", "Friday", status=1)
    event("delete", "event-2")
    assert "no event-2" in event("show", "event-2", status=1)
    event("create", "Other")
    assert event.shown("Other")["number"] == 3


def test_a_round_is_drawn_again_until_it_is_played_and_an_end_is_undone(event):
    event("create", "Tuesday", "--rounds", 2)
    for name in NAMES:
        event("sign-up", "Tuesday", name)
    event("start", "Tuesday")
    event("withdraw", "Tuesday", "Ann")
    event("sign-up", "Tuesday", "Eve")
    event("redraw", "Tuesday")
    [first] = event.shown()["rounds"]
    assert sorted(first["tables"][0]["players"]) == [*NAMES[1:], "Eve"]
    assert "does not count" in event("end", "Tuesday")
    event("reopen", "Tuesday")
    assert "add --confirm" in event(
        "result", "Tuesday", *at(1), "--scores", 122, 4, "--real-cards", status=1
    )
    event("result", "Tuesday", *at(1), "--scores", 122, 4, "--real-cards", "--confirm")
    assert "has begun" in event("redraw", "Tuesday", status=1)
    assert "has results" in event("delete", "Tuesday", status=1)
    assert "its seats stay" in event("edit", "Tuesday", *DUEL, status=1)


def test_a_player_who_was_replaced_is_not_drawn_again(event):
    event("create", "Tuesday", "--rounds", 2, "--break-seconds", 0)
    for name in NAMES:
        event("sign-up", "Tuesday", name)
    event("start", "Tuesday")
    event("substitute", "Tuesday", "Ann", "Eve")
    event("result", "Tuesday", *at(1), "--scores", 9, 4, "--reason", "Agreed")
    second = event.shown()["rounds"][1]
    assert (sorted(second["tables"][0]["players"]), second["sitting_out"]) == (
        [*NAMES[1:], "Eve"],
        [],
    )


def test_a_latecomer_can_be_given_a_house_bots_seat(event):
    event("create", "Tuesday", "--house-bots")
    for name in NAMES[:3]:
        event("sign-up", "Tuesday", name)
    event("start", "Tuesday")
    assert "Dev plays for House bot 1" in event("substitute", "Tuesday", "house bot 1", "Dev")
    assert sorted(event.shown()["rounds"][0]["tables"][0]["players"]) == NAMES


def test_a_leagues_night_is_moved_before_it_starts(event):
    event("create", "League", "--format", "league", "--at", f"{FIRST} 19:30", *DUEL)
    event("edit", "League", "--round", 2, "--at", f"{FIRST + timedelta(14)} 19:30")
    for name in NAMES:
        event("sign-up", "League", name)
    event("start", "League")
    for number, days in enumerate([0, 14, 21], 1):
        night = FIRST + timedelta(days)
        assert f"Round {number}, {night:%a} {night.day} {night:%b %Y}" in event("show", "League")


def test_a_rename_and_a_merge_reach_past_events(event, command):
    event("create", "Tuesday", "--rounds", 1, *DUEL)
    event.play(Anne=9, Ben=4)
    event("create", "Tuesday", "--like", "Tuesday")
    event.play(Ann=3, Ben=5)
    assert "merge them" in command("members", "rename", "Anne", "ann", status=1)
    assert "cannot be one person" in command("members", "merge", "Ben", "Ann", status=1)
    command("members", "merge", "Anne", "Ann")
    command("members", "rename", "Ann", "Ann Lee")
    assert total(event) == (2, [("Ann Lee", 12, 2), ("Ben", 9, 2)])
    assert sorted(event.shown("event-1")["rounds"][0]["tables"][0]["players"]) == ["Ann Lee", "Ben"]


def test_a_name_is_never_cut_and_a_near_miss_makes_no_new_person(event, command):
    command("members", "invite", "Margaret Ito")
    event("create", "Tuesday")
    assert "shorten it" in event("sign-up", "Tuesday", "Christopher Alexander Lee", status=1)
    closed = ["--real-cards", "--membership", "invitation"]
    for slip in "Margret Ito", "Margaret":
        assert "Did you mean Margaret Ito?" in event("sign-up", "Tuesday", slip, *closed, status=1)
    assert len(command("members").splitlines()) == 1
    event("sign-up", "Tuesday", "Margaret", *closed, "--confirm")
    event("sign-up", "Tuesday", "Gus", *closed)
    assert len(command("members").splitlines()) == 3
