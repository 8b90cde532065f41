"""A grid of styled cells to draw on. It knows no terminal, so a test can read it as text."""

from collections.abc import Callable, Iterable
from copy import copy
from functools import lru_cache
from typing import NamedTuple

from pitchnet_client.ui.screen.spans import Text, cells, fitted, spans, width_of, wrap


class _ClickTarget(NamedTuple):
    columns: range
    rows: range
    action: Callable[[], object]


@lru_cache(maxsize=256)
def _faded(style: str) -> str:
    """Return the dim form of a style, on the same background."""
    names = style.split()
    if "card" in names:
        return "card idle edge"
    backgrounds = [name for name in names if name in ("felt", "bar")]
    return " ".join([*backgrounds, "dim"])


class Canvas:
    """One frame of the screen, or a rectangle within one.

    A rectangle made by `part` shares the frame's cells, click targets and cursor. In each method
    `x` and `y` count from this canvas's own top left corner, and nothing is drawn outside it.
    """

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.chars = [[" "] * width for _ in range(height)]
        """The whole frame's cells, by row. The second cell of a wide character holds ""."""
        self.styles = [[""] * width for _ in range(height)]
        """The style of each of those cells."""
        self._left = 0
        self._top = 0
        self._background = ""
        self._click_targets: list[_ClickTarget] = []
        self._cursor: list[tuple[int, int]] = []
        """Empty, or the cursor's position. It is a list so that every part shares it."""

    def part(self, x: int, y: int, width: int | None = None, height: int | None = None) -> "Canvas":
        """Return a rectangle of this canvas, which by default reaches to the far edges."""
        x = min(max(x, 0), self.width)
        y = min(max(y, 0), self.height)
        part = copy(self)
        part._left = self._left + x
        part._top = self._top + y
        part.width = max(0, min(self.width - x, self.width if width is None else width))
        part.height = max(0, min(self.height - y, self.height if height is None else height))
        return part

    def centred(self, width: int, height: int) -> "Canvas":
        """Return a rectangle of this size in the middle of the canvas."""
        return self.part((self.width - width) // 2, (self.height - height) // 2, width, height)

    def inset(self, x: int, y: int = 0) -> "Canvas":
        """Return the canvas without `x` columns at each side, and `y` rows at top and bottom."""
        return self.part(x, y, self.width - 2 * x, self.height - 2 * y)

    def filled(self, style: str = "") -> "Canvas":
        """Blank this canvas in a style, and return it with that style as its background."""
        filled = self.part(0, 0)
        filled._background = style
        for y in range(self.height):
            filled._put(0, y, (" ",) * self.width, style)
        return filled

    def write(self, x: int, y: int, text: Text, style: str = "") -> int:
        """Write one line, cut with an ellipsis at the edge. Return the `x` after it."""
        x = max(x, 0)
        if 0 <= y < self.height:
            for span_style, span_text in fitted(spans(text, style), self.width - x):
                new_cells = cells(span_text)
                self._put(x, y, new_cells, f"{self._background} {span_style}".strip())
                x += len(new_cells)
        return x

    def _put(self, x: int, y: int, new_cells: tuple[str, ...], style: str) -> None:
        if not new_cells:
            return
        row = self.chars[self._top + y]
        start = self._left + x
        end = start + len(new_cells)
        if row[start] == "":
            row[start - 1] = " "  # Half of a wide character cannot stay.
        if end < len(row) and row[end] == "":
            row[end] = " "
        row[start:end] = new_cells
        self.styles[self._top + y][start:end] = [style] * len(new_cells)

    def write_centred(self, y: int, text: Text, style: str = "") -> None:
        """Write one line in the middle of a row."""
        self.write((self.width - width_of(text)) // 2, y, text, style)

    def write_right(self, y: int, text: Text, style: str = "") -> None:
        """Write one line against the right edge."""
        self.write(self.width - width_of(text), y, text, style)

    def write_lines(self, y: int, lines: Iterable[Text], style: str = "") -> int:
        """Write lines one under another. Return the `y` after them."""
        for line in lines:
            self.write(0, y, line, style)
            y += 1
        return y

    def write_paragraph(self, y: int, text: Text, style: str = "", indent: int = 0) -> int:
        """Write text, wrapped to the canvas's width. Return the `y` after it."""
        return self.write_lines(y, wrap(text, self.width, indent), style)

    def box(self, title: Text = "", style: str = "frame") -> "Canvas":
        """Draw a frame round the edge, and return the space inside it."""
        across = "─" * (self.width - 2)
        self.write(0, 0, f"╭{across}╮", style)
        for y in range(1, self.height - 1):
            self.write(0, y, "│", style)
            self.write(self.width - 1, y, "│", style)
        self.write(0, self.height - 1, f"╰{across}╯", style)
        self._write_title(0, title)
        return self.inset(1, 1)

    def divider(self, y: int, title: Text = "") -> None:
        """Draw a line across the frame that `box` drew on this canvas."""
        self.write(0, y, f"├{'─' * (self.width - 2)}┤", "frame")
        self._write_title(y, title)

    def _write_title(self, y: int, title: Text) -> None:
        if title:
            self.write(2, y, [" ", *fitted(title, self.width - 6), " "], "bold")

    def on_click(self, action: Callable[[], object]) -> None:
        """Make a click on this canvas run `action`, except where a later target covers it."""
        columns = range(self._left, self._left + self.width)
        rows = range(self._top, self._top + self.height)
        self._click_targets.append(_ClickTarget(columns, rows, action))

    def target_at(self, x: int, y: int) -> Callable[[], object] | None:
        """Return the action for a click at this position in the whole frame, if there is one."""
        for target in reversed(self._click_targets):
            if x in target.columns and y in target.rows:
                return target.action
        return None

    def show_cursor(self, x: int, y: int) -> None:
        """Put the text cursor here. It is hidden in a frame that never calls this."""
        self._cursor[:] = [(self._left + x, self._top + y)]

    @property
    def cursor(self) -> tuple[int, int] | None:
        """The cursor's position in the whole frame, or None if it is hidden."""
        return self._cursor[0] if self._cursor else None

    def fade(self) -> None:
        """Dim all that is drawn so far, and drop its clicks and cursor, to go behind a dialog."""
        for chars, styles in zip(self.chars, self.styles, strict=True):
            row = zip(chars, styles, strict=True)
            styles[:] = [_faded(style) if style or char != " " else "" for char, style in row]
        self._click_targets.clear()
        self._cursor.clear()

    def __str__(self) -> str:
        return "\n".join("".join(row).rstrip() for row in self.chars)
