"""What a seed decides before its run: the rules, who comes, and how bad things get."""

import random
from dataclasses import dataclass

from pitchnet.rules import Rules

_RANKS = "789TJQKA"


@dataclass(frozen=True)
class Plan:
    """The defaults are a table at which nothing goes wrong."""

    rules: Rules
    kinds: tuple[str, ...]
    """Of the players that come for the start, the host first. Bots take the other seats."""
    watchers: int = 0
    newcomers: int = 0
    of_the_party: bool = False
    """The newcomers stay though they get no seat, and ask for bots' seats."""
    rated: bool = False
    open_hands: bool = False
    spectators: bool = True
    reserved: bool = False
    auto_start: bool = True
    grace_seconds: int = 1

    storm_seconds: int = 30
    delay_seconds: float = 0.02
    small_pages: bool = False
    """Makes a fetch of these tiny logs take several frames, as that of a real game does."""
    loss: float = 0
    duplication: float = 0
    crash_rate: float = 0
    """For each write to a journal."""
    crash_at: tuple[int, str] | None = None
    """One certain crash: the number of the write, and the moment within it."""
    upset_seconds: float | None = None
    """The mean time between partitions, idle crashes and false presence."""

    dawdling: float = 0
    voting: float = 0
    leaving: float = 0
    resigning: float = 0
    taking_back: float = 0

    ordeal: str | None = None
    """What the game must end in spite of, after the storm: `star`, `deserter` or `old copy`."""


def draw_plan(seed):
    """Each fault is off in some seeds, so that none always hides another."""
    rng = random.Random(f"plan {seed}")
    rules = draw_rules(rng)
    rated = rng.random() < 0.12
    others = rng.choices(("human", "program", "bot"), (7, 1, 2), k=rules.players - 1)
    kinds = ("program" if rng.random() < 0.05 else "human", *(k for k in others if k != "bot"))
    return Plan(
        rules,
        ("human",) * rules.players if rated else kinds,
        watchers=rng.choice((0, 0, 0, 1)),
        newcomers=0 if rated else rng.choice((0, 0, 1, 1, 2)),
        of_the_party=rng.random() < 0.5,
        rated=rated,
        open_hands=rng.random() < 0.1,
        spectators=rng.random() < 0.85,
        reserved=rng.random() < 0.5,
        auto_start=rng.random() < 0.6,
        grace_seconds=rng.choice((0, 1, 1, 2)),
        storm_seconds=rng.choice((8, 15, 25, 40, 60)),
        delay_seconds=rng.choice((0.01, 0.05, 0.2, 0.5)),
        small_pages=rng.random() < 0.3,
        loss=rng.choice((0, 0, 0.03, 0.1, 0.3)),
        duplication=rng.choice((0, 0.05, 0.2)),
        crash_rate=rng.choice((0, 0.01, 0.04, 0.12)),
        upset_seconds=rng.choice((None, 2, 4, 8)),
        dawdling=rng.choice((0, 0.1, 0.3)),
        voting=rng.choice((0, 0.2, 0.5, 0.9)),
        leaving=rng.choice((0, 0, 0.03, 0.15)),
        resigning=rng.choice((0, 0, 0, 0.02)),
        taking_back=rng.choice((0, 0.1, 0.5)),
        ordeal=rng.choice((None, None, "star", "deserter", "old copy")),
    )


def draw_rules(rng):
    """The smallest deck that will do, and a target that takes a hand or a few."""
    players = rng.choices((2, 3, 4, 5, 6), (30, 36, 22, 7, 5))[0]
    exchanges = {"none": 66, "draw": 18, "discard": 4, "refill": 4, "trim": 4, "rob": 4}
    exchange = rng.choices(list(exchanges), list(exchanges.values()))[0]
    if players > 2 and exchange != "draw":
        exchange = "none"
    deal = {"discard": 7, "trim": 7, "refill": 6, "rob": 6}.get(exchange) or rng.choice((1, 1, 2))
    kitty = rng.choice((0, 0, 0, 1)) if exchange in ("none", "discard", "trim") else 0
    stock = {"draw": players * deal, "refill": 6, "rob": 1}.get(exchange, kitty)
    called = players >= 4 and rng.random() < 0.4
    named = exchange != "none" or called or rng.random() < 0.33
    teams = players in (4, 6) and not called and rng.random() < 0.6
    hands = 0 if called else rng.choice((0, 0, 0, 1, 2))  # Partners often tie for the lead.
    misdeal = rng.random() < 0.2
    # Random players fail high bids, so only a game of fixed length is sure to be short with them.
    nine, moon = (hands > 0 and rng.random() < 0.3 for _ in range(2))
    ranks = _RANKS[(players * deal + stock) // -4 :]
    return Rules(
        players=players,
        teams=teams,
        ranks=f"9{ranks[1:]}" if len(ranks) <= 5 and (nine or (misdeal and ranks[1:])) else ranks,
        deal=deal,
        points=("high", "low", "game", "nine") if nine else ("high", "low", "game"),
        min_bid=1,
        moon=moon,
        moon_worth=5 if moon else 0,
        trump="named" if named else "lead",
        exchange=exchange,
        target=rng.choice((1, 3, 4) if players < 4 else (1, 1, 3)),
        hands=hands,
        kitty=kitty,
        kitty_taken="after-trump" if named and rng.random() < 0.5 else "before-trump",
        partner="called" if called else "none",
        team_size=rng.choice((2, 3)) if players == 6 else 2,
        misdeal=misdeal,
        lose_at=rng.choice((0, 0, -1)) if players == 2 else 0,
        pitcher_scores=rng.choice(("taken", "taken", "taken", "bid")),
        defenders_score=not hands or rng.random() < 0.6,  # Without it, scores may sink for ever.
    )
