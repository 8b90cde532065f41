"""Parts of a screen. Each has `draw(canvas)`, and `key(key)`, which says if it used the key."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Final

from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.spans import Line, Text, padded, spans, width_of, wrap

_KEY_OF_LABEL: Final = {"Enter": "enter", "Esc": "escape", "Space": "space", "Tab": "tab"}


def keys_width(keys: Sequence[tuple[str, str]]) -> int:
    """Give the columns that a row of these keys takes."""
    return sum(width_of(" ".join(key)) + 3 for key in keys) - 2


def draw_keys(
    canvas: Canvas, y: int, keys: Sequence[tuple[str, str]], press: Callable[[str], object]
) -> None:
    """A row such as `Enter play · ? help`, which also takes clicks.

    Where it is too long, entries go from before the last one.
    """
    shown = list(keys)
    while len(shown) > 1 and keys_width(shown) > canvas.width:
        del shown[-2]
    x = 1
    for index, (label, meaning) in enumerate(shown):
        start = canvas.write(x, y, " · " if index else "", "dim")
        x = canvas.write(start, y, [("key", label), f" {meaning}"])
        if label in _KEY_OF_LABEL or len(label) == 1:
            target = canvas.part(start, y, x - start, 1)
            target.on_click(partial(press, _KEY_OF_LABEL.get(label, label)))


def draw_page(
    canvas: Canvas,
    title: Text,
    keys: Sequence[tuple[str, str]],
    press: Callable[[str], object],
    aside: Text = "",
) -> Canvas:
    """A title bar above and a row of keys below. Gives the space between."""
    bar = canvas.part(0, 0, None, 1).filled("bar").inset(1)
    bar.right(0, aside)
    bar.part(0, 0, bar.width - width_of(aside) - 1).write(0, 0, title, "bold")
    draw_keys(canvas, canvas.height - 1, keys, press)
    return canvas.inset(0, 1)


def _draw_scrollbar(canvas: Canvas, top: int, total: int) -> None:
    height = canvas.height
    if total > height > 0:
        size = max(1, height * height // total)
        start = round(top * (height - size) / (total - height))
        for y in range(height):
            canvas.write(canvas.width - 1, y, "█" if start <= y < start + size else "░", "frame")


def _step(key: str, page: int, whole: int) -> int | None:
    """How far a key moves down a list."""
    steps = {"down": 1, "wheel-down": 1, "pagedown": page, "end": whole}
    steps |= {"up": -1, "wheel-up": -1, "pageup": -page, "home": -whole}
    return steps.get(key)


class Choices:
    """A list with one row selected. Enter or a click passes its index to `on_pick`."""

    def __init__(self, rows: Sequence[Text], on_pick: Callable[[int], object]) -> None:
        self.rows = rows
        """Assign to it at any time."""
        self.headings: dict[int, str] = {}
        """By index, a line that stands above that row and cannot be selected."""
        self._on_pick = on_pick
        self._index = 0
        self._top = 0
        self._height = 1

    @property
    def index(self) -> int:
        return max(0, min(self._index, len(self.rows) - 1))

    @index.setter
    def index(self, index: int) -> None:
        self._index = index

    def key(self, key: str) -> bool:
        if key == "enter" and self.rows:
            self._on_pick(self.index)
        elif key in ("up", "down") and self.rows:
            self.index = (self.index + (1 if key == "down" else -1)) % len(self.rows)
        elif (step := _step(key, self._height, len(self.rows))) is not None:
            self.index += step
        else:
            return False
        return True

    def draw(self, canvas: Canvas, *, focused: bool = True) -> None:
        self._height = height = canvas.height
        lines: list[int | str] = []
        for index in range(len(self.rows)):
            lines += [self.headings[index], index] if index in self.headings else [index]
        at = lines.index(self.index) if lines else 0
        lowest = max(0, min(at - (self.index in self.headings), len(lines) - height))
        self._top = max(min(self._top, lowest), at - height + 1)
        width = canvas.width - (len(lines) > height)
        for y, line in enumerate(lines[self._top : self._top + height]):
            if isinstance(line, str):
                canvas.write(0, y, line, "accent")
                continue
            if line == self.index and focused:
                words = "".join(part for _, part in spans(self.rows[line]))
                canvas.write(0, y, padded(f"▸ {words}", width), "selected")
            else:
                canvas.part(2, y, width - 2, 1).write(0, 0, self.rows[line])
            canvas.part(0, y, width, 1).on_click(partial(self._pick, line))
        _draw_scrollbar(canvas, self._top, len(lines))

    def _pick(self, index: int) -> None:
        if index < len(self.rows):
            self.index = index
            self._on_pick(index)


class TextField:
    """One line of typing. Any text that it starts with is selected, so typing replaces it."""

    def __init__(self, text: str = "", limit: int = 200) -> None:
        self.text = text
        self._limit = limit
        self._selected = bool(text)
        self._after = 0
        """How many characters follow the cursor."""

    def insert(self, new: str) -> None:
        if self._selected:
            self.text, self._selected = "", False
        before, after = self._halves
        self.text = before + new[: max(0, self._limit - len(self.text))] + after

    @property
    def _halves(self) -> tuple[str, str]:
        at = max(0, len(self.text) - self._after)
        return self.text[:at], self.text[at:]

    def key(self, key: str) -> bool:
        before, after = self._halves
        edits = {
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
            "c-u": ("", after),
            "c-k": (before, ""),
            "c-w": (before[: before.rstrip().rfind(" ") + 1], after),
            **dict.fromkeys(("home", "c-a"), ("", self.text)),
            **dict.fromkeys(("end", "c-e"), (self.text, "")),
        }
        if key in edits:
            self._selected = False
            self.text, self._after = "".join(edits[key]), len(edits[key][1])
        elif key == "space" or len(key) == 1:
            self.insert(" " if key == "space" else key)
        else:
            return False
        return True

    def draw(self, canvas: Canvas) -> None:
        before, after = self._halves
        while before and width_of(before) >= canvas.width - 1:
            before = before[1:]
        canvas.write(0, 0, padded(before + after, canvas.width), "field")
        if self._selected:
            canvas.write(0, 0, before, "selected")
        canvas.show_cursor(width_of(before), 0)


class ScrollText:
    """Paragraphs, wrapped to fit, that scroll. With `follow` it keeps to the end as they grow."""

    def __init__(
        self, paragraphs: Sequence[Text] = (), *, follow: bool = False, indent: int = 0
    ) -> None:
        self.paragraphs = paragraphs
        """Assign to it at any time."""
        self._follow = self._at_end = follow
        self._indent = indent
        self._top = self._last_top = self._height = 0
        self._wrapped: tuple[int, list[Text], list[Line]] = (0, [], [])

    def lines(self, width: int) -> list[Line]:
        if self._wrapped[:2] != (width, list(self.paragraphs)):
            lines = [line for text in self.paragraphs for line in wrap(text, width, self._indent)]
            self._wrapped = (width, list(self.paragraphs), lines)
        return self._wrapped[2]

    def key(self, key: str) -> bool:
        step = _step(key, max(1, self._height - 1), self._last_top)
        if step is not None:
            self._top = max(0, min(self._top + step * (3 if "wheel" in key else 1), self._last_top))
            self._at_end = self._follow and self._top == self._last_top
        return step is not None

    def draw(self, canvas: Canvas) -> None:
        lines = self.lines(canvas.width - 2)
        self._height, self._last_top = canvas.height, max(0, len(lines) - canvas.height)
        self._top = self._last_top if self._at_end else min(self._top, self._last_top)
        canvas.lines(0, lines[self._top : self._top + canvas.height])
        _draw_scrollbar(canvas, self._top, len(lines))
