"""The organiser's menus in a real terminal, against a real lobby."""

import subprocess
from contextlib import ExitStack
from datetime import date, timedelta

import pytest

from tests.support.clients import LOOPBACK
from tests.support.lobby import LOBBY, LobbyProcess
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
