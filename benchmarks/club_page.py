"""The club's pages with 10,000 games in one season, and what making them does to the tables.

Each page is fetched once from a lobby that has just started, so no cache has it. Meanwhile this
process times one frame after another through a room of that lobby.
"""

import asyncio
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.event_round import cpu_seconds
from benchmarks.figure import Figure
from benchmarks.lobby_crowd import LOBBY, Crowd, Server, started
from pitchnet.rules import Rules
from tests.support.sample_club import NAMES, sample_club
from tests.support.tables import Party

GOAL_MS = 20
NIGHTS = 50


class Timing(NamedTuple):
    """How long a page took, and the worst that one frame fared meanwhile. All in ms."""

    page: float
    frame: float
    cpu: float
    """What the lobby's threads spent while that frame waited. Other programs do not add to it."""


def fill(folder: Path, games: int) -> list[str]:
    """Make a year of weekly nights, a large league, and rated games. Gives the pages to fetch."""
    everyone = NAMES + [f"Player {number}" for number in range(98)]
    rng = random.Random(0)
    with sample_club(folder) as club:
        league = club.event("League", "league", everyone, days=-66, rounds=0)
        club.play(league, min(320, games // 10))
        for week in range(min(NIGHTS, games // 100), 0, -1):
            club.play(night := club.event("Tuesday", days=-7 * week, rounds=5))
        club.event("Tuesday", days=1)
        told = club.keep(Party(Rules(hands=10)).play())
        for _ in range(games - told):
            club.rate(rng.sample(NAMES, 4), (12, rng.randrange(12)))
    return [
        *("/", "/events", f"/event-{night}", f"/event-{league}", f"/series-{night}"),
        *("/season-1", "/season-1.csv", "/games-1", f"/game-{told}", "/player-1"),
    ]


async def fetch(server: Server, path: str) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    writer.write(f"GET {path} HTTP/1.1\r\n\r\n".encode())
    assert (await reader.read()).startswith(b"HTTP/1.1 200"), path
    writer.close()


async def time_pages(server: Server, paths: list[str]) -> dict[str, Timing]:
    """The path "" stands for two seconds in which nobody asks for a page."""
    crowd = Crowd(server)
    sender, receiver = await crowd.seat_table(2)
    await asyncio.sleep(2)  # For the lobby to finish starting.
    timings = {}
    for path in ["", *paths]:
        first = len(crowd.delays)
        work = []
        began = time.perf_counter()
        job = asyncio.create_task(fetch(server, path) if path else asyncio.sleep(2))
        while not job.done():
            before = cpu_seconds(server)
            sender.send([receiver])
            assert not await crowd.lost()
            work.append(cpu_seconds(server) - before)
            await asyncio.sleep(0.002)
        await job
        seconds = (time.perf_counter() - began, max(crowd.delays[first:]), max(work))
        timings[path] = Timing(*(1000 * it for it in seconds))
    return timings


def measure(quick: bool) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        paths = fill(Path(scratch), 1000 if quick else 10_000)
        with started([*LOBBY, f"--data={scratch}", "--ladder", "--log-level=error"]) as server:
            server.greets = True
            timings = asyncio.run(time_pages(server, paths))
    idle = timings.pop("")
    for path, timing in timings.items():
        what = f"the slowest frame while {path} was made, in {timing.page:.0f} ms"
        for unit, during, before in (
            ("ms", timing.frame, idle.frame),
            ("ms of the lobby's CPU", timing.cpu, idle.cpu),
        ):
            yield Figure(what, during, unit, "with no page", before, "20 ms", during <= GOAL_MS)
