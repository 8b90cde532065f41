import numpy as np
import pytest

from pitchnet.bots.neural.network import Brain, Network
from pitchnet.bots.neural.observe import AUCTION_WORDS, PLAY_WORDS, observe
from pitchnet.bots.neural.stakes import outcome, payoffs, winning_chances
from pitchnet.bots.schooling import BRAINS
from pitchnet.rules import PRESETS
from pitchnet_client.bots.brains import load_brain
from training.__main__ import RECIPES, checkpoint, save
from training.kernel import CompiledNetwork, load_kernel
from training.learner import Learner, fresh_layers
from training.selfplay import random_hands, self_play

FAMILY = PRESETS["family"]


def test_every_brain_has_a_recipe():
    assert set(RECIPES) == set(BRAINS)


def test_the_compiled_network_chooses_as_numpy_does():
    if load_kernel() is None:
        pytest.skip("The kernel needs a C compiler and a processor with AVX2.")
    brain, hands = (
        load_brain("four-point"),
        random_hands(FAMILY, 100, np.random.default_rng(1), 0.5),
    )
    while hands.phase != "over":
        question, network = observe(hands), brain.network(hands)
        values, chosen = network.values(question), CompiledNetwork(network.layers).best(question)
        assert (values.max(axis=1) - values[np.arange(len(hands)), chosen] < 0.05).all()
        hands = hands.after(question.move(chosen))


def test_a_learner_fits_its_lessons_and_is_saved(tmp_path):
    rng = np.random.default_rng(1)
    auction = Learner(fresh_layers(AUCTION_WORDS, (64,), rng), 1000, 32, 30, cards=False)
    play = Learner(fresh_layers(PLAY_WORDS, (64,), rng), 1000, 64, 20, cards=True)
    lessons = self_play(Brain(Network(auction.layers), Network(play.layers)), FAMILY, 24, rng)
    for lesson in lessons:
        (auction if lesson.auction else play).remember(lesson)
    for learner in auction, play:
        before = learner.error()
        learner.study(0.005, rng)
        assert learner.error() < before / 2
    save(tmp_path / "brain.npz", [checkpoint(auction=auction, play=play)])
    with np.load(tmp_path / "brain.npz") as arrays:
        assert Brain.from_arrays(arrays).play.layers[1] == pytest.approx(play.average[1], abs=1e-3)


def test_at_no_score_the_aim_is_net_points_and_near_the_end_the_game():
    rng, brain = np.random.default_rng(1), load_brain("four-point")
    early = brain.play_out(random_hands(FAMILY, 50, rng))
    scores = outcome(early).scores
    assert (payoffs(early)[0] == scores[0] - scores[1]).all()
    early.scores[:] = 11
    late, winner = payoffs(early)[0], outcome(early).winner
    assert late[winner == 0].min() > 4 and late[winner == 1].max() < -4


def test_a_lead_counts_for_less_where_only_a_made_bid_wins():
    chances = [
        winning_chances(PRESETS[p], np.array([PRESETS[p].target - 1, PRESETS[p].target - 5]))[0]
        for p in ("family", "classic")
    ]
    assert chances[0] > chances[1] > 0.5
