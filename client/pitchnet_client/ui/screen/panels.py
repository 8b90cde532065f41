"""Draws a whole table screen: the felt, the score bar above it, and the side panel beside it.

The game, the replay and the tutorial all draw through `draw_table`.
"""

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
from pitchnet_client.ui.screen.widgets import KeyHint, draw_page

_MIN_FELT_WIDTH: Final = 54
_MIN_SIDE_WIDTH: Final = 26
_MAX_SIDE_WIDTH: Final = 44
_CARD_COLUMN_WIDTH: Final = 4


class TableAreas(NamedTuple):
    """The parts of the screen that `draw_table` leaves for its caller to draw on."""

    message: Canvas
    """The rows between the felt and the keys."""
    corner: Canvas
    """One row, on the side panel's lower edge."""
    felt: Canvas
    """The felt, which is already drawn, for anything that should cover it."""
    side_panel: Canvas
    """The unused part of the side panel, with its frame. `start_section` puts a heading on it."""


def draw_table(
    canvas: Canvas,
    scene: Scene,
    keys: Sequence[KeyHint],
    press: Callable[[str], object],
    title: str = "",
    message_rows: int = 2,
) -> TableAreas:
    """Draw the title bar, the felt, the points, the last trick and the row of keys.

    A click on one of the keys calls `press` with it. With no `title`, the bar names the rules and
    the hand. A screen of 24 lines has room for up to four `message_rows`.
    """
    scores = score_line(scene, canvas.width - 22)
    title = title or _game_title(scene, canvas.width - width_of(scores) - 5)
    body = draw_page(canvas, title, keys, press, scores)
    height = body.height - message_rows
    spare_width = body.width - _MIN_FELT_WIDTH - _MIN_SIDE_WIDTH
    side_width = min(_MIN_SIDE_WIDTH + spare_width // 4, _MAX_SIDE_WIDTH)
    felt = body.part(0, 0, body.width - side_width, height)
    draw_felt(felt, scene)

    side = body.part(body.width - side_width, 0, side_width, height)
    inside = side.box("Points").inset(1)
    y = inside.write_lines(0, point_lines(scene, inside.width))
    if inside.height - y >= 6:
        side.divider(y + 1, "Last trick")
        inside.part(0, y + 1, None, 2).write_lines(0, _last_trick_lines(scene, inside.width))
        y += 3
    return TableAreas(
        message=body.part(1, height, body.width - 2),
        corner=side.part(1, side.height - 1, side.width - 3, 1),
        felt=felt,
        side_panel=side.part(0, y + 1, None, inside.height - y),
    )


def _game_title(scene: Scene, room: int) -> str:
    """Say how far the game has come, after the name of the rules if that fits."""
    rules = scene.rules
    if rules.hands:
        progress = progress_words(rules, scene.number)
        full_title = f"{rules_name(rules)} · {progress}"
    else:
        progress = f"to {rules.target} · hand {scene.number}"
        full_title = f"{rules_title(rules)} · hand {scene.number}"
    return full_title if width_of(full_title) <= room else progress.capitalize()


def start_section(side_panel: Canvas, heading: str) -> Canvas:
    """Draw a heading across the top of part of the side panel, and return the space under it."""
    side_panel.divider(0, heading)
    return side_panel.part(2, 1, side_panel.width - 4)


def score_line(scene: Scene, room: int) -> Line:
    """Return `Us 7   Them 5`. Names are cut to an equal share of the room only if they must be."""
    widest_score = max(len(str(score)) for score in scene.scores)
    name_share = room // len(scene.sides) - 3 - widest_score
    gap = "  " if name_share < 12 else "    "

    def with_names_cut_to(width: int) -> Line:
        entries: list[Line] = [
            [("", f"{scene.side_name(side, width)} "), ("accent", str(scene.scores[side]))]
            for side in scene.sides
        ]
        return joined(entries, gap)

    whole = with_names_cut_to(room)
    return whole if width_of(whole) <= room else with_names_cut_to(name_share)


def point_label(name: str) -> str:
    """Return a point's label, with its worth if that is more than one: `Jack`, or `Three ×3`."""
    label = POINT_LABELS[name]
    worth = POINTS[name].worth
    return f"{label} ×{worth}" if worth > 1 else label


def point_lines(scene: Scene, width: int) -> list[Line]:
    """Return the Points panel: each point, the card that holds it so far, and who has that card."""
    hand = scene.hand
    labels = {name: point_label(name) for name in scene.rules.points}
    label_width = max(map(len, labels.values())) + 1
    room = width - label_width
    awarded = awards(hand) if hand else {}
    lines: list[Line] = []
    for name, label in labels.items():
        if hand is None:
            rows = [[("dim", "·")]]
        elif name == "game" and hand.tricks:
            rows = _pip_lines(scene, hand, room)
        else:
            rows = [_award_line(scene, hand, name, awarded.get(name, Award()), room)]
        for number, row in enumerate(rows):
            lines.append([*padded(label if number == 0 else "", label_width), *row])
    return lines


def _award_line(scene: Scene, hand: Hand, name: str, award: Award, room: int) -> Line:
    """Return a point's card and its holder, marked if the point may still change hands."""
    if award.card is None or award.side is None:
        return [("dim", "·")]
    room -= _CARD_COLUMN_WIDTH
    doubt = ""
    if not _is_settled(hand, name, award):
        doubt = " so far" if room >= 11 else "?"
    holder = scene.camp_name(hand, award.side, room - len(doubt))
    card = padded(card_row([award.card], "bold"), _CARD_COLUMN_WIDTH)
    return [*card, ("bold", holder), ("dim", doubt)]


def _pip_lines(scene: Scene, hand: Hand, room: int) -> list[Line]:
    """Return the pips of the two leading camps: on one line if their names fit, else on two."""
    pips = pips_by_side(hand)
    camps = list(dict.fromkeys(map(hand.camp_of, scene.sides)))
    if len(camps) > 2:
        camps = sorted(camps, key=lambda camp: -pips[camp])[:2]
    rows: list[Line] = []
    for camp in camps:
        name = scene.camp_name(hand, camp, room - len(f" {pips[camp]}"))
        leads = pips[camp] > 0 and pips[camp] == max(pips)
        rows.append([("bold" if leads else "", f"{name} {pips[camp]}")])
    one_line = joined(rows, ", ")
    return [one_line] if width_of(one_line) <= room else rows


def _is_settled(hand: Hand, name: str, award: Award) -> bool:
    """Check that no higher or lower trump could still take this point."""
    if hand.phase == "over" or name not in ("high", "low"):
        return True
    return award.card == (hand.trumps.order[-1] if name == "high" else hand.trumps.lows[0])


def _last_trick_lines(scene: Scene, width: int) -> list[Line]:
    tricks = scene.hand.tricks if scene.hand else ()
    if not tricks:
        return [[("dim", "None yet")]]
    who = shortened(scene.narrator.seat(tricks[-1].winner), width - 8)
    return [card_row(card for _, card in tricks[-1].plays), [("dim", f"{who} took it")]]
