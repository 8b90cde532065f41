"""What one seat computes for one four-player hand: deal, signatures, messages and audit."""

import time
from collections.abc import Callable
from statistics import mean, median
from typing import Any

from nacl import bindings

from benchmarks.figure import Figure
from benchmarks.tables import party_after, play_until
from pitchnet.table import Table

_GOAL = 250


def _metered(method: Callable[..., Any]) -> Callable[..., Any]:
    def call(table: "MeteredTable", *args: Any) -> Any:
        start = time.process_time()
        result = method(table, *args)
        table.seconds += time.process_time() - start
        return result

    return call


class MeteredTable(Table):
    seconds = 0.0
    receive = _metered(Table.receive)
    drain = _metered(Table.drain)
    act = _metered(Table.act)


def _multiplication_seconds() -> float:
    scalar = bindings.crypto_core_ed25519_scalar_reduce(bytes(range(64)))
    point = bindings.crypto_scalarmult_ed25519_base_noclamp(scalar)
    start = time.process_time()
    for _ in range(_GOAL):
        bindings.crypto_scalarmult_ed25519_noclamp(scalar, point)
    return (time.process_time() - start) / _GOAL


def measure(quick: bool) -> list[Figure]:
    party = party_after(1, classes=dict.fromkeys(range(4), MeteredTable))
    tables = [client.table for client in party.clients]
    hands, units = [], []
    for played in range(2, 12 if quick else 62):
        for table in tables:
            table.seconds = 0.0
            _metered(Table.snapshot)(table)  # A seat opens its new cards when it first looks.
        play_until(party, played)
        hands.append(mean(table.seconds for table in tables))
        units.append(_multiplication_seconds())
    hand, unit = median(hands), median(units)
    return [
        Figure(
            "CPU of one seat for one hand",
            hand * 1000,
            "ms",
            "one variable-base scalar multiplication",
            unit * 1000,
            f"{_GOAL} of them or fewer",
            hand <= _GOAL * unit,
        )
    ]
