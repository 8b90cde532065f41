"""Measures how soon play goes on once the network is back after an outage.

A guest's connection to the lobby is cut on its turn, and it then moves. The clock runs from the end
of the outage until the host has that move. Each trial is a table of its own, with its own length of
outage, and the worst trial is the figure.
"""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path
from typing import Final, Literal, NamedTuple

from msgspec.structs import replace

from benchmarks.figure import Figure
from pitchnet.bots import easy
from pitchnet.rules import Rules
from pitchnet.table import Terms
from pitchnet.wire.invite import Invite, LobbyAddress
from pitchnet_client.net.embedded import own_lobby
from pitchnet_client.party.requests import Host, Join
from pitchnet_client.session import Options
from tests.support.cable import Cable
from tests.support.seats import Seat, separate_homes

ONE_WAY_SECONDS: Final = 0.025


class _Outage(NamedTuple):
    """A kind of outage. Its trials have lengths that are spread from `shortest` to `longest`."""

    fault: Literal["reset", "silent"]
    description: str
    shortest: float
    longest: float


class _TrialTimes(NamedTuple):
    join_seconds: float
    resume_seconds: float


_OUTAGES: Final = (
    _Outage("reset", "connections were refused", shortest=0, longest=8),
    _Outage("silent", "every packet was lost", shortest=4, longest=12),
)


def measure(quick: bool) -> list[Figure]:
    """Return the worst time to resume after each kind of outage."""
    with separate_homes(), tempfile.TemporaryDirectory() as folder:
        return asyncio.run(_measure(Path(folder), 3 if quick else 20))


async def _measure(folder: Path, trials: int) -> list[Figure]:
    async with own_lobby("127.0.0.1", 0) as lobby:
        return [await _measure_outage(folder, lobby, outage, trials) for outage in _OUTAGES]


async def _measure_outage(
    folder: Path, lobby: LobbyAddress, outage: _Outage, trials: int
) -> Figure:
    one_by_one = asyncio.Lock()
    all_ready = asyncio.Barrier(trials)
    runs = []
    for number in range(trials):
        seconds = outage.shortest + (outage.longest - outage.shortest) * number / trials
        home = folder / f"{outage.fault}-{number}"
        runs.append(_trial(home, lobby, outage.fault, seconds, one_by_one, all_ready))
    results = await asyncio.gather(*runs)
    return Figure(
        f"play resumes after {outage.description} for {outage.shortest} to {outage.longest} s "
        f"(worst of {trials}, 50 ms round trip)",
        max(result.resume_seconds for result in results),
        "s",
        "joining the table in the first place (median)",
        statistics.median(result.join_seconds for result in results),
    )


async def _trial(
    folder: Path,
    lobby: LobbyAddress,
    fault: Literal["reset", "silent"],
    outage_seconds: float,
    one_by_one: asyncio.Lock,
    all_ready: asyncio.Barrier,
) -> _TrialTimes:
    """Seat a guest, cut its connection on its turn, and time the joining and the recovery.

    The trials run together. They join `one_by_one`, and wait until `all_ready` before the cut, so
    that no trial's setting up is timed as part of another.
    """
    options = Options(
        "Ann", "easy", pace=0, relay_only=True, discovery=False, bind="127.0.0.1", auto_start=True
    )
    host_seat = Seat(folder / "host")
    guest_seat = Seat(folder / "guest")
    async with Cable(lobby.port, ONE_WAY_SECONDS) as cable:
        await one_by_one.acquire()
        terms = Terms(Rules(target=100))
        visit = await host_seat.open(Host(terms, lobby, bots=2), options)
        host = visit.session
        host_seat.autoplay()
        assert visit.invite is not None
        began = time.monotonic()
        invite = Invite(visit.invite.code, replace(lobby, port=cable.port))
        guest = (await guest_seat.open(Join(invite), options)).session
        await guest.until(lambda: guest.snapshot.me is not None)
        joined = time.monotonic() - began
        one_by_one.release()
        await guest.until(lambda: guest.snapshot.turn and guest.snapshot.turn.view.forced is None)
        turn = guest.snapshot.turn
        assert turn is not None
        await host.until(lambda: host.snapshot.hand == turn.view.hand)
        await all_ready.wait()

        cable.cut(fault)
        guest_seat.run(guest.act, turn, easy.choose(turn.view))
        await asyncio.sleep(outage_seconds)
        assert host.snapshot.hand == turn.view.hand
        cable.mend()
        began = time.monotonic()
        await host.until(lambda: host.snapshot.hand != turn.view.hand)
        resumed = time.monotonic() - began
        await asyncio.gather(host_seat.interrupt(), guest_seat.interrupt())
    return _TrialTimes(joined, resumed)
