"""Dividing items into pairs or larger groups at the least cost, for the draws in `pairing.py`.

The items are the numbers in `range(count)`, and nothing here knows about Pitch. The hard cases go
to networkx's maximum weight matching.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from heapq import nsmallest
from importlib import import_module
from itertools import combinations
from types import ModuleType
from typing import Final, TypeAlias

REPEAT_COST: Final = 10**12
"""The cost of a meeting that should not happen twice. All lesser costs together stay below it."""

_NEIGHBOURS: Final = 10
"""Matching takes cubic time, so it is first tried on just this many partners for each item."""
_FEW_CHOICES: Final = 8
"""With more unmet partners than this, no choice has been seen to lead to a dead end."""
_SEARCH_STEPS: Final = 20_000
"""How many pairs a search for later rounds may try before it gives up."""

Cost: TypeAlias = Callable[[int, int], int]
"""Returns the cost of putting two items together."""
Pairs: TypeAlias = list[tuple[int, int]]


def cheap_groups(count: int, size: int, cost: Cost, later_rounds: int = 0) -> list[tuple[int, ...]]:
    """Divide `range(count)` into groups of `size`, at a low cost.

    Pairs come from `cheapest_pairs`, which alone uses `later_rounds`. Other groups are filled
    greedily, and so may not be the cheapest.
    """
    if size == 2:
        return list(cheapest_pairs(count, cost, later_rounds))
    ungrouped = list(range(count))
    groups = []
    while ungrouped:
        group = [ungrouped.pop(0)]
        while len(group) < size:
            cheapest = min(ungrouped, key=lambda item: sum(cost(item, other) for other in group))
            ungrouped.remove(cheapest)
            group.append(cheapest)
        groups.append(tuple(group))
    return groups


def cheapest_pairs(count: int, cost: Cost, later_rounds: int = 0) -> Pairs:
    """Pair up `range(count)`, which must be even, at the least total cost.

    If that pairing would force a repeated meeting within `later_rounds` more rounds, a dearer one
    that does not is returned, provided that a bounded search finds one.
    """
    best = _free_pairs(count, cost) or _match_all(count, cost)
    if not later_rounds or _total(best, cost) >= REPEAT_COST:
        return best
    unmet = [
        {other for other in range(count) if other != item and cost(item, other) < REPEAT_COST}
        for item in range(count)
    ]
    fewest_choices = min(map(len, unmet))
    later_rounds = min(later_rounds, fewest_choices - 1)
    if fewest_choices > _FEW_CHOICES or _Planner(unmet, best).plan(later_rounds) is not None:
        return best
    # Plan this round together with the later ones. Any round of that plan can be played first.
    plan = _Planner(unmet, []).plan(later_rounds + 1)
    return min(plan, key=partial(_total, cost=cost)) if plan else best


def _total(chosen: Pairs, cost: Cost) -> int:
    return sum(cost(a, b) for a, b in chosen)


def _free_pairs(count: int, cost: Cost) -> Pairs | None:
    """Pair greedily at no cost, which usually works in a large room. Return None if it fails."""
    unpaired = list(range(count))
    pairs = []
    while unpaired:
        first = unpaired.pop(0)
        second = next((other for other in unpaired if not cost(first, other)), None)
        if second is None:
            return None
        unpaired.remove(second)
        pairs.append((first, second))
    return pairs


def _match_all(count: int, cost: Cost) -> Pairs:
    """Match every item, trying each one's cheapest partners before trying all pairs."""

    def nearest(one: int) -> list[int]:
        around = sorted(range(count), key=lambda other: abs(one - other))[1:]
        return nsmallest(_NEIGHBOURS, around, key=partial(cost, one))

    if count > 2 * _NEIGHBOURS:
        best = _match([(a, b) for a in range(count) for b in nearest(a)], cost)
        if 2 * len(best) == count and _total(best, cost) < REPEAT_COST:
            return best
    return _match(list(combinations(range(count), 2)), cost)


def load_networkx() -> ModuleType:
    """Import and return networkx, which only a club with events needs to install or load."""
    return import_module("networkx")


def _match(allowed: Pairs, cost: Cost) -> Pairs:
    """Return as many of the `allowed` pairs as can be had together, at the least cost."""
    networkx = load_networkx()
    graph = networkx.Graph()
    graph.add_weighted_edges_from((a, b, -cost(a, b)) for a, b in allowed)
    matched = networkx.max_weight_matching(graph, maxcardinality=True)
    return sorted((min(pair), max(pair)) for pair in matched)


class _Planner:
    """Searches, for a bounded number of steps, for whole rounds in which no meeting is a repeat."""

    def __init__(self, unmet: Sequence[set[int]], taken: Pairs) -> None:
        """Start from each item's unmet partners, counting the `taken` pairs as having met."""
        self._unmet = [set(others) for others in unmet]
        self._steps = 0
        for a, b in taken:
            self._toggle(a, b)

    def _toggle(self, a: int, b: int) -> None:
        """Mark two items as having met, or undo that."""
        self._unmet[a] ^= {b}
        self._unmet[b] ^= {a}

    def plan(self, rounds: int) -> list[Pairs] | None:
        """Return the pairs of this many rounds, or None if the search finds no way."""
        if not rounds:
            return []
        for chosen in self._pairings(frozenset(range(len(self._unmet)))):
            if (rest := self.plan(rounds - 1)) is not None:
                return [sorted(chosen), *rest]
        return None

    def _pairings(self, unpaired: frozenset[int]) -> Iterator[Pairs]:
        """Yield each way to pair these items. While one is yielded, its pairs count as met."""
        if not unpaired:
            yield []
            return
        first = min(unpaired, key=lambda one: len(self._unmet[one] & unpaired))
        for second in sorted(self._unmet[first] & unpaired):
            self._steps += 1
            if self._steps > _SEARCH_STEPS:
                return
            self._toggle(first, second)
            for rest in self._pairings(unpaired - {first, second}):
                yield [(first, second), *rest]
            self._toggle(first, second)
