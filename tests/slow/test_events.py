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
        self.name = "Tuesday"
        self.host = "127.0.0.1"
        self._folder, self._processes = folder, processes
        (folder / "moves").write_text("auto\n" * 2000, "utf-8")

    def event(self, verb, *words):
        return self.run("event", verb, self.name, *words)

    def run(self, *words):
        command = [*LOBBY, *map(str, words), "--data", self._folder / "club"]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout

    def shown(self):
        return json.loads(self.event("show", "--json"))

    def enter(self, name, *flags):
        url = self.lobby.url.replace("127.0.0.1", self.host)
        words = ["event", self.name, "--lobby", url, "--name", name, "--plain", *flags]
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
            assert f"{self.name} has finished." in player.exit(seconds=PATIENCE).out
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


@pytest.mark.parametrize("club", [["--ladder", "--hosts", "localhost"]], indirect=True)
def test_house_bots_and_a_real_card_table_finish_a_mixer_through_a_killed_lobby(club):
    club.host = "localhost"  # The bots must get in though the club answers only to this name.
    rules = ["--rule", "hands=1", *SMALL_DECK]
    club.event("create", "--rounds", 2, "--break-seconds", 0, "--house-bots", *rules)
    with_cards = NAMES[-4:]
    for name in with_cards:
        club.event("sign-up", name, "--real-cards")
    for name in "Ann", "Ben":
        club.enter(name)
    club.start()
    club.hear("Ann", "Your turn")
    club.lobby.kill()
    club.lobby.start()
    for number in 1, 2:
        club.hear("Ann", f"Round {number}, table")
        tables = [table["players"] for table in club.shown()["rounds"][number - 1]["tables"]]
        assert [*map(sorted, tables)] == [with_cards, ["Ann", "Ben", "House bot 1", "House bot 2"]]
        club.event("result", "--round", number, "--table", 1, "--scores", 3, 1, "--real-cards")
    shown = club.finish()

    hows = [[table["how"] for table in round_["tables"]] for round_ in shown["rounds"]]
    assert hows == [["real-cards", "played"]] * 2
    points = {row["players"][0]: row["points"] for row in shown["standings"]}
    assert sorted(points) == ["Ann", "Ben", *with_cards]
    for name in "Ann", "Ben":
        assert points[name] == sum(game[0] for game in club.own_games(name))
    assert len(club.run("export").splitlines()) == 1, "Nobody is rated by a game with bots."


def test_a_knockout_is_seeded_from_the_seasons_total_and_played_to_its_final(club):
    duel = ["--rule", "players=2", "--rule", "teams=false", "--rule", "hands=1", *SMALL_DECK]
    club.event("create", "--rounds", 1, "--break-seconds", 0, "--weekly", *duel)
    worth = {"Ann": 1, "Ben": 4, "Cleo": 0, "Dev": 3}
    for _ in range(2):
        for name in worth:
            club.event("sign-up", name)
        club.event("start")
        for number, table in enumerate(club.shown()["rounds"][0]["tables"], 1):
            scores = [worth[name] for name in table["players"]]
            club.event(
                "result", "--round", 1, "--table", number, "--scores", *scores, "--real-cards"
            )
    club.name = "Cup"
    club.event(
        "create", "--like", "Tuesday", "--format", "knockout", "--seeds-from", "Tuesday", "--top", 3
    )
    for name in "Ann", "Ben", "Dev":
        club.enter(name)
    club.start()
    semi, final = (shown := club.finish())["rounds"]
    [first], [last] = semi["tables"], final["tables"]
    assert (semi["sitting_out"], first["players"]) == (["Ben"], ["Dev", "Ann"])
    assert last["players"] == ["Ben", first["players"][first["winner"]]]
    assert (first["how"], last["how"]) == ("played", "played")
    assert shown["standings"][0]["players"] == [last["players"][last["winner"]]]
    assert [row["rank"] for row in shown["standings"]] == [1, 2, 3]


def check_pairs(club, shown):
    """Everyone met everyone, and the table is what the players' own records add up to."""
    tables = [table for round_ in shown["rounds"] for table in round_["tables"]]
    firsts = [row["players"][0] for row in shown["standings"]]
    met = Counter(frozenset(table["players"]) & {*firsts} for table in tables)
    assert met == Counter(map(frozenset, combinations(firsts, 2)))
    for row in shown["standings"]:
        for name in row["players"]:
            points, against, wins = map(sum, zip(*club.own_games(name), strict=True))
            rests = [it["tables"][0] for it in shown["rounds"] if name in it["sitting_out"]]
            for table in rests if shown["format"] == "swiss" else ():
                wins += 1
                if table["winner"] is not None:
                    points += table["scores"][table["winner"]]
                    against += table["scores"][1 - table["winner"]]
            draws = sum(name in it["players"] and it["winner"] is None for it in tables)
            assert (row["points"], row["points_against"]) == (points, against)
            assert row["wins"] == wins + draws / 2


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


@pytest.mark.posix
def test_an_organiser_runs_a_night_from_the_menu_and_from_their_table(club, tmp_path):
    code = club.run("members", "invite", "Ann").strip()
    club.run("members", "organiser", "Ann")
    duel = ["--rule", "players=2", "--rule", "teams=false", "--rule", "hands=1"]
    club.event("create", "--rounds", 1, "--house-bots", "--round-seconds", 600, *duel, *SMALL_DECK)
    club.event("sign-up", "Gus", "--real-cards")
    flags = ["--lobby", club.lobby.url, "--member-code", code, *LOOPBACK]
    with Terminal(*flags, home=tmp_path / "Ann") as terminal:

        def answer(*steps):
            """Wait for each text, and then press the key or type the line that follows it."""
            for shown, reply in zip(steps[::2], steps[1::2], strict=True):
                terminal.wait_for(shown)
                if reply.endswith("\n"):
                    terminal.type(reply.strip())
                    terminal.wait_for(f"│ {reply.strip()}")
                terminal.press("enter" if reply.endswith("\n") else reply)

        answer("1 signed up", "enter", "Sign up", "u", "Be a substitute", "enter")
        answer("You are signed up.", "o", "Sign someone up", "u", "Someone new", "n")
        answer("Their name", "Hal\n", "a computer", "r", "you enter their results", "up")
        answer("▸    Sign them up", "enter", "Signed up Hal", "s", "Leave these menus", "escape")
        answer("Tuesday: Round 1 of 1, ", "escape", "Back to the table", "down")
        answer("▸ Organise the event", "enter", "Enter or correct a result", "r")
        one, other = club.shown()["rounds"][0]["tables"][0]["players"]
        answer("real cards: ", "enter", f"score of {one}", "122\n", f"score of {other}", "2\n")
        answer("Save the result", "enter", "A score of 122 looks wrong", "enter")
        answer("Save the result", "down", f"▸ {one}", "enter", f"score of {one}", "3\n")
        terminal.wait_gone("score of")
        terminal.press("up")
        answer("▸ Save the result", "enter", "played with real", "escape", "hand 1 of 1", "f")
        answer("Yes: play for me", "enter")
        terminal.wait_for("Game over")
    tables = club.shown()["rounds"][0]["tables"]
    assert (tables[0]["how"], tables[0]["scores"]) == ("real-cards", [3, 2])
