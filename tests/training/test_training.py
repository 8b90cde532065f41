import numpy as np
import pytest
from msgspec.structs import replace

from pitchnet.bots.brain_choice import brain_name
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.inputs.context import NetworkInput
from pitchnet.bots.neural.inputs.observe import observe
from pitchnet.bots.neural.network import add_traits, set_bits, traits_of, unpack
from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.stakes import outcome, payoffs, smooth_payoffs, winning_chances
from pitchnet.rules import PRESETS
from pitchnet_client.bots.brains import load_brain
from training.__main__ import train
from training.imitation import watch_easy
from training.kernel import CompiledNetwork, load_kernel
from training.learner import Course, Learner
from training.recipes import RECIPES, Recipe, Stage
from training.selfplay import Mix, random_hands, self_play

FAMILY = PRESETS["family"]


def test_every_brain_has_a_recipe():
    assert set(RECIPES) == {brain_name(rules) for rules in PRESETS.values()}


def rounded_as_the_kernel_rounds(network, question):
    """Each legal option's value, with every product rounded to 10 bits after the point."""
    inputs = set_bits(np.bitwise_or.reduce(question.words, axis=1))
    flow = unpack(question.words, inputs).astype(np.int32) << 11
    for layer in network.layers[0][np.append(inputs, -1)], *network.layers[1:]:
        weights = np.rint(layer * (1 << 14)).astype(np.int32)
        flow = np.pad(flow, ((0, 0), (0, 1)), constant_values=1 << 11)
        sums = np.array([(row[:, None] * weights + (1 << 14) >> 15).sum(axis=0) for row in flow])
        flow = 2 * sums.clip(0, 0x3FFF).astype(np.int32)
    rows, options = question.legal()
    return add_traits(sums / 1024, rows, options, traits_of(question.traits, rows, options))


def test_the_compiled_network_rates_and_chooses_as_numpy_does():
    if load_kernel() is None:
        pytest.skip("The kernel needs a C compiler and a processor with AVX2.")
    hands = random_hands(FAMILY, 100, np.random.default_rng(1), 0.5)
    while hands.phase != "over":
        question = observe(hands)
        for style in load_brain("four-point").styles:
            network = style.network(hands)
            values, compiled = network.values(question), CompiledNetwork(network.layers)
            chosen = compiled.best(question)
            rated, legal = compiled.values(question), np.isfinite(values)
            assert (np.isfinite(rated) == legal).all()
            assert (
                rated[question.legal()] == rounded_as_the_kernel_rounds(network, question)
            ).all()
            assert abs(rated[legal] - values[legal]).mean() < 0.02
            assert (values.max(axis=1) - values[np.arange(len(hands)), chosen] < 0.05).all()
        hands = hands.after(question.move(chosen))


def test_one_hand_is_rated_as_it_is_among_many():
    brain, hands = load_brain("four-point"), random_hands(FAMILY, 5, np.random.default_rng(1), 0.5)
    while hands.phase != "over":
        network = brain.sharp.network(hands)
        alone = network.values(observe(hands.select(np.array([3]))))[0]
        assert np.allclose(alone, network.values(observe(hands))[3], atol=1e-4)
        hands = hands.after(brain.moves(hands))


@pytest.mark.parametrize(("auction", "reuse"), [(True, 120), (False, 30)])
def test_a_learner_fits_its_lessons(auction, reuse):
    rng = np.random.default_rng(1)
    learner = Learner(Course((64,), 32, reuse, memory=1000, pace=0.005, decay=0), auction, rng)
    for lessons in self_play(load_brain("four-point"), FAMILY, 24, Mix(0.5, 0.5), rng):
        if lessons.auction == auction:
            learner.remember(lessons)
    before = learner.error()
    learner.study(1)
    assert learner.error() < before / 2


def test_training_writes_a_brain_that_plays_and_a_seed_repeats_it_even_in_two_runs(
    tmp_path, monkeypatch
):
    course = Course((64,), batch=64, reuse=2, memory=1000, pace=0.005, decay=0.1)
    stages = [Stage(style, 1, 6, course, course) for style in ("casual", "sharp")]
    stages += [Stage(style, 1, 6, course, course, Mix(folk=0.5)) for style in ("sharp", "casual")]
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
    for seen in watch_easy(rules, 25, np.random.default_rng(1)):
        if len(seen.tried):
            network = casual.auction if seen.auction else casual.play
            chosen = network.best(NetworkInput(seen.words, seen.tried, seen.traits, None))
            agreed += seen.values[np.arange(len(chosen)), chosen].tolist()
    assert np.mean(agreed) > 0.75


def test_only_casual_seats_play_in_the_casual_style():
    brain, hands = load_brain("four-point"), random_hands(FAMILY, 200, np.random.default_rng(1))
    sharp, casual = brain.moves(hands), Brain(brain.casual, brain.casual).moves(hands)
    assert (sharp != casual).any()
    assert (brain.moves(replace(hands, casual=np.full(200, 0b0001))) == casual).all()
    assert (brain.moves(replace(hands, casual=np.full(200, 0b1110))) == sharp).all()


def test_a_close_game_is_shared_only_while_nobody_could_count_it():
    start = random_hands(FAMILY, 400, np.random.default_rng(1))
    ended = load_brain("four-point").play_out(start)
    lead = abs(np.subtract(*bits.pips(ended.taken)))
    blur = abs(smooth_payoffs(ended, start) - payoffs(ended))[0]
    # Game is worth only one point in a hand whose bid is set either way.
    share = blur / abs(payoffs(ended, 0) - payoffs(ended, 1))[0]
    assert np.allclose(share[lead == 1], 0.4225, atol=1e-4) and blur[lead > 20].max() < 0.05
    last_two_tricks = replace(ended, phase="play", step=16)
    assert (smooth_payoffs(ended, last_two_tricks) == payoffs(ended)).all()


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
