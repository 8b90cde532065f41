"""Measures the wait from the last card of a hand until all four players hold their next cards.

Four processes play through a lobby, with a simulated 100 ms round trip between any two of them. The
baseline is the network time alone: the same steps of the log, on machines that take no time at all.
"""

import asyncio
import multiprocessing
import os
import statistics
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Final, NamedTuple

from msgspec.structs import replace

from benchmarks.figure import Figure
from pitchnet.rules import Rules
from pitchnet.table import Log, read_record, write_record
from pitchnet.wire.invite import LobbyAddress
from pitchnet_client.net.embedded import own_lobby
from pitchnet_client.party import visiting
from pitchnet_client.party.requests import QuickMatch
from pitchnet_client.session import Options
from tests.support.cable import Cable

ROUND_TRIP_SECONDS: Final = 0.1
_RULES: Final = Rules(target=100)


class _SeatTimes(NamedTuple):
    """When one seat got its cards and had its last turn, by deal number, and the game's record.

    The times are from the monotonic clock, which all processes of a machine share.
    """

    dealt_at: dict[int, float]
    last_turn_at: dict[int, float]
    record: bytes


def measure(quick: bool) -> list[Figure]:
    """Return the mean wait between two hands."""
    hands = 2 if quick else 12
    with tempfile.TemporaryDirectory() as folder:
        seats = asyncio.run(_play(Path(folder), hands))
    log = read_record(seats[0].record)
    waits = []
    network_times = []
    for number in range(hands):
        last_card_at = max(seat.last_turn_at[number] for seat in seats)
        all_dealt_at = max(seat.dealt_at[number + 1] for seat in seats)
        waits.append(all_dealt_at - last_card_at)
        network_times.append(_hops_needed(log, number) * ROUND_TRIP_SECONDS / 2)
    return [
        Figure(
            f"last card to next cards in all hands, at a 100 ms round trip (mean of {hands})",
            1000 * statistics.mean(waits),
            "ms",
            "the round trips that the protocol needs",
            1000 * statistics.mean(network_times),
        )
    ]


def _hops_needed(log: Log, number: int) -> int:
    """Count the one-way trips from the last card of this deal until all can bid in the next."""
    last_card = max(_action_steps(log, number))
    first_bid = min(_action_steps(log, number + 1))
    host = log.opening.creator
    seats = range(_RULES.players)

    def hops(author: int, reader: int) -> int:
        if author == reader:
            return 0
        return 1 if host in (author, reader) else 2  # The host passes on the guests' entries.

    # For each seat, how many hops pass before it has every entry so far.
    ready = [0 for _ in seats]
    for step in log.steps[last_card:first_bid]:
        ready = [
            max(ready[seat], *(ready[author] + hops(author, seat) for author in step.state.authors))
            for seat in seats
        ]
    return max(ready)


def _action_steps(log: Log, number: int) -> list[int]:
    """Return the numbers of the steps in which a seat bids or plays in this deal."""
    numbers = []
    for step in log.steps:
        deal = step.state.deal
        if deal and deal.number == number and deal.stage == "act":
            numbers.append(step.number)
    return numbers


async def _play(folder: Path, hands: int) -> list[_SeatTimes]:
    """Run a lobby and four clients, each in a process of its own, for this many hands."""
    loop = asyncio.get_running_loop()
    # A frame crosses its sender's cable and its reader's.
    async with (
        own_lobby("127.0.0.1", 0) as lobby,
        Cable(lobby.port, ROUND_TRIP_SECONDS / 4) as cable,
    ):
        address = replace(lobby, port=cable.port)
        with ProcessPoolExecutor(_RULES.players, multiprocessing.get_context("spawn")) as pool:
            homes = (folder / str(seat) for seat in range(_RULES.players))
            seats = (loop.run_in_executor(pool, _run_seat, home, address, hands) for home in homes)
            return await asyncio.gather(*seats)


def _run_seat(home: Path, lobby: LobbyAddress, hands: int) -> _SeatTimes:
    os.environ["PITCHNET_HOME"] = str(home)
    return asyncio.run(_play_and_time(lobby, hands))


async def _play_and_time(lobby: LobbyAddress, hands: int) -> _SeatTimes:
    dealt_at: dict[int, float] = {}
    last_turn_at: dict[int, float] = {}
    options = Options("Bot", "easy", pace=0, kind="program", discovery=False, bind="127.0.0.1")
    async with visiting(QuickMatch(lobby, _RULES), options) as visit:
        session = visit.session

        def note_times() -> None:
            snapshot = session.snapshot
            if snapshot.view:
                dealt_at.setdefault(snapshot.deal_number, time.monotonic())
            if snapshot.turn:  # A last card is forced, so it is played at once.
                last_turn_at[snapshot.deal_number] = time.monotonic()

        session.subscribe(note_times)
        await session.until(lambda: hands in last_turn_at or session.error)
        await asyncio.sleep(1)  # Let the others have their turns before this seat is missed.
        assert session.log is not None
        return _SeatTimes(dealt_at, last_turn_at, write_record(session.log))
