"""The bottom seat's cards, fanned out, and the buttons of its choice."""

from functools import partial
from itertools import accumulate

from pitchnet.actions import Bid, NameTrump, Play
from pitchnet.cards import Card
from pitchnet.engine import Cards, Hand
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.cards import draw_card, inked
from pitchnet_client.ui.screen.picker import Picker
from pitchnet_client.ui.screen.spans import width_of


def _offsets(cards: Cards, card_width: int, room: int) -> list[int] | None:
    """Where each card starts, overlapping as little as fits. Every card's name stays in sight."""
    for step in range(card_width + 1, 2, -1):
        steps = [max(step, len(card.pretty) + 1) for card in cards[:-1]]
        if (span := sum(steps) + card_width) <= room:
            return list(accumulate(steps, initial=(room - span) // 2))
    return None


def rows_needed(cards: Cards, size: tuple[int, int], room: int) -> int:
    """The height of `draw_own_cards`."""
    return size[1] + 2 if _offsets(cards, size[0], room) else 8


def draw_own_cards(
    canvas: Canvas, hand: Hand, cards: Cards, size: tuple[int, int], picker: Picker | None
) -> None:
    """Cards that may be played stand higher than the rest."""
    if picker and picker.buttons:
        picker = None
    size, rows = _arranged(cards, size, canvas.width)
    for number, row in enumerate(rows):
        top = number * (size[1] + 1)
        for card, x in row:
            lowered = len(rows) == 1 and not _stands_out(card, picker)
            draw_card(canvas.part(x, top + lowered, *size), card, hand, _state(card, picker))
            if size[1] == 1 and hand.trump and card in hand.trumps:
                canvas.write(x + len(card.pretty), top, "★")
            if picker:
                under = top + size[1] + (len(rows) == 1)
                _draw_mark(canvas.part(x, under, 4, 1), card, picker)
                whole = canvas.part(x, top, size[0], under - top + 1)
                whole.on_click(partial(picker.click, Play(card)))


def _arranged(
    cards: Cards, size: tuple[int, int], room: int
) -> tuple[tuple[int, int], list[list[tuple[Card, int]]]]:
    """The size of a card, and rows of (card, x): one row, else two, else a grid of bare names."""
    half = (len(cards) + 1) // 2
    for shape, rows in ((size, [cards]), ((5, 3), [cards[:half], cards[half:]])):
        starts = [_offsets(row, shape[0], room) for row in rows]
        if all(starts):
            pairs = zip(rows, starts, strict=True)
            return shape, [list(zip(row, xs or (), strict=True)) for row, xs in pairs]
    across = room // 4
    grid = (cards[start : start + across] for start in range(0, len(cards), across))
    return (3, 1), [[(card, 4 * column) for column, card in enumerate(row)] for row in grid]


def _stands_out(card: Card, picker: Picker | None) -> bool:
    return picker is not None and card in (picker.marked if picker.discarding else picker.free)


def _state(card: Card, picker: Picker | None) -> str:
    if picker is None:
        return ""
    if card == picker.cursor:
        return "chosen"
    idle = card in picker.marked if picker.discarding else card not in picker.free
    return "idle" if idle else ""


def _draw_mark(canvas: Canvas, card: Card, picker: Picker) -> None:
    """Under a card: its number key if it may be chosen, and a cross if it is to be discarded."""
    mark = str(picker.cards.index(card) + 1) if card in picker.free else ""
    mark = "✗" if card in picker.marked else mark
    if card == picker.cursor:
        canvas.write(0, 0, f"▸{mark}", "key")
    else:
        canvas.write(1, 0, mark, "warn" if mark == "✗" else "")


def draw_buttons(canvas: Canvas, picker: Picker) -> None:
    """A row, with any chances under it. If it is too long, the part round the selected one."""
    buttons = [picker.action] if picker.discarding and picker.action else list(picker.buttons)
    at = buttons.index(picker.action) if picker.action in buttons else 0
    labels = [picker.label(button) for button in buttons]

    def span(shown: list[str]) -> int:
        return sum(width_of(label) + 3 for label in shown) - 1

    if span(labels) + 2 * len(labels) <= canvas.width - 2:
        labels = [f" {label} " for label in labels]
    first, last = 0, len(labels)
    while span(labels[first:last]) > canvas.width - 2:
        first, last = (first + 1, last) if at - first >= last - at else (first, last - 1)
    x = (canvas.width - span(labels[first:last])) // 2
    canvas.write(x - 1, 0, "…" if first else "")
    for button, label in zip(buttons[first:last], labels[first:last], strict=True):
        place = canvas.part(x, 0, width_of(label) + 2, 1)
        if button == picker.action:
            place.write(0, 0, f"▸{label}◂", "selected")
        else:
            place.write(0, 0, inked(f"[{label}]", "bold"))
        place.on_click(partial(picker.click, button))
        if isinstance(button, Bid) and button.value in picker.chances:
            chance = f"{picker.chances[button.value]:.0%}"
            canvas.write(x + (place.width - len(chance) + 1) // 2, 1, chance, "accent")
        elif isinstance(button, NameTrump):
            canvas.write(x + place.width // 2, 1, str(buttons.index(button) + 1), "key")
        x += place.width + 1
    canvas.write(x - 1, 0, "…" if last < len(labels) else "")
