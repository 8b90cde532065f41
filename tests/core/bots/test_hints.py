"""A hint's move, figures and reason, and the conventions that the bots follow."""

import random
import re

import pytest

from pitchnet.bots.figures import figures
from pitchnet.bots.neural.adviser import Adviser
from pitchnet.bots.reasons import MOST_CHARS
from pitchnet.cards import SUIT_NAMES, parse_card
from pitchnet.rules import PRESETS
from pitchnet.rules.labels import POINT_LABELS
from pitchnet_client.bots import hint, make_bot
from pitchnet_client.bots.brains import player_for
from tests.support.bots import holding, views_on_turn
from tests.support.idea_checks import check_hint
from tests.support.rules import random_hand, random_rules

PITCHED = "bid 2, pass, pass, pass"


def test_a_bid_is_given_its_chance():
    strong, weak = hint(holding("AS KS QS JS 2S TS")), hint(holding("9S 7H 8D 6D 4C 7C"))
    assert list(strong.chances) == list(weak.chances) == [2, 3, 4]
    assert strong.chances[4] > 0.95 and strong.trump == "S"
    assert 0.7 > weak.chances[2] > weak.chances[3] > weak.chances[4]
    passing, two = weak.options[:2]
    assert (str(passing.action), str(two.action)) == ("pass", "bid 2")
    assert weak.reason.endswith(f" is made {two.made:.0%} of the time.")


def test_near_the_end_a_bid_is_weighed_by_the_chance_of_the_game():
    found = hint(holding("QS 9S 3S 4D 6H 7C", "pass, pass, bid 2", "classic", (20, 14)))
    assert str(found.action) == "bid 2" and found.idea == "Bid to stop them going out"
    assert found.reason.endswith(f"and {found.options[0].they_go_out:.0%} if you bid.")


def test_a_reason_names_what_differs_and_the_figures_show_every_card():
    view = holding("2S 8S 7C 9H 8H 3C", f"{PITCHED}, play AS")
    found = hint(view)
    assert re.search(r"With 8♠ you win Low [1-9]\d% of the time.*; with 2♠, 0%", found.reason)
    assert [line.split(":")[0] for line in figures(found.options)[:2]] == ["play 8♠", "play 2♠"]
    assert found == hint(view)


def test_moves_that_do_the_same_are_called_close():
    found = hint(holding("7S 8S 7C 9H 8H 3C", f"{PITCHED}, play AS"))
    assert re.fullmatch(r"It is close: [78]♠ does about as well as [78]♠\.", found.reason)
    assert not found.idea


def test_a_hand_with_no_trump_is_not_told_to_keep_its_trumps():
    view = holding("2H 4H 5H 7D 8D 9D 4C 7C 8C", "bid 4, pass, pass, pass, trump S", "ten-point")
    assert "keep" not in hint(view).reason.lower()


def check_against_the_position(view, ended, found):
    hand, reason = view.hand, found.reason
    view.check(found.action)
    assert reason.endswith(".") and len(reason) <= MOST_CHARS
    named = re.findall(r"(?:10|[2-9JQKA])[♣♦♥♠]|\b[HL]J\b", reason)
    there = hand.trumps.order if hand.phase == "call" else view.cards
    assert set(map(parse_card, named)) <= {*there, *dict(hand.trick).values(), hand.called}
    for suit in (suit for suit, name in SUIT_NAMES.items() if name in reason):
        assert hand.trump is None
        assert view.rules.trump == "named" or suit in {card.suit for card in view.cards}
    for name in re.findall(r"win ([A-Z][a-z-]+(?: joker)?)", reason):
        assert name in map(POINT_LABELS.get, view.rules.points)
    if kept := re.search(r"Keep your (\d+) trump", reason):
        assert int(kept[1]) == len(hand.trumps.among(view.cards))
    check_hint(view, ended, found)


@pytest.mark.parametrize("seed", range(10))
def test_no_hint_names_a_card_a_suit_or_a_partners_trick_that_is_not_there(seed):
    rng = random.Random(seed)
    presets = "family", "cutthroat", "ten-point", "call-partner", "kitty", "pedro"
    rules = PRESETS[presets[seed]] if seed < len(presets) else random_rules(rng)
    scores = tuple(rng.randint(0, rules.target - 1) for _ in range(rules.sides))
    adviser = Adviser(player_for(rules, 0), turns=1500)
    states = random_hand(rules, 0, rng)[1]
    views = views_on_turn(states, scores)
    by_phase = {view.hand.phase: view for view in views if not view.forced}
    for view in *by_phase.values(), *rng.sample(views, min(len(views), 6)):
        check_against_the_position(view, states[-1].hand, adviser.hint(view))


@pytest.mark.parametrize("level", ["normal", "expert"])
class TestWhatAPersonExpects:
    def test_the_pitchers_partner_leads_the_ace_from_ace_queen_jack(self, level):
        view = holding("AS QS JS 7C 9H", f"{PITCHED}, play 9S, play 6S, play TS, play 4S")
        assert str(make_bot(level, 1).choose(view)) == "play AS"

    def test_the_top_of_a_sequence_is_led(self, level):
        assert str(make_bot(level, 1).choose(holding("AS KS QS 4D 7C 9H", PITCHED))) == "play AS"

    def test_a_partners_won_trick_is_not_trumped(self, level):
        before = f"{PITCHED}, play AS, play 2S, play 4S, play JS, play 3C, play AC, play 5C"
        assert str(make_bot(level, 1).choose(holding("9S 8S 7C 9H 8H", before))) == "play 7C"
