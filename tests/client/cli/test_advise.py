"""Advice on a hand at a real table, from `pitchnet advise` and from the menu."""

import json

import pytest

from pitchnet.bots.typed_hand import typed_view
from pitchnet.rules import PRESETS
from pitchnet_client.cli import main
from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.menus.advice import advise
from pitchnet_client.ui.plain.dialogs import PlainDialogs
from tests.support.plain import Transcribed

CARDS = "AS KS 3S 8D 6H 7C"


def test_each_bid_gets_a_chance_and_a_worth(capsys):
    assert main(["advise", "a♠,ks", "3S 8d", "6h", "7c", "--bids", "pass", "2", "--json"]) == 0
    advice = json.loads(capsys.readouterr().out)
    three, four = advice["bids"]
    assert (advice["trump"], three["bid"], four["bid"]) == ("S", 3, 4)
    assert three["chance"] > four["chance"] and three["worth"] > advice["pass"] > four["worth"]
    assert advice["action"] == "bid 3"


@pytest.mark.parametrize(
    ("preset", "bids", "typed", "seat", "scores"),
    [
        ("family", "", "", 0, (0, 0)),
        ("family", "Bid 2", "7-5", 1, (5, 7)),
        ("family", "p, 2", "-3 to 5", 2, (-3, 5)),
        ("cutthroat", "pass", "1, 2, 3, 4", 1, (4, 1, 2, 3)),
    ],
)
def test_the_bids_give_the_seat_and_the_scores_start_from_it(preset, bids, typed, seat, scores):
    view = typed_view(PRESETS[preset], CARDS, bids, typed)
    assert (view.seat, view.scores) == (seat, scores)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("AS KS", "deal 6 cards to each player, and you gave 2"),
        ("AS AS 3S 8D 6H 7C", "there twice"),
        ("HJ KS 3S 8D 6H 7C", "not in the deck"),
        ("ZZ KS 3S 8D 6H 7C", "not a card"),
        (f"{CARDS} --bids 3 2", "The bid 2 cannot come there"),
        (f"{CARDS} --bids fold", "is not a bid"),
        (f"{CARDS} --bids 2 pass pass pass", "end the bidding"),
        (f"{CARDS} --score 3", "Give 2 scores"),
    ],
)
def test_a_slip_is_named(capsys, words, message):
    assert main(["advise", *words.split()]) == 2
    assert message in capsys.readouterr().err


async def test_the_menu_asks_again_after_a_slip_and_gives_the_same_advice(capsys):
    lines = Transcribed(f"AS KS\n{CARDS}\npass 2\n\n")
    await advise(PlainDialogs(Settings(), lines))
    assert main(["advise", CARDS, "--bids", "pass 2"]) == 0
    printed = capsys.readouterr().out
    assert "Best trump: spades." in printed and "\nbid 4: " in printed
    assert "you gave 2" in lines.text and lines.text.endswith(printed)


def test_the_trump_is_that_of_the_bid_whose_chance_is_given(capsys):
    """With this hand and score, the network names a different suit after 9, 10 and the moon."""
    words = "AS TS 2S AH QH 9H 8C 7C TD 2D --rules call-partner --bids 7 8 --score -8 12 4 4 0"
    assert main(["advise", *words.split()]) == 0
    assert "A bid of 9 in hearts is made" in " ".join(capsys.readouterr().out.split())
