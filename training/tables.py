"""The rules under which each brain is trained."""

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


def _presets(names: str) -> list[Rules]:
    return [PRESETS[name] for name in names.split()]


FOUR_POINT = _presets("family classic cutthroat draw pitching free-lead standard kitty")
TEN_POINT = _presets("ten-point seven-point eleven-point thirteen-point")
CALLED = _presets("call-partner")
PEDRO = _presets("pedro pidro nine-five")
SIX_SEATS = _presets("six-player three-a-side")


def _pick(choices: Sequence[T], rng: Generator) -> T:
    return choices[int(rng.integers(len(choices)))]


def _varied(base: Rules, chance: float, rng: Generator, **fixed: Sequence[Any]) -> Rules:
    """`base` with each house option drawn afresh at this chance, until the rules work."""
    while True:
        options = {
            option: _pick(values, rng)
            for option, values in (_HOUSE_OPTIONS | fixed).items()
            if rng.random() < chance
        }
        try:
            return replace(base, **options)
        except RulesError:
            continue


def any_rules(rng: Generator) -> Rules:
    """Workable rules with every option drawn at random."""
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


def four_point(rng: Generator) -> Rules:
    if (lot := rng.random()) < 0.66:
        return PRESETS["family"]
    if lot < 0.93:
        return _pick([*FOUR_POINT[1:], *_presets("classic kitty")], rng)
    return _varied(PRESETS[_pick(("family", "classic"), rng)], 0.35, rng)


def ten_point(rng: Generator) -> Rules:
    others = ("seven-point", "eleven-point", "thirteen-point")
    return PRESETS["ten-point" if rng.random() < 0.55 else _pick(others, rng)]


def called(rng: Generator) -> Rules:
    return CALLED[0]


def pedro(rng: Generator) -> Rules:
    return PRESETS[_pick(("pedro", "pedro", "pidro", "nine-five"), rng)]


def general(rng: Generator) -> Rules:
    if (lot := rng.random()) < 0.8:
        return _pick(_presets("smear six-point nine-point five-point") + SIX_SEATS, rng)
    if lot < 0.9:
        base = _pick(list(PRESETS.values()), rng)
        while (rules := _varied(base, 0.25, rng, players=(2, 3, 5, 6), teams=(False,))) == base:
            pass
        return rules
    return any_rules(rng)
