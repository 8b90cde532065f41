"""Reusable parts of a screen: the title bar and row of keys, a list, a text field, scrolling text.

Each class has `draw(canvas)`, and `key(key)`, which returns whether it used the key.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Final, TypeAlias

from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.spans import Line, Text, padded, spans, width_of, wrap

KeyHint: TypeAlias = tuple[str, str]
"""An entry in the row of keys: the key's label and what it does, such as ("Esc", "back")."""

_KEY_OF_LABEL: Final = {"Enter": "enter", "Esc": "escape", "Space": "space", "Tab": "tab"}
_WHEEL_LINES: Final = 3


def keys_width(keys: Sequence[KeyHint]) -> int:
    """Return how many columns a row of these keys takes."""
    return sum(width_of(" ".join(key)) + 3 for key in keys) - 2


def draw_keys(
    canvas: Canvas, y: int, keys: Sequence[KeyHint], press: Callable[[str], object]
) -> None:
    """Draw a row such as `Enter play · ? help`. A click on an entry calls `press` with its key.

    If the row is too long, entries are dropped from its end, but the very last one stays.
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
    keys: Sequence[KeyHint],
    press: Callable[[str], object],
    aside: Text = "",
) -> Canvas:
    """Draw a title bar at the top and a row of keys at the foot, and return the space between.

    `aside` goes at the right of the title bar.
    """
    bar = canvas.part(0, 0, None, 1).filled("bar").inset(1)
    bar.write_right(0, aside)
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
    """Return how many rows a key moves down a list of `whole` rows, or None if it does not move."""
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
        """The index of the selected row, which always lies within the list."""
        return max(0, min(self._index, len(self.rows) - 1))

    @index.setter
    def index(self, index: int) -> None:
        self._index = index

    def key(self, key: str) -> bool:
        """Move the selection or pick the selected row. Return whether the key was used."""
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
        """Draw the rows, scrolled to show the selected one, which is highlighted if `focused`."""
        height = canvas.height
        self._height = height
        lines: list[int | str] = []  # A row's index, or a heading.
        for index in range(len(self.rows)):
            if index in self.headings:
                lines.append(self.headings[index])
            lines.append(index)
        self._scroll_to_selection(lines, height)
        has_scrollbar = len(lines) > height
        width = canvas.width - 1 if has_scrollbar else canvas.width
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

    def _scroll_to_selection(self, lines: list[int | str], height: int) -> None:
        """Scroll as little as will show the selected row, and any heading that it has."""
        selected_line = lines.index(self.index) if lines else 0
        first_wanted = selected_line - 1 if self.index in self.headings else selected_line
        max_top = max(0, min(first_wanted, len(lines) - height))
        min_top = selected_line - height + 1
        self._top = max(min(self._top, max_top), min_top)

    def _pick(self, index: int) -> None:
        if index < len(self.rows):
            self.index = index
            self._on_pick(index)


class TextField:
    """A line being typed. Any text that it starts with is selected, so typing replaces it."""

    def __init__(self, text: str = "", limit: int = 200) -> None:
        self.text = text
        self._limit = limit
        self._selected = bool(text)
        self._after = 0
        """How many characters follow the cursor."""

    def insert(self, new: str) -> None:
        """Insert text at the cursor, as far as the field's limit allows."""
        if self._selected:
            self.text = ""
            self._selected = False
        before, after = self._halves
        self.text = before + new[: max(0, self._limit - len(self.text))] + after

    @property
    def _halves(self) -> tuple[str, str]:
        """The text before the cursor, and the text after it."""
        at = max(0, len(self.text) - self._after)
        return self.text[:at], self.text[at:]

    def key(self, key: str) -> bool:
        """Type a character, move the cursor or delete. Return whether the key was used."""
        before, after = self._halves
        halves_after_key = {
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
        if key in halves_after_key:
            before, after = halves_after_key[key]
            self.text = before + after
            self._after = len(after)
            self._selected = False
        elif key == "space" or len(key) == 1:
            self.insert(" " if key == "space" else key)
        else:
            return False
        return True

    def draw(self, canvas: Canvas) -> None:
        """Draw the field on the canvas's first row, scrolled sideways to show the cursor."""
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
        self._follow = follow
        self._at_end = follow
        self._indent = indent
        self._top = 0
        self._max_top = 0
        self._height = 0
        self._wrapped: list[Line] = []
        self._wrapped_for: tuple[int, list[Text]] = (0, [])
        """The width and the paragraphs that `_wrapped` was made from."""

    def lines(self, width: int) -> list[Line]:
        """Return the paragraphs wrapped to this width."""
        wanted = (width, list(self.paragraphs))
        if wanted != self._wrapped_for:
            self._wrapped_for = wanted
            self._wrapped = [
                line for text in self.paragraphs for line in wrap(text, width, self._indent)
            ]
        return self._wrapped

    def key(self, key: str) -> bool:
        """Scroll, and return whether the key was one that scrolls."""
        step = _step(key, max(1, self._height - 1), self._max_top)
        if step is None:
            return False
        if "wheel" in key:
            step *= _WHEEL_LINES
        self._top = max(0, min(self._top + step, self._max_top))
        self._at_end = self._follow and self._top == self._max_top
        return True

    def draw(self, canvas: Canvas) -> None:
        """Draw the lines that are in view, and a scrollbar if there are more."""
        lines = self.lines(canvas.width - 2)
        self._height = canvas.height
        self._max_top = max(0, len(lines) - canvas.height)
        self._top = self._max_top if self._at_end else min(self._top, self._max_top)
        canvas.write_lines(0, lines[self._top : self._top + canvas.height])
        _draw_scrollbar(canvas, self._top, len(lines))
