"""The sentences that describe a hand's actions and its result."""

import random

import pytest

from pitchnet.wording.narration import Narrator
from tests.support.hands import after, dealt, scored
from tests.support.rules import random_hand, random_rules

NAMES = ("Ann", "Ben", "Cleo", "Dev")


def narrator(state, reader=None):
    return Narrator(state.hand.rules, NAMES, reader)


def test_a_hand_is_told_to_its_reader():
    state = after(dealt("classic", "JS", "2D", "2S", "AS"), "bid 2, pass, pass, bid 2, AS JS 2D 2S")
    told = narrator(state, reader=2)
    assert told.all_steps(state.hand) == [
        "Ann bid 2.",
        "Ben passed.",
        "You passed.",
        "Dev stole the bid at 2.",
        "Dev won the bidding with 2.",
        "Dev led A♠, so spades are trump.",
        "Ann played J♠.",
        "Ben played 2♦.",
        "You played 2♠.",
        "Dev took the trick with A♠.",
    ]
    assert told.all_steps(state.hand, 7) == ["You played 2♠.", "Dev took the trick with A♠."]
    assert told.result(scored(state, (0, 17))) == [
        "High to Ben and Dev: Dev took A♠, the highest trump played.",
        "Low to Ben and Dev: Dev took 2♠ from you, the lowest trump played.",
        "Jack to Ben and Dev: Dev took J♠ from Ann.",
        "Game to Ben and Dev: 5 pips against 0.",
        "Ben and Dev bid 2 and took 4: made, scoring 4.",
        "Score: you and Ann 0; Ben and Dev 21.",
        "Ben and Dev won the game.",
    ]


def test_points_that_go_to_nobody_or_to_their_holder_say_why():
    state = after(dealt("smear", "9S", "2S", "2D", "3D"), "bid 3, pass, pass, pass, 9S 2S 2D 3D")
    assert narrator(state).result(scored(state))[1:-1] == [
        "Low to Ben and Dev: Ben held 2♠, the lowest trump played.",
        "Jack to nobody: J♠ was not played.",
        "Game to nobody: a tie at 0 pips.",
        "Off-jack to nobody: J♣ was not played.",
        "Ann and Cleo bid 3 and took 1: set, losing 3.",
    ]


@pytest.mark.parametrize(
    ("bid", "lead", "scores", "verdict"),
    [
        ("moon", "JS", (0, 0), "bid the moon and took 4, every point, which wins the game."),
        ("moon", "JS", (-1, 0), "every point, which brings the score up to zero."),
        ("moon", "AS", (0, 0), "bid the moon and took 3 of 4, which loses the game."),
        ("5", "JS", (0, 0), "bid 5 (smudge) and took 4 and every trick: made, scoring 5."),
        ("5", "AS", (0, 0), "and took 3: set, losing 5. Every other side adds 5."),
    ],
)
def test_the_verdict_on_a_top_bid(bid, lead, scores, verdict):
    state = dealt("classic", lead, "2D", "3D", "4D", moon=bid == "moon", smudge=bid != "moon")
    state = after(state, f"bid {bid}, pass, pass, pass, {lead} 2D 3D 4D")
    assert narrator(state).verdict(scored(state, scores)).endswith(verdict)


def test_a_public_hand_tells_only_how_many_were_discarded():
    state = after(dealt("draw", "AS 2D 3D"), "bid 2, pass, pass, pass, trump S, discard 2D 3D")
    assert narrator(state).all_steps(state.hand, 5) == ["Ann discarded 2 cards and drew 2."]


CALLED = {"partner": "called", "teams": False, "trump": "named"}


def test_a_kitty_and_a_called_partner_are_told():
    state = dealt("family", "2S", "2D", "JS", "3D", stock="4D", kitty=1, **CALLED)
    state = after(state, "bid 2, pass, pass, pass, trump S, call JS, discard 4D, 2S 2D JS 3D")
    assert narrator(state, reader=2).all_steps(state.hand, 3)[2:-2] == [
        "Ann took the kitty, 1 card.",
        "Ann named spades as trump.",
        "Ann called J♠: whoever holds it is the partner.",
        "Ann discarded 1 card.",
        "Ann led 2♠.",
        "Ben played 2♦.",
        "You played J♠.",
        "You and Ann are partners, through J♠.",
    ]
    assert narrator(state).result(scored(state))[3:] == [
        "Game to Ann and Cleo: 1 pip against 0.",
        "Ann and Cleo bid 2 and took 4: made, scoring 4.",
        "Score: Ann 4; Ben 0; Cleo 4; Dev 0.",
    ]


