"""Measures how long the club's web pages take to make, and how much that delays the tables.

The club has 10,000 games in one season. Each page is fetched once from a lobby that has just
started, so no cache has it. Meanwhile this process times one frame after another through a room of
that lobby.
"""

import asyncio
import random
import tempfile
import time
from collections.abc import Coroutine, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.figure import Figure
from benchmarks.lobby_crowd import (
    LOBBY,
    Crowd,
    Delay,
    Server,
    delay_figures,
    running_server,
    worst_delay,
)
from pitchnet.rules import Rules
from tests.support.sample_club import NAMES, sample_club
from tests.support.tables import TableGroup

NIGHTS = 50


class _Timing(NamedTuple):
    """How long a page took, and the worst delay of a frame meanwhile."""

    page_ms: float
    worst_frame: Delay


def _fill_club(folder: Path, games: int) -> list[str]:
    """Store a year of weekly nights, a large league and rated games. Return the pages to fetch."""
    everyone = NAMES + [f"Player {number}" for number in range(98)]
    rng = random.Random(0)
    with sample_club(folder) as club:
        league = club.event("League", "league", everyone, days=-66, rounds=0)
        club.play(league, min(320, games // 10))
        for week in range(min(NIGHTS, games // 100), 0, -1):
            night = club.event("Tuesday", days=-7 * week, rounds=5)
            club.play(night)
        club.event("Tuesday", days=1)
        recorded_game = club.keep(TableGroup(Rules(hands=10)).play())
        # Games are numbered from 1, so that game's number is also how many there are so far.
        for _ in range(games - recorded_game):
            club.rate(rng.sample(NAMES, 4), (12, rng.randrange(12)))
    return [
        "/",
        "/events",
        f"/event-{night}",
        f"/event-{league}",
        f"/series-{night}",
        "/season-1",
        "/season-1.csv",
        "/games-1",
        f"/game-{recorded_game}",
        "/player-1",
    ]


async def _fetch(server: Server, path: str) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(f"GET {path} HTTP/1.1\r\n\r\n".encode())
    assert (await reader.read()).startswith(b"HTTP/1.1 200"), path
    writer.close()


async def _time_pages(server: Server, paths: list[str]) -> tuple[Delay, dict[str, _Timing]]:
    """Return the worst delay of a frame while no page is made, and each page's timing."""
    crowd = Crowd(server)
    sender, receiver = await crowd.seat_table(2)

    async def time_frames_during(job: Coroutine[None, None, None]) -> _Timing:
        delays = []
        began = time.perf_counter()
        task = asyncio.create_task(job)
        while not task.done():
            delays.append(await crowd.time_frame(sender, receiver))
            await asyncio.sleep(0.002)
        await task
        return _Timing(1000 * (time.perf_counter() - began), worst_delay(delays))

    await asyncio.sleep(2)  # Let the lobby finish starting.
    idle = await time_frames_during(asyncio.sleep(2))
    timings = {path: await time_frames_during(_fetch(server, path)) for path in paths}
    return idle.worst_frame, timings


def measure(quick: bool) -> Iterator[Figure]:
    """Yield, for each kind of page, the slowest frame while that page was made."""
    with tempfile.TemporaryDirectory() as scratch:
        paths = _fill_club(Path(scratch), 1000 if quick else 10_000)
        command = [*LOBBY, f"--data={scratch}", "--ladder", "--log-level=error"]
        with running_server(command) as server:
            idle, timings = asyncio.run(_time_pages(server, paths))
    for path, timing in timings.items():
        what = f"the slowest frame while {path} was made, in {timing.page_ms:.0f} ms"
        yield from delay_figures(what, timing.worst_frame, "with no page", idle)
