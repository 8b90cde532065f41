"""Measures the start of a large event's round, and how much it delays the lobby's other tables.

256 players have five rounds behind them, and follow the event while the lobby draws the sixth.
Meanwhile another process times a frame through a room of the same lobby every 5 ms. The last figure
is the CPU that a lobby uses while a league of 64 teams is idle.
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

from websockets.asyncio.client import connect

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
from pitchnet.identity import Identity, digest
from pitchnet.rules import Rules
from pitchnet.wire.codec import encode
from pitchnet.wire.events import Follow, Format
from pitchnet.wire.greeting import answer_challenge
from pitchnet.wire.hall import HALL_PATH
from pitchnet_lobby.club import members
from pitchnet_lobby.club.database import open_database, transaction
from pitchnet_lobby.club.events import entries, rounds, stored
from pitchnet_lobby.club.events.matching import load_networkx
from pitchnet_lobby.club.events.model import Event, FixtureResult
from pitchnet_lobby.club.members import Member

ROUNDS_PLAYED = 5
SPAN_SECONDS = 3.0
"""For how long frames are timed before the round is due, and for how long after."""


def _identity_of(name: str) -> Identity:
    return Identity(digest("benchmark-player", name.encode()))


def _event_in_a_break(kind: Format, names: list[str]) -> tuple[Event, float]:
    """Play an event's first rounds. Return the event, and the CPU seconds of its slowest draw."""
    event = Event(name="Large", format=kind, rules=Rules(), round_count=9, state="playing")
    people = [Member(number, name, "guest") for number, name in enumerate(names, 1)]
    for first in range(0, len(names), event.team_size):
        entries.enter_team(event, people[first : first + event.team_size])
    rng = random.Random(0)
    slowest = 0.0
    for _ in range(ROUNDS_PLAYED):
        event.next_round_at = 1  # Long ago, so the round is due.
        began = time.process_time()
        rounds.advance(event, time.time(), None)
        slowest = max(slowest, time.process_time() - began)
        for fixture in event.rounds[-1].tables:
            scores = tuple(rng.sample(range(-4, 13), 2))
            fixture.result = FixtureResult("played", scores, scores.index(max(scores)))
    event.next_round_at = time.time() + 3600
    return event, slowest


async def _follow_event(port: int, name: str, following: asyncio.Event) -> float:
    """Follow the event as this player, and return the time at which it is told its table.

    `following` is set once the lobby has answered.
    """
    async with connect(f"ws://127.0.0.1:{port}{HALL_PATH}", proxy=None, compression=None) as link:
        hello = answer_challenge(
            await link.recv(),
            _identity_of(name),
            name=name,
            host="127.0.0.1",
            path=HALL_PATH,
        )
        await link.send(encode(hello))
        await link.recv()
        await link.send(encode(Follow(1)))
        # Frames are searched and not decoded, to leave the CPU to the lobby.
        while True:
            frame = await link.recv(decode=False)
            if b"fixture-" in frame:
                break
            if b"place" in frame[:16]:
                following.set()
        told_at = time.time()
        await asyncio.sleep(SPAN_SECONDS)
        return told_at


def _worst_delays(server: Server, due: float) -> list[Delay]:
    """Return the worst delay of a frame before the round is due, and the worst after."""

    async def probe() -> list[Delay]:
        crowd = Crowd(server)
        sender, receiver = await crowd.seat_table(2)
        await asyncio.sleep(due - SPAN_SECONDS - time.time())
        worst = []
        for until in (due, due + SPAN_SECONDS):
            delays = []
            while time.time() < until:
                delays.append(await crowd.time_frame(sender, receiver))
                await asyncio.sleep(0.005)
            worst.append(worst_delay(delays))
        return worst

    return asyncio.run(probe())


async def _time_next_round(
    folder: Path, server: Server, names: list[str]
) -> tuple[float, list[Delay]]:
    """End the break. Return the seconds until all know their table, and the `_worst_delays`."""
    following = {name: asyncio.Event() for name in names}
    told_at = asyncio.gather(*(_follow_event(server.port, name, following[name]) for name in names))
    for name in names:
        await following[name].wait()
    due = time.time() + 2 * SPAN_SECONDS
    with closing(open_database(folder)) as db, stored.changing(db, 1) as event:
        event.next_round_at = due
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        delays = await asyncio.wrap_future(pool.submit(_worst_delays, server, due))
    return max(await told_at) - due, delays


def _idle_percent(teams: int, seconds: float) -> float:
    """Return the percentage of a core that a lobby uses while a league of so many teams waits."""
    with tempfile.TemporaryDirectory() as scratch:
        with closing(open_database(Path(scratch))) as db, transaction(db):
            league = Event(name="Idle", format="league", rules=Rules(), round_count=0)
            for team in range(teams):
                pair = [members.create(db, f"{team} {letter}") for letter in "AB"]
                entries.enter_team(league, pair)
            if teams:
                league.at = int(time.time())
                rounds.advance(league, league.at, None)
                stored.add(db, league)
        with running_server([*LOBBY, f"--data={scratch}", "--log-level=error"]) as server:
            time.sleep(seconds / 2)  # The lobby reads the league once, as it starts.
            before = server.all_threads_cpu_seconds()
            time.sleep(seconds)
            return 100 * (server.all_threads_cpu_seconds() - before) / seconds


def _measure_round(kind: Format, names: list[str]) -> Iterator[Figure]:
    label = f"a {kind} of {len(names)} players"
    event, draw_seconds = _event_in_a_break(kind, names)
    _, small_draw_seconds = _event_in_a_break(kind, names[:20])
    yield Figure(f"drawing {label}", draw_seconds, "s of CPU", "of 20", small_draw_seconds)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with closing(open_database(folder)) as db, transaction(db):
            for name in names:
                members.enrol(db, _identity_of(name).key, name)
            stored.add(db, event)
        with running_server([*LOBBY, f"--data={folder}", "--log-level=error"]) as server:
            seconds_to_tell, (idle, busy) = asyncio.run(_time_next_round(folder, server, names))
    what = f"from the end of the break until all of {label} know their table"
    yield Figure(what, seconds_to_tell, "s", "the draw alone", draw_seconds)
    what = "the slowest frame of another table meanwhile"
    yield from delay_figures(what, busy, "in the break", idle)


def measure(quick: bool) -> Iterator[Figure]:
    """Yield the figures of a mixer's round and a Swiss round, and then of an idle league."""
    load_networkx()  # Load it first, as a lobby does, so that no draw is charged for that.
    names = [f"Player {number}" for number in range(32 if quick else 256)]
    for kind in ("mixer", "swiss"):
        yield from _measure_round(kind, names)
    idle_seconds = 6 if quick else 20
    with_league = _idle_percent(64, idle_seconds)
    without = _idle_percent(0, idle_seconds)
    what = "a lobby with an idle league of 64 teams"
    yield Figure(what, with_league, "% of a core", "with no event", without)
