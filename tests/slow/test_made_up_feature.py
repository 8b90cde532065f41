"""A later release meets the first one and today's. Every mismatch ends in a clear sentence."""

import subprocess

import pytest

from tests.support.clients import LOOPBACK, same_game
from tests.support.lobby import LobbyProcess
from tests.support.releases import DUEL, TODAY, first_release, later_release

WILD = [*DUEL, "--rule", "wild=1"]


@pytest.fixture(scope="module")
def later(tmp_path_factory):
    return later_release(tmp_path_factory.mktemp("later"))


@pytest.fixture(params=["today's", "released"])
def older(request):
    return TODAY if request.param == "today's" else first_release()


def lobby_screen(processes, release, lobby, folder):
    """The menu's lobby screen, in lines."""
    (home := folder / "Eve").mkdir()
    (home / "settings.toml").write_text(f'name = "Eve"\nlobby = "{lobby.url}"\n', "utf-8")
    menu = ["menu", "--plain", *LOOPBACK]
    eve = processes.start("Eve", *menu, program=release.client, stdin=subprocess.PIPE)
    eve.popen.stdin.write(b"lobby\n")
    eve.popen.stdin.close()
    eve.wait_for("Another lobby")
    return eve.out


def test_a_later_release_that_uses_nothing_new_plays_with_an_older_one(processes, later, older):
    ann = processes.sit("Ann", "host", "--port", "0", *DUEL, program=later.client)
    ben = processes.sit("Ben", "join", ann.invite, program=older.client)
    same_game([ann.exit().record, ben.exit().record])


@pytest.mark.parametrize(
    ("rules", "env"), [(WILD, {}), (DUEL, {"STAKES": "1"})], ids=["option", "term and entry"]
)
def test_an_older_guest_is_told_to_upgrade_and_so_is_the_reader_of_its_files(
    processes, later, older, rules, env
):
    """The table is on the older lobby, since a room takes any rules."""
    with LobbyProcess(program=older.lobby) as lobby:
        new = {"program": later.client, "env": env}
        ann = processes.sit("Ann", "host", "--lobby", lobby.url, *rules, **new)
        refused = processes.sit("Eve", "join", ann.invite, program=older.client).exit(1).err
        assert "needs a newer pitchnet" in refused or "the older one must update it" in refused
        ann.wait_for("Eve must upgrade pitchnet")

        ben = processes.sit("Ben", "bot", ann.invite, "--delay", "30", **new)
        ben.wait_until(lambda: ben.journal_bytes > 6000)
        ben.kill()
        assert (
            processes.sit("Dev", "watch", ann.invite, program=older.client).exit(1).err == refused
        )
        resumed = processes.sit("Ben", "resume", program=older.client).exit(1)
        assert "a newer pitchnet" in resumed.err

        ben = processes.sit("Ben", "bot", "--resume", **new)
        assert ann.exit().record.read_bytes() == ben.exit().record.read_bytes()
    assert (b"wager" in ann.record.read_bytes()) == bool(env)
    verdict = processes.start("Eve", "verify", ann.record, program=older.client).exit(1).err
    assert "needs a newer pitchnet" in verdict and "damaged" not in verdict


def test_a_guest_who_insists_on_new_rules_is_not_left_knocking(processes, later, older):
    ann = processes.sit("Ann", "host", "--port", "0", *DUEL, program=older.client)
    told = processes.sit("Ben", "join", ann.invite, *WILD, program=later.client).exit(1).err
    assert ("not the rules you asked for" if older is TODAY else "The host must upgrade") in told


def test_todays_hall_lists_and_matches_rules_that_it_does_not_know(
    processes, later, older, tmp_path
):
    with LobbyProcess() as lobby:
        listed = ["host", "--lobby", lobby.url, "--public"]
        seek = ["join", "--lobby", lobby.url, *WILD]
        for name, rules in (("Ann", WILD), ("Ben", DUEL)):
            assert processes.sit(name, *listed, *rules, program=later.client).invite
        cleo = processes.sit("Cleo", *seek, program=later.client)
        cleo.wait_for("1 of 2 players")
        screen = lobby_screen(processes, older, lobby, tmp_path)
        assert "Ben's table" in screen
        assert ("Ann's table" in screen) == (older is TODAY)
        assert screen.count("needs an upgrade") == (2 if older is TODAY else 0)
        dev = processes.sit("Dev", *seek, program=later.client)
        assert cleo.exit().record.read_bytes() == dev.exit().record.read_bytes()


def test_new_house_rules_ask_an_older_visitor_to_upgrade(processes, later, older, tmp_path):
    (config := tmp_path / "lobby.toml").write_text("[rules]\nwild = 1\n", "utf-8")
    with LobbyProcess("--config", config, program=later.lobby) as lobby:
        sentence = "The house rules here need a newer pitchnet."
        assert sentence in lobby_screen(processes, older, lobby, tmp_path)
        seeker = processes.sit("Ann", "join", "--lobby", lobby.url, program=older.client)
        assert sentence in seeker.exit(1).err


def test_a_released_hall_is_not_sent_new_rules(processes, later):
    with LobbyProcess(program=first_release().lobby) as lobby:
        place = ["--lobby", lobby.url, *WILD]
        seeker = processes.sit("Ann", "join", *place, program=later.client)
        assert "This lobby needs an upgrade" in seeker.exit(1).err
        host = processes.sit("Ben", "host", "--public", *place, program=later.client)
        host.wait_for("This lobby needs an upgrade.* guests need the invite")


def test_an_older_referee_is_not_asked_to_rate_new_rules(processes, later, older, tmp_path):
    with LobbyProcess("--data", tmp_path / "club", "--ladder", program=older.lobby) as lobby:
        rated = ["host", "--rated", "--lobby", lobby.url, *WILD]
        host = processes.sit("Ann", *rated, program=later.client)
        assert "needs an upgrade to rate those rules" in host.exit(1).err
