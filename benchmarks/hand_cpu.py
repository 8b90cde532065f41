"""Measures the CPU that one seat spends on a four-player hand, and where that CPU goes.

It counts all that a `Table` does: the deal, signatures, messages, the engine and the audit. The
baseline is one variable-base scalar multiplication, the costliest operation of the deal.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pkgutil import resolve_name
from statistics import mean, median
from typing import Any
from unittest import mock

from nacl import bindings

from benchmarks.figure import Figure
from benchmarks.tables import play_until, tables_after
from pitchnet.table import Table
from tests.support.tables import TableGroup

_SEATS = 4
_MULTIPLICATIONS_TIMED = 250
_BASELINE = "one variable-base scalar multiplication"
_CRYPTO_FUNCTIONS = {
    "base-point multiplications": ["nacl.bindings.crypto_scalarmult_ed25519_base_noclamp"],
    "variable-base multiplications": ["nacl.bindings.crypto_scalarmult_ed25519_noclamp"],
    "point additions and subtractions": [
        "nacl.bindings.crypto_core_ed25519_add",
        "nacl.bindings.crypto_core_ed25519_sub",
    ],
    "making and checking signatures": [
        "pitchnet.identity.crypto_sign",
        "pitchnet.identity.crypto_sign_open",
    ],
}
"""The calls into libsodium, by kind of work, under the names by which pitchnet makes them."""


class _Meter:
    """Adds up the CPU time that tables use, and the part of it that is spent in libsodium."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.crypto_seconds: defaultdict[str, float] = defaultdict(float)
        self.crypto_calls: Counter[str] = Counter()
        self._in_table = False

    def reset(self) -> None:
        self.seconds = 0.0
        self.crypto_seconds.clear()
        self.crypto_calls.clear()

    def timed(self, method: Callable[..., Any]) -> Callable[..., Any]:
        """Wrap a method of `Table`, so that its CPU time is counted."""

        def call(*args: Any) -> Any:
            self._in_table = True
            start = time.process_time()
            result = method(*args)
            self.seconds += time.process_time() - start
            self._in_table = False
            return result

        return call

    def timed_crypto(self, work: str, function: Callable[..., Any]) -> Callable[..., Any]:
        """Wrap a function of libsodium, so that calls from a timed method count as this work."""

        def call(*args: Any) -> Any:
            start = time.process_time()
            result = function(*args)
            if self._in_table:
                self.crypto_seconds[work] += time.process_time() - start
                self.crypto_calls[work] += 1
            return result

        return call


def _metered_tables(meter: _Meter) -> TableGroup:
    """Return four clients that report to the meter, and have played one hand to warm up."""

    class MeteredTable(Table):
        receive = meter.timed(Table.receive)
        drain = meter.timed(Table.drain)
        act = meter.timed(Table.act)

    return tables_after(1, classes=dict.fromkeys(range(_SEATS), MeteredTable))


def _play_hands(meter: _Meter, hands: int) -> Iterator[None]:
    """Play this many hands, and yield after each with only that hand on the meter."""
    tables = _metered_tables(meter)
    for played in range(2, 2 + hands):
        meter.reset()
        for client in tables.clients:
            # A seat opens its new cards when it first looks at them.
            meter.timed(Table.snapshot)(client.table)
        play_until(tables, played)
        yield


def _multiplication_ms() -> float:
    scalar = bindings.crypto_core_ed25519_scalar_reduce(bytes(range(64)))
    point = bindings.crypto_scalarmult_ed25519_base_noclamp(scalar)
    start = time.process_time()
    for _ in range(_MULTIPLICATIONS_TIMED):
        bindings.crypto_scalarmult_ed25519_noclamp(scalar, point)
    return 1000 * (time.process_time() - start) / _MULTIPLICATIONS_TIMED


def _total(hands: int) -> Figure:
    meter = _Meter()
    hand_ms = []
    baseline_ms = []
    for _ in _play_hands(meter, hands):
        hand_ms.append(1000 * meter.seconds / _SEATS)
        baseline_ms.append(_multiplication_ms())
    what = "CPU of one seat for one hand"
    return Figure(what, median(hand_ms), "ms", _BASELINE, median(baseline_ms))


def _breakdown(hands: int) -> Iterator[Figure]:
    """Yield one seat's CPU for each kind of work in a hand.

    This is a separate run from that of `_total`, because timing every call adds to the total.
    """
    meter = _Meter()
    work_ms: defaultdict[str, list[float]] = defaultdict(list)
    calls: defaultdict[str, list[float]] = defaultdict(list)
    rest_ms = []
    baseline_ms = []
    with ExitStack() as patches:
        for work, names in _CRYPTO_FUNCTIONS.items():
            for name in names:
                timed_function = meter.timed_crypto(work, resolve_name(name))
                patches.enter_context(mock.patch(name, timed_function))
        for _ in _play_hands(meter, hands):
            for work in _CRYPTO_FUNCTIONS:
                work_ms[work].append(1000 * meter.crypto_seconds[work] / _SEATS)
                calls[work].append(meter.crypto_calls[work] / _SEATS)
            rest_seconds = meter.seconds - sum(meter.crypto_seconds.values())
            rest_ms.append(1000 * rest_seconds / _SEATS)
            baseline_ms.append(_multiplication_ms())
    for work in _CRYPTO_FUNCTIONS:
        what = f"of that, {work} ({mean(calls[work]):.0f} calls)"
        yield Figure(what, median(work_ms[work]), "ms", _BASELINE, median(baseline_ms))
    yield Figure("of that, the rest", median(rest_ms), "ms", _BASELINE, median(baseline_ms))


def measure(quick: bool) -> list[Figure]:
    """Return one seat's CPU for a hand, and then its parts. Each is the median of many hands."""
    hands = 10 if quick else 60
    return [_total(hands), *_breakdown(hands)]
