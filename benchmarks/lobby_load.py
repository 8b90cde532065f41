"""Measures one lobby process with ten thousand players for ten minutes, beside one thousand.

Each table of four moves every two seconds: a frame goes from a guest to the host, and one from the
host to the three guests. Every table is replaced by a new one after two minutes. A delay runs from
the sender's write to the receiver's read, so it includes time in the players' process.
"""

import asyncio
import gc
import statistics
import time
from dataclasses import dataclass

import uvloop

from benchmarks.figure import Figure
from benchmarks.lobby_crowd import LOBBY, Crowd, Player, Server, running_server

MOVE_SECONDS = 2
_MEMORY_SAMPLES = 100


@dataclass
class _LoadResult:
    frames: int
    lost: int
    delay_99th_percentile_ms: float
    cpu_us_per_player_second: float
    kib_per_player: float
    early_mib: float
    """The peak memory in the second fifth of the run."""
    late_mib: float
    """The peak memory in the last fifth."""


async def _replace_table(crowd: Crowd, tables: list[list[Player]], index: int) -> None:
    """Seat a new table at this index, and let the old one leave once its frames have arrived."""
    new_table = await crowd.seat_table()
    old_table = tables[index]
    tables[index] = new_table
    sent = crowd.expected
    deadline = time.monotonic() + 10
    while True:
        settled = len(crowd.delays) >= sent or time.monotonic() > deadline
        await asyncio.sleep(0.1)
        if settled:
            break
    for player in old_table:
        player.leave()


async def _apply_load(
    server: Server, players: int, seconds: float, table_seconds: float
) -> _LoadResult:
    """Keep this many players moving for `seconds`, replacing each table after `table_seconds`."""
    crowd = Crowd(server)
    empty_kib = server.resident_kib()
    tables = await crowd.seat_tables(players // 4)
    sizes_kib = [server.resident_kib()]
    moves = 0
    replaced = 0
    cpu_before = server.cpu_seconds()
    start = time.monotonic()
    async with asyncio.TaskGroup() as group:
        while (elapsed := time.monotonic() - start) < seconds:
            # Catch up with all that is due by now, taking the tables in turn.
            while moves < elapsed / MOVE_SECONDS * len(tables):
                lap, index = divmod(moves, len(tables))
                host, *guests = tables[index]
                guests[lap % len(guests)].send([host])
                host.send(guests)
                moves += 1
            while replaced < elapsed / table_seconds * len(tables):
                group.create_task(_replace_table(crowd, tables, replaced % len(tables)))
                replaced += 1
            if len(sizes_kib) < elapsed / seconds * _MEMORY_SAMPLES:
                sizes_kib.append(server.resident_kib())
            await asyncio.sleep(0.002)
        cpu_seconds = server.cpu_seconds() - cpu_before
    fifth = len(sizes_kib) // 5
    return _LoadResult(
        frames=crowd.expected,
        lost=await crowd.count_lost(),
        delay_99th_percentile_ms=statistics.quantiles(crowd.delays, n=100)[-1] * 1000,
        cpu_us_per_player_second=cpu_seconds / players / seconds * 1e6,
        kib_per_player=(max(sizes_kib) - empty_kib) / players,
        early_mib=max(sizes_kib[fifth : 2 * fifth]) / 1024,
        late_mib=max(sizes_kib[-fifth:]) / 1024,
    )


def _load_new_lobby(players: int, seconds: float, table_seconds: float) -> _LoadResult:
    gc.disable()  # A collection among the players would be counted as the lobby's delay.
    try:
        with running_server(LOBBY) as server:
            return uvloop.run(_apply_load(server, players, seconds, table_seconds))
    finally:
        gc.enable()


def measure(quick: bool) -> list[Figure]:
    """Return the frames lost, the delay, the CPU and the memory under the full load."""
    players = 2000 if quick else 10_000
    seconds = 20 if quick else 600
    table_seconds = 20 if quick else 120
    few = _load_new_lobby(players // 10, seconds / 5, table_seconds)
    many = _load_new_lobby(players, seconds, table_seconds)
    load = f"{players:,} players for {seconds} s"

    def beside_few(what: str, unit: str, field: str) -> Figure:
        baseline = f"{players // 10:,} players"
        return Figure(f"{load}: {what}", getattr(many, field), unit, baseline, getattr(few, field))

    return [
        beside_few(f"lost of {many.frames:,}", "frames", "lost"),
        beside_few("99% forwarded within", "ms", "delay_99th_percentile_ms"),
        beside_few("CPU for each", "µs a second", "cpu_us_per_player_second"),
        beside_few("peak memory for each", "KiB", "kib_per_player"),
        Figure(
            f"{load}: peak memory in the last fifth",
            many.late_mib,
            "MiB",
            "in the second fifth",
            many.early_mib,
        ),
    ]
