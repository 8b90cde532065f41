"""Games played in memory, for benchmarks of the table logic."""

import time
from collections.abc import Callable

from pitchnet.rules import Rules
from tests.support.tables import Party


def party_after(hands: int, **options: object) -> Party:
    """Four clients that have played this many hands of `family`, with a target out of reach."""
    party = Party(Rules(target=10_000), **options)
    return party.play(until=lambda: len(party[0].table.log.state.past) == hands)


def least_cpu_seconds(work: Callable[[], object], repeats: int) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(repeats))
