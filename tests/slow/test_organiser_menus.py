"""The organiser's menus in a real terminal, against a real lobby."""

import re
import subprocess
from contextlib import ExitStack
from datetime import date, timedelta

import pytest

from tests.support.clients import LOOPBACK
from tests.support.lobby import LOBBY, LobbyProcess
from tests.support.sample_club import NAMES
from tests.support.terminal import Terminal

pytestmark = pytest.mark.posix
DUEL = ["--rule", "players=2", "--rule", "teams=false", "--rule", "hands=1"]


@pytest.fixture
def club(tmp_path):
    """A lobby, with `run` for its commands and `enter` for a player's terminal."""
    data = tmp_path / "club"
    with LobbyProcess("--data", data) as lobby, ExitStack() as terminals:

        def run(*words):
            subprocess.run([*LOBBY, *words, "--data", data], check=True, capture_output=True)

        def enter(name, *flags):
            words = ["event", "--lobby", lobby.url, "--name", name, *LOOPBACK, *flags]
            terminal = terminals.enter_context(Terminal(*words, home=tmp_path / name))
            terminal.wait_for("You are signed up")
            return terminal

        lobby.run = run
        lobby.enter = enter
        yield lobby


@pytest.mark.parametrize("is_plain", [False, True])
def test_the_menus_follow_the_start_and_say_when_it_is_ones_turn(club, is_plain):
    club.run("event", "create", "Tuesday", *DUEL)
    ann = club.enter("Ann", *(["--plain"] if is_plain else []))
    ben = club.enter("Ben", "--plain", "--pace", "1")
    club.run("members", "organiser", "Ann")
    if is_plain:  # Enter lists the menu as it now is.
        ann.wait_until(lambda text: "Organise" in text or ann.type("\r"))
    ann.wait_for("Organise")
    ann.type("o\r" if is_plain else "o")
    ann.wait_for("Organise Tuesday")
    ann.type("s\r" if is_plain else "s")
    ann.wait_for("Enter or correct a result")
    ben.wait_for("Hand 1.")
    ben.type("autoplay\r")
    ann.wait_for("It is your turn at the table.")


def test_a_night_is_moved_from_a_list_of_the_nights(club):
    days = [date.today() + timedelta(weeks=weeks) for weeks in range(1, 5)]
    _, second, third, fourth = (f"{day:%a} {day.day} {day:%b %Y}" for day in days)
    club.run("event", "create", "Winter", "--format", "league", "--at", f"{days[0]} 19:30", *DUEL)
    for name in "Ben", "Cleo", "Dev":
        club.run("event", "sign-up", "Winter", name, "--real-cards")
    ann = club.enter("Ann")
    club.run("members", "organiser", "Ann")
    ann.wait_for("Organise")
    ann.press("o")
    ann.wait_for("Move a night")
    ann.click("Move a night")
    ann.wait_for(second, third)
    ann.click("Round 2")
    ann.wait_for("When is round 2?")
    ann.type(f"{days[2]} 19:30\r")
    ann.wait_for(f"Round 2 is now on {third}")
    ann.click("Move a night")
    ann.wait_for(fourth)


def organising(club, *flags):
    """Enter Ann, and give her terminal with the organiser's menu open."""
    ann = club.enter("Ann", *flags)
    club.run("members", "organiser", "Ann")
    ann.wait_for("Organise")
    ann.press("o")
    ann.wait_for("Settings")
    return ann


def test_a_summons_is_shown_over_a_half_typed_line_and_counts_down_in_every_menu(club):
    club.run("event", "create", "Tuesday", *DUEL, "--grace-seconds", "8")
    ann = organising(club)
    ben = club.enter("Ben", "--plain", "--pace", "1")
    ann.press("m")
    ann.wait_for("Invite a new member")
    ann.press("i")
    ann.wait_for("Their name")
    ann.type("Cle")
    club.run("event", "start", "Tuesday")
    ben.wait_for("Hand 1.")
    ben.type("autoplay\r")
    ann.wait_for("Your table is waiting", "Move within", "forfeit the game")
    ann.press("escape")
    ann.wait_for("Their name", "Cle")
    ann.press("escape")
    ann.wait_gone("Their name")
    ann.press("r")
    ann.wait_gone("Invite a new member")
    first = re.search(r"Move within \S+", ann.wait_for("Rename", "Move within"))[0]
    assert "Move within" in ann.wait_gone(first)


