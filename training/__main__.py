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

from pitchnet.bots.neural.brain import Brain, layers_in
from pitchnet.bots.neural.simulator.bits import Floats
from pitchnet.rules import Rules
from training.imitation import watch_easy, watch_folk
from training.kernel import CompiledNetwork
from training.learner import Learner
from training.lessons import Lessons
from training.recipes import RECIPES, Stage
from training.selfplay import self_play

SHIPPED = Path(__file__).parent.parent / "client" / "pitchnet_client" / "bots" / "weights"
_ROUNDS_PER_REPORT = 50


def train(name: str, folder: Path, seed: int, share: float, skip: int = 0) -> None:
    """With `skip`, the folder must hold the brain as it was after that many stages."""
    recipe = RECIPES[name]
    arrays: dict[str, Any] = {}
    if start := name if skip else recipe.start:
        with np.load(folder / f"{start}.npz") as saved:
            arrays.update(saved)
    arrays["mastered"] = np.frombuffer(msgspec.json.encode(recipe.mastered), np.uint8)
    for number, stage in list(enumerate(recipe.stages))[skip:]:
        rng = np.random.default_rng([seed, number])
        for progress in _teach(arrays, stage, recipe.table, share, rng):
            print(f"{name}: {progress}", file=sys.stderr)
            np.savez_compressed(folder / f"{name}.npz", **arrays)


def _teach(
    arrays: dict[str, Floats],
    stage: Stage,
    table: Callable[[Generator], Rules],
    share: float,
    rng: Generator,
) -> Iterator[str]:
    """Keeps one style's weights in `arrays` up to date, and says now and then how it is going."""
    auction = Learner(stage.auction, True, rng, layers_in(arrays, f"{stage.style}-auction"))
    play = Learner(stage.play, False, rng, layers_in(arrays, f"{stage.style}-play"))

    start = dict(arrays)

    def publish(kept: float = 0) -> None:
        for part, learner in ("auction", auction), ("play", play):
            for number, layer in enumerate(learner.weights()):
                name = f"{stage.style}-{part}{number}"
                arrays[name] = layer + kept * (start[name] - layer) if kept else layer

    def brain() -> Brain:
        return Brain.from_arrays(arrays, CompiledNetwork)

    def new_lessons() -> list[Lessons]:
        rules = table(rng)
        if stage.style == "sharp":
            return self_play(brain(), rules, stage.deals, stage.mix, rng)
        folk = round(stage.deals * stage.mix.folk)
        lessons = watch_easy(rules, stage.deals - folk, rng, stage.mix.folk)
        return lessons + watch_folk(brain(), rules, folk, rng) if folk else lessons

    publish()
    rounds = max(1, round(stage.rounds * share))
    for done in range(1, rounds + 1):
        for lessons in new_lessons():
            (auction if lessons.auction else play).remember(lessons)
        for learner in auction, play:
            learner.study(1.01 - stage.fade * done / rounds)
        publish(stage.kept if done == rounds else 0)
        if done % _ROUNDS_PER_REPORT == 0 or done == rounds:
            yield (
                f"{stage.style}, round {done} of {rounds}, "
                f"{auction.lessons + play.lessons} decisions, "
                f"error {auction.error():.2f} and {play.error():.2f}, "
                f"{time.process_time():.0f} CPU s"
            )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--only", choices=RECIPES, action="append", help="train this brain alone")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="the folder for the weights")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--share", type=float, default=1, help="run this share of the rounds")
    parser.add_argument("--skip", type=int, default=0, help="go on after this many stages")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for name in args.only or RECIPES:
        train(name, args.out, args.seed, args.share, args.skip)


if __name__ == "__main__":
    main()
