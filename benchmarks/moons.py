"""How often `normal` bots bid a moon or a smudge at no score, and how often they make it."""

import random

from benchmarks.figure import Figure
from pitchnet.engine import Game
from pitchnet.rules import PRESETS
from pitchnet_client.bots import make_bot
from pitchnet_client.bots.arena import play_hand


def top_bids(preset: str, hands: int) -> Figure:
    rules = PRESETS[preset]
    bots = [make_bot("normal", 1)] * rules.players
    made = []
    for number in range(hands):
        game = Game.start(rules, number % rules.players)
        hand = play_hand(game, bots, random.Random(f"m {number}"))
        if (hand.auction.high or 0) > rules.total_points:
            made.append(game.after(hand).results[-1].made)
    what = f"{'moons' if rules.moon else 'smudges'} in {preset}, of which {sum(made)} were made"
    met = len(made) < 0.08 * hands and 4 * sum(made) >= 3 * len(made)
    return Figure(what, len(made), "hands", "out of", hands, "under 8%, and 3 in 4 made", met)


def measure(quick: bool) -> list[Figure]:
    presets = [name for name, rules in PRESETS.items() if rules.moon or rules.smudge]
    return [top_bids(preset, 10 if quick else 600) for preset in presets]
