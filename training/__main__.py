"""Train the bots' networks by self-play, on one core."""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.random import Generator

from pitchnet.bots.neural.arrays import Floats
from pitchnet.bots.neural.brain import Brain, layers_in
from pitchnet.rules import Rules
from training.examples import Examples
from training.imitation import imitate_easy, imitate_habits
from training.kernel import CompiledNetwork
from training.learner import Learner
from training.recipes import RECIPES, Stage
from training.selfplay import self_play

SHIPPED_WEIGHTS = Path(__file__).parent.parent / "client" / "pitchnet_client" / "bots" / "weights"
_ROUNDS_PER_REPORT = 50


def train(name: str, folder: Path, seed: int, share: float, skip: int = 0) -> None:
    """Train the brain with this name by its recipe, and save its weights in the folder.

    Only `share` of each stage's rounds are run. With `skip`, that many stages are left out, and the
    folder must hold the brain as it was after them.
    """
    recipe = RECIPES[name]
    arrays: dict[str, Any] = {}
    start = name if skip else recipe.start
    if start:
        with np.load(folder / f"{start}.npz") as saved:
            arrays.update(saved)
    arrays["mastered"] = np.frombuffer(msgspec.json.encode(recipe.mastered), np.uint8)
    for number, stage in list(enumerate(recipe.stages))[skip:]:
        rng = np.random.default_rng([seed, number])
        for progress in _run_stage(arrays, stage, recipe.draw_rules, share, rng):
            print(f"{name}: {progress}", file=sys.stderr)
            np.savez_compressed(folder / f"{name}.npz", **arrays)


def _run_stage(
    arrays: dict[str, Floats],
    stage: Stage,
    draw_rules: Callable[[Generator], Rules],
    share: float,
    rng: Generator,
) -> Iterator[str]:
    """Train one style, keeping its weights in `arrays` up to date. Yield reports of progress."""
    auction = Learner(stage.auction, True, rng, layers_in(arrays, f"{stage.style}-auction"))
    play = Learner(stage.play, False, rng, layers_in(arrays, f"{stage.style}-play"))
    start = dict(arrays)

    def store_weights(start_share: float = 0) -> None:
        for part, learner in ("auction", auction), ("play", play):
            for number, layer in enumerate(learner.weights()):
                name = f"{stage.style}-{part}{number}"
                arrays[name] = layer + start_share * (start[name] - layer) if start_share else layer

    store_weights()
    rounds = max(1, round(stage.rounds * share))
    for done in range(1, rounds + 1):
        for examples in _play_round(arrays, stage, draw_rules(rng), rng):
            learner = auction if examples.for_auction else play
            learner.add(examples)
        for learner in auction, play:
            learner.fit(1.01 - stage.rate_decay * done / rounds)
        store_weights(stage.start_share if done == rounds else 0)
        if done % _ROUNDS_PER_REPORT == 0 or done == rounds:
            yield (
                f"{stage.style}, round {done} of {rounds}, "
                f"{auction.example_count + play.example_count} decisions, "
                f"error {auction.error():.2f} and {play.error():.2f}, "
                f"{time.process_time():.0f} CPU s"
            )


def _play_round(
    arrays: dict[str, Floats], stage: Stage, rules: Rules, rng: Generator
) -> list[Examples]:
    """Play one round's deals with the weights as they stand, and return the examples."""
    if stage.style == "sharp":
        brain = Brain.from_arrays(arrays, CompiledNetwork)
        return self_play(brain, rules, stage.deals, stage.mix, rng)
    habit_deals = round(stage.deals * stage.mix.habits)
    examples = imitate_easy(rules, stage.deals - habit_deals, rng, timid_share=stage.mix.habits)
    if habit_deals:
        brain = Brain.from_arrays(arrays, CompiledNetwork)
        examples += imitate_habits(brain, rules, habit_deals, rng)
    return examples


def main() -> None:
    """Run `python -m training`."""
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--only", choices=RECIPES, action="append", help="train this brain alone")
    parser.add_argument(
        "--out", type=Path, default=SHIPPED_WEIGHTS, help="the folder for the weights"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--share", type=float, default=1, help="run this share of the rounds")
    parser.add_argument("--skip", type=int, default=0, help="go on after this many stages")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for name in args.only or RECIPES:
        train(name, args.out, args.seed, args.share, args.skip)


if __name__ == "__main__":
    main()
