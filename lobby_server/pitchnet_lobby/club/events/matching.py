"""Putting things in pairs or larger groups at the least cost. It knows nothing of Pitch."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from heapq import nsmallest
from importlib import import_module
from itertools import combinations
from types import ModuleType
from typing import Final, TypeAlias

REPEAT: Final = 10**12
"""The cost of a meeting that should not happen twice. All lesser costs together stay below it."""

_NEIGHBOURS: Final = 10
"""Matching takes cubic time, so it is first tried on each thing's cheapest partners alone."""
_FEW_CHOICES: Final = 8
"""With more unmet partners than this, no choice has been seen to lead to a dead end."""
_SEARCH_STEPS: Final = 20_000

Cost: TypeAlias = Callable[[int, int], int]
Pairs: TypeAlias = list[tuple[int, int]]


def groups(count: int, size: int, cost: Cost, later_rounds: int = 0) -> list[tuple[int, ...]]:
    """Part `range(count)` into groups. Pairs are the cheapest, and larger groups only cheap."""
    if size == 2:
        return list(pairs(count, cost, later_rounds))
    left, made = list(range(count)), []
    while left:
        group = [left.pop(0)]
        while len(group) < size:
            group.append(min(left, key=lambda one: sum(cost(one, other) for other in group)))
            left.remove(group[-1])
        made.append(tuple(group))
    return made


def pairs(count: int, cost: Cost, later_rounds: int = 0) -> Pairs:
    """The cheapest pairing that still leaves the later rounds a way to avoid a `REPEAT`."""
    best = _free_pairs(count, cost) or _cheapest(count, cost)
    if not later_rounds or _total(best, cost) >= REPEAT:
        return best
    unmet = [{b for b in range(count) if b != a and cost(a, b) < REPEAT} for a in range(count)]
    choices = min(map(len, unmet))
    later_rounds = min(later_rounds, choices - 1)
    if choices > _FEW_CHOICES or _Planner(unmet, best).plan(later_rounds) is not None:
        return best
    plan = _Planner(unmet, []).plan(later_rounds + 1)
    return min(plan, key=partial(_total, cost=cost)) if plan else best


def _total(chosen: Pairs, cost: Cost) -> int:
    return sum(cost(a, b) for a, b in chosen)


def _free_pairs(count: int, cost: Cost) -> Pairs | None:
    """The usual case in a large room: taking partners as they come costs nothing."""
    left, made = list(range(count)), []
    while left:
        first = left.pop(0)
        second = next((other for other in left if not cost(first, other)), None)
        if second is None:
            return None
        left.remove(second)
        made.append((first, second))
    return made


def _cheapest(count: int, cost: Cost) -> Pairs:
    def nearest(one: int) -> list[int]:
        around = sorted(range(count), key=lambda other: abs(one - other))[1:]
        return nsmallest(_NEIGHBOURS, around, key=partial(cost, one))

    if count > 2 * _NEIGHBOURS:
        best = _match([(a, b) for a in range(count) for b in nearest(a)], cost)
        if 2 * len(best) == count and _total(best, cost) < REPEAT:
            return best
    return _match(list(combinations(range(count), 2)), cost)


def matcher() -> ModuleType:
    """networkx, which only a club with an event to draw needs to have or to load."""
    return import_module("networkx")


def _match(allowed: Pairs, cost: Cost) -> Pairs:
    networkx = matcher()
    graph = networkx.Graph()
    graph.add_weighted_edges_from((a, b, -cost(a, b)) for a, b in allowed)
    matched = networkx.max_weight_matching(graph, maxcardinality=True)
    return sorted((min(pair), max(pair)) for pair in matched)


class _Planner:
    """Searches, for a bounded time, for whole rounds among those who have not met."""

    def __init__(self, unmet: Sequence[set[int]], taken: Pairs) -> None:
        self._unmet = [set(others) for others in unmet]
        self._steps = 0
        for a, b in taken:
            self._toggle(a, b)

    def _toggle(self, a: int, b: int) -> None:
        self._unmet[a] ^= {b}
        self._unmet[b] ^= {a}

    def plan(self, rounds: int) -> list[Pairs] | None:
        if not rounds:
            return []
        for chosen in self._pairings(frozenset(range(len(self._unmet)))):
            if (rest := self.plan(rounds - 1)) is not None:
                return [sorted(chosen), *rest]
        return None

    def _pairings(self, left: frozenset[int]) -> Iterator[Pairs]:
        """While a pairing is being looked at, its pairs count as having met."""
        if not left:
            yield []
            return
        first = min(left, key=lambda one: len(self._unmet[one] & left))
        for second in sorted(self._unmet[first] & left):
            self._steps += 1
            if self._steps > _SEARCH_STEPS:
                return
            self._toggle(first, second)
            for rest in self._pairings(left - {first, second}):
                yield [(first, second), *rest]
            self._toggle(first, second)