@pytest.mark.parametrize(
    ("card", "told"),
    [
        ("2S", "You held the called 2♠, so you play alone."),
        ("AS", "Nobody held the called A♠, so you play alone."),
    ],
)
def test_a_pitcher_with_no_partner_is_told_so(card, told):
    state = dealt("family", "2S", "2D", "JS", "3D", **CALLED)
    state = after(state, f"bid 2, pass, pass, pass, trump S, call {card}, 2S 2D JS 3D")
    assert narrator(state, reader=0).all_steps(state.hand).count(told) == 1


@pytest.mark.parametrize(
    ("script", "options", "verdict"),
    [
        ("bid 2, misdeal", {"misdeal": True}, "Ben claimed a misdeal, so the hand is thrown in."),
        ("bid 2", {"pitcher_scores": "bid"}, "bid 2 and took 4: made, scoring 2."),
        ("bid moon", {"moon": True, "moon_worth": 42}, "the moon and took 4: made, scoring 42."),
    ],
)
def test_the_verdict_under_house_rules(script, options, verdict):
    rest = "" if "misdeal" in script else ", pass, pass, pass, JS 4D 5D 6D"
    state = after(dealt("family", "JS", "4D", "5D", "6D", **options), script + rest)
    assert narrator(state).verdict(scored(state)).endswith(verdict)


@pytest.mark.parametrize(
    ("scores", "why"),
    [
        ((8, 0, 8, 0), "Both reached 12, and the pitcher goes out before the partner."),
        ((8, 0, 11, 0), "Both reached 12, and the pitcher goes out before the partner."),
        ((0, 12, 8, 0), "the pitcher's partner goes out before a defender."),
        ((9, 0, 8, 0), "made, scoring 4."),
    ],
)
def test_a_winner_who_is_not_ahead_of_a_called_partner_is_explained(scores, why):
    state = dealt("family", "2S", "2D", "JS", "3D", **CALLED)
    state = after(state, "bid 2, pass, pass, pass, trump S, call JS, 2S 2D JS 3D")
    assert narrator(state).verdict(scored(state, scores)).endswith(why)


@pytest.mark.parametrize(
    ("second", "told"),
    [
        ("9D", "Low to nobody: a joker is never Low."),
        ("9S", "Low to Ben and Dev: Ben took 9♠, the lowest trump but for jokers."),
    ],
)
def test_low_is_explained_where_the_jokers_rank_lowest(second, told):
    state = dealt("six-point", "HJ", second, "4D", "5D", jokers="lowest", low="taken")
    state = after(state, f"bid 2, pass, pass, pass, trump S, HJ {second} 4D 5D")
    assert told in narrator(state).result(scored(state))


def test_bidders_who_win_from_behind_are_explained():
    state = after(dealt("family", "JS", "4D", "5D", "6D"), "bid 2, pass, pass, pass, JS 4D 5D 6D")
    assert narrator(state).verdict(scored(state, (8, 13))).endswith("the bidders go out first.")


def test_any_hand_under_any_rules_can_be_told():
    rng = random.Random(2)
    for _ in range(100):
        rules = random_rules(rng)
        end = random_hand(rules, 0, rng)[1][-1]
        told, result = Narrator(rules, reader=1), scored(end)
        steps, summary = told.all_steps(end.hand), told.result(result)
        assert sum("took the trick" in line for line in steps) == len(end.hand.tricks)
        assert all(line[0].isupper() and line.endswith(".") for line in steps + summary)
        if end.hand.auction.bidder is not None:
            for line, award in zip(summary, result.awards.values(), strict=False):
                assert ("to nobody:" in line) == (award.side is None)
