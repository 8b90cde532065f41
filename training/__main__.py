"""Train the bots' networks by self-play, on one core."""

import argparse
import sys
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pitchnet.bots.neural.bits import Floats
from pitchnet.bots.neural.network import Brain, set_bits
from pitchnet.bots.neural.observe import AUCTION_WORDS, PLAY_WORDS
from training.kernel import CompiledNetwork
from training.learner import Learner, fresh_layers
from training.selfplay import self_play
from training.tables import TABLES

SHIPPED = Path(__file__).parent.parent / "client" / "pitchnet_client" / "bots" / "weights"


@dataclass(frozen=True)
class Recipe:
    rounds: int
    deals: int
    """In each round, all under one set of rules."""
    rate: float
    start: str | None = None
    """The brain whose weights it starts from."""
    fade: float = 1
    """The share of the rate that is lost by the last round."""
    checkpoints: int = 1
    """How many of the last checkpoints are averaged."""


RECIPES = {
    "four-point": Recipe(rounds=650, deals=2048, rate=0.0015, fade=13 / 18, checkpoints=7),
    "general": Recipe(rounds=250, deals=512, rate=0.0012, start="four-point"),
    "ten-point": Recipe(rounds=100, deals=2048, rate=0.0012, start="four-point"),
}


def train(name: str, folder: Path, seed: int, share: float) -> None:
    recipe, rng = RECIPES[name], np.random.default_rng(seed)
    if recipe.start is None:
        layers = (
            fresh_layers(AUCTION_WORDS, (128, 128, 64), rng),
            fresh_layers(PLAY_WORDS, (256, 128, 64), rng),
        )
    else:
        with np.load(folder / f"{recipe.start}.npz") as arrays:
            start = Brain.from_arrays(arrays)
        layers = start.auction.layers, start.play.layers
    auction = Learner(layers[0], memory=400_000, batch=1024, reuse=3, cards=False)
    play = Learner(layers[1], memory=1_500_000, batch=2048, reuse=2, cards=True)
    rounds = max(1, round(recipe.rounds * share))
    recent: deque[dict[str, Floats]] = deque(maxlen=recipe.checkpoints)
    for done in range(1, rounds + 1):
        brain = Brain(CompiledNetwork(auction.average), CompiledNetwork(play.average))
        for lessons in self_play(brain, TABLES[name](rng), recipe.deals, rng):
            (auction if lessons.auction else play).remember(lessons)
        for learner in auction, play:
            learner.study(recipe.rate * (1.01 - recipe.fade * done / rounds), rng)
        if done % 25 == 0 or done == rounds:
            recent.append(checkpoint(auction=auction, play=play))
            save(folder / f"{name}.npz", recent)
            print(
                f"{name}: round {done} of {rounds}, {auction.lessons + play.lessons} decisions, "
                f"error {auction.error():.1f} and {play.error():.2f}, "
                f"{time.process_time():.0f} CPU s",
                file=sys.stderr,
            )


def checkpoint(**learners: Learner) -> dict[str, Floats]:
    arrays: dict[str, Floats] = {}
    for part, learner in learners.items():
        for index, layer in enumerate(learner.average):
            arrays[f"{part}{index}"] = layer.astype(np.float16)
        # An input that was never set has learnt nothing, and should say nothing.
        unseen = set_bits(~learner.seen)
        arrays[f"{part}0"][unseen] = 0
    return arrays


def save(path: Path, checkpoints: Sequence[dict[str, Floats]]) -> None:
    """Write the mean of these checkpoints."""
    arrays: dict[str, Any] = {
        name: np.mean([each[name] for each in checkpoints], 0, np.float32).astype(np.float16)
        for name in checkpoints[0]
    }
    np.savez_compressed(path, **arrays)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--only", choices=RECIPES, action="append", help="train this brain alone")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="the folder for the weights")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--share", type=float, default=1, help="run this share of the rounds")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for name in args.only or RECIPES:
        train(name, args.out, args.seed, args.share)


if __name__ == "__main__":
    main()
