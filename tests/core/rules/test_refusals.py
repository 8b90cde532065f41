"""Options that cannot work together, each beside the nearest mix that can."""

import pytest

from pitchnet.errors import RulesError
from pitchnet.rules.read import read_rules

CALLED = {"partner": "called", "teams": False, "trump": "named"}
SHORT_DECK = {"preset": "pedro", "ranks": "23456789TJQA"}


@pytest.mark.parametrize(
    ("working", "change", "message"),
    [
        ({"kitty": 28}, {"kitty": 29}, "larger than the stock: the deal leaves 28"),
        ({"preset": "draw"}, {"kitty": 1}, 'A kitty needs exchange = "none", "discard" or "trim"'),
        ({"preset": "ten-point"}, {"kitty": 1}, 'not "refill"'),
        ({"preset": "pedro", "kitty": 1, "exchange": "trim"}, {"exchange": "rob"}, 'not "rob"'),
        ({"kitty_taken": "after-trump"}, {"kitty": 1}, '"after-trump" needs trump = "named"'),
        (CALLED, {"teams": True}, "needs teams = false"),
        (CALLED, {"players": 3}, "needs 4 or more players, not 3"),
        (CALLED, {"trump": "lead"}, 'partner = "called" needs trump = "named"'),
        ({"preset": "call-partner"}, {"moon_worth": 0}, "moon needs exactly two sides"),
        ({"moon": True, "moon_worth": 9}, {"smudge": True}, "moon and smudge cannot both"),
        ({"team_size": 3, "teams": False}, {"teams": True}, "team_size = 3 needs 6 players, not 4"),
        ({"preset": "three-a-side", "lose_at": -9}, {"team_size": 2}, "lose_at needs exactly two"),
        (CALLED, {"lose_at": -9}, "lose_at needs exactly two sides, and these rules have 4"),
        ({"preset": "call-partner", "deal": 6}, {"deal": 5}, '"trim" needs a deal of 6 or more'),
        ({"preset": "pedro", "deal": 6}, {"deal": 5}, '"rob" needs a deal of 6 or more'),
        ({"preset": "pedro"}, SHORT_DECK, "needs 13 cards after the deal, which leaves 12"),
        (SHORT_DECK | {"points": "high, high_joker, five, ten"}, {"points": "nine"}, "leaves 12"),
        ({"trump": "named", "exchange": "trim"}, {"trump": "lead"}, 'needs trump = "named"'),
        ({"trump": "named", "exchange": "rob"}, {"trump": "lead"}, 'needs trump = "named"'),
        ({"points": "nine"}, {"ranks": "8TJQKA"}, "The point nine needs the rank 9"),
        ({"hands": 0}, {"hands": -1}, "hands must be from 1"),
        ({"kitty": 0}, {"kitty": -1}, "kitty must be a number of cards"),
        ({"team_size": 2}, {"team_size": 1}, "team_size must be 2 or 3"),
        ({"lose_at": "-21"}, {"lose_at": 21}, "lose_at must be a score from -10000 to -1"),
        ({"moon_worth": 1}, {"moon_worth": -1}, "moon_worth must be from 1"),
    ],
)
def test_one_change_makes_working_rules_fail_with_the_reason(working, change, message):
    read_rules(working)
    with pytest.raises(RulesError) as refusal:
        read_rules(working, change)
    assert message in str(refusal.value)
