"""Reading, replaying and writing sheets, and how a faulty sheet is refused."""

import copy
import json
import random

import pytest

from pitchnet.engine import Game
from pitchnet.sheet import (
    Replay,
    Sheet,
    SheetError,
    positions,
    read_sheet,
    replay_file,
    write_sheet,
)
from tests.support.hands import CASES
from tests.support.rules import random_hand, random_rules

LESSON = CASES[0]["sheet"]
HAND = LESSON["hands"][0]
SEATS = HAND["cards"]
DRAW = {"preset": "draw"}
TO_THE_DRAW = ["bid 2", "pass", "pass", "pass", "trump S"]


def result(sheet):
    try:
        return replay_file(json.dumps(sheet).encode()).result()
    except SheetError as error:
        return error.result()


def with_hand(**changes):
    return {"hands": [HAND | changes]}


def test_a_sheet_as_people_type_it_gives_the_same_result():
    typed = {
        "Rules": " FAMILY ",
        "DEALER": "0",
        "scores": [0.0, " 0"],
        "about": "ignored",
        "hands": [
            {
                "Cards": [
                    "  5s 2s,3d\t4c 6h 8h ",
                    "A♠ 10♠ K♦ 9♣ 3♥ 2♣",
                    ["js", "7d", "4h", "9h", "3c", "8c"],
                    "１０Ｃ 5D 6C 7C 2H 5H",
                ],
                "stock": None,
                "actions": [
                    f" {action.title().replace('T', '10')}. " for action in HAND["actions"]
                ],
            }
        ],
    }
    for encoding in ("utf-8-sig", "utf-16"):
        text = json.dumps(typed, ensure_ascii=False, indent=1).replace("\n", "\r\n")
        assert replay_file(text.encode(encoding)).result() == CASES[0]["result"]


def test_a_sheet_without_hands_has_no_winner_and_no_turn():
    expected = {"hands": [], "scores": [30, -2], "winner": None, "next": None}
    assert result(LESSON | {"hands": [], "scores": [30, -2]}) == expected


def test_the_hands_played_before_are_read_and_written_back():
    sheet = read_sheet(json.dumps(LESSON | {"rules": {"hands": 4}, "Played": "3"}).encode())
    assert Replay(sheet).result()["winner"] is not None
    assert read_sheet(write_sheet(sheet).encode()).hands_played == 3


def test_a_date_under_played_is_still_ignored_without_fixed_hands():
    assert result(LESSON | {"played": "last Friday"}) == CASES[0]["result"]


def test_a_stock_is_needed_only_as_far_as_it_is_drawn():
    actions = [*TO_THE_DRAW, "discard", "discard 4H"]
    found = result(LESSON | {"rules": DRAW} | with_hand(stock="KS", actions=actions))
    assert found["next"] == {"seat": 3, "legal": ["discard"]}


