"""Whole events among real client processes, which type nothing but `auto`."""

import json
import subprocess
from collections import Counter
from contextlib import closing
from fractions import Fraction
from itertools import combinations

import pytest

from pitchnet.table import read_record
from tests.support.clients import LOOPBACK, Processes
from tests.support.events import NAMES
from tests.support.lobby import LOBBY, LobbyProcess
from tests.support.terminal import Terminal

pytestmark = pytest.mark.timeout(900)
PATIENCE = 600
SMALL_DECK = ["--rule", "ranks=TJQKA", "--rule", "deal=3"]


class Club:
    def __init__(self, folder, processes, lobby):
        self.lobby, self.players = lobby, {}
        self._folder, self._processes = folder, processes
        (folder / "moves").write_text("auto\n" * 2000, "utf-8")

    def event(self, verb, *words):
        command = [
            *LOBBY,
            "event",
            verb,
            "Tuesday",
            *map(str, words),
            "--data",
            self._folder / "club",
        ]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout

    def shown(self):
        return json.loads(self.event("show", "--json"))

    def enter(self, name, *flags):
        words = ["event", "Tuesday", "--lobby", self.lobby.url, "--name", name, "--plain", *flags]
        with (self._folder / "moves").open() as moves:
            self.players[name] = self._processes.start(
                name, *words, "--pace", "instant", *LOOPBACK, stdin=moves
            )

    def hear(self, name, words):
        player = self.players[name]
        player.wait_until(lambda: words in player.out, PATIENCE)

    def start(self):
        for name in self.players:
            self.hear(name, "You are signed up")
        self.event("start")

    def finish(self):
        for player in self.players.values():
            assert "Tuesday has finished." in player.exit(seconds=PATIENCE).out
        shown = self.shown()
        assert shown["state"] == "finished"
        return shown

    def own_games(self, name):
        """The points for and against, and whether they won, by the player's own records."""
        for path in self.players[name].home.glob("records/*.pitch"):
            state = read_record(path.read_bytes()).state
            side, scores = state.names.index(name) % 2, state.game.scores
            yield scores[side], scores[1 - side], state.ending.winner == side


@pytest.fixture
def club(tmp_path, request):
    flags = ["--data", tmp_path / "club", *getattr(request, "param", ["--ladder"])]
    with LobbyProcess(*flags) as lobby, closing(Processes(tmp_path)) as processes:
        yield Club(tmp_path, processes, lobby)


def test_thirteen_finish_a_mixer_whatever_befalls(club):
    rules = ["--rule", "hands=2", *SMALL_DECK]
    club.event("create", "--rounds", 3, "--break-seconds", 0, "--grace-seconds", 15, *rules)
    club.event("sign-up", "Zed")
    for name in NAMES[:12]:
        club.enter(name)
    club.start()
    club.enter(late := NAMES[12])
    club.hear(late, "Round 2")
    victim = club.players[name := club.shown()["rounds"][1]["tables"][0]["players"][0]]
    victim.wait_until(lambda: "Your turn" in victim.out.partition("Round 2, table")[2], PATIENCE)
    victim.kill()
    club.lobby.kill()
    club.lobby.start()
    club.enter(name)
    shown = club.finish()

    rounds = shown["rounds"]
    tables = [table for round_ in rounds for table in round_["tables"]]
    assert [table["how"] for table in tables] == ["played"] * 9
    assert sum("played for Zed" in table["remarks"] for table in tables) == 1
    assert late not in json.dumps(rounds[0]["sitting_out"]) and [*club.own_games(late)]
    for row in shown["standings"]:
        [name] = row["players"]
        games = [] if name == "Zed" else [*club.own_games(name)]
        rests = [it["tables"] for it in rounds if name in it["sitting_out"]]
        means = sum(Fraction(sum(sum(table["scores"]) for table in it), 6) for it in rests)
        assert row["points"] == pytest.approx(float(sum(game[0] for game in games) + means))
        assert row["wins"] == sum(game[2] for game in games)
    assert len(shown["standings"]) == 14


