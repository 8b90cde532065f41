"""The players with habits that the networks train against, and the tells in played cards."""

import numpy as np
import pytest
from msgspec.structs import replace

from pitchnet.bots.neural.simulator import bits, tells
from pitchnet.bots.neural.simulator.convert import to_action, to_batch
from pitchnet.rules import PRESETS
from pitchnet_client.bots.brains import load_brain
from tests.support.bots import holding
from training.batches import random_hands
from training.habits import Habit, HabitBrain, habit_cards, random_habits

PITCHED = "bid 2, pass, pass, pass"


@pytest.mark.parametrize("preset", ["family", "cutthroat", "free-lead", "kitty"])
def test_every_mix_of_habits_plays_one_legal_card(preset):
    rng, brain = np.random.default_rng(1), load_brain("four-point")
    hands = replace(random_hands(PRESETS[preset], 300, rng), casual=15 | random_habits(300, 1, rng))
    while hands.phase != "over":
        moves = HabitBrain(brain.sharp, brain.casual).moves(hands)
        if hands.phase == "play":
            assert (moves == habit_cards(hands)).all()
            assert (bits.count(moves & hands.playable()) == 1).all()
        hands = hands.after(moves)


@pytest.mark.parametrize(
    ("cards", "played", "habit", "without", "with_it"),
    [
        ("JS 8S 7C 9H 8H 3C", "AS 4S", Habit.GIVES_PRIZES, "8S", "JS"),
        ("2S 8S 7C 9H 8H 3C", "AS", Habit.GUARDS_LOW, "2S", "8S"),
        ("AH 4D 7C 9H 8H", "AS 2S 3S 4S", Habit.CASHES_TOPS, "4D", "AH"),
        ("8S 2C 7C 9H 8H", "AS 2S 3S 4S 5C", Habit.DUCKS, "7C", "2C"),
        ("8S 4D 7C 9H 8H", "AS 2S 3S 4S KC", Habit.TRUMPS_FOR_AN_HONOUR, "7C", "8S"),
    ],
)
def test_a_habit_changes_the_card(cards, played, habit, without, with_it):
    hands = to_batch(holding(cards, PITCHED + "".join(f", play {c}" for c in played.split())))
    for habits, card in (0, without), (1 << habit, with_it):
        move = habit_cards(replace(hands, casual=np.array([habits])))
        assert str(to_action(hands, int(move[0]))) == f"play {card}"


def test_a_card_is_remembered_with_the_moment_at_which_it_was_played():
    played = "AS 2S 3S 4S 5C AC KC TC"
    view = holding("8S 4D 9H 8H", PITCHED + "".join(f", play {c}" for c in played.split()))
    small, honour, ten, trump = range(4)
    assert [
        {divmod(bit, 4) for bit in bits.bits_of(int(shown) >> bits.FIRST_TRUMP)}
        for shown in to_batch(view).tells[:, 0]
    ] == [
        {(tells.LED, small)},
        {(tells.LOST, trump)},
        {(tells.GIVEN, trump), (tells.LOST, honour)},
        {(tells.LOST, trump), (tells.GIVEN, ten)},
    ]
