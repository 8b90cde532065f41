"""Measures the lobby's memory for each player and CPU for each frame, beside a bare relay's.

Memory is the growth of the server's resident size, divided among players who have each sent a
frame. CPU is the server's own, user and system. The two servers take turns, and the median round
counts.
"""

import statistics

import uvloop

from benchmarks.figure import Figure
from benchmarks.lobby_crowd import BARE, LOBBY, Crowd, Player, Server, running_server

_BASELINE = "a bare websockets relay, compression off"


async def _move_at_every_table(crowd: Crowd, tables: list[list[Player]], seat: int) -> None:
    """Send a frame from this seat of each table to the others there, and wait for them all."""
    for table in tables:
        mover = table[seat % len(table)]
        mover.send([player for player in table if player is not mover])
    await crowd.wait_for_all()


async def _kib_per_player(server: Server, players: int) -> float:
    crowd = Crowd(server)
    warm_up_tables = await crowd.seat_tables(25)
    await _move_at_every_table(crowd, warm_up_tables, 0)
    before = server.resident_kib()
    tables = await crowd.seat_tables(players // 4)
    for seat in range(4):
        await _move_at_every_table(crowd, tables, seat)
    return (server.resident_kib() - before) / players


async def _microseconds_per_frame(servers: list[Server], size: int, rounds: int) -> list[float]:
    """Return each server's CPU time for one forwarded frame, at tables of `size` players."""
    crowds = [Crowd(server) for server in servers]
    seated = [await crowd.seat_tables(100, size) for crowd in crowds]
    costs: list[list[float]] = [[] for _ in servers]
    for _ in range(rounds):
        for crowd, tables, samples in zip(crowds, seated, costs, strict=True):
            cpu_before = crowd.server.cpu_seconds()
            frames_before = crowd.expected
            for seat in range(20):
                await _move_at_every_table(crowd, tables, seat)
            cpu_seconds = crowd.server.cpu_seconds() - cpu_before
            samples.append(1e6 * cpu_seconds / (crowd.expected - frames_before))
    return [statistics.median(samples) for samples in costs]


def _memory_kib(module: list[str], players: int) -> float:
    with running_server(module) as server:
        return uvloop.run(_kib_per_player(server, players))


def measure(quick: bool) -> list[Figure]:
    """Return the memory for each player, and the CPU for each frame at tables of four and two."""
    players = 1000 if quick else 5000
    rounds = 5 if quick else 31
    lobby_kib = _memory_kib(LOBBY, players)
    bare_kib = _memory_kib(BARE, players)
    what = "lobby memory for each connected player"
    figures = [Figure(what, lobby_kib, "KiB", _BASELINE, bare_kib)]
    for size, recipients in ((4, "three seats"), (2, "one seat")):
        with running_server(LOBBY) as lobby, running_server(BARE) as bare:
            lobby_cpu, bare_cpu = uvloop.run(_microseconds_per_frame([lobby, bare], size, rounds))
        what = f"lobby CPU for each frame forwarded, sent to {recipients}"
        figures.append(Figure(what, lobby_cpu, "µs", _BASELINE, bare_cpu))
    return figures
