"""Draws the bottom seat's cards, fanned out, and the buttons for a move that is not a card.

A card's size is always given as (width, height).
"""

from functools import partial
from itertools import accumulate
from typing import Final, NamedTuple

from pitchnet.actions import Bid, NameTrump, Play
from pitchnet.cards import Card
from pitchnet.engine import Cards, Hand
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.cards import CardLook, colour_cards, draw_card
from pitchnet_client.ui.screen.picker import Picker
from pitchnet_client.ui.screen.spans import width_of

_SMALL_CARD: Final = (5, 3)
_NAME_ONLY: Final = (3, 1)
_ROWS_FOR_MANY_CARDS: Final = 8


class _Fan(NamedTuple):
    card_size: tuple[int, int]
    rows: list[list[tuple[Card, int]]]
    """Each row's cards, with the `x` of each."""


def rows_needed(cards: Cards, card_size: tuple[int, int], width: int) -> int:
    """Return the height of the canvas that `draw_own_cards` needs, if it has this width."""
    fits_in_one_row = _offsets(cards, card_size[0], width) is not None
    return card_size[1] + 2 if fits_in_one_row else _ROWS_FOR_MANY_CARDS


def draw_own_cards(
    canvas: Canvas, hand: Hand, cards: Cards, card_size: tuple[int, int], picker: Picker | None
) -> None:
    """Draw the cards, in a smaller size if they do not fit in one row.

    While `picker` is choosing among them, each card can be clicked and has its key under it, and
    those that may be played stand higher than the rest.
    """
    if picker and picker.buttons:
        picker = None
    fan = _arrange(cards, card_size, canvas.width)
    width, height = fan.card_size
    lift = 1 if len(fan.rows) == 1 else 0  # Only a single row has room to raise a card.
    for number, row in enumerate(fan.rows):
        top = number * (height + 1)
        for card, x in row:
            y = top if _is_raised(card, picker) else top + lift
            draw_card(canvas.part(x, y, width, height), card, hand, _look(card, picker))
            if height == 1 and hand.trump and card in hand.trumps:
                canvas.write(x + len(card.pretty), top, "★")
            if picker:
                _draw_mark(canvas.part(x, top + lift + height, 4, 1), card, picker)
                with_mark = canvas.part(x, top, width, lift + height + 1)
                with_mark.on_click(partial(picker.click, Play(card)))


def _offsets(cards: Cards, card_width: int, width: int) -> list[int] | None:
    """Return each card's `x` in a centred row, overlapping as little as possible.

    Return None if the row cannot fit with every card's name in sight.
    """
    for step in range(card_width + 1, 2, -1):
        steps = [max(step, len(card.pretty) + 1) for card in cards[:-1]]
        row_width = sum(steps) + card_width
        if row_width <= width:
            return list(accumulate(steps, initial=(width - row_width) // 2))
    return None


def _arrange(cards: Cards, card_size: tuple[int, int], width: int) -> _Fan:
    """Lay the cards out in one row, else in two rows of small cards, else as a grid of names."""
    if offsets := _offsets(cards, card_size[0], width):
        return _Fan(card_size, [list(zip(cards, offsets, strict=True))])
    half = (len(cards) + 1) // 2
    upper = _offsets(cards[:half], _SMALL_CARD[0], width)
    lower = _offsets(cards[half:], _SMALL_CARD[0], width)
    if upper and lower:
        placed = list(zip(cards, upper + lower, strict=True))
        return _Fan(_SMALL_CARD, [placed[:half], placed[half:]])
    stride = _NAME_ONLY[0] + 1
    per_row = width // stride
    rows = []
    for start in range(0, len(cards), per_row):
        row = cards[start : start + per_row]
        rows.append([(card, stride * column) for column, card in enumerate(row)])
    return _Fan(_NAME_ONLY, rows)


def _is_raised(card: Card, picker: Picker | None) -> bool:
    if picker is None:
        return False
    return card in (picker.marked if picker.discarding else picker.selectable)


def _look(card: Card, picker: Picker | None) -> CardLook:
    if picker is None:
        return ""
    if card == picker.cursor:
        return "chosen"
    is_idle = card in picker.marked if picker.discarding else card not in picker.selectable
    return "idle" if is_idle else ""


def _draw_mark(canvas: Canvas, card: Card, picker: Picker) -> None:
    """Draw a cross for a card that is to be discarded, or else the number key that chooses it."""
    if card in picker.marked:
        mark = "✗"
    elif card in picker.selectable:
        mark = str(picker.cards.index(card) + 1)
    else:
        mark = ""
    if card == picker.cursor:
        canvas.write(0, 0, f"▸{mark}", "key")
    else:
        canvas.write(1, 0, mark, "warn" if mark == "✗" else "")


def draw_buttons(canvas: Canvas, picker: Picker) -> None:
    """Draw the picker's buttons in a row, and under each any hinted chance or number key.

    If the row is too long, only the part round the selected button is drawn.
    """
    buttons = [picker.action] if picker.discarding and picker.action else list(picker.buttons)
    selected = buttons.index(picker.action) if picker.action in buttons else 0
    room = canvas.width - 2
    labels = [picker.label(button) for button in buttons]
    padded_labels = [f" {label} " for label in labels]
    if _row_width(padded_labels) <= room:
        labels = padded_labels
    first, end = _visible_range(labels, selected, room)
    x = (canvas.width - _row_width(labels[first:end])) // 2
    if first > 0:
        canvas.write(x - 1, 0, "…")
    for index in range(first, end):
        button = buttons[index]
        label = labels[index]
        area = canvas.part(x, 0, width_of(label) + 2, 1)
        if button == picker.action:
            area.write(0, 0, f"▸{label}◂", "selected")
        else:
            area.write(0, 0, colour_cards(f"[{label}]", "bold"))
        area.on_click(partial(picker.click, button))
        if isinstance(button, Bid) and button.value in picker.chances:
            chance = f"{picker.chances[button.value]:.0%}"
            canvas.write(x + (area.width - len(chance) + 1) // 2, 1, chance, "accent")
        elif isinstance(button, NameTrump):
            canvas.write(x + area.width // 2, 1, str(index + 1), "key")
        x += area.width + 1
    if end < len(labels):
        canvas.write(x - 1, 0, "…")


def _row_width(labels: list[str]) -> int:
    """Return the width of these buttons, with their brackets and the spaces between them."""
    return sum(width_of(label) + 3 for label in labels) - 1


def _visible_range(labels: list[str], selected: int, room: int) -> tuple[int, int]:
    """Return the slice of buttons that fits, dropping those furthest from the selected one."""
    first = 0
    end = len(labels)
    while _row_width(labels[first:end]) > room:
        if selected - first >= end - selected:
            first += 1
        else:
            end -= 1
    return first, end
