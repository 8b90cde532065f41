"""Rated games through a frozen lobby and a slow line, in real time."""

import asyncio
import signal
import subprocess
import sys
import time
from contextlib import asynccontextmanager, closing, suppress

import pytest
from msgspec.structs import replace

from pitchnet.rules import Rules
from pitchnet.table import read_record
from pitchnet.wire.invite import parse_lobby
from tests.support.clients import Processes, eventually, same_game
from tests.support.lobby import LobbyProcess
from tests.support.rules import DUEL

LONG = Rules(target=21)
"""At least six hands, which make a record of over 100 KB."""
BYTES_PER_SECOND = 64_000 // 8


def club(folder, *flags):
    return LobbyProcess("--data", folder / "club", "--ladder", *flags)


async def test_a_game_played_while_the_lobby_was_frozen_is_kept(friends, tmp_path):
    with club(tmp_path, "--forfeit-seconds", 4) as lobby:
        await friends.sit_down(parse_lobby(lobby.url), rated=True, terms={"grace_seconds": 3})
        await eventually(lambda: {it.session.link.kind for it in friends.seated} == {"direct"})
        slow = await friends.on_turn()
        await eventually(lambda: slow.session.ladder.summons)
        lobby.process.send_signal(signal.SIGSTOP)
        deadline = time.monotonic() + 6
        played = await friends.finish()
        await asyncio.sleep(deadline - time.monotonic())
        lobby.process.send_signal(signal.SIGCONT)
        await eventually(lambda: "Rated table" in lobby.log)
        assert "(won)" in lobby.log
        await asyncio.gather(*(player.leave() for player in friends.seated))
    for player in friends.seated:
        [record] = player.home.glob("records/*")
        assert read_record(record.read_bytes()).head.after == played.head.after


@asynccontextmanager
async def slow_line(port):
    """Yield a port that leads to `port`, and an event that slows all uploads once it is set."""
    throttled = asyncio.Event()

    async def pump(reader, writer, upward):
        with suppress(OSError):
            while data := await reader.read(1000):
                if upward and throttled.is_set():
                    await asyncio.sleep(len(data) / BYTES_PER_SECOND)
                writer.write(data)
        writer.close()

    async def connect(near_reader, near):
        with suppress(OSError), closing(near):
            far_reader, far = await asyncio.open_connection("127.0.0.1", port)
            await asyncio.gather(pump(near_reader, far, True), pump(far_reader, near, False))

    server = await asyncio.start_server(connect, "127.0.0.1", 0)
    yield server.sockets[0].getsockname()[1], throttled
    server.close()


@pytest.mark.timeout(600)  # The game, and so the upload, is as long as the deals make it.
async def test_a_long_result_gets_through_a_slow_line_on_resuming(friends, tmp_path):
    with club(tmp_path) as lobby:
        async with slow_line(lobby.port) as (port, throttled):
            address = replace(parse_lobby(lobby.url), port=port)
            await friends.sit_down(address, LONG, rated=True)
            await eventually(lambda: {it.session.link.kind for it in friends.seated} == {"direct"})
            lobby.kill()
            await friends.finish()
            assert friends[1].session.end.record_path.stat().st_size > 100_000
            await friends.close()
            lobby.start()
            throttled.set()
            visits = lobby.log.count("entered the hall")
            await friends[1].resume()
            await friends[1].leave()
            assert friends[1].notices == "The game is rated." and not friends[1].games
            assert lobby.log.count("entered the hall") == visits + 1, "the upload was never cut"


@pytest.mark.parametrize("package", ["pitchnet_lobby", "pitchnet_client"])
def test_ctrl_c_during_the_imports_is_quiet(package):
    script = f"""
import runpy, signal, sys
sys.addaudithook(lambda event, what: event == "import" and what[0] == "pitchnet.errors"
                 and signal.raise_signal(signal.SIGINT))
signal.signal(signal.SIGINT, signal.default_int_handler)
runpy.run_module("{package}", run_name="__main__")
"""
    run = subprocess.run([sys.executable, "-c", script, "--help"], capture_output=True)
    assert (run.returncode, run.stderr) == (130, b"")


def test_the_referee_forfeits_a_quitter(tmp_path):
    with club(tmp_path, "--forfeit-seconds", 1) as lobby, closing(Processes(tmp_path)) as processes:
        table = ["host", "--lobby", lobby.url, "--rated", "--grace", "2", *DUEL]
        ann = processes.sit("Ann", *table)
        ben = processes.sit("Ben", "join", ann.invite, stdin=subprocess.PIPE)
        ben.wait_for("Your turn")
        ben.kill()
        ben.popen.stdin.close()
        assert same_game([ann.exit().record]).state.ending.kind == "forfeited"
        assert "(forfeited)" in lobby.log
