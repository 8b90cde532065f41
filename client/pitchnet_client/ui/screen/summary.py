"""A finished hand, point by point, and the score sheet of a game."""

from collections.abc import Sequence

from pitchnet.actions import bid_name
from pitchnet.cards import SUIT_SIGNS
from pitchnet.engine import HandResult
from pitchnet.wording.narration import Narrator, hand_number
from pitchnet_client.ui.screen.cards import inked
from pitchnet_client.ui.screen.panels import point_label
from pitchnet_client.ui.screen.scene import Scene
from pitchnet_client.ui.screen.spans import Line, joined, padded, shortened, width_of, wrap


def summary_lines(scene: Scene, result: HandResult, width: int) -> list[Line]:
    """Why each point went where it did. `scene.scores` are those before the hand."""
    narrator, hand = scene.narrator, result.hand
    lines = wrap(narrator.verdict(result), width)
    lines = [[("bold", text) for _, text in line] for line in lines]
    if hand.auction.bidder is None:
        return lines
    rows = [
        (
            point_label(name),
            "nobody" if award.side is None else scene.camp_name(hand, award.side, 13),
            narrator.reason(hand, name, award),
        )
        for name, award in result.awards.items()
    ]
    first, second = (max(width_of(row[column]) for row in rows) + 2 for column in (0, 1))
    lines.append([])
    for label, holder, reason in rows:
        style = "dim" if holder == "nobody" else "accent"
        row = [*padded(label, first), *padded([(style, holder)], second), *inked(reason)]
        lines += wrap(row, width, indent=first + second)
    changes = [_change(scene, side, result.scores[side]) for side in scene.sides]
    lines.append([])
    per_line = max(1, width // (max(map(width_of, changes)) + 4))
    for start in range(0, len(changes), per_line):
        lines.append(joined(changes[start : start + per_line], "    "))
    return lines


def _change(scene: Scene, side: int, after: int) -> Line:
    """`Us 7 → 9 (+2)`"""
    before = scene.scores[side]
    style = "good" if after > before else "bad" if after < before else "dim"
    name = scene.side_name(side)
    return [("", f"{name} {before} → "), ("bold", f"{after} "), (style, f"({after - before:+})")]


def score_sheet(
    scene: Scene, hands: Sequence[tuple[Narrator, HandResult | None]], width: int
) -> list[Line]:
    """Make a row for each hand, told with the names that it was played under. None is void."""
    column = min(14, (width - 39) // len(scene.sides))
    heads = [padded(scene.side_name(side, column - 1), column, "right") for side in scene.sides]
    head = "Hand  Pitcher      Bid     Result".ljust(39) + "".join(t for h in heads for _, t in h)
    lines: list[Line] = [[("bold", head)]]
    for place, (narrator, result) in enumerate(hands):
        number = hand_number(earlier for _, earlier in hands[:place])
        line: Line = [("", f"{number:>3} "), ("good", "✓ ") if result else ("warn", "✗ ")]
        if result is None or result.hand.auction.high is None:
            lines.append([*line, ("dim", "thrown in" if result else "void: not scored")])
            continue
        hand, bid = result.hand, bid_name(result.hand.auction.high)
        taken = result.taken[scene.rules.side_of(hand.pitcher)]
        line += padded(shortened(narrator.seat(hand.pitcher), 12), 13)
        line += padded(inked(f"{bid} {SUIT_SIGNS.get(hand.trump or '', '')}"), 8)
        line += padded([("", "made") if result.made else ("bad", "set"), f" with {taken}"], 12)
        for side in scene.sides:
            line += padded(str(result.scores[side]), column, "right")
        lines.append(line)
    return lines
