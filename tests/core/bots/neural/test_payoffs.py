"""What a finished hand is worth, early and late in a game."""

import numpy as np
from msgspec.structs import replace

from pitchnet.bots.neural.simulator import bits
from pitchnet.bots.neural.simulator.payoffs import payoffs, smooth_payoffs, winning_chances
from pitchnet.bots.neural.simulator.scoring import score_hands
from pitchnet.rules import PRESETS
from pitchnet_client.bots.brains import load_brain
from training.batches import random_hands

FAMILY = PRESETS["family"]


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
    scores = score_hands(early).scores
    assert (payoffs(early)[0] == scores[0] - scores[1]).all()
    early.scores[:] = 11
    late, winner = payoffs(early)[0], score_hands(early).winner
    assert late[winner == 0].min() > 4 and late[winner == 1].max() < -4


def test_a_lead_counts_for_less_where_only_a_made_bid_wins():
    chances = [
        winning_chances(PRESETS[p], np.array([PRESETS[p].target - 1, PRESETS[p].target - 5]))[0]
        for p in ("family", "classic")
    ]
    assert chances[0] > chances[1] > 0.5
