"""Every option's figures, in words."""

from collections.abc import Sequence
from typing import Final

from pitchnet.actions import Bid, Pass, Play
from pitchnet.bots.advice import WeighedMove
from pitchnet.rules.labels import POINT_LABELS
from pitchnet.wording.narration import move_words

_KEY: Final = (
    "Each move's worth is what your side gains in this hand, less what the others gain, on "
    "average over many deals that fit."
)
_LATE_KEY: Final = "This near the end, it mostly counts your chance of winning the game."


def figures(options: Sequence[WeighedMove]) -> list[str]:
    """A line for each option, and then a key. Points that no option affects are left out."""
    live = [
        name for name in options[0].points if len({round(o.points[name], 2) for o in options}) > 1
    ]
    key = _KEY if options[0].wins is None else f"{_KEY} {_LATE_KEY}"
    return [*(_line(option, live) for option in options), key]


def _line(option: WeighedMove, points: Sequence[str]) -> str:
    parts = [] if option.wins is None else [f"win the game {option.wins:.0%}"]
    if isinstance(option.action, Bid):
        parts += [f"made {option.made:.0%}", f"outbid {1 - option.own_bid:.0%}"]
    elif option.action == Pass():
        parts += [
            f"opponents get the bid {option.others_bid:.0%}",
            f"get it and are set {option.others_set:.0%}",
        ]
    else:
        if isinstance(option.action, Play):
            parts.append(f"takes the trick {option.trick:.0%}")
        parts.append(f"bid made {option.made:.0%}")
        parts += [f"{POINT_LABELS[name]} {option.points[name]:.0%}" for name in points]
    error = f" ± {option.error:.1f}" if option.error >= 0.05 else ""
    return f"{move_words(option.action)}: {option.worth:+z.1f}{error}; {', '.join(parts)}."
