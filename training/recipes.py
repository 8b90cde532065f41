"""The recipes by which the brains are trained: their stages, rules and hyperparameters.

A brain is one file of weights. It has a sharp and a casual style, each a pair of networks.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from numpy.random import Generator

from pitchnet.rules import Rules
from training import rule_sets
from training.learner import Hyperparameters
from training.selfplay import HandMix


@dataclass(frozen=True)
class Stage:
    """One run of training for one style. It goes on from that style's weights, if it has any."""

    style: str
    """`sharp`, which learns by self-play, or `casual`, which learns by imitation."""
    rounds: int
    deals: int
    """The deals in each round, which are all under one set of rules."""
    auction: Hyperparameters
    """The settings for the style's auction network."""
    play: Hyperparameters
    """The settings for the style's play network."""
    mix: HandMix = field(default_factory=HandMix)
    rate_decay: float = 1
    """The share of the learning rate that is lost by the last round."""
    start_share: float = 0
    """The share of the starting weights in the final ones. Each has noise that the other lacks."""


@dataclass(frozen=True)
class Recipe:
    """Everything that decides how one brain is trained."""

    draw_rules: Callable[[Generator], Rules]
    """Picks the rules for each round."""
    stages: Sequence[Stage]
    mastered: Sequence[Rules] = ()
    """The rules under which `normal` may then trust the brain with no search."""
    start: str = ""
    """The brain to go on from, which must be in the output folder."""


def _casual(rounds: int, deals: int) -> Stage:
    auction = Hyperparameters(
        hidden=(64, 64),
        batch_size=256,
        reuse=6,
        buffer_size=200_000,
        learning_rate=0.003,
        weight_decay=0.05,
    )
    play = replace(auction, hidden=(128, 64), batch_size=1024, buffer_size=400_000)
    return Stage("casual", rounds, deals, auction, play)


def _sharp(rounds: int, deals: int, rate: float, decay: float) -> Stage:
    auction = Hyperparameters(
        hidden=(128, 128, 64),
        batch_size=1024,
        reuse=3,
        buffer_size=400_000,
        learning_rate=rate,
        weight_decay=min(decay / 2, 0.125),
    )
    play = Hyperparameters(
        hidden=(256, 128, 64),
        batch_size=4096,
        reuse=3,
        buffer_size=2_000_000,
        learning_rate=rate,
        weight_decay=decay,
    )
    return Stage("sharp", rounds, deals, auction, play)


def _against_habits(rounds: int, rate: float) -> Stage:
    """Return a stage that works mostly on card play, for a brain that already bids well."""
    stage = _sharp(rounds, 4096, rate, decay=0.25)
    return replace(
        stage,
        auction=replace(stage.auction, reuse=2, learning_rate=rate * 4 / 7, weight_decay=0.08),
        play=replace(stage.play, reuse=2),
        mix=HandMix(casual=0.85, habits=0.55, auctions=0.3),
    )


RECIPES = {
    "four-point": Recipe(
        draw_rules=rule_sets.draw_four_point,
        stages=[
            _casual(rounds=100, deals=100),
            replace(_sharp(rounds=700, deals=4096, rate=0.0014, decay=0.15), rate_decay=7 / 12),
            replace(
                _sharp(rounds=540, deals=4096, rate=0.0006, decay=0.45), mix=HandMix(casual=0.85)
            ),
            replace(_against_habits(rounds=650, rate=0.0007), rate_decay=13 / 30, start_share=0.5),
            _against_habits(rounds=540, rate=0.0004),
            replace(_casual(rounds=120, deals=250), mix=HandMix(habits=0.6)),
        ],
        mastered=rule_sets.FOUR_POINT,
    ),
    "ten-point": Recipe(
        draw_rules=rule_sets.draw_ten_point,
        stages=[
            _casual(rounds=50, deals=100),
            _sharp(rounds=500, deals=2048, rate=0.0025, decay=0.25),
            _sharp(rounds=900, deals=2048, rate=0.0012, decay=0.25),
        ],
        mastered=rule_sets.TEN_POINT,
    ),
    "general": Recipe(
        draw_rules=rule_sets.draw_general,
        stages=[
            _casual(rounds=250, deals=40),
            _sharp(rounds=800, deals=1024, rate=0.0025, decay=0.25),
            _casual(rounds=80, deals=40),
            _sharp(rounds=800, deals=1024, rate=0.0014, decay=0.25),
        ],
        # With so many hidden hands, a search as small as `normal`'s brings no measurable gain.
        mastered=rule_sets.SIX_SEATS,
    ),
    "called": Recipe(
        draw_rules=rule_sets.draw_called,
        stages=[
            _casual(rounds=25, deals=100),
            _sharp(rounds=250, deals=2048, rate=0.002, decay=0.25),
            _sharp(rounds=300, deals=2048, rate=0.0012, decay=0.25),
        ],
        mastered=rule_sets.CALLED,
        start="ten-point",
    ),
    "pedro": Recipe(
        draw_rules=rule_sets.draw_pedro,
        stages=[
            _casual(rounds=25, deals=100),
            _sharp(rounds=80, deals=1536, rate=0.002, decay=0.25),
            _sharp(rounds=200, deals=1536, rate=0.0016, decay=0.25),
            _sharp(rounds=550, deals=1536, rate=0.0012, decay=0.25),
        ],
        mastered=rule_sets.PEDRO,
        start="general",
    ),
}
"""Each brain's recipe by name. A brain comes after the one that it starts from."""
