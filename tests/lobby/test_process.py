"""The lobby as its own process: signals, logs, metrics, TLS and kill -9."""

import asyncio
import random
import signal
import socket
import ssl
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import trustme

from pitchnet.rules import Rules
from pitchnet.wire.hall import Receipt, Summons
from pitchnet.wire.room import Delivery, RoomSend
from pitchnet_lobby.club.database import check_database, open_database
from tests.support.club import enter_hall, rated_tables, show, submit
from tests.support.lobby import LOBBY, LobbyProcess, fetch, free_port, refusal_of, visit

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
DUEL = Rules(players=2, teams=False, ranks="TJQKA", deal=3, target=3)


@posix
async def test_metrics_logs_and_a_clean_stop(data, command):
    code, port = command("members", "invite", "Ann"), free_port()
    flags = ("--data", data, "--membership", "invitation", "--log-level", "debug")
    with LobbyProcess(*flags, "--metrics-port", port) as lobby:
        ann = await visit(lobby.url, "Ann", "secret-table", "open", code)
        await ann.send(RoomSend((ann.key,), b"secret chat"))
        await ann.expect(Delivery)
        await refusal_of(visit(lobby.url, "Ann", "secret-typo"))
        await refusal_of(visit(lobby.url, "Ben", member_code="secret guess"))
        metrics = (await fetch(f"ws://127.0.0.1:{port}/metrics"))[2].splitlines()
        assert {"pitchnet_rooms 1.0", "pitchnet_frames_total 1.0"} < set(metrics)
        assert 'pitchnet_refusals_total{reason="no-table"} 1.0' in metrics
        assert (await fetch(f"{lobby.url}/metrics"))[0] == 404
        assert await asyncio.to_thread(lobby.stop) == 0
        await ann.socket.wait_closed()
        assert ann.socket.close_code == 1001
        assert "not-a-member" in lobby.log
        assert not [word for word in ("secret", code, "Traceback") if word in lobby.log]


def test_with_no_settings_it_stores_nothing_and_needs_no_extra(tmp_path):
    script = """
import asyncio, sys
from pitchnet_lobby.run import running
from pitchnet_lobby.settings import LobbySettings
async def main():
    async with running(LobbySettings(bind="127.0.0.1", port=0)):
        print({"sqlite3", "openskill", "prometheus_client", "pitchnet.table"} & set(sys.modules))
asyncio.run(main())
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).strip() == b"set()"
    assert list(tmp_path.iterdir()) == []


def test_a_port_in_use_is_one_sentence():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        flags = ["--bind", "127.0.0.1", "--port", port]
        run = subprocess.run([*LOBBY, *flags], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1)
    assert run.stderr.startswith(f"Port {port} is already in use.")


@posix
async def test_tls_with_a_certificate_renewed_while_running(tmp_path):
    def issue():
        authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        authority.configure_trust(context)
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
        return context

    async def reload(until):
        lobby.process.send_signal(signal.SIGHUP)
        while until not in lobby.log:
            await asyncio.sleep(0.01)

    pem = tmp_path / "lobby.pem"
    first = issue()
    with LobbyProcess("--tls-certificate", pem, "--path", "/pitch") as lobby:
        assert lobby.url == f"wss://127.0.0.1:{lobby.port}/pitch"
        ann = await visit(lobby.url, "Ann", "oak-1", "open", ssl=first)
        pem.write_text("half written")
        await reload(until="Kept the old certificate")
        assert (await fetch(f"{lobby.url}/healthz", first))[0] == 200
        second = issue()
        await reload(until="Reloaded")
        ben = await visit(lobby.url, "Ben", "oak-1", ssl=second)
        await ben.send(RoomSend((ann.key,), b"hello"))
        assert (await ann.expect(Delivery)).payload == b"hello"


async def test_a_receipt_survives_kill_9_and_a_quitter_loses_by_the_real_clock(data, command):
    with LobbyProcess("--data", data, "--ladder", "--forfeit-seconds", 1) as lobby:
        tables = (await rated_tables(lobby.url, DUEL)).play()
        assert (await submit(tables[0])).outcome == "rated"
        lobby.kill()
        await enter_hall(lobby.start().url, tables[1])
        assert tables[1].hall.greeting == tables[0].hall.greeting
        assert (await submit(tables[1])).outcome == "repeated"

        tables = await rated_tables(lobby.url, DUEL, seed=1)
        stayer = tables[1 - tables[0].table.log.head.awaited[0]]
        await show(stayer, "claim")
        await stayer.hall.expect(Summons, lambda summons: summons.seconds == 0)
        await show(stayer, "answer")
        await stayer.hall.expect(Receipt, lambda receipt: receipt.outcome == "rated")
    assert command("export", "games").count('"forfeited"') == 2


WRITER = """
import os, sys
from pathlib import Path
from pitchnet.wire.greeting import Person
from pitchnet_lobby.club import database, ladder
db = database.open_database(Path(sys.argv[1]))
fatal = int(sys.argv[2])
def trace(statement):
    global fatal
    if (fatal := fatal - 1) == 0:
        os.kill(os.getpid(), 9)
db.set_trace_callback(trace)
db.execute("PRAGMA cache_size = 1")  # So that half a transaction reaches the file.
people = (Person(bytes(32), "Ann"), Person(b"b" * 32, "Ben"))
while True:
    table = os.urandom(32)
    result = ladder.RatedResult(table, "Duel", people, (0, 1), (7, 0), (0, 1), "won")
    ladder.add_game(db, result, bytes(200_000))
    print(table.hex(), flush=True)
"""


@posix
def test_kill_9_in_the_middle_of_a_write_loses_no_acknowledged_result(data):
    acknowledged = set()
    for statement in random.Random(8).sample(range(30, 90), 6):
        run = subprocess.run(
            [sys.executable, "-c", WRITER, data, str(statement)], stdout=subprocess.PIPE
        )
        assert run.returncode == -signal.SIGKILL
        acknowledged |= set(run.stdout.decode().split())
        check_database(Path(data))
        with closing(open_database(Path(data))) as db:
            assert {
                row[0].hex() for row in db.execute("SELECT table_id FROM games")
            } == acknowledged
            counts = db.execute("SELECT games FROM ratings").fetchall()
            assert counts == [(len(acknowledged),)] * 2
