"""The hints and the bots' manners, over more hands than the everyday tests have time for."""

import random

import pytest

from pitchnet.bots.moon import MOON_BID
from pitchnet.engine import OpenHand
from pitchnet.rules import PRESETS
from pitchnet_client.bots import hint, make_bot
from tests.support.idea_checks import CLAIMS, check_hint
from tests.support.random_ideas import check_every_idea
from tests.support.rules import shuffled_layout


def played_by_normal(rules, number):
    """Yield each view on turn with its move, and the hand after it."""
    bot = make_bot("normal", 1)
    table = OpenHand.start(rules, 0, shuffled_layout(rules, 0, random.Random(number)))
    while table.hand.phase != "over":
        view = table.view(table.hand.turn, (0,) * rules.sides)
        action = bot.choose(view)
        table = table.after(action)
        yield view, action, table.hand


def test_every_idea_comes_up_and_none_is_false():
    assert check_every_idea(1500, random.Random(3)) == set(CLAIMS)


@pytest.mark.parametrize("preset", ["family", "ten-point", "call-partner", "pedro"])
def test_the_ideas_of_real_hints_are_true(preset):
    steps = list(played_by_normal(PRESETS[preset], 1))
    hints = [(view, hint(view)) for view, _, _ in steps if not view.forced]
    assert any(found.idea for _, found in hints)
    for view, found in hints:
        check_hint(view, steps[-1][2], found)


def test_few_hands_of_call_partner_are_moons():
    hands = [played_by_normal(PRESETS["call-partner"], number) for number in range(100)]
    moons = sum(any(action == MOON_BID for _, action, _ in hand) for hand in hands)
    assert 0 < moons < 12
