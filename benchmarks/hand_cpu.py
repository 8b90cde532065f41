"""What one seat computes for one four-player hand: deal, signatures, messages and audit."""

import time
from collections.abc import Callable
from typing import Any

from nacl import bindings

from benchmarks.figure import Figure
from benchmarks.tables import least_cpu_seconds, party_after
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

    def multiply() -> None:
        for _ in range(200):
            bindings.crypto_scalarmult_ed25519_noclamp(scalar, point)

    return least_cpu_seconds(multiply, 3) / 200


def measure(quick: bool) -> list[Figure]:
    hands, samples, units = 5, [], []
    for seed in range(2 if quick else 8):
        units.append(_multiplication_seconds())
        party = party_after(hands, seed=seed, classes=dict.fromkeys(range(4), MeteredTable))
        samples.append(max(client.table.seconds for client in party.clients) / hands)
    hand, unit = min(samples), min(units)
    return [
        Figure(
            "CPU of the busiest seat for one hand",
            hand * 1000,
            "ms",
            "one variable-base scalar multiplication",
            unit * 1000,
            f"{_GOAL} of them or fewer",
            hand <= _GOAL * unit,
        )
    ]
