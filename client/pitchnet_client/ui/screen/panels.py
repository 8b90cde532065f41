"""What stands round the felt: the score bar, the points as they fall, and the last trick."""

from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

from pitchnet.engine import Award, Hand, awards, pips_by_side
from pitchnet.rules import POINTS, rules_title
from pitchnet.rules.labels import POINT_LABELS
from pitchnet.rules.presets import rules_name
from pitchnet.wording.narration import progress_words
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.cards import card_row
from pitchnet_client.ui.screen.felt import draw_felt
from pitchnet_client.ui.screen.scene import Scene
from pitchnet_client.ui.screen.spans import Line, joined, padded, shortened, width_of
from pitchnet_client.ui.screen.widgets import draw_page

_FELT_WIDTH: Final = 54
_SIDE_WIDTHS: Final = (26, 44)


class Spaces(NamedTuple):
    """What `draw_table` leaves for its caller."""

    message: Canvas
    """The rows between the felt and the keys."""
    corner: Canvas
    """One row, on the side panel's lower edge."""
    felt: Canvas
    rest: Canvas
    """The rest of the side panel with its frame, to be shared out by `section`."""


def draw_table(
    canvas: Canvas,
    scene: Scene,
    keys: Sequence[tuple[str, str]],
    press: Callable[[str], object],
    title: str = "",
    message_rows: int = 2,
) -> Spaces:
    """A whole screen: bar, felt, side panel and keys. Up to four message rows fit 24 lines."""
    scores = score_line(scene, canvas.width - 22)
    rules = scene.rules
    if rules.hands:
        goal = progress_words(rules, scene.number)
        whole = title or f"{rules_name(rules)} · {goal}"
    else:
        goal = f"to {rules.target} · hand {scene.number}"
        whole = title or f"{rules_title(rules)} · hand {scene.number}"
    fits = title or width_of(whole) + width_of(scores) + 5 <= canvas.width
    body = draw_page(canvas, whole if fits else goal.capitalize(), keys, press, scores)
    height = body.height - message_rows
    side_width = min(
        _SIDE_WIDTHS[0] + (body.width - _FELT_WIDTH - _SIDE_WIDTHS[0]) // 4, _SIDE_WIDTHS[1]
    )
    felt = body.part(0, 0, body.width - side_width, height)
    draw_felt(felt, scene)
    side = body.part(body.width - side_width, 0, side_width, height)
    inside = side.box("Points").inset(1)
    y = inside.lines(0, point_lines(scene, inside.width))
    if inside.height - y >= 6:
        side.divider(y + 1, "Last trick")
        inside.part(0, y + 1, None, 2).lines(0, last_trick_lines(scene, inside.width))
        y += 3
    rest = side.part(0, y + 1, None, inside.height - y)
    corner = side.part(1, side.height - 1, side.width - 3, 1)
    message = body.part(1, height, body.width - 2)
    return Spaces(message, corner, felt, rest)


def section(rest: Canvas, heading: str) -> Canvas:
    """Start a part of the side panel. Gives its inside."""
    rest.divider(0, heading)
    return rest.part(2, 1, rest.width - 4)


def score_line(scene: Scene, room: int) -> Line:
    """`Us 7   Them 5`. Names are cut to an equal share of the room only if they must be."""
    share = room // len(scene.sides) - 3 - max(len(str(score)) for score in scene.scores)
    whole, cut = (
        joined(
            (
                [f"{scene.side_name(side, width)} ", ("accent", str(scene.scores[side]))]
                for side in scene.sides
            ),
            "  " if share < 12 else "    ",
        )
        for width in (room, share)
    )
    return whole if width_of(whole) <= room else cut


def point_label(name: str) -> str:
    """`Jack`, or `Three ×3`."""
    label, worth = POINT_LABELS[name], POINTS[name].worth
    return f"{label} ×{worth}" if worth > 1 else label


def point_lines(scene: Scene, width: int) -> list[Line]:
    """Each point, its card and who has it. One that may still move says so."""
    rules, hand = scene.rules, scene.hand
    labels = {name: point_label(name) for name in rules.points}
    column = max(map(len, labels.values())) + 1
    found = awards(hand) if hand else {}
    lines: list[Line] = []
    for name, label in labels.items():
        award, start = found.get(name, Award()), padded(label, column)
        if hand and hand.tricks and name == "game":
            for number, row in enumerate(_pips(scene, hand, width - column)):
                lines.append([*(padded("", column) if number else start), *row])
        elif hand and award.card is not None and award.side is not None:
            room = width - column - 4
            unsure = "" if _is_settled(hand, name, award) else " so far" if room >= 11 else "?"
            holder = scene.camp_name(hand, award.side, room - len(unsure))
            card = padded(card_row([award.card], "bold"), 4)
            lines.append([*start, *card, ("bold", holder), ("dim", unsure)])
        else:
            lines.append([*start, ("dim", "·")])
    return lines


def _pips(scene: Scene, hand: Hand, room: int) -> list[Line]:
    """The pips of the two leading sides: on one line if their names fit, and else on two."""
    pips = pips_by_side(hand)
    sides = list(dict.fromkeys(map(hand.camp_of, scene.sides)))
    if len(sides) > 2:
        sides = sorted(sides, key=lambda side: -pips[side])[:2]
    rows: list[Line] = []
    for side in sides:
        name = scene.camp_name(hand, side, room - len(f" {pips[side]}"))
        rows.append([("bold" if pips[side] == max(pips) > 0 else "", f"{name} {pips[side]}")])
    return [line] if width_of(line := joined(rows, ", ")) <= room else rows


def _is_settled(hand: Hand, name: str, award: Award) -> bool:
    if hand.phase == "over" or name not in ("high", "low"):
        return True
    return award.card == (hand.trumps.order[-1] if name == "high" else hand.trumps.lows[0])


def last_trick_lines(scene: Scene, width: int) -> list[Line]:
    tricks = scene.hand.tricks if scene.hand else ()
    if not tricks:
        return [[("dim", "None yet")]]
    who = shortened(scene.narrator.seat(tricks[-1].winner), width - 8)
    return [card_row(card for _, card in tricks[-1].plays), [("dim", f"{who} took it")]]
