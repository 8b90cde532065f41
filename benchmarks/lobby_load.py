"""Ten thousand players on one lobby process for ten minutes, beside one thousand.

Each table of four moves every two seconds: a frame from a guest to the host, and one from the
host to the three guests. Every table is replaced by a new one after two minutes.
A delay runs from the sender's write to the receiver's read, so it includes the players' process.
"""

import asyncio
import gc
import statistics
import time
from dataclasses import dataclass

import uvloop

from benchmarks.figure import Figure
from benchmarks.lobby_crowd import LOBBY, Crowd, Player, Server, started

MOVE_SECONDS = 2
GOAL_MS = 50
FLAT = 1.25
FLAT_MEMORY = 1.1


@dataclass
class _Run:
    frames: int
    lost: int
    slowest_percent_ms: float
    cpu_us_per_player_second: float
    kib_per_player: float
    early_mib: float
    late_mib: float


async def _replace(crowd: Crowd, tables: list[list[Player]], index: int) -> None:
    fresh = await crowd.seat_table()
    old, tables[index] = tables[index], fresh
    sent, patience = crowd.expected, time.monotonic() + 10
    while True:  # Its last move may still be on its way.
        settled = len(crowd.delays) >= sent or time.monotonic() > patience
        await asyncio.sleep(0.1)
        if settled:
            break
    for player in old:
        player.leave()


async def _run(server: Server, players: int, seconds: float, table_seconds: float) -> _Run:
    crowd, empty = Crowd(server), server.resident_kib()
    tables = await crowd.seat_tables(players // 4)
    sizes, moves, replaced = [server.resident_kib()], 0, 0
    cpu, start = server.cpu_seconds(), time.monotonic()
    async with asyncio.TaskGroup() as group:
        while (now := time.monotonic() - start) < seconds:
            while moves < now / MOVE_SECONDS * len(tables):
                host, *guests = tables[moves % len(tables)]
                guests[moves // len(tables) % 3].send([host])
                host.send(guests)
                moves += 1
            while replaced < now / table_seconds * len(tables):
                group.create_task(_replace(crowd, tables, replaced % len(tables)))
                replaced += 1
            if len(sizes) < now / seconds * 100:
                sizes.append(server.resident_kib())
            await asyncio.sleep(0.002)
        cpu = server.cpu_seconds() - cpu
    fifth = len(sizes) // 5
    return _Run(
        crowd.expected,
        await crowd.lost(),
        statistics.quantiles(crowd.delays, n=100)[-1] * 1000,
        cpu / players / seconds * 1e6,
        (max(sizes) - empty) / players,
        max(sizes[fifth : 2 * fifth]) / 1024,
        max(sizes[-fifth:]) / 1024,
    )


def run(players: int, seconds: float, table_seconds: float) -> _Run:
    gc.disable()  # A collection among the players would be counted as the lobby's delay.
    try:
        with started(LOBBY) as server:
            return uvloop.run(_run(server, players, seconds, table_seconds))
    finally:
        gc.enable()


def measure(quick: bool) -> list[Figure]:
    players, seconds, life = (2000, 20, 20) if quick else (10_000, 600, 120)
    few = run(players // 10, seconds / 5, life)
    many = run(players, seconds, life)

    def beside_few(what: str, unit: str, field: str, goal: str, most: float) -> Figure:
        value, baseline = getattr(many, field), getattr(few, field)
        title = f"{players:,} players for {seconds} s: {what}"
        return Figure(
            title, value, unit, f"{players // 10:,} players", baseline, goal, value <= most
        )

    flat = f"flat: within {FLAT} times"
    most_cpu, most_kib = FLAT * few.cpu_us_per_player_second, FLAT * few.kib_per_player
    return [
        beside_few(f"lost of {many.frames:,}", "frames", "lost", "none", 0),
        beside_few("99% forwarded within", "ms", "slowest_percent_ms", f"{GOAL_MS} ms", GOAL_MS),
        beside_few("CPU for each", "µs a second", "cpu_us_per_player_second", flat, most_cpu),
        beside_few("peak memory for each", "KiB", "kib_per_player", flat, most_kib),
        Figure(
            f"{players:,} players for {seconds} s: peak memory in the last fifth",
            many.late_mib,
            "MiB",
            "in the second fifth",
            many.early_mib,
            f"flat: within {FLAT_MEMORY} times",
            many.late_mib <= FLAT_MEMORY * many.early_mib,
        ),
    ]
