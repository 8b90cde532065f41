"""The sets of rules under which each brain is trained.

The lists hold the presets that a brain masters, and each `draw_` function picks the rules for one
round of that brain's training.
"""

from collections.abc import Sequence
from typing import Any, TypeVar

from msgspec.structs import replace
from numpy.random import Generator

from pitchnet.cards import RANKS
from pitchnet.errors import RulesError
from pitchnet.rules import POINTS, PRESETS, Rules

T = TypeVar("T")

_HOUSE_OPTIONS: dict[str, Sequence[Any]] = {
    "teams": (True, True, False),
    "low": ("taken", "held"),
    "game_tie": ("nobody", "bidder"),
    "min_bid": (1, 2, 2, 3),
    "auction": ("once", "once", "open"),
    "steal": (False, True),
    "all_pass": ("stick", "redeal"),
    "smudge": (False, True),
    "moon": (False, False, True),
    "trump": ("lead", "named"),
    "first_lead": ("trump", "any"),
    "exchange": ("none", "none", "draw"),
    "follow": ("suit-or-trump", "suit", "suit-then-trump"),
    "set_bonus": (False, True),
    "target": (7, 11, 15, 21),
    "win": ("bidder-first", "made-bid", "highest"),
    "jokers": ("ranked", "ranked", "first-played", "lowest"),
}
"""The values that each house option is drawn from. A value that is repeated is more likely."""


def _presets(names: str) -> list[Rules]:
    return [PRESETS[name] for name in names.split()]


FOUR_POINT = _presets("family classic cutthroat draw pitching free-lead standard kitty")
TEN_POINT = _presets("ten-point seven-point eleven-point thirteen-point")
CALLED = _presets("call-partner")
PEDRO = _presets("pedro pidro nine-five")
SIX_SEATS = _presets("six-player three-a-side")


def _pick(choices: Sequence[T], rng: Generator) -> T:
    return choices[int(rng.integers(len(choices)))]


def _varied(base: Rules, chance: float, rng: Generator, **extra_options: Sequence[Any]) -> Rules:
    """Return `base` with each house option drawn afresh at this chance, retrying until it works."""
    while True:
        options = {
            option: _pick(values, rng)
            for option, values in (_HOUSE_OPTIONS | extra_options).items()
            if rng.random() < chance
        }
        try:
            return replace(base, **options)
        except RulesError:
            continue


def any_rules(rng: Generator) -> Rules:
    """Return workable rules in which every house option, the deck and the points are random."""
    extras = [name for name in POINTS if name not in Rules().points]

    def points() -> tuple[str, ...]:
        share = _pick((0, 0.15, 0.5), rng)
        usual = [name for name in Rules().points if rng.random() < 0.9]
        return (*usual, *(name for name in extras if rng.random() < share))

    return _varied(
        Rules(),
        1,
        rng,
        players=(2, 3, 4, 4, 5, 6),
        ranks=(RANKS, RANKS, RANKS, "29TJQKA", "2359TJQKA", "789TJQKA"),
        deal=(3, 5, 6, 6, 6, 7, 8, 9, 9, 12),
        points=[points() for _ in range(4)],
        min_bid=(1, 2, 2, 3, 4),
        exchange=("none", "none", "draw", "discard", "refill"),
        follow=(*_HOUSE_OPTIONS["follow"], "trumps-only"),
        target=(7, 11, 21, 31, 52),
    )


def draw_four_point(rng: Generator) -> Rules:
    """Pick mostly `family`, sometimes another four-point preset, and seldom house rules."""
    roll = rng.random()
    if roll < 0.66:
        return PRESETS["family"]
    if roll < 0.93:
        return _pick([*FOUR_POINT[1:], *_presets("classic kitty")], rng)
    return _varied(PRESETS[_pick(("family", "classic"), rng)], 0.35, rng)


def draw_ten_point(rng: Generator) -> Rules:
    """Pick `ten-point`, or one of the presets that add or drop a few of its points."""
    others = ("seven-point", "eleven-point", "thirteen-point")
    return PRESETS["ten-point" if rng.random() < 0.55 else _pick(others, rng)]


def draw_called(rng: Generator) -> Rules:
    """Return `call-partner`, the only preset of its family."""
    return CALLED[0]


def draw_pedro(rng: Generator) -> Rules:
    """Pick `pedro` half the time, and otherwise one of its two relatives."""
    return PRESETS[_pick(("pedro", "pedro", "pidro", "nine-five"), rng)]


def draw_general(rng: Generator) -> Rules:
    """Pick mostly a preset that no other brain plays, and otherwise random rules."""
    roll = rng.random()
    if roll < 0.8:
        return _pick(_presets("smear six-point nine-point five-point") + SIX_SEATS, rng)
    if roll < 0.9:
        base = _pick(list(PRESETS.values()), rng)
        rules = base
        while rules == base:
            rules = _varied(base, 0.25, rng, players=(2, 3, 5, 6), teams=(False,))
        return rules
    return any_rules(rng)
