"""The training loop, the learner, imitation and the C kernel."""

import numpy as np
import pytest

from pitchnet.bots.brain_choice import brain_name
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.inputs.network_input import NetworkInput
from pitchnet.bots.neural.inputs.observe import observe
from pitchnet.bots.neural.network import option_values, set_bits, trait_flags, unpack_features
from pitchnet.rules import PRESETS
from pitchnet_client.bots.brains import load_brain
from training.__main__ import train
from training.batches import random_hands
from training.imitation import imitate_easy
from training.kernel import CompiledNetwork, load_kernel
from training.learner import Hyperparameters, Learner
from training.recipes import RECIPES, Recipe, Stage
from training.selfplay import HandMix, self_play

FAMILY = PRESETS["family"]


def test_every_brain_has_a_recipe():
    assert set(RECIPES) == {brain_name(rules) for rules in PRESETS.values()}


def rounded_as_the_kernel_rounds(network, decision):
    """Each legal option's value, with every product rounded to 10 bits after the point."""
    inputs = set_bits(np.bitwise_or.reduce(decision.features, axis=1))
    flow = unpack_features(decision.features, inputs).astype(np.int32) << 11
    for layer in network.layers[0][np.append(inputs, -1)], *network.layers[1:]:
        weights = np.rint(layer * (1 << 14)).astype(np.int32)
        flow = np.pad(flow, ((0, 0), (0, 1)), constant_values=1 << 11)
        sums = np.array([(row[:, None] * weights + (1 << 14) >> 15).sum(axis=0) for row in flow])
        flow = 2 * sums.clip(0, 0x3FFF).astype(np.int32)
    rows, options = decision.legal()
    return option_values(sums / 1024, rows, options, trait_flags(decision.traits, rows, options))


def test_the_compiled_network_rates_and_chooses_as_numpy_does():
    if load_kernel() is None:
        pytest.skip("The kernel needs a C compiler and a processor with AVX2.")
    hands = random_hands(FAMILY, 100, np.random.default_rng(1), 0.5)
    while hands.phase != "over":
        decision = observe(hands)
        brain = load_brain("four-point")
        for style in brain.sharp, brain.casual:
            network = style.network_for(hands)
            values, compiled = network.values(decision), CompiledNetwork(network.layers)
            chosen = compiled.best_options(decision)
            rated, legal = compiled.values(decision), np.isfinite(values)
            assert (np.isfinite(rated) == legal).all()
            assert (
                rated[decision.legal()] == rounded_as_the_kernel_rounds(network, decision)
            ).all()
            assert abs(rated[legal] - values[legal]).mean() < 0.02
            assert (values.max(axis=1) - values[np.arange(len(hands)), chosen] < 0.05).all()
        hands = hands.after(decision.to_moves(chosen))


@pytest.mark.parametrize(("auction", "reuse"), [(True, 120), (False, 30)])
def test_a_learner_fits_its_examples(auction, reuse):
    rng = np.random.default_rng(1)
    learner = Learner(
        Hyperparameters((64,), 32, reuse, buffer_size=1000, learning_rate=0.005, weight_decay=0),
        auction,
        rng,
    )
    for examples in self_play(load_brain("four-point"), FAMILY, 24, HandMix(0.5, 0.5), rng):
        if examples.for_auction == auction:
            learner.add(examples)
    before = learner.error()
    learner.fit(1)
    assert learner.error() < before / 2


def test_training_writes_a_brain_that_plays_and_a_seed_repeats_it_even_in_two_runs(
    tmp_path, monkeypatch
):
    course = Hyperparameters(
        (64,), batch_size=64, reuse=2, buffer_size=1000, learning_rate=0.005, weight_decay=0.1
    )
    stages = [Stage(style, 1, 6, course, course) for style in ("casual", "sharp")]
    stages += [
        Stage(style, 1, 6, course, course, HandMix(habits=0.5)) for style in ("sharp", "casual")
    ]
    monkeypatch.setitem(RECIPES, "tiny", Recipe(lambda _: FAMILY, stages))

    def trained(seed, skip=0):
        train("tiny", tmp_path, seed, share=1, skip=skip)
        with np.load(tmp_path / "tiny.npz") as arrays:
            return Brain.from_arrays(arrays)

    first = trained(1)
    with monkeypatch.context() as shorter:
        shorter.setitem(RECIPES, "tiny", Recipe(lambda _: FAMILY, stages[:2]))
        trained(1)
    again = trained(1, skip=2)
    assert (first.sharp.play.layers[0] == again.sharp.play.layers[0]).all()
    assert not first.play_out(random_hands(FAMILY, 5, np.random.default_rng(1))).held.any()


@pytest.mark.parametrize("preset", ["family", "nine-point", "ten-point"])
def test_the_casual_style_mostly_does_what_easy_does(preset):
    rules, agreed = PRESETS[preset], []
    casual = load_brain(brain_name(rules)).casual
    for seen in imitate_easy(rules, 25, np.random.default_rng(1)):
        if len(seen.tried):
            network = casual.auction if seen.for_auction else casual.play
            chosen = network.best_options(
                NetworkInput(seen.features, seen.tried, seen.traits, None)
            )
            agreed += seen.values[np.arange(len(chosen)), chosen].tolist()
    assert np.mean(agreed) > 0.75
