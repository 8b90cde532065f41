"""A large event's next round: drawing it, telling everyone, and what that does to other tables.

256 players have five rounds behind them, and follow the event while the lobby draws the sixth.
Meanwhile another process times a frame through a room of the same lobby every 5 ms.
Last, a lobby holds a league of 64 teams in which nothing happens.
"""

import asyncio
import random
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from websockets.asyncio.client import connect

from benchmarks.figure import Figure
from benchmarks.lobby_crowd import LOBBY, Crowd, Server, started
from pitchnet.identity import Identity, digest
from pitchnet.rules import Rules
from pitchnet.wire.codec import encode
from pitchnet.wire.events import Follow, Format
from pitchnet.wire.greeting import answer_challenge
from pitchnet.wire.hall import HALL_PATH
from pitchnet_lobby.club import members
from pitchnet_lobby.club.database import open_database, transaction
from pitchnet_lobby.club.events import entries, rounds, stored
from pitchnet_lobby.club.events.matching import matcher
from pitchnet_lobby.club.events.model import Event, FixtureResult
from pitchnet_lobby.club.members import Member

ROUNDS_PLAYED = 5
SPAN_SECONDS = 3.0
"""For how long frames are timed before the round is due, and for how long after."""


class Delay(NamedTuple):
    clock_ms: float
    cpu_ms: float
    """What the lobby spent while the frame waited. Other programs do not add to it."""


def identity_of(name: str) -> Identity:
    return Identity(digest("benchmark-player", name.encode()))


def played_event(kind: Format, names: list[str]) -> tuple[Event, float]:
    """An event in a long break, and the most CPU time that any of its draws took."""
    event = Event(name="Large", format=kind, rules=Rules(), round_count=9, state="playing")
    people = [Member(number, name, "guest") for number, name in enumerate(names, 1)]
    for first in range(0, len(names), event.team_size):
        entries.enter_team(event, people[first : first + event.team_size])
    rng, slowest = random.Random(0), 0.0
    for _ in range(ROUNDS_PLAYED):
        event.next_round_at, began = 1, time.process_time()
        rounds.advance(event, time.time(), None)
        slowest = max(slowest, time.process_time() - began)
        for fixture in event.rounds[-1].tables:
            scores = tuple(rng.sample(range(-4, 13), 2))
            fixture.result = FixtureResult("played", scores, scores.index(max(scores)))
    event.next_round_at = time.time() + 3600
    return event, slowest


async def follow(port: int, name: str, following: asyncio.Event) -> float:
    """Gives the time at which the player was told their table."""
    async with connect(f"ws://127.0.0.1:{port}{HALL_PATH}", proxy=None, compression=None) as link:
        hello = answer_challenge(
            await link.recv(),
            identity_of(name),
            name=name,
            host="127.0.0.1",
            path=HALL_PATH,
        )
        await link.send(encode(hello))
        await link.recv()
        await link.send(encode(Follow(1)))
        while b"fixture-" not in (frame := await link.recv(decode=False)):
            if b"place" in frame[:16]:
                following.set()
        told_at = time.time()
        await asyncio.sleep(SPAN_SECONDS)
        return told_at


def cpu_seconds(server: Server) -> float:
    """Of all its threads."""
    threads = Path(f"/proc/{server.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def worst_delays(server: Server, due: float) -> list[Delay]:
    """The longest that a frame took before the round was due, and after."""

    async def probe() -> list[Delay]:
        crowd, worst = Crowd(server), []
        sender, receiver = await crowd.seat_table(2)
        await asyncio.sleep(due - SPAN_SECONDS - time.time())
        for until in (due, due + SPAN_SECONDS):
            first, work = len(crowd.delays), []
            while time.time() < until:
                before = cpu_seconds(server)
                sender.send([receiver])
                assert not await crowd.lost()
                work.append(cpu_seconds(server) - before)
                await asyncio.sleep(0.005)
            worst.append(Delay(1000 * max(crowd.delays[first:]), 1000 * max(work)))
        return worst

    return asyncio.run(probe())


async def next_round(folder: Path, server: Server, names: list[str]) -> tuple[float, list[Delay]]:
    arrivals = [asyncio.Event() for _ in names]
    told = asyncio.gather(*map(follow, [server.port] * len(names), names, arrivals))
    for arrival in arrivals:
        await arrival.wait()
    due = time.time() + 2 * SPAN_SECONDS
    with closing(open_database(folder)) as db, stored.changing(db, 1) as event:
        event.next_round_at = due
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        delays = await asyncio.wrap_future(pool.submit(worst_delays, server, due))
    return max(await told) - due, delays


def idle_share(teams: int, seconds: float) -> float:
    """Give the percentage of a core that a lobby uses while a league of so many teams waits."""
    with tempfile.TemporaryDirectory() as scratch:
        with closing(open_database(Path(scratch))) as db, transaction(db):
            league = Event(name="Idle", format="league", rules=Rules(), round_count=0)
            for team in range(teams):
                entries.enter_team(league, [members.create(db, f"{team} {it}") for it in "AB"])
            if teams:
                league.at = int(time.time())
                rounds.advance(league, league.at, None)
                stored.add(db, league)
        with started([*LOBBY, f"--data={scratch}", "--log-level=error"]) as server:
            time.sleep(seconds / 2)  # It reads the league once, as it starts.
            before = cpu_seconds(server)
            time.sleep(seconds)
            return 100 * (cpu_seconds(server) - before) / seconds


def measure(quick: bool) -> Iterator[Figure]:
    matcher()  # As a lobby does, so that no draw is charged for loading it.
    names = [f"Player {number}" for number in range(32 if quick else 256)]
    for kind in ("mixer", "swiss"):
        (event, drawing), label = played_event(kind, names), f"a {kind} of {len(names)} players"
        small = played_event(kind, names[:20])[1]
        yield Figure(f"drawing {label}", drawing, "s of CPU", "of 20", small, "1 s", drawing <= 1)
        with tempfile.TemporaryDirectory() as scratch:
            with closing(open_database(Path(scratch))) as db, transaction(db):
                for name in names:
                    members.enrol(db, identity_of(name).key, name)
                stored.add(db, event)
            with started([*LOBBY, f"--data={scratch}", "--log-level=error"]) as server:
                server.greets = True
                told, (idle, busy) = asyncio.run(next_round(Path(scratch), server, names))
        what = f"from the end of the break until all of {label} know their table"
        yield Figure(what, told, "s", "the draw alone", drawing, "2 s", told <= 2)
        for unit, during, before in zip(("ms", "ms of the lobby's CPU"), busy, idle, strict=True):
            what = "the slowest frame of another table meanwhile"
            yield Figure(what, during, unit, "in the break", before, "50 ms", during <= 50)
    league, bare = (idle_share(teams, 6 if quick else 20) for teams in (64, 0))
    what = "a lobby with an idle league of 64 teams"
    yield Figure(what, league, "% of a core", "with no event", bare, "1%", league < 1)