def test_only_games_that_are_not_over_are_offered_for_a_forfeit_or_a_substitute(club):
    club.run("event", "create", "Tuesday", *DUEL)
    ann = organising(club)
    club.run("event", "withdraw", "Tuesday", "Ann")
    for name in "Ben", "Cleo", "Dev", "Eve":
        club.run("event", "sign-up", "Tuesday", name, "--real-cards")
    club.run("event", "start", "Tuesday")
    result = ["event", "result", "Tuesday", "--round", "1", "--scores", "2", "1", "--real-cards"]
    club.run(*result, "--table", "1")
    for key in "f", "b":
        ann.wait_for("Forfeit a game")
        ann.press(key)
        assert "table 1" not in ann.wait_for("Which game?", "table 2")
        ann.press("escape")
    club.run(*result, "--table", "2")
    ann.wait_for("Round 2 of 5 starts")
    ann.press("f")
    ann.wait_for("Every game of this round is over.")


def test_a_game_that_a_withdrawal_gave_away_is_offered_for_a_substitute(club):
    club.run("event", "create", "Winter", "--format", "league", *DUEL)
    ann = organising(club)
    for name in "Ben", "Cleo", "Dev":
        club.run("event", "sign-up", "Winter", name, "--real-cards")
    club.run("event", "start", "Winter")
    club.run("event", "withdraw", "Winter", "Ben")
    ann.wait_for("Forfeit a game")
    ann.press("f")
    assert "Ben" not in ann.wait_for("Which game?", "Another round")
    ann.press("escape")
    ann.wait_for("Forfeit a game")
    ann.press("b")
    ann.wait_for("Which game?", "Ben")


def test_a_table_with_a_house_bot_opens_with_no_false_news(club):
    club.run("event", "create", "Tuesday", "--house-bots")
    players = [club.enter(name, "--plain") for name in ("Ann", "Ben", "Cleo")]
    club.run("event", "start", "Tuesday")
    for player in players:
        opening = player.wait_for("Seat 4:")
        assert "Refereed: no hints" in opening
        assert "Rated" not in opening and "Without a seat" not in opening


def test_a_table_that_was_called_off_is_news_only_for_a_while(club):
    club.run("event", "create", "Tuesday", *DUEL, "--break-seconds", "600")
    ann = club.enter("Ann")
    ben = club.enter("Ben", "--plain")
    club.run("event", "start", "Tuesday")
    ben.wait_for("Hand 1.")
    club.run("event", "void", "Tuesday", "--round", "1", "--table", "1", "--reason", "Fire drill")
    ann.wait_for("Your table was called off.", "Fire drill")
    assert "Fire drill" in ann.wait_gone("Your table was called off.")


def test_a_tie_for_the_last_seed_is_told_whole(club):
    night = "The Tuesday night mixer at the Red Lion"
    club.run("event", "create", night, *DUEL, "--rounds", "1")
    ann = organising(club)
    club.run("event", "withdraw", night, "Ann")
    for name in NAMES[:5]:
        club.run("event", "sign-up", night, name, "--real-cards")
    club.run("event", "start", night)
    for table in "1", "2":
        place = ["--round", "1", "--table", table]
        club.run("event", "result", night, *place, "--scores", "1", "1", "--real-cards")
    ann.wait_for("Reopen")
    ann.press("k")
    ann.wait_for("How many qualify")
    ann.click("How many qualify")
    ann.wait_for("or 0 for everyone")
    ann.type("2\r")
    ann.wait_gone("or 0 for everyone")
    ann.click("Create it")
    shown = ann.wait_for("Created")
    assert all(name.split()[0] in shown for name in NAMES[1:5]), shown


def test_an_organiser_who_plays_is_told_that_the_lobbys_menus_do_not_seat_them(club, tmp_path):
    club.run("event", "create", "Tuesday", *DUEL)
    ann = organising(club)
    assert "not seated" not in ann.text
    ann.close()
    with Terminal("--lobby", club.url, *LOOPBACK, home=tmp_path / "Ann") as ann:
        ann.wait_for("Lobby")
        ann.click("Lobby")
        ann.wait_for("events and members")
        ann.press("g")
        ann.wait_for("Create an event")
        ann.click("Tuesday")
        ann.wait_for("You play in this event, but are not seated from here.")
