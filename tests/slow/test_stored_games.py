"""Games that release 472747a left in mid-hand finish once all their players have upgraded.

The ports in the journals may be taken here, so each player is told where the table is now.
"""

import asyncio
import socket

from pitchnet.table import read_record
from tests.support.clients import LOOPBACK
from tests.support.relay_process import RelayProcess
from tests.support.stored_homes import PLAYERS, restore


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def come_back(processes, folder, table, name, *words):
    home = restore(table, name, folder / name)
    flags = ["--plain", "--record", home / "game.pitch", *LOOPBACK]
    return processes.start(name, *words, *flags, auto=True)


def check_finished(players, table):
    logs = [read_record(player.exit().record.read_bytes()) for player in players]
    assert len({(log.table_id, log.state.game.scores) for log in logs}) == 1
    for player, log in zip(players, logs, strict=True):
        assert log.state.game.winner is not None
        assert not list(player.home.glob("journals/*.journal"))
        for name in PLAYERS[table]:
            assert f"{name} is here, caf" in player.out


def test_a_game_on_a_lan_finishes(processes, tmp_path):
    port = free_port()
    ann = come_back(processes, tmp_path, "lan", "Ann", "resume", "--port", port)
    ben = come_back(processes, tmp_path, "lan", "Ben", "resume", "--lobby", f"127.0.0.1:{port}")
    check_finished([ann, ben], "lan")


async def test_a_rematch_at_a_lobby_finishes(processes, tmp_path, lobby):
    players = [
        come_back(processes, tmp_path, "lobby", name, "resume", "--lobby", lobby.url)
        for name in PLAYERS["lobby"]
    ]
    await asyncio.to_thread(check_finished, players, "lobby")


def test_a_game_through_a_relay_finishes_and_counts_in_the_tally(processes, tmp_path):
    with RelayProcess() as relay:
        players = [
            come_back(processes, tmp_path, "regular", name, "resume", "--transit", relay.tcp)
            for name in PLAYERS["regular"]
        ]
        check_finished(players, "regular")
    check_tallies(processes)


def test_meeting_again_returns_to_the_game(processes, tmp_path):
    """The relay has the port that the table was played at, as a real one would."""
    relay = RelayProcess()
    relay.port = 14317
    with relay:
        players = [
            come_back(processes, tmp_path, "regular", name, "meet", "Family")
            for name in PLAYERS["regular"]
        ]
        check_finished(players, "regular")
    check_tallies(processes)


def check_tallies(processes):
    tallies = [
        processes.start(name, "meet", "Family", "--tally", "--json").result()
        for name in PLAYERS["regular"]
    ]
    assert tallies[0]["games"] == 3 and all(tally == tallies[0] for tally in tallies)