def check_pairs(club, shown):
    """Everyone met everyone, and the table is what the players' own records add up to."""
    tables = [table for round_ in shown["rounds"] for table in round_["tables"]]
    firsts = [row["players"][0] for row in shown["standings"]]
    met = Counter(frozenset(table["players"]) & {*firsts} for table in tables)
    assert met == Counter(map(frozenset, combinations(firsts, 2)))
    for row in shown["standings"]:
        for name in row["players"]:
            points, against, wins = map(sum, zip(*club.own_games(name), strict=True))
            assert (row["points"], row["points_against"]) == (points, against)
            assert row["wins"] == wins + (shown["format"] == "swiss")


def enter_three_pairs(club):
    for one, other in zip(NAMES[:6:2], NAMES[1:6:2], strict=True):
        club.enter(one, "--partner", other)
        club.enter(other, "--partner", one)
    club.start()


def test_a_swiss_with_a_bye_and_a_time_limit_finishes(club):
    limits = ["--rounds", 3, "--break-seconds", 0, "--round-seconds", 1]
    club.event("create", "--format", "swiss", *limits, "--rule", "target=99", *SMALL_DECK)
    enter_three_pairs(club)
    check_pairs(club, club.finish())
    assert "Time is up: this hand is the last." in club.players["Ann"].out


@pytest.mark.parametrize("club", [[]], indirect=True)
def test_a_league_finishes_at_a_club_with_no_ladder(club):
    club.event(
        "create", "--format", "league", "--break-seconds", 0, "--rule", "hands=1", *SMALL_DECK
    )
    enter_three_pairs(club)
    check_pairs(club, club.finish())


@pytest.mark.parametrize("club", [["--forfeit-seconds", 3]], indirect=True)
def test_one_who_leaves_a_game_forfeits_it_and_learns_so_on_returning(club):
    duel = ["--rule", "players=2", "--rule", "teams=false", "--rule", "target=999"]
    club.event("create", "--rounds", 1, "--grace-seconds", 10, *duel, *SMALL_DECK)
    for name in "Ann", "Ben":
        club.enter(name)
    club.start()
    club.hear("Ann", "Hand 2.")
    # The club looks at its tables only now and then. Until it has, Ann would merely not have come.
    club.players["Ann"].wait_until(lambda: "taking seats" not in club.event("show"), PATIENCE)
    club.players["Ann"].kill()
    club.players["Ben"].exit(seconds=PATIENCE)
    club.enter("Ann")
    [table] = club.finish()["rounds"][0]["tables"]
    assert table["players"][table["winner"]] == "Ben" and "Ann did not answer" in table["remarks"]
    [(*_, won)] = club.own_games("Ann")
    assert not (won or club.players["Ann"].journal_bytes)


@pytest.mark.posix
def test_on_the_full_screen_a_player_signs_up_from_the_lobby_and_is_seated(club, tmp_path):
    duel = ["--rule", "players=2", "--rule", "teams=false", "--rule", "hands=1"]
    club.event("create", "--rounds", 1, *duel, *SMALL_DECK)
    club.enter("Ben")
    club.hear("Ben", "You are signed up")
    flags = ["--lobby", club.lobby.url, "--name", "Ann", *LOOPBACK]
    with Terminal(*flags, home=tmp_path / "Ann") as terminal:
        for shown, key in ("Quit", "o"), ("1 signed up", "enter"), ("Sign up", "u"):
            terminal.wait_for(shown)
            terminal.press(key)
        terminal.wait_for("Be a substitute")
        terminal.press("enter")
        terminal.wait_for("You are signed up.")
        terminal.press("t")
        terminal.wait_for("To everyone")
        terminal.type("good luck")
        terminal.press("enter")
        club.hear("Ben", "Ann: good luck")
        club.event("start")
        terminal.wait_for("hand 1 of 1")
        club.event("result", "--round", 1, "--table", 1, "--scores", 5, 5, "--reason", "Agreed")
        terminal.wait_for("Final standings", "Tuesday has finished.")
    assert [row["rank"] for row in club.finish()["standings"]] == [1, 1]
