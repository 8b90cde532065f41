"""How soon play goes on once the network is back.

A guest's connection to the lobby is cut on its turn, and it moves. The clock runs from the end of
the outage until the host has that move. Each trial is a table of its own, with its own length of
outage, and the worst trial is the figure.
"""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path
from typing import Final, Literal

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

GOAL_SECONDS: Final = 2.0
ONE_WAY_SECONDS: Final = 0.025
_OUTAGES: Final[dict[Literal["reset", "silent"], tuple[str, float, float]]] = {
    "reset": ("connections were refused for 0 to 8 s", 0.0, 8.0),
    "silent": ("every packet was lost for 4 to 12 s", 4.0, 12.0),
}


def measure(quick: bool) -> list[Figure]:
    with separate_homes(), tempfile.TemporaryDirectory() as folder:
        return asyncio.run(_measure(Path(folder), 3 if quick else 20))


async def _measure(folder: Path, trials: int) -> list[Figure]:
    figures = []
    async with own_lobby("127.0.0.1", 0) as lobby:
        for fault, (story, shortest, longest) in _OUTAGES.items():
            outages = [shortest + (longest - shortest) * n / trials for n in range(trials)]
            one_by_one, all_ready = asyncio.Lock(), asyncio.Barrier(trials)
            results = await asyncio.gather(
                *(
                    _trial(folder / f"{fault}-{n}", lobby, fault, seconds, one_by_one, all_ready)
                    for n, seconds in enumerate(outages)
                )
            )
            worst = max(resumed for _, resumed in results)
            figures.append(
                Figure(
                    f"play resumes after {story} (worst of {trials}, 50 ms round trip)",
                    worst,
                    "s",
                    "joining the table in the first place (median)",
                    statistics.median(joined for joined, _ in results),
                    f"within {GOAL_SECONDS:g} s",
                    worst <= GOAL_SECONDS,
                )
            )
    return figures


async def _trial(
    folder: Path,
    lobby: LobbyAddress,
    fault: Literal["reset", "silent"],
    outage_seconds: float,
    one_by_one: asyncio.Lock,
    all_ready: asyncio.Barrier,
) -> tuple[float, float]:
    """The seconds that it took to join, and to resume."""
    options = Options("Ann", "easy", pace=0, relay_only=True, discovery=False, auto_start=True)
    host_seat, guest_seat = Seat(folder / "host"), Seat(folder / "guest")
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
    return joined, resumed
