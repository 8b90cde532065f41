"""Reading rules from typed options and rules files, and writing them back."""

import random

import pytest

from pitchnet.errors import PitchError, RulesError
from pitchnet.parsing.options import NewerFileError
from pitchnet.rules import PRESETS, Rules
from pitchnet.rules.file import read_rule_flag, read_rules_file, write_rules_file
from pitchnet.rules.read import all_options, format_value, read_rules, short_options
from tests.support.rules import random_rules


@pytest.mark.parametrize(
    ("typed", "rules"),
    [
        ({}, Rules()),
        ({" PRESET ": " Ten Point "}, PRESETS["ten-point"]),
        ({"preset": "11-point"}, PRESETS["eleven-point"]),
        ({"Target": " 21 "}, Rules(target=21)),
        ({"target": 21.0, "TARGET": "21"}, Rules(target=21)),
        ({"min-bid": "3", "Set Bonus": "YES", "steal": 0}, Rules(min_bid=3, set_bonus=True)),
        ({"follow": "Suit_Then_Trump"}, Rules(follow="suit-then-trump")),
        ({"points": ["Game", " jack", "LOW", "high"]}, Rules()),
        ({"points": "game, jack low;high"}, Rules()),
        ({"points": "off jack,High"}, Rules(points=("high", "off_jack"))),
        (
            {"points": "low low joker", "trump": "named"},
            Rules(points=("low", "low_joker"), trump="named"),
        ),
        ({"ranks": "a k q j 10 9"}, Rules(ranks="9TJQKA")),
        ({"ranks": [9, 10, "j", "Q", "K", "A"]}, Rules(ranks="9TJQKA")),
    ],
)
def test_rules_as_people_type_them(typed, rules):
    assert read_rules(typed) == rules


def test_options_are_judged_only_together_and_later_layers_win():
    layers = {"players": 3, "target": 5}, {"teams": "no"}, {"target": 7}
    assert read_rules(*layers) == Rules(players=3, teams=False, target=7)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"targt": 5}, "Unknown option 'targt'. Did you mean target?"),
        ({"minimum_bid": 5}, "Did you mean min_bid?"),
        ({"xyzzy": 5}, "Choose from preset, players, teams"),
        ({"preset": "clasic"}, "Unknown preset 'clasic'. Did you mean classic?"),
        ({"points": "high,jak"}, "Unknown point 'jak'. Did you mean jack?"),
        ({"exchange": "refil"}, "refill, trim or rob, not 'refil'. Did you mean refill?"),
        ({"target": True}, "target must be a whole number, not true."),
        ({"target": 2.5}, "target must be a whole number, not 2.5."),
        ({"target": float("nan")}, "target must be a whole number"),
        ({"target": "\x1b[2J" + "x" * 99}, "not '[2J" + "x" * 27 + "...'."),
        ({"steal": 2}, "steal must be true or false, not 2."),
        ({"low": None}, "low must be taken or held, not null."),
        ({"points": 4}, "points must be a list"),
        ({"points": [["high"]]}, "Unknown point a list"),
        ({"points": "high high"}, "each once"),
        ({"points": []}, "points must be some of"),
        ({"ranks": "AKQJX"}, "ranks must be some of 23456789TJQKA, not 'AKQJX'."),
        ({"ranks": "AAJ"}, "each once"),
        ({"target": 5, "Target": 6}, "target is given twice"),
        ({"players": 7}, "players must be from 2 to 6"),
        ({"players": 3}, "teams need 4 or 6 players"),
        ({"deal": 0}, "deal must be from 1"),
        ({"deal": 14}, "52 cards cannot deal 14 to each of 4"),
        ({"target": 0}, "target must be from 1"),
        ({"min_bid": 5}, "min_bid is above the highest bid, which is 4"),
        ({"ranks": "2345678A"}, "The point jack needs the rank J"),
        ({"steal": True, "auction": "open"}, "steal works only with"),
        ({"preset": "classic", "moon": True}, "moon and smudge cannot both"),
        ({"moon": True, "players": 6}, "moon needs exactly two sides"),
        ({"points": "high,low_joker"}, 'A joker needs trump = "named"'),
        ({"exchange": "draw"}, 'needs trump = "named"'),
        ({"follow": "trumps-only"}, 'needs trump = "named"'),
        ({"preset": "ten-point", "deal": 5}, "needs a deal of 6 or more"),
        ({"preset": "ten-point", "deal": 10}, "needs 18 cards after the deal, which leaves 14"),
        ({"preset": "draw", "deal": 7}, "needs 28 cards after the deal, which leaves 24"),
    ],
)
def test_a_refusal_gives_the_reason(typed, message):
    with pytest.raises(RulesError) as refusal:
        read_rules(typed)
    assert message in str(refusal.value)


def test_any_rules_read_back_equal_from_every_way_of_writing_them():
    rng = random.Random(0)
    for rules in [*PRESETS.values(), *(random_rules(rng) for _ in range(60))]:
        flags = [f"{name}={format_value(value)}" for name, value in all_options(rules).items()]
        assert read_rules(all_options(rules)) == rules
        assert read_rules(short_options(rules)) == rules
        assert read_rules(*map(read_rule_flag, flags)) == rules
        assert read_rules(read_rules_file(write_rules_file(rules))) == rules


@pytest.mark.parametrize(
    "data",
    [
        b'version = 1\npreset = "classic"\ntarget = 15\nsteal = false\n',
        'PRESET = "CLASSIC"\r\nTARGET = "15"\r\nSTEAL = FALSE\r\n'.encode("utf-16"),
        "preset: classic\ntarget = 15  # short\nsteal = no".encode("utf-8-sig"),
        b'preset = "classic"\n[rules]\ntarget = 15\nsteal = false\n',
        b'{"preset": "classic", "target": 15, "steal": false}',
    ],
)
def test_a_rules_file_as_people_save_it(data):
    expected = {"preset": "classic", "target": 15, "steal": False}
    assert read_rules_file(data) == expected


@pytest.mark.parametrize(
    ("data", "error", "message"),
    [
        (b"", RulesError, "empty"),
        (b"novel = 3\nversion = 2", NewerFileError, "newer pitchnet"),
        (b"version = 0", PitchError, "must be 1"),
    ],
)
def test_a_rules_file_that_is_empty_or_of_another_version(data, error, message):
    with pytest.raises(error, match=message):
        read_rules_file(data)
