"""How long, and how, each brain is trained."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from numpy.random import Generator

from pitchnet.rules import Rules
from training import tables
from training.learner import Course
from training.selfplay import Mix


@dataclass(frozen=True)
class Stage:
    """It trains one style, going on from the stage before if that trained the same."""

    style: str
    rounds: int
    deals: int
    """In each round, all under one set of rules."""
    auction: Course
    play: Course
    mix: Mix = field(default_factory=Mix)
    fade: float = 1
    """The share of the pace that is lost by the last round."""
    kept: float = 0
    """The share of the starting weights in the final ones. Each has noise that the other lacks."""


@dataclass(frozen=True)
class Recipe:
    table: Callable[[Generator], Rules]
    stages: Sequence[Stage]
    mastered: Sequence[Rules] = ()
    """The rules under which `normal` may then trust the brain with no search."""
    start: str = ""
    """The brain to go on from, which must be in the output folder."""


def _casual(rounds: int, deals: int) -> Stage:
    auction = Course((64, 64), batch=256, reuse=6, memory=200_000, pace=0.003, decay=0.05)
    play = Course((128, 64), batch=1024, reuse=6, memory=400_000, pace=0.003, decay=0.05)
    return Stage("casual", rounds, deals, auction, play)


def _sharp(rounds: int, deals: int, pace: float, decay: float) -> Stage:
    gentler = min(decay / 2, 0.125)
    auction = Course((128, 128, 64), 1024, reuse=3, memory=400_000, pace=pace, decay=gentler)
    play = Course((256, 128, 64), 4096, reuse=3, memory=2_000_000, pace=pace, decay=decay)
    return Stage("sharp", rounds, deals, auction, play)


def _among_folk(rounds: int, pace: float, folk: float) -> Stage:
    """For a brain that already bids well."""
    auction = Course((128, 128, 64), 1024, 2, memory=400_000, pace=pace * 4 / 7, decay=0.08)
    play = Course((256, 128, 64), 4096, reuse=2, memory=2_000_000, pace=pace, decay=0.25)
    return Stage("sharp", rounds, 4096, auction, play, Mix(0.85, folk, auctions=0.3))


RECIPES = {
    "four-point": Recipe(
        tables.four_point,
        [
            _casual(100, 100),
            replace(_sharp(700, 4096, pace=0.0014, decay=0.15), fade=7 / 12),
            replace(_sharp(540, 4096, pace=0.0006, decay=0.45), mix=Mix(casual=0.85)),
            replace(_among_folk(650, pace=0.0007, folk=0.55), fade=13 / 30, kept=0.5),
            _among_folk(540, pace=0.0004, folk=0.55),
            replace(_casual(120, 250), mix=Mix(folk=0.6)),
        ],
        tables.FOUR_POINT,
    ),
    "ten-point": Recipe(
        tables.ten_point,
        [_casual(50, 100), _sharp(500, 2048, 0.0025, 0.25), _sharp(900, 2048, 0.0012, 0.25)],
        tables.TEN_POINT,
    ),
    "general": Recipe(
        tables.general,
        [
            _casual(250, 40),
            _sharp(800, 1024, 0.0025, 0.25),
            _casual(80, 40),
            _sharp(800, 1024, 0.0014, 0.25),
        ],
        # With so many hidden hands, a search as small as `normal`'s showed no gain.
        tables.SIX_SEATS,
    ),
    "called": Recipe(
        tables.called,
        [_casual(25, 100), _sharp(250, 2048, 0.002, 0.25), _sharp(300, 2048, 0.0012, 0.25)],
        tables.CALLED,
        "ten-point",
    ),
    "pedro": Recipe(
        tables.pedro,
        [
            _casual(25, 100),
            _sharp(80, 1536, 0.002, 0.25),
            _sharp(200, 1536, 0.0016, 0.25),
            _sharp(550, 1536, 0.0012, 0.25),
        ],
        tables.PEDRO,
        "general",
    ),
}
