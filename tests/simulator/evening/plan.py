"""What a seed decides before its evening: who comes, to what kind of table, and how it goes."""

import random
from dataclasses import dataclass, replace

from pitchnet.rules import Rules
from pitchnet.table import Terms
from tests.simulator.plan import Plan, draw_plan


def small_rules(players, deal=1):
    """A game of one or two hands, with a deck of four or eight cards."""
    ranks = "A" if players * deal <= 4 else "KA"
    return Rules(
        players=players, teams=False, ranks=ranks, deal=deal, points=("high",), min_bid=1, target=1
    )


@dataclass(frozen=True)
class EveningPlan:
    """The defaults are an evening on which nothing goes wrong."""

    table: Plan
    """The first game's rules, the network's faults, and how people behave at cards."""
    roles: tuple[str, ...]
    regular: bool = False
    """Everyone comes by `meet`. If not, one hosts and the rest have the invite."""
    bots: int = 0
    kill_rate: float = 0
    """For each write and each frame sent."""
    restlessness: float = 0
    """For each look at the screen, the chance to chat, leave, change the rules and so on."""
    removals: bool = False
    going_home: float = 0
    """For each person, the chance that their computer goes for good during the storm."""

    @property
    def rules(self):
        return self.table.rules

    def terms(self, rules):
        return Terms(rules, self.table.spectators, grace_seconds=self.table.grace_seconds)

    def draw_terms(self, rng):
        return self.terms(_draw_rules(rng))


def _draw_rules(rng):
    return small_rules(rng.choice((2, 2, 3, 3, 4)), rng.choice((1, 2)))


def draw_evening(seed):
    rng = random.Random(f"evening {seed}")
    table = replace(
        draw_plan(seed),
        rules=_draw_rules(rng),
        rated=False,
        grace_seconds=rng.choice((1, 2, 5)),
        storm_seconds=rng.choice((15, 25, 40)),
        delay_seconds=rng.choice((0.01, 0.05, 0.2)),
        loss=rng.choice((0, 0, 0.03, 0.1)),
        upset_seconds=rng.choice((None, 4, 8, 12)),
    )
    regular = rng.random() < 0.4
    programs = not regular and rng.random() < 0.15
    return EveningPlan(
        table,
        roles=(*["person"] * rng.choice((2, 3, 3, 4, 4, 5)), *["program"] * programs),
        regular=regular,
        bots=rng.choice((0, 0, 1, 2)),
        kill_rate=rng.choice((0, 0.002, 0.006)),
        restlessness=rng.choice((0, 0.01, 0.04)),
        removals=not regular and rng.random() < 0.4,
        going_home=rng.choice((0, 0.15, 0.4)),
    )
