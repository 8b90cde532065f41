"""Loads the networks' weights, and builds the neural player and the coach from them.

A *brain* is one file of weights, which ships in this package as plain arrays. Importing this module
imports numpy, which is slow, so `levels` does so only when a network is first needed.
"""

import os
import warnings
import zipfile
import zlib
from functools import cache
from importlib import resources

# Extra threads only slow matrices this small, and badly so on a busy machine.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

from pitchnet.bots.brain_choice import brain_name
from pitchnet.bots.neural.adviser import Adviser
from pitchnet.bots.neural.brain import Brain
from pitchnet.bots.neural.coach import Coach
from pitchnet.bots.neural.player import NeuralPlayer
from pitchnet.rules import Rules
from pitchnet_client.bots.program import BotError

# On Apple's M4, numpy gives these warnings for products that are sound.
warnings.filterwarnings("ignore", ".*encountered in matmul", RuntimeWarning)


@cache
def load_brain(name: str) -> Brain:
    """Load the brain with this name, once. Raise `BotError` if its file is missing or damaged."""
    path = resources.files("pitchnet_client.bots") / "weights" / f"{name}.npz"
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            return Brain.from_arrays(arrays)
    except (OSError, EOFError, ValueError, zipfile.BadZipFile, zlib.error):
        raise BotError(
            f"The bots' weights in {path} are missing or damaged. "
            "Install pitchnet again, or use the level easy."
        ) from None


def player_for(rules: Rules, seed: int) -> NeuralPlayer:
    """Return the player of the `normal` and `expert` levels, with the brain for these rules."""
    return NeuralPlayer(load_brain(brain_name(rules)), seed)


def coach_for(rules: Rules) -> Coach:
    """Return the coach for these rules. Its seed is fixed, so its advice is repeatable."""
    return Coach(Adviser(player_for(rules, 0)))
