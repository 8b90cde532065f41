"""Measures how often `normal` bots bid a moon or a smudge at no score, and how often they
make it.
"""

import random
from collections.abc import Iterator

from benchmarks.figure import Figure
from pitchnet.engine import Game
from pitchnet.rules import PRESETS
from pitchnet_client.bots import make_bot
from pitchnet_client.bots.arena import play_hand


def _count_top_bids(preset: str, hands: int) -> list[Figure]:
    rules = PRESETS[preset]
    bots = [make_bot("normal", 1)] * rules.players
    bid = 0
    made = 0
    for number in range(hands):
        game = Game.start(rules, number % rules.players)
        hand = play_hand(game, bots, random.Random(f"m {number}"))
        if (hand.auction.high or 0) > rules.total_points:
            bid += 1
            if game.after(hand).results[-1].made:
                made += 1
    top_bids = "moons" if rules.moon else "smudges"
    return [
        Figure(f"{top_bids} bid in {preset}", bid, "hands", "out of", hands),
        Figure(f"{top_bids} made in {preset}", made, "hands", "out of", bid),
    ]


def measure(quick: bool) -> Iterator[Figure]:
    """Yield the top bids that are bid, and those that are made, in each preset that has one."""
    for name, rules in PRESETS.items():
        if rules.moon or rules.smudge:
            yield from _count_top_bids(name, 10 if quick else 600)
