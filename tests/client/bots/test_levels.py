"""Every level plays legally, sees no hidden card, and loads its weights only when needed."""

import random
import subprocess
import sys
from importlib import resources

import numpy as np
import pytest
from msgspec.structs import replace

from pitchnet.actions import Pass
from pitchnet.bots.brain_choice import brain_name
from pitchnet.bots.neural.simulator.payoffs import payoffs
from pitchnet.rules import PRESETS, Rules
from pitchnet_client.bots import LEVELS, BotError, brains, check_level, make_bot
from pitchnet_client.bots.arena import Mean, duplicate_deal
from tests.support.bots import holding, views_on_turn
from tests.support.rules import random_hand, random_rules
from training.batches import random_hands

ODD_RULES = [
    Rules(players=2, teams=False, deal=26),
    Rules(players=2, teams=False, ranks="A", deal=2, points=("game",), min_bid=1),
    *(random_rules(random.Random(seed)) for seed in range(8)),
]


@pytest.mark.parametrize("rules", [*PRESETS.values(), *ODD_RULES])
def test_network_and_search_act_legally_however_the_others_play(rules):
    rng, player = random.Random(1), brains.player_for(rules, 1)
    scores = tuple(rng.randint(-5, rules.target - 1) for _ in range(rules.sides))
    views = [v for v in views_on_turn(random_hand(rules, 1, rng)[1], scores) if not v.forced]
    for view in views if player.brain.has_mastered(rules) else views[:1]:
        view.check(player.normal(view))
    for view in {view.hand.phase: view for view in rng.sample(views, len(views))}.values():
        view.check(player.expert(view, turns=300))


def with_hidden_cards_swapped(hands):
    """Each other seat takes the cards, the discards and the style of the next."""
    seats, turn = np.arange(hands.rules.players)[:, None], hands.turn
    following = (seats + 1 + ((seats + 1 - turn) % len(seats) == 0)) % len(seats)
    source = np.where(seats == turn, seats, following)
    held, thrown = (np.take_along_axis(pile, source, 0) for pile in (hands.held, hands.discarded))
    casual = hands.casual ^ (1 << len(seats)) - 1 ^ 1 << turn
    return replace(hands, held=held, discarded=thrown, stock=hands.stock[:, ::-1], casual=casual)


def moves_that_change_with_hidden_cards(choose, rules):
    hands, changed = random_hands(rules, 60, np.random.default_rng(1), 0.5), 0
    while hands.phase != "over":
        moves = choose(hands)
        changed += (moves != choose(with_hidden_cards_swapped(hands))).sum()
        hands = hands.after(moves)
    return changed


@pytest.mark.parametrize("preset", PRESETS)
def test_no_seat_in_a_rollout_looks_at_the_hidden_cards(preset):
    # A view holds no hidden card. Only in a rollout do all the hands lie side by side.
    rules = PRESETS[preset]
    assert not moves_that_change_with_hidden_cards(brains.player_for(rules, 1).brain.moves, rules)


def test_a_seat_that_did_look_would_be_caught():
    brain = brains.load_brain("four-point")

    def peeking(hands):
        neighbours = np.roll(hands.held, -1, axis=0)
        return brain.moves(replace(hands, held=neighbours) if hands.phase == "bid" else hands)

    assert moves_that_change_with_hidden_cards(peeking, PRESETS["family"])


@pytest.mark.parametrize("level", LEVELS)
def test_a_choice_does_not_depend_on_the_order_of_the_cards_held(level):
    for view in views_on_turn(random_hand(PRESETS["family"], 0, random.Random(4))[1], (0, 0))[
        :16:5
    ]:
        reordered = replace(view, cards=view.cards[::-1])
        assert make_bot(level, 7).choose(view) == make_bot(level, 7).choose(reordered)


@pytest.mark.parametrize("level", ["normal", "expert"])
class TestPlayingForTheGame:
    def test_it_outbids_opponents_who_would_go_out(self, level):
        bot, cards = make_bot(level, 1), "QS 9S 8D 4D 6H 7C"
        assert bot.choose(holding(cards, "pass, pass, bid 2", "classic", (0, 0))) == Pass()
        assert bot.choose(holding(cards, "pass, pass, bid 2", "classic", (20, 14))) != Pass()

    def test_the_dealer_steals(self, level):
        view = holding("AS KS 3S 8D 6H 7C", "pass, pass, bid 3", "classic")
        assert str(make_bot(level, 1).choose(view)) == "bid 3"

    def test_it_gives_its_partner_low_and_keeps_it_from_opponents(self, level):
        bot, cards, led = (
            make_bot(level, 1),
            "2S 8S 7C 9H 8H 3C",
            "bid 2, pass, pass, pass, play AS",
        )
        assert str(bot.choose(holding(cards, led))) == "play 8S"
        assert str(bot.choose(holding(cards, f"{led}, play 6S"))) == "play 2S"


def test_normal_beats_easy():
    bots = make_bot("normal", 1), make_bot("easy")
    assert Mean.of([duplicate_deal(PRESETS["family"], *bots, 1, n) for n in range(60)]).value > 0


@pytest.mark.parametrize("preset", ["ten-point", "nine-point"])
def test_a_brain_beats_the_four_point_one_at_its_own_game(preset):
    rules = PRESETS[preset]
    own, other = brains.load_brain(brain_name(rules)), brains.load_brain("four-point")
    deals, net = random_hands(rules, 300, np.random.default_rng(1)), 0
    for side in range(2):
        hands = deals
        while hands.phase != "over":
            hands = hands.after(
                np.where(hands.turn % 2 == side, own.moves(hands), other.moves(hands))
            )
        net += payoffs(hands)[side].mean() / 2
    assert net > 0.5


def test_every_brain_is_used_and_together_they_are_small():
    files = list((resources.files("pitchnet_client.bots") / "weights").iterdir())
    assert {f"{brain_name(rules)}.npz" for rules in PRESETS.values()} == {f.name for f in files}
    assert sum(len(file.read_bytes()) for file in files) <= 4_000_000


def test_damaged_weights_get_a_sentence(tmp_path, monkeypatch):
    (tmp_path / "weights").mkdir()
    (tmp_path / "weights" / "cut.npz").write_bytes(b"PK\x03\x04 and no more")
    monkeypatch.setattr(brains.resources, "files", lambda _: tmp_path)
    for name in "cut", "absent":
        with pytest.raises(BotError, match="missing or damaged"):
            brains.load_brain(name)


def test_levels_are_named_in_any_case():
    assert check_level(" Expert ") == "expert"
    with pytest.raises(BotError, match=r"'hard' is not a level\. Choose easy, normal, expert"):
        make_bot("hard")


def test_numpy_waits_until_a_network_thinks():
    code = "import sys, pitchnet_client.bots as b; b.make_bot('expert'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "pitchnet.bots.easy" in loaded.split() and "numpy" not in loaded.split()
