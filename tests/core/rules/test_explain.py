"""The labels, explanations, names and warnings that people see for a set of rules."""

import random
from typing import get_args

import pytest

from pitchnet.errors import RulesError
from pitchnet.rules import POINTS, PRESETS, Rules
from pitchnet.rules.explain import endless_warning, explain, explain_lines, preset_and_changes
from pitchnet.rules.labels import OPTIONS, POINT_LABELS, PRESET_GROUPS
from pitchnet.rules.read import all_options, read_rules
from tests.support.rules import random_rules

BIDS_ONLY = {"pitcher_scores": "bid", "defenders_score": False}


def test_every_option_value_and_point_has_its_words():
    assert tuple(OPTIONS) == Rules.__struct_fields__
    assert POINT_LABELS.keys() == POINTS.keys()
    for name, kind in Rules.__annotations__.items():
        assert set(OPTIONS[name].choices) == ({True, False} if kind is bool else _literals(kind))
        assert (OPTIONS[name].numbers is not None) == (kind is int)


def test_every_value_fits_its_row_of_the_editor_at_80_columns():
    assert max(len(words) for it in OPTIONS.values() for words in it.choices.values()) <= 53


def _literals(kind):
    return {value for value in get_args(kind) if isinstance(value, str)}


CHANGES = [(name, value) for name, option in OPTIONS.items() for value in option.choices] + [
    ("players", 6),
    ("ranks", "2345789TJQKA"),
    ("deal", 7),
    ("min_bid", 3),
    ("target", 13),
    ("hands", 8),
    ("kitty", 2),
    ("team_size", 3),
    ("lose_at", -9),
    ("moon_worth", 9),
    *(("points", ["high", "low", "jack", "game", name]) for name in list(POINTS)[4:]),
]
MAKES_IT_MATTER = {
    "kitty_taken": {"kitty": 1},
    "partner": {"teams": False},
    "team_size": {"players": 6},
    "moon_worth": {"moon": True},
    "jokers": {"points": ("high", "low", "high_joker", "low_joker")},
}


@pytest.mark.parametrize(("name", "value"), CHANGES, ids=str)
def test_a_change_of_any_option_changes_the_words(name, value):
    base = Rules(trump="named", **MAKES_IT_MATTER.get(name, {}))
    changed = read_rules(all_options(base), {name: value})
    assert (explain(changed) == explain(base)) == (changed == base)


@pytest.mark.parametrize("jokers", OPTIONS["jokers"].choices)
def test_without_a_joker_their_rank_changes_no_word(jokers):
    assert explain(Rules(jokers=jokers)) == explain(Rules())


@pytest.mark.parametrize(
    ("preset", "words"),
    [
        ("classic", "A bid of 5 is a smudge"),
        ("five-point", "The deck has 28 cards (2 9 10 J Q K A in each suit)."),
        ("five-point", "Trumps rank: A, K, Q, J, off-J, 10, 9, 2."),
        ("eleven-point", "A, off-A, K, Q, J, off-J, high joker, low joker, 10, 9"),
        ("thirteen-point", "Off-three (3): the three of the other suit of trump's colour."),
    ],
)
def test_a_preset_is_explained(preset, words):
    assert words in " ".join(" ".join(text) for _, text in explain(PRESETS[preset]))


def test_any_rules_fit_the_width_in_ascii():
    rng = random.Random(0)
    for _ in range(30):
        lines = explain_lines(random_rules(rng), 50)
        assert all(line.isascii() and len(line) <= 50 for line in lines)


def test_rules_are_told_by_how_they_differ():
    assert (
        preset_and_changes(read_rules({"preset": "smear", "target": 15})) == "smear with target=15"
    )
    assert preset_and_changes(read_rules({"preset": "pidro", "hands": 8})) == "pidro with hands=8"


def test_house_rules_are_told_by_the_nearest_preset():
    assert preset_and_changes(read_rules({"preset": "pedro", "exchange": "discard"})).startswith(
        "pedro "
    )


def test_every_preset_is_in_one_group_with_a_line_that_fits_a_menu():
    notes = [pair for presets in PRESET_GROUPS.values() for pair in presets.items()]
    assert sorted(name for name, _ in notes) == sorted(PRESETS)
    assert max(len(note) for _, note in notes) <= 54


@pytest.mark.parametrize(
    ("options", "warned"),
    [
        *(({"preset": name}, False) for name in PRESETS),
        ({"defenders_score": False}, False),
        ({"defenders_score": False, "min_bid": 3}, True),
        ({"defenders_score": False, "min_bid": 3, "hands": 8}, False),
        ({"defenders_score": False, "min_bid": 3, "lose_at": -9}, False),
        ({"defenders_score": False, "min_bid": 3, "set_bonus": True}, False),
        ({"pitcher_scores": "bid"}, False),
        (BIDS_ONLY, True),
        ({**BIDS_ONLY, "players": 3, "teams": False, "min_bid": 1}, True),
        ({**BIDS_ONLY, "preset": "call-partner"}, True),
        ({**BIDS_ONLY, "hands": 8}, False),
        ({**BIDS_ONLY, "lose_at": -9}, False),
        ({**BIDS_ONLY, "set_bonus": True}, False),
        ({"min_bid": 4}, True),
        ({"min_bid": 4, "all_pass": "redeal", "hands": 8}, True),
    ],
)
def test_a_game_that_may_never_end_is_warned_of(options, warned):
    assert ("may never end" in endless_warning(read_rules(options))) == warned


@pytest.mark.parametrize(
    "name",
    [
        "players",
        "deal",
        "min_bid",
        "target",
        "hands",
        "kitty",
        "team_size",
        "lose_at",
        "moon_worth",
    ],
)
def test_an_editor_offers_exactly_the_numbers_that_can_work(name):
    roomy = {"players": 2, "teams": False, "deal": 1, "trump": "named", "smudge": True}
    roomy["points"] = tuple(POINTS)
    numbers = OPTIONS[name].numbers
    for number in (numbers[0], numbers[-1]):
        assert getattr(Rules(**roomy | {name: number}), name) == number
    for number in (numbers[0] - 1, numbers[-1] + 1):
        with pytest.raises(RulesError, match=name):
            Rules(**roomy | {name: number})
