"""Measures play through a real transit relay that runs on this machine.

The figures are the time to get a seat, the time for a move to travel, the recovery from losing the
host, and the number of connections. Every player is a simulated 50 ms round trip from the relay. A
guest's move goes to the relay, the host, the relay again and another guest, which makes two such
round trips.
"""

import asyncio
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Final

from benchmarks.figure import Figure
from pitchnet.rules import Rules
from pitchnet.table import Motion, Terms
from pitchnet.wire.invite import Invite, MeetingPlace, Relays
from pitchnet_client.bots import make_bot
from pitchnet_client.net.sockets import PATIENCE_SECONDS, QUIET_SECONDS
from pitchnet_client.net.transit.relay import GUEST_SIDE, new_side
from pitchnet_client.net.transit.streams import open_stream
from pitchnet_client.party.requests import Host, Join
from pitchnet_client.session import Options
from tests.support.cable import Cable
from tests.support.relay_process import RelayProcess
from tests.support.seats import Seat, separate_homes

ROUND_TRIP_SECONDS: Final = 0.05
_OPTIONS: Final = Options(
    "Ann", "easy", pace=0.15, discovery=False, bind="127.0.0.1", port=0, auto_start=True
)
"""The pace keeps the host's next move, which shares this process, out of the time of the last."""


def measure(quick: bool) -> list[Figure]:
    """Start a local relay, and return the figures of play through it."""
    with separate_homes(), tempfile.TemporaryDirectory() as folder, RelayProcess() as relay:
        return asyncio.run(_measure(Path(folder), relay.port, quick))


async def _measure(folder: Path, port: int, quick: bool) -> list[Figure]:
    trials = 2 if quick else 7
    moves = 10 if quick else 60
    async with Cable(port, ROUND_TRIP_SECONDS / 2) as cable:
        relays = Relays((f"tcp://127.0.0.1:{cable.port}",))
        figures = [await _seating_figure(folder, relays, trials)]
        figures += await _move_figures(folder, relays, moves)
    return figures + await _loss_figures(folder, port, trials)


async def _seating_figure(folder: Path, relays: Relays, trials: int) -> Figure:
    relayed = []
    local = []
    for trial in range(trials):
        # A cable does not delay the opening of a TCP connection, so that round trip is added.
        relayed.append(await _time_seating(folder / f"far-{trial}", relays) + ROUND_TRIP_SECONDS)
        local.append(await _time_seating(folder / f"near-{trial}", None))
    return Figure(
        f"from Enter on `pitchnet join WORDS` to a seat (median of {trials})",
        statistics.median(relayed),
        "s",
        "the same at a table on this machine",
        statistics.median(local),
    )


async def _move_figures(folder: Path, relays: Relays, moves: int) -> list[Figure]:
    move_times, bare_times = await _time_moves(folder, relays, moves)
    move_ms = 1000 * statistics.median(move_times)
    bare_ms = 1000 * statistics.median(bare_times)
    what = f"from one guest's move to another guest's table (median of {moves})"
    return [
        Figure(what, move_ms, "ms", "the round trips that it needs", 2000 * ROUND_TRIP_SECONDS),
        Figure(what, move_ms, "ms", "a bare byte on the same path", bare_ms),
    ]


async def _loss_figures(folder: Path, port: int, trials: int) -> list[Figure]:
    losses = [await _time_loss_of_host(folder / f"loss-{trial}", port) for trial in range(trials)]
    most_connections = max(connections for _, connections in losses)
    return [
        Figure(
            f"from the host's silence to a chat line and a vote at every guest (worst of {trials})",
            max(seconds for seconds, _ in losses),
            "s",
            "the wait before a silent link is given up",
            QUIET_SECONDS + PATIENCE_SECONDS,
        ),
        Figure("relay connections of a party", most_connections, "", "people", 4),
    ]


async def _time_seating(folder: Path, place: MeetingPlace) -> float:
    """Time a guest's new process, from its start until it says that it has a seat."""
    seat = Seat(folder / "host")
    host = await seat.open(Host(Terms(Rules()), place), _OPTIONS)
    command = ["-m", "pitchnet_client", "join", str(host.invite), "--plain", "--name", "Ben"]
    began = time.monotonic()
    guest = await asyncio.create_subprocess_exec(
        sys.executable,
        *command,
        *("--bind", "127.0.0.1", "--no-discovery"),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        env=os.environ | {"PITCHNET_HOME": str(folder / "guest")},
    )
    assert guest.stdout is not None
    try:
        await guest.stdout.readuntil(b"Ben")
        return time.monotonic() - began
    finally:
        guest.kill()
        await guest.wait()
        await seat.interrupt()


