"""Puts the figures of a hint's moves into words, for the `figures` command and the coach."""

from collections.abc import Sequence
from typing import Final

from pitchnet.actions import Bid, Pass, Play
from pitchnet.bots.advice import WeighedMove
from pitchnet.rules.labels import POINT_LABELS
from pitchnet.wording.narration import move_words

_LEGEND: Final = (
    "Each move's worth is what your side gains in this hand, less what the others gain, on "
    "average over many deals that fit."
)
_LATE_LEGEND: Final = "This near the end, it mostly counts your chance of winning the game."


def figures(options: Sequence[WeighedMove]) -> list[str]:
    """Return a line of text for each move, and a last line that explains them.

    A point such as High or Low is left out if its chance is the same after every move.
    """

    def varies(point: str) -> bool:
        return len({round(option.points[point], 2) for option in options}) > 1

    points = [name for name in options[0].points if varies(name)]
    legend = _LEGEND if options[0].wins is None else f"{_LEGEND} {_LATE_LEGEND}"
    return [*(_line(option, points) for option in options), legend]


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
