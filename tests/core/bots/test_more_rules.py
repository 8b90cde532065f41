"""The bots under a called partner, a kitty, a misdeal and a fixed number of hands."""

import random

import pytest
from msgspec.structs import replace

from pitchnet.actions import parse_action
from pitchnet.bots import easy
from pitchnet.bots.protocol import read_request, write_request
from pitchnet.cards import parse_card
from pitchnet.engine import Layout, OpenHand
from pitchnet.rules import PRESETS, Rules
from pitchnet_client.bots import LEVELS, arena, make_bot
from pitchnet_client.bots.brains import player_for
from tests.support.bots import holding
from tests.support.rules import shuffled_layout

CALLING = replace(PRESETS["standard"], players=5, teams=False, trump="named", partner="called")


def with_cards_swapped(layout, first, second):
    def swapped(cards):
        return tuple({first: second, second: first}.get(card, card) for card in cards)

    return Layout(tuple(map(swapped, layout.held)), swapped(layout.stock))


@pytest.mark.parametrize("seed", range(3))
def test_no_request_tells_who_holds_the_called_card(seed):
    rules, ace = PRESETS["call-partner"], parse_card("AS")
    dealt = shuffled_layout(rules, 4, random.Random(seed))
    requests = []
    for holder in 3, 4:
        # Two deals that differ only in which of the last two seats has the ace.
        layout = with_cards_swapped(dealt, ace, dealt.held[3][0])
        layout = with_cards_swapped(layout, ace, layout.held[holder][0])
        table, asked = OpenHand.start(rules, 4, layout), []
        for text in "bid 5", "pass", "pass", "pass", "pass", "trump S", "call AS":
            table = table.after(parse_action(text))
        while not (table.hand.phase == "play" and table.hand.turn == 3):
            view = table.view(table.hand.turn, (0,) * 5)
            assert read_request(write_request(view)) == view
            asked += [write_request(view)] if view.seat < 3 else []
            table = table.after(easy.choose(view))
        requests.append(asked)
    assert len(requests[0]) == 6 and requests[0] == requests[1]


@pytest.mark.parametrize("level", LEVELS)
class TestEveryLevel:
    def test_it_calls_a_trump_that_it_lacks(self, level):
        view = holding("KS QS 9S 4D 7C 8H", "bid 2, pass, pass, pass, pass, trump S", CALLING)
        assert str(make_bot(level, 1).choose(view)) in ("call AS", "call JS")

    def test_it_keeps_the_jack_from_a_partner_that_has_shown_itself_to_be_the_pitchers(self, level):
        called = "bid 2, pass, pass, pass, pass, trump S, call AS, play 9S"
        view = holding("JS 7S 4D 7C 8H 9H", f"{called}, play AS", CALLING)
        assert str(make_bot(level, 1).choose(view)) == "play 7S"

    def test_it_keeps_its_long_suit_from_the_kitty_and_leads_it(self, level):
        bot, won = make_bot(level, 1), "bid 2, pass, pass, pass"
        view = holding("AS KS JS 2S 4D 7C 8H 3H 9D", won, "kitty")
        thrown = bot.choose(view).cards
        assert len(thrown) == 3 and "S" not in {card.suit for card in thrown}
        kept = " ".join(str(card) for card in view.cards if card not in thrown)
        view = replace(holding(kept, f"{won}, discard ? ? ?", "kitty"), discarded=thrown)
        assert bot.choose(view).card.suit == "S"

    def test_it_claims_a_misdeal_unless_its_partner_has_the_bid(self, level):
        bot, cards, rules = make_bot(level, 1), "9S 7H 8D 6D 4C 7C", Rules(misdeal=True)
        assert str(bot.choose(holding(cards, "bid 3", rules))) == "misdeal"
        assert str(bot.choose(holding(cards, "bid 3, pass", rules))) == "pass"


@pytest.mark.parametrize("level", ["normal", "expert"])
def test_it_gambles_in_the_last_of_a_fixed_number_of_hands(level):
    # Three behind, with the leaders sure to score: only taking the bid can still win.
    view = holding("KS JS 8S 4D 6H 7C", "pass, pass, bid 2", Rules(hands=8), (8, 5))
    assert str(make_bot(level, 1).choose(replace(view, hands_played=7))) != "pass"


def test_a_brain_is_trusted_only_with_the_rules_that_it_was_trained_on():
    def known(rules):
        return player_for(rules, 1).brain.has_mastered(rules)

    assert known(Rules()) and known(Rules(target=50)) and known(PRESETS["ten-point"])
    for change in {"hands": 8}, {"kitty": 1}, {"defenders_score": False}, {"lose_at": -5}:
        assert not known(Rules(**change))
    assert not known(replace(PRESETS["three-a-side"], team_size=2))


def test_a_game_that_cannot_end_stops_as_a_draw(monkeypatch):
    monkeypatch.setattr(arena, "MAX_EXTRA_DEALS", 5)
    endless, bot = Rules(min_bid=4, defenders_score=False, target=100), make_bot("easy")
    assert arena.duplicate_game(endless, bot, arena.RandomBot(1), 1, 0) == 0.5


@pytest.mark.parametrize("level", LEVELS)
def test_with_too_many_point_cards_it_keeps_the_ace_and_the_three(level):
    before = "bid 9, pass, pass, pass, pass, trump D, call KD"
    view = holding("AD JD JH HJ LJ TD 9D 8D 5D 4D 3D JS 7H QC", before, "call-partner")
    assert not {"AD", "3D"} & set(map(str, make_bot(level, 1).choose(view).cards))