FAULTS = [
    ({"sheet": 2, "rules": 5, "hand": []}, None, None, "newer pitchnet"),
    ({"sheet": True}, None, None, "sheet must be 1, not true"),
    ({"rules": {"preset": "family", "targt": 3}}, None, None, "Did you mean target?"),
    ({"rules": {"players": 5}}, None, None, "teams need 4 or 6"),
    ({"rules": ["family"]}, None, None, "rules must be an object"),
    ({"dealer": 4}, None, None, "dealer must be a seat from 0 to 3, not 4"),
    ({"dealer": -1}, None, None, "not -1"),
    ({"dealer": False}, None, None, "not false"),
    ({"dealer": None}, None, None, "it is missing"),
    ({"Dealer": 1}, None, None, "given twice"),
    ({"scores": [0, 0, 0, 0]}, None, None, "list of 2 numbers"),
    ({"scores": []}, None, None, "list of 2 numbers"),
    ({"scores": [0, True]}, None, None, "scores[1] must be a whole number"),
    ({"scores": [0.5, 0]}, None, None, "scores[0] must be a whole number"),
    ({"score": [3, 4]}, None, None, "Did you mean scores?"),
    ({"rules": {"hands": 4}, "playd": 3}, None, None, "Did you mean played?"),
    ({"rules": {"hands": 4}, "played": -1}, None, None, "played must be a number of hands"),
    ({"rules": {"hands": 4}, "played": "two"}, None, None, "0 or more, not 'two'"),
    ({"rules": "kitty"} | with_hand(stock="KS", actions=TO_THE_DRAW[:4]), 0, None, "needs 2 more"),
    (with_hand(actions=["misdeal"]), 0, 0, "These rules have no misdeal"),
    (with_hand(actions=["call AS"]), 0, 0, "time to bid"),
    ({"hands": HAND}, None, None, "hands must be a list"),
    ({"hands": None}, None, None, "hands must be a list, but it is missing"),
    ({"hands": ["AS"]}, 0, None, "A hand is an object"),
    (with_hand(cards=None), 0, None, "cards must be a list"),
    (with_hand(cards=SEATS[:3]), 0, None, "4 seats, not 3"),
    (with_hand(cards=["5S", *SEATS[1:]]), 0, None, "Seat 0 must be dealt 6 cards, not 1"),
    (with_hand(cards=[SEATS[0]] * 4), 0, None, "5S is dealt twice: to seat 0 and to seat 1"),
    (with_hand(cards=[*SEATS[:3], "1X"]), 0, None, "cards[3]: '1X' is not a card"),
    (with_hand(cards=[*SEATS[:3], "? ? ? ? ? ?"]), 0, None, "not a card"),
    (with_hand(cards=[*SEATS[:3], 7]), 0, None, "must be text"),
    (with_hand(cards=["AS " * 100_000] * 4), 0, None, "longer than 1000 characters"),
    (with_hand(stock="AS"), 0, None, "AS is dealt twice: to seat 1 and to the stock"),
    (with_hand(stock="HJ"), 0, None, "HJ, in the stock, is not in the deck"),
    ({"rules": {"preset": "five-point"}}, 0, None, "5S, in seat 0, is not in the deck"),
    (with_hand(actions="pass"), 0, None, "actions must be a list"),
    (with_hand(actions=["pass", 3]), 0, 1, "must be text"),
    (with_hand(actions=["pass", "double"]), 0, 1, "'double' is not an action"),
    (with_hand(actions=["bid 9", "double"]), 0, 0, "Seat 1 cannot bid 9"),
    (with_hand(actions=["discard AS"]), 0, 0, "time to bid"),
    (with_hand(actions=[*HAND["actions"], "pass"]), 0, 28, "after the end of the hand"),
    ({"hands": [HAND | {"actions": ["bid 1"]}, {"cards": []}]}, 0, 0, "bid 2, 3 or 4"),
    ({"hands": [HAND | {"actions": ["pass"]}, HAND]}, 1, None, "is not finished"),
    ({"hands": [HAND, {"cards": []}]}, 1, None, "4 seats, not 0"),
    ({"hands": [HAND, None], "scores": [0, 9]}, 1, None, "The game is over: side 1 has won"),
    ({"rules": DRAW} | with_hand(actions=[*TO_THE_DRAW, "discard 2C"]), 0, None, "The stock is"),
    ({"rules": DRAW} | with_hand(actions=[*TO_THE_DRAW, "discard 2S"]), 0, 5, "do not hold 2♠"),
]


@pytest.mark.parametrize(("change", "hand", "action", "message"), FAULTS, ids=range(len(FAULTS)))
def test_a_fault_is_named_and_placed(change, hand, action, message):
    error = result(LESSON | change)["error"]
    assert (error["hand"], error["action"]) == (hand, action)
    assert message in error["message"]


def test_any_part_of_a_sheet_may_be_any_value_without_a_crash():
    rng = random.Random(0)
    oddities = [None, True, -1, 1e308, 10**30, "", "AS", "\ud800", [], [[]], {}, {"": None}]
    refused = 0
    for _ in range(500):
        parent = sheet = copy.deepcopy(rng.choice(CASES[:24])["sheet"])
        while True:
            key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
            if not (parent[key] and isinstance(parent[key], dict | list)) or rng.random() < 0.2:
                break
            parent = parent[key]
        parent[key] = rng.choice(oddities)
        refused += "error" in result(sheet)
    assert refused > 400


def test_a_written_sheet_reads_back_and_steps_through_the_same_game():
    rng = random.Random(1)
    for _ in range(40):
        rules = random_rules(rng)
        game, hands, states = Game.start(rules, 1, (-1,) * rules.sides), [], []
        while len(hands) < 3 and game.winner is None:
            transcript, seen = random_hand(rules, game.dealer, rng)
            game, hands, states = game.after(seen[-1].hand), [*hands, transcript], states + seen
        sheet = Sheet(rules, 1, (-1,) * rules.sides, tuple(hands), tuple("ABCDEF"[: rules.players]))
        assert read_sheet(write_sheet(sheet).encode()) == sheet
        assert Replay(sheet).result()["scores"] == list(game.scores)
        steps = positions(sheet)
        assert [position.open for position in steps] == states
        ends = [position for position in steps if position.result]
        assert tuple(position.result for position in ends) == game.results
        assert [position.game.dealer for position in ends] == [hand.dealer for hand in hands]


def test_names_are_cleaned_and_never_spoil_a_sheet():
    def names(typed):
        return read_sheet(json.dumps(LESSON | {"names": typed}).encode()).names

    assert names(["A\x1b", "B\nC", "", "D"]) == ("A", "B C", "Player", "D")
    assert names(["A"]) == names([1, 2, 3, 4]) == ()