async def _time_moves(folder: Path, relays: Relays, count: int) -> tuple[list[float], list[float]]:
    """Return the times of moves between guests, and of bare bytes that travel as far.

    A byte is timed after each move, so that a busy machine delays both alike.
    """
    seats = [Seat(folder / name) for name in ("ann", "ben", "cleo")]
    terms = Terms(Rules(target=100))
    host = await seats[0].open(Host(terms, relays, bots=1), _OPTIONS)
    seats[0].autoplay()
    assert host.invite is not None
    guests = seats[1:]
    for guest in guests:
        await guest.open(Join(host.invite), _OPTIONS)
    times: list[float] = []
    bare: list[float] = []
    while len(times) < count:
        await asyncio.sleep(0.01)
        for moving, watching in (guests, guests[::-1]):
            mover = moving.session
            other = watching.session
            turn = mover.snapshot.turn
            if turn and turn.view.forced is None and other.snapshot.hand == turn.view.hand:
                hand = turn.view.hand
                action = make_bot("easy").choose(turn.view)
                began = time.monotonic()
                moving.run(mover.act, turn, action)
                await other.until(lambda other=other, hand=hand: other.snapshot.hand != hand)
                times.append(time.monotonic() - began)
                bare.append(await _time_bare_byte(relays.urls[0]))
    await asyncio.gather(*(seat.interrupt() for seat in seats))
    return times, bare


async def _time_loss_of_host(folder: Path, port: int) -> tuple[float, int]:
    """Return the seconds to recover from a silent host, and the connections open before that.

    The host's own request stays at the relay, as it does when a computer loses its power.
    """
    seats = [Seat(folder / name) for name in ("ann", "ben", "cleo", "dev")]
    one_way = ROUND_TRIP_SECONDS / 2
    async with Cable(port, one_way) as hosts_line, Cable(port, one_way) as guests_line:
        hosts_relays = Relays((f"tcp://127.0.0.1:{hosts_line.port}",))
        guests_relays = Relays((f"tcp://127.0.0.1:{guests_line.port}",))
        host = await seats[0].open(Host(Terms(Rules(), grace_seconds=0), hosts_relays), _OPTIONS)
        invite = Invite(host.roll.invite, guests_relays)
        guests = [await seat.open(Join(invite), _OPTIONS) for seat in seats[1:]]
        for seat in seats[1:]:
            seat.autoplay()
        for visit in guests:
            await visit.session.until(lambda visit=visit: visit.session.snapshot.view)

        def host_has_a_choice() -> bool:
            turn = host.session.snapshot.turn
            return turn is not None and turn.view.forced is None

        await host.session.until(host_has_a_choice)
        await asyncio.sleep(1)
        connections = hosts_line.connections + guests_line.connections
        hosts_line.cut("silent")
        began = time.monotonic()
        voter = guests[-1]
        seats[-1].run(voter.call_party, lambda party: party.say("Is Ann still there?"))
        await voter.session.until(lambda: voter.session.snapshot.seats[0].away_since)
        while not voter.venue.connected:
            await asyncio.sleep(0.01)
        seats[-1].run(voter.session.call_table, lambda table: table.vote(Motion(0)))
        while not all(
            guest.party.chat.lines and guest.session.snapshot.proposals for guest in guests
        ):
            await asyncio.sleep(0.01)
        seconds = time.monotonic() - began
        await asyncio.gather(*(seat.interrupt() for seat in seats))
    return seconds, connections


async def _time_bare_byte(url: str) -> float:
    """Time one byte through the relay and back, which is the path of a move between guests."""
    ends = [await open_stream(url) for _ in range(2)]
    token = os.urandom(32).hex()
    for end, side in zip(ends, (new_side(), GUEST_SIDE), strict=True):
        end.write(f"please relay {token} for side {side}\n".encode())
    await asyncio.gather(*(end.read(len("ok\n")) for end in ends))
    began = time.monotonic()
    for sender, receiver in (ends, ends[::-1]):
        sender.write(b"x")
        await receiver.read(1)
    seconds = time.monotonic() - began
    await asyncio.gather(*(end.close() for end in ends))
    return seconds
