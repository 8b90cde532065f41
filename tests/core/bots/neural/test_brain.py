"""A brain rates a hand alike alone and in a batch, and plays each seat in its own style."""

import numpy as np
from msgspec.structs import replace

from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.inputs.observe import observe
from pitchnet.rules import PRESETS
from pitchnet_client.bots.brains import load_brain
from training.batches import random_hands

FAMILY = PRESETS["family"]


def test_one_hand_is_rated_as_it_is_among_many():
    brain, hands = load_brain("four-point"), random_hands(FAMILY, 5, np.random.default_rng(1), 0.5)
    while hands.phase != "over":
        network = brain.sharp.network_for(hands)
        alone = network.values(observe(hands.select(np.array([3]))))[0]
        assert np.allclose(alone, network.values(observe(hands))[3], atol=1e-4)
        hands = hands.after(brain.moves(hands))


def test_only_casual_seats_play_in_the_casual_style():
    brain, hands = load_brain("four-point"), random_hands(FAMILY, 200, np.random.default_rng(1))
    sharp, casual = brain.moves(hands), Brain(brain.casual, brain.casual).moves(hands)
    assert (sharp != casual).any()
    assert (brain.moves(replace(hands, casual=np.full(200, 0b0001))) == casual).all()
    assert (brain.moves(replace(hands, casual=np.full(200, 0b1110))) == sharp).all()
