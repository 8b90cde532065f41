"""From the last card of a hand until all four players hold their next cards.

Four processes play through a lobby, over cables that give any two of them a 100 ms round trip.
The baseline is the same steps of the same logs on machines that take no time at all.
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
GOAL_RATIO: Final = 1.2
_RULES: Final = Rules(target=100)


class _Diary(NamedTuple):
    """By deal number. The monotonic clock is the same for all processes of a machine."""

    dealt_at: dict[int, float]
    last_turn_at: dict[int, float]
    record: bytes


def measure(quick: bool) -> list[Figure]:
    hands = 2 if quick else 12
    with tempfile.TemporaryDirectory() as folder:
        diaries = asyncio.run(_play(Path(folder), hands))
    log = read_record(diaries[0].record)
    taken, needed = [], []
    for number in range(hands):
        last_card_at = max(diary.last_turn_at[number] for diary in diaries)
        taken.append(max(diary.dealt_at[number + 1] for diary in diaries) - last_card_at)
        needed.append(_hops_needed(log, number) * ROUND_TRIP_SECONDS / 2)
    value, baseline = 1000 * statistics.mean(taken), 1000 * statistics.mean(needed)
    return [
        Figure(
            f"last card to next cards in all hands, at a 100 ms round trip (mean of {hands})",
            value,
            "ms",
            "the round trips that the protocol needs",
            baseline,
            f"within {GOAL_RATIO} times",
            value <= GOAL_RATIO * baseline,
        )
    ]


def _hops_needed(log: Log, number: int) -> int:
    """An entry takes one hop to or from the host, and two between guests."""
    playing = [
        (deal.number, step.number)
        for step in log.steps
        if (deal := step.state.deal) and deal.stage == "act"
    ]
    last_card = max(step for deal, step in playing if deal == number)
    first_bid = min(step for deal, step in playing if deal == number + 1)
    host, seats = log.opening.creator, range(_RULES.players)

    def hops(author: int, reader: int) -> int:
        return 0 if author == reader else 1 if host in (author, reader) else 2

    ready = [0 for _ in seats]
    for step in log.steps[last_card:first_bid]:
        ready = [
            max(ready[seat], *(ready[author] + hops(author, seat) for author in step.state.authors))
            for seat in seats
        ]
    return max(ready)


async def _play(folder: Path, hands: int) -> list[_Diary]:
    loop = asyncio.get_running_loop()
    # A frame crosses its sender's cable and its reader's.
    async with (
        own_lobby("127.0.0.1", 0) as lobby,
        Cable(lobby.port, ROUND_TRIP_SECONDS / 4) as cable,
    ):
        address = replace(lobby, port=cable.port)
        with ProcessPoolExecutor(_RULES.players, multiprocessing.get_context("spawn")) as pool:
            homes = (folder / str(seat) for seat in range(_RULES.players))
            seats = (loop.run_in_executor(pool, _seat, home, address, hands) for home in homes)
            return await asyncio.gather(*seats)


def _seat(home: Path, lobby: LobbyAddress, hands: int) -> _Diary:
    os.environ["PITCHNET_HOME"] = str(home)
    return asyncio.run(_keep_diary(lobby, hands))


async def _keep_diary(lobby: LobbyAddress, hands: int) -> _Diary:
    dealt_at: dict[int, float] = {}
    last_turn_at: dict[int, float] = {}
    options = Options("Bot", "easy", pace=0, kind="program", discovery=False)
    async with visiting(QuickMatch(lobby, _RULES), options) as visit:
        session = visit.session

        def note() -> None:
            snapshot = session.snapshot
            if snapshot.view:
                dealt_at.setdefault(snapshot.deal_number, time.monotonic())
            if snapshot.turn:  # A last card is forced, so it is played at once.
                last_turn_at[snapshot.deal_number] = time.monotonic()

        session.subscribe(note)
        await session.until(lambda: hands in last_turn_at or session.error)
        await asyncio.sleep(1)  # Let the others have their turns before this seat is missed.
        assert session.log is not None
        return _Diary(dealt_at, last_turn_at, write_record(session.log))
