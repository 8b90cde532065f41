"""The lobby's memory for each player and CPU for each frame, beside a bare websockets relay's.

Memory is the growth of the server's resident size, over players who have each sent a frame. CPU
is the server's own, user and system. The two servers take turns, and the median round counts.
"""

import statistics

import uvloop

from benchmarks.figure import Figure
from benchmarks.lobby_crowd import BARE, LOBBY, Crowd, Player, Server, started

MEMORY_GOAL = 1.0
CPU_GOAL = 1.1
_BASELINE = "a bare websockets relay, compression off"


async def _move_all(crowd: Crowd, tables: list[list[Player]], seat: int) -> None:
    for table in tables:
        mover = table[seat % len(table)]
        mover.send([player for player in table if player is not mover])
    if lost := await crowd.lost():
        raise RuntimeError(f"{lost} frames were lost.")


async def _kib_per_player(server: Server, players: int) -> float:
    crowd = Crowd(server)
    await _move_all(crowd, await crowd.seat_tables(25), 0)
    before = server.resident_kib()
    tables = await crowd.seat_tables(players // 4)
    for seat in range(4):
        await _move_all(crowd, tables, seat)
    return (server.resident_kib() - before) / players


async def _microseconds_per_frame(servers: list[Server], size: int, rounds: int) -> list[float]:
    crowds = [Crowd(server) for server in servers]
    seated = [await crowd.seat_tables(100, size) for crowd in crowds]
    costs: list[list[float]] = [[] for _ in servers]
    for _ in range(rounds):
        for crowd, tables, samples in zip(crowds, seated, costs, strict=True):
            cpu, frames = crowd.server.cpu_seconds(), crowd.expected
            for seat in range(20):
                await _move_all(crowd, tables, seat)
            samples.append((crowd.server.cpu_seconds() - cpu) / (crowd.expected - frames) * 1e6)
    return [statistics.median(samples) for samples in costs]


def _figure(what: str, unit: str, goal: float, lobby: float, bare: float) -> Figure:
    return Figure(what, lobby, unit, _BASELINE, bare, f"within {goal} times", lobby <= goal * bare)


def measure(quick: bool) -> list[Figure]:
    players, rounds = (1000, 5) if quick else (5000, 31)
    memory = []
    for module in (LOBBY, BARE):
        with started(module) as server:
            memory.append(uvloop.run(_kib_per_player(server, players)))
    figures = [_figure("lobby memory for each connected player", "KiB", MEMORY_GOAL, *memory)]
    for size, whom in ((4, "three seats"), (2, "one seat")):
        with started(LOBBY) as lobby, started(BARE) as bare:
            cpu = uvloop.run(_microseconds_per_frame([lobby, bare], size, rounds))
        what = f"lobby CPU for each frame forwarded, sent to {whom}"
        figures.append(_figure(what, "µs", CPU_GOAL, *cpu))
    return figures
