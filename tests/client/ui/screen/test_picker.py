"""Keys become one legal move."""

import random

import pytest

from pitchnet.actions import parse_action
from pitchnet.cards import format_cards, parse_cards
from pitchnet.engine import Hand, View
from pitchnet.rules import PRESETS
from pitchnet.rules.read import read_rules
from pitchnet_client.ui.screen.picker import Picker
from tests.support.rules import random_hand

HEARTS_LED = "bid 2, pass, pass, pass, play AS, play 2S, play 3S, play 4S, play KH"


def picking(holding, actions="", preset="family", confirm=False, **options):
    hand = Hand.start(read_rules({"preset": preset} | options), 0)
    for action in filter(None, actions.split(", ")):
        hand = hand.after(parse_action(action, allow_hidden=True))
    made = []
    view = View(hand, hand.turn, (0, 0), parse_cards(holding))
    return Picker(view, lambda action: made.append(str(action)), confirm=confirm), made


def press(picker, keys):
    return [key for key in keys.split() if not picker.key(key)]


@pytest.mark.parametrize(
    ("keys", "card"),
    [
        ("", "5S"),
        ("right", "QH"),
        ("left", "3H"),
        ("3", "TH"),
        ("3 h", "3H"),
        ("1 0 H", "TH"),
        ("q", "QH"),
        ("5 ♠", "5S"),
        ("2 4", "3H"),
    ],
)
def test_arrows_numbers_and_names_choose_and_only_enter_plays(keys, card):
    picker, made = picking("3H 9D TH QH 5S", HEARTS_LED)
    assert format_cards(picker.cards) == "5S QH TH 3H 9D"
    assert (press(picker, keys), made) == ([], [])
    picker.key("enter")
    assert made == [f"play {card}"]


@pytest.mark.parametrize(
    ("keys", "refusal"),
    [
        ("9 d", "You must follow hearts or trump: 3♥ or 5♠."),
        ("3", "You must follow hearts or trump: 3♥ or 5♠."),
        ("2 h", "You do not hold 2♥."),
        ("8", "Choose with the arrow keys first."),
    ],
)
def test_a_wrong_card_is_explained_and_no_other_is_played_for_it(keys, refusal):
    picker, made = picking("3H 9D 5S", HEARTS_LED)
    press(picker, f"{keys} enter enter")
    assert (picker.refusal, made) == (refusal, [])
    press(picker, "right enter")
    assert made == ["play 5S"]


def test_suit_letters_are_commands_except_after_a_rank():
    picker, _ = picking("3H 9D 5S", HEARTS_LED)
    assert press(picker, "h s t q 3 h h escape") == ["h", "s", "t", "q", "h", "escape"]


@pytest.mark.parametrize(
    ("keys", "made_bid"),
    [("", "pass"), ("5", "bid 5"), ("1 0", "bid 10"), ("m", "bid moon"), ("6 p", "pass")],
)
def test_bids(keys, made_bid):
    picker, made = picking("AS", preset="ten-point")
    press(picker, f"{keys} enter")
    assert made == [made_bid]


def test_a_bid_too_low_is_explained():
    picker, made = picking("AS", "bid 3")
    press(picker, "2 enter")
    assert (picker.refusal, made) == ("You may pass, or bid 4.", [])


def test_the_lead_that_makes_trump_starts_on_the_longest_suit():
    picker, _ = picking("9S 4S AH 8H 2H KD", "bid 2, pass, pass, pass")
    assert picker.question == "lead any card. A♥ makes hearts trump."


@pytest.mark.parametrize(("keys", "suit"), [("d", "D"), ("3", "H"), ("♥", "H"), ("1 h", "C")])
def test_naming_trump_by_number_or_letter_but_h_is_left_for_the_hint(keys, suit):
    picker, made = picking("AS KS", "bid 2, pass, pass, pass", "draw")
    assert press(picker, f"{keys} space enter") == [*{"h"} & {*keys}, "space"]
    assert made == [f"trump {suit}"]


def test_jokers_and_off_cards_sort_among_the_trumps_and_jj_chooses_a_joker():
    before = "bid 4, pass, pass, pass, trump H, " + "discard ? ? ?, " * 3 + "discard" + " ?" * 21
    picker, made = picking("2H AS LJ JD HJ JH", before, "ten-point")
    assert format_cards(picker.cards) == "JH JD HJ LJ 2H AS"
    press(picker, "j j j enter")
    assert made == ["play LJ"]


def test_discards_are_marked_by_space_and_by_name():
    picker, made = picking("AS KS 9H 4C 3D 2D", "bid 2, pass, pass, pass, trump S", "draw")
    press(picker, "end space 4 c 9 h 9 h enter")
    assert made == ["discard 4C 2D"]


def test_a_refill_keeps_trumps_and_counts_the_discards():
    before = "bid 4, pass, pass, pass, trump H"
    picker, made = picking("AH KH QH JH 9H 8H 7H 2H 3C", before, "ten-point")
    assert picker.question == "discard the 3 marked ✗, or mark others."
    assert str(picker.action) == "discard 8H 7H 3C"
    press(picker, "a h")
    assert picker.refusal.startswith("You must keep A♥")
    press(picker, "7 h enter")
    assert (picker.refusal, made) == ("You must discard 3 of your cards, not 2.", [])
    assert picker.question == "discard 3 (mark 1 more)."
    press(picker, "9 h enter")
    assert made == ["discard 9H 8H 3C"]


@pytest.mark.parametrize(
    "preset", [name for name, rules in PRESETS.items() if rules.exchange != "none"]
)
def test_a_legal_discard_is_marked_from_the_start(preset):
    for seed in range(5):
        _, positions = random_hand(PRESETS[preset], 0, random.Random(seed))
        for position in (p for p in positions if p.hand.phase == "discard"):
            view = position.view(position.hand.turn, (0,) * position.hand.rules.sides)
            view.check(action := Picker(view, print).action)
            assert len(action.cards) == view.discard_choice.least


def test_confirmation_is_for_one_card_only():
    picker, made = picking("3H 9D 5S", HEARTS_LED, confirm=True)
    press(picker, "enter right enter escape enter")
    assert made == []
    press(picker, "enter")
    assert made == ["play 3H"]


@pytest.mark.parametrize(
    ("keys", "card"),
    [("", "KS"), ("a", "AS"), ("1 0", "TS"), ("2 s", "2S"), ("j j", "JC"), ("j j j j", "LJ")],
)
def test_a_call_starts_on_the_best_trump_not_held_and_a_rank_chooses(keys, card):
    bidding = "bid 5, pass, pass, pass, pass, trump S"
    picker, made = picking("AS QS 2D", bidding, "call-partner")
    assert (press(picker, f"{keys} enter"), made) == ([], [f"call {card}"])


@pytest.mark.parametrize(("keys", "move"), [("", "pass"), ("m", "misdeal"), ("m m", "bid moon")])
def test_a_misdeal_is_offered_but_never_the_first_choice(keys, move):
    picker, made = picking("4S 5S 6S 7D 8D 9D", misdeal=True, moon=True)
    assert "misdeal" in picker.question
    assert (press(picker, f"{keys} enter"), made) == ([], [move])


def test_before_trump_is_known_the_marked_discard_spares_the_longest_suit():
    picker, _ = picking("AS 4S 3S 2S QC 9C KD 8D 7H", "bid 2, pass, pass, pass", "kitty")
    assert picker.marked == set(parse_cards("9C 8D 7H"))
