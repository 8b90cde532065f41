"""Builds the lines that explain a finished hand point by point, and a game's score sheet."""

from collections.abc import Sequence
from typing import Final

from pitchnet.actions import bid_name
from pitchnet.cards import SUIT_SIGNS
from pitchnet.engine import HandResult
from pitchnet.wording.narration import Narrator, hand_number
from pitchnet_client.ui.screen.cards import colour_cards
from pitchnet_client.ui.screen.panels import point_label
from pitchnet_client.ui.screen.scene import Scene
from pitchnet_client.ui.screen.spans import Line, joined, padded, shortened, width_of, wrap

_SHEET_HEADINGS: Final = "Hand  Pitcher      Bid     Result".ljust(39)
"""The score sheet's fixed columns. One for each side's score follows them."""


def summary_lines(scene: Scene, result: HandResult, width: int) -> list[Line]:
    """Return the hand's verdict, why each point went where it did, and how the scores changed.

    `scene.scores` must be the scores from before the hand.
    """
    lines = wrap([("bold", scene.narrator.verdict(result))], width)
    if result.hand.auction.bidder is None:
        return lines
    lines += [[], *_award_lines(scene, result, width), []]
    changes = [_score_change(scene, side, result.scores[side]) for side in scene.sides]
    per_line = max(1, width // (max(map(width_of, changes)) + 4))
    for start in range(0, len(changes), per_line):
        lines.append(joined(changes[start : start + per_line], "    "))
    return lines


def _award_lines(scene: Scene, result: HandResult, width: int) -> list[Line]:
    """Return three columns: each point, who took it, and why."""
    hand = result.hand
    holders = {
        name: "nobody" if award.side is None else scene.camp_name(hand, award.side, 13)
        for name, award in result.awards.items()
    }
    label_width = max(width_of(point_label(name)) for name in holders) + 2
    holder_width = max(map(width_of, holders.values())) + 2
    lines: list[Line] = []
    for name, award in result.awards.items():
        style = "dim" if holders[name] == "nobody" else "accent"
        row = padded(point_label(name), label_width)
        row += padded([(style, holders[name])], holder_width)
        row += colour_cards(scene.narrator.reason(hand, name, award))
        lines += wrap(row, width, indent=label_width + holder_width)
    return lines


def _score_change(scene: Scene, side: int, after: int) -> Line:
    """Return `Us 7 → 9 (+2)`."""
    before = scene.scores[side]
    style = "dim"
    if after != before:
        style = "good" if after > before else "bad"
    name = scene.side_name(side)
    return [("", f"{name} {before} → "), ("bold", f"{after} "), (style, f"({after - before:+})")]


def score_sheet(
    scene: Scene, hands: Sequence[tuple[Narrator, HandResult | None]], width: int
) -> list[Line]:
    """Return a row of headings, and then a row for each hand.

    Each hand comes with a narrator that has the names of those who played it. A void hand's
    result is None.
    """
    score_width = min(14, (width - len(_SHEET_HEADINGS)) // len(scene.sides))
    headings = _SHEET_HEADINGS
    for side in scene.sides:
        name = padded(scene.side_name(side, score_width - 1), score_width, "right")
        headings += "".join(text for _, text in name)
    lines: list[Line] = [[("bold", headings)]]
    for place, (narrator, result) in enumerate(hands):
        number = hand_number(earlier for _, earlier in hands[:place])
        line: Line = [("", f"{number:>3} "), ("good", "✓ ") if result else ("warn", "✗ ")]
        if result is None or result.hand.auction.high is None:
            lines.append([*line, ("dim", "thrown in" if result else "void: not scored")])
            continue
        hand = result.hand
        bid = bid_name(result.hand.auction.high)
        taken = result.taken[scene.rules.side_of(hand.pitcher)]
        line += padded(shortened(narrator.seat(hand.pitcher), 12), 13)
        line += padded(colour_cards(f"{bid} {SUIT_SIGNS.get(hand.trump or '', '')}"), 8)
        line += padded([("", "made") if result.made else ("bad", "set"), f" with {taken}"], 12)
        for side in scene.sides:
            line += padded(str(result.scores[side]), score_width, "right")
        lines.append(line)
    return lines
