"""Games with a pitchnet that is installed in another way, against the one that runs the tests.

`.ci/windows`, `.ci/lowest` and `.ci/program` each install one, and name this file to pytest with
its commands in `CHECKED_CLIENT` and, if it has a lobby, `CHECKED_LOBBY`.
"""

import asyncio
import json
import os
import shlex
import signal
import socket
import struct
import subprocess
from contextlib import ExitStack, suppress

import pytest

from pitchnet.wire.invite import parse_invite
from tests.support.clients import Processes, same_game
from tests.support.lobby import LobbyProcess, fetch
from tests.support.terminal import Terminal

CLIENT = shlex.split(os.environ["CHECKED_CLIENT"])
LOBBY = shlex.split(os.environ.get("CHECKED_LOBBY", ""))
DUEL = [f"--rule={it}" for it in ("players=2", "teams=no", "ranks=TJQKA", "deal=3", "target=3")]


def kill(popen):
    """Kill the whole group, since Wine and a built program each run pitchnet as a child."""
    with suppress(ProcessLookupError):
        os.killpg(popen.pid, signal.SIGKILL)
    popen.wait()


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def ours(tmp_path, stack):
    processes = Processes(tmp_path)
    stack.callback(processes.close)
    return processes


@pytest.fixture
def checked(tmp_path, stack):
    class Checked(Processes):
        def start(self, name, *words, **options):
            process = super().start(name, *words, program=CLIENT, start_new_session=True, **options)
            stack.callback(kill, process.popen)
            return process

    return Checked(tmp_path)


def reset_connections(port, count):
    for _ in range(count):
        with socket.create_connection(("127.0.0.1", port), timeout=30) as connection:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


def test_a_game_on_our_lobby_survives_a_kill_and_its_record_verifies(ours, checked, stack):
    lobby = stack.enter_context(LobbyProcess())
    host = ours.sit("Иван", "host", "--lobby", lobby.url, "--bots", "2", "--rule", "target=9")
    guest = checked.sit("Ben", "bot", host.invite, "--delay", "0.2")
    guest.wait_for("In seat 1")
    guest.play_a_little(3000)
    kill(guest.popen)
    assert guest.journal_bytes and not guest.record.exists()
    back = checked.sit("Ben", "resume")
    same_game([host.exit().record, back.exit().record])
    assert "Иван" in back.out and "♠" in back.out
    assert "game.pitch" in checked.start("Ben", "verify", back.home / "*.pitch").exit().out


def test_a_host_still_takes_a_guest_after_resets_and_a_crowd(ours, checked):
    host = checked.sit("Ann", "host", "--port", "0", *DUEL)
    port = parse_invite(host.invite).lobby.port
    reset_connections(port, 200)
    with ExitStack() as crowd:
        for number in range(600):  # More than Windows's `select` takes.
            source = (f"127.0.1.{1 + number % 100}", 0)
            last = crowd.enter_context(socket.create_connection(("127.0.0.1", port), 120, source))
        last.sendall(b"GET /healthz HTTP/1.1\r\nHost: here\r\n\r\n")
        assert b"200 OK" in last.recv(100)
    guest = ours.sit("Ben", "join", host.invite)
    same_game([host.exit().record, guest.exit().record])


def test_the_trained_bots_play_in_several_processes(checked):
    words = ("arena", "normal", "random", "--deals", "20", "--jobs", "2", "--json")
    assert json.loads(checked.start("Ann", *words).exit().out)["net_points"] > 0


@pytest.mark.skipif(
    "wine" in os.environ["CHECKED_CLIENT"], reason="Wine's console cannot be read as a screen"
)
def test_the_full_screen_shows_a_table(home):
    become = f"import os; os.execv({CLIENT[0]!r}, {[*CLIENT, 'play', '--name', 'Ann']!r})"
    with Terminal("-c", become, module=None, home=home) as terminal:
        try:
            terminal.wait_for("Ann (you)", "Your turn")
        finally:
            kill(terminal.process)


@pytest.mark.skipif("wine" in os.environ["CHECKED_CLIENT"], reason="it takes no POSIX signals")
@pytest.mark.parametrize("attempt", range(5))
def test_one_ctrl_c_stops_a_game(checked, attempt):
    player = checked.sit("Ann", "play", "--pace", "0.01", "--rule", "target=500", network=[])
    player.play_a_little(3000 + 5000 * attempt)
    os.killpg(player.popen.pid, signal.SIGINT)  # As a terminal does.
    assert "The game is kept" in player.exit(130).err


@pytest.mark.skipif("wine" in os.environ["CHECKED_CLIENT"], reason="it has no /bin/sh")
def test_another_program_gets_the_users_own_library_path(checked):
    bot = "exec:/bin/sh -c 'echo path=$LD_LIBRARY_PATH. >&2'"
    words = ("arena", bot, "random", "--deals", "1")
    arena = checked.start("Ann", *words, env={"LD_LIBRARY_PATH": "/users/own"})
    assert "It said: path=/users/own." in arena.exit(1).err


@pytest.mark.skipif(not LOBBY, reason="it has no lobby")
def test_its_lobby_rates_a_game_after_resets(ours, stack, tmp_path):
    flags = ["--data", str(tmp_path / "club"), "--ladder"]
    command = [*LOBBY, *flags, *DUEL, "--bind", "127.0.0.1", "--port", "0"]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    lobby = stack.enter_context(subprocess.Popen(command, start_new_session=True, **pipes))
    stack.callback(kill, lobby)
    url = lobby.stdout.readline().split()[-1]
    reset_connections(int(url.rpartition(":")[2].strip("/")), 200)
    ann = ours.sit("Иван", "host", "--rated", "--lobby", url)
    ben = ours.sit("Ben", "join", ann.invite)
    same_game([ann.exit().record, ben.exit().record])
    assert "Иван" in subprocess.run([*LOBBY, "members", *flags], check=True, **pipes).stdout
    assert "Иван" in subprocess.run([*LOBBY, "export", *flags], check=True, **pipes).stdout
    # The page's templates and stylesheet are data, which an install could lack.
    assert "Иван" in asyncio.run(fetch(f"{url}/game-1"))[2]
    assert asyncio.run(fetch(f"{url}/style.css"))[0] == 200
