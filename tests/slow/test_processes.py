"""Whole `pitchnet` processes, killed at awkward moments."""

import os
import signal
import subprocess

import pytest

from tests.support.clients import LOOPBACK, same_game
from tests.support.lobby import LOBBY, LobbyProcess

LONG = ["--rule", "target=9"]
"""Three hands at the least."""
SLOWLY = ["--delay", "0.05"]

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it needs signals")


@pytest.fixture
def server():
    with LobbyProcess() as process:
        yield process


def agreed(players):
    log = same_game(player.exit().record for player in players)
    assert not any(player.journal_bytes for player in players)
    return log


def test_a_quick_match_of_bots_survives_the_killing_of_each_seat_and_the_lobby(server, processes):
    names = ["Ann", "Ben", "Cleo", "Dev"]
    bots = [processes.sit(name, "bot", "--lobby", server.url, *LONG, *SLOWLY) for name in names]
    for bot in bots:
        bot.wait_for("In seat")
    for number, name in enumerate(names):
        bots[number].play_a_little()
        bots[number].kill()
        with next(bots[number].home.glob("journals/*.journal")).open("ab") as journal:
            journal.write(b"\0\0\1\0 torn")
        bots[number] = processes.sit(name, "bot", "--resume", *SLOWLY)
        bots[number].wait_for("link: relay")
    server.kill()
    for bot in bots:
        bot.wait_for(r"link: relay(?s:.*)link: reconnecting")
    server.start()
    results, state = [bot.result() for bot in bots], agreed(bots).state
    assert [state.names[result.pop("seat")] for result in results] == names
    assert results == [{"winner": state.ending.winner, "scores": list(state.game.scores)}] * 4
    processes.start("Ann", "verify", bots[0].record).exit()


def test_a_host_with_its_own_lobby_is_killed_and_resumes_on_its_port(processes):
    host = processes.sit("Ann", "host", "--port", "0", "--bots", "2", *LONG)
    guest = processes.sit("Ben", "bot", host.invite, *SLOWLY)
    guest.wait_for("In seat 1")
    guest.play_a_little(3000)
    host.kill()
    guest.wait_for("Away: Ann")
    guest.popen.send_signal(signal.SIGSTOP)  # Or the game might end before the watcher comes.
    back = processes.sit("Ann", "resume")
    assert back.invite == host.invite
    watcher = processes.sit("Eve", "watch", host.invite)
    watcher.wait_for("Ben")
    guest.popen.send_signal(signal.SIGCONT)
    agreed([back, guest, watcher])


def test_a_game_ends_over_direct_links_after_the_lobby_is_killed(server, processes):
    host = processes.sit("Ann", "host", "--lobby", server.url, "--bots", "1", *LONG)
    guests = [processes.sit(name, "bot", host.invite, *SLOWLY) for name in ("Ben", "Cleo")]
    for guest in guests:
        guest.wait_for("link: direct")
    server.kill()
    agreed([host, *guests])


@pytest.mark.parametrize("stop", ["SIGTERM", "SIGINT", "SIGHUP"])
def test_a_signal_leaves_cleanly_and_keeps_the_game(processes, stop):
    number = getattr(signal, stop)
    hearing = {"preexec_fn": lambda: signal.signal(number, signal.SIG_DFL)}
    player = processes.sit("Ann", "play", "--pace", "5", network=[], **hearing)
    player.wait_until(lambda: player.out)
    player.popen.send_signal(number)
    assert "Return to it with: pitchnet resume" in player.exit(128 + number).err
    assert "Ann, " in processes.start("Ann", "resume", "--list").exit().out


def test_one_key_takes_one_seat(server, processes):
    host = processes.sit("Ann", "host", "--lobby", server.url)
    seeker = processes.sit("Ann", "bot", "--lobby", server.url)
    seeker.wait_for("1 of 4 players")
    for words in (["join", host.invite], ["bot", "--lobby", server.url]):
        assert "PITCHNET_HOME" in processes.start("Ann", *words, *LOOPBACK).exit(1).err
    seeker.popen.terminate()
    seeker.exit(143)


def test_a_full_disk_stops_a_client_and_costs_nothing(processes):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (9_000, 9_000))

    host = processes.sit("Ann", "host", "--port", "0", "--bots", "2", "--rule", "target=5")
    guest = processes.sit("Ben", "bot", host.invite, preexec_fn=small_disk)
    assert "the disk is full. Nothing was sent that is not saved." in guest.exit(1).err
    agreed([host, processes.sit("Ben", "bot", "--resume")])


def test_a_member_code_lets_a_player_into_a_closed_club(processes, tmp_path):
    flags = ["--data", tmp_path / "club", "--membership", "invitation"]
    invited = subprocess.check_output([*LOBBY, "members", "invite", "Ann", *flags], text=True)
    with LobbyProcess(*flags) as club:
        hosting = ["host", "--lobby", club.url, "--bots", "3", "--rule", "target=1"]
        assert "member" in processes.sit("Ann", *hosting).exit(1).err
        agreed([processes.sit("Ann", *hosting, "--member-code", invited.strip())])
