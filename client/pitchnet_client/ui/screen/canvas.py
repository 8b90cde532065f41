"""A grid of styled cells to draw on. It knows no terminal, so a test can read it as text."""

from collections.abc import Callable, Iterable
from copy import copy
from functools import lru_cache

from pitchnet_client.ui.screen.spans import Text, cells, fitted, spans, width_of, wrap


@lru_cache(maxsize=256)
def _faded(style: str) -> str:
    names = style.split()
    if "card" in names:
        return "card idle edge"
    return " ".join([name for name in names if name in ("felt", "bar")] + ["dim"])


class Canvas:
    """`x` and `y` count from this canvas's own corner, and nothing is drawn outside it."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.chars = [[" "] * width for _ in range(height)]
        self.styles = [[""] * width for _ in range(height)]
        self._left = self._top = 0
        self._ground = ""
        self._targets: list[tuple[range, range, Callable[[], object]]] = []
        self._cursors: list[tuple[int, int]] = []

    def part(self, x: int, y: int, width: int | None = None, height: int | None = None) -> "Canvas":
        """A rectangle of this canvas, by default reaching to its far edges."""
        x, y = min(max(x, 0), self.width), min(max(y, 0), self.height)
        part = copy(self)
        part._left, part._top = self._left + x, self._top + y
        part.width = max(0, min(self.width - x, self.width if width is None else width))
        part.height = max(0, min(self.height - y, self.height if height is None else height))
        return part

    def centred(self, width: int, height: int) -> "Canvas":
        return self.part((self.width - width) // 2, (self.height - height) // 2, width, height)

    def inset(self, x: int, y: int = 0) -> "Canvas":
        return self.part(x, y, self.width - 2 * x, self.height - 2 * y)

    def filled(self, style: str = "") -> "Canvas":
        """Blank this canvas, and give one on which everything lies over that style."""
        ground = self.part(0, 0)
        ground._ground = style
        for y in range(self.height):
            ground._put(0, y, (" ",) * self.width, style)
        return ground

    def write(self, x: int, y: int, text: Text, style: str = "") -> int:
        """Write one line, cut with an ellipsis at the edge. Gives the `x` after it."""
        x = max(x, 0)
        if 0 <= y < self.height:
            for own, part in fitted(spans(text, style), self.width - x):
                self._put(x, y, cells(part), f"{self._ground} {own}".strip())
                x += len(cells(part))
        return x

    def _put(self, x: int, y: int, new: tuple[str, ...], style: str) -> None:
        if not new:
            return
        row, start = self.chars[self._top + y], self._left + x
        end = start + len(new)
        if row[start] == "":
            row[start - 1] = " "  # Half of a wide character cannot stay.
        if end < len(row) and row[end] == "":
            row[end] = " "
        row[start:end] = new
        self.styles[self._top + y][start:end] = [style] * len(new)

    def centre(self, y: int, text: Text, style: str = "") -> None:
        self.write((self.width - width_of(text)) // 2, y, text, style)

    def right(self, y: int, text: Text, style: str = "") -> None:
        self.write(self.width - width_of(text), y, text, style)

    def lines(self, y: int, lines: Iterable[Text], style: str = "") -> int:
        """Write one under another. Gives the `y` after them."""
        for line in lines:
            self.write(0, y, line, style)
            y += 1
        return y

    def paragraph(self, y: int, text: Text, style: str = "", indent: int = 0) -> int:
        return self.lines(y, wrap(text, self.width, indent), style)

    def box(self, title: Text = "", style: str = "frame") -> "Canvas":
        """Draw a frame round the edge. Gives the inside."""
        across = "─" * (self.width - 2)
        self.write(0, 0, f"╭{across}╮", style)
        for y in range(1, self.height - 1):
            self.write(0, y, "│", style)
            self.write(self.width - 1, y, "│", style)
        self.write(0, self.height - 1, f"╰{across}╯", style)
        if title:
            self.write(2, 0, [" ", *fitted(title, self.width - 6), " "], "bold")
        return self.inset(1, 1)

    def divider(self, y: int, title: Text = "") -> None:
        """A line across this canvas's `box`."""
        self.write(0, y, f"├{'─' * (self.width - 2)}┤", "frame")
        if title:
            self.write(2, y, [" ", *fitted(title, self.width - 6), " "], "bold")

    def on_click(self, action: Callable[[], object]) -> None:
        """A click anywhere on this canvas does this, unless a later target covers the spot."""
        columns = range(self._left, self._left + self.width)
        self._targets.append((columns, range(self._top, self._top + self.height), action))

    def target_at(self, x: int, y: int) -> Callable[[], object] | None:
        hits = (action for xs, ys, action in reversed(self._targets) if x in xs and y in ys)
        return next(hits, None)

    def show_cursor(self, x: int, y: int) -> None:
        self._cursors[:] = [(self._left + x, self._top + y)]

    @property
    def cursor(self) -> tuple[int, int] | None:
        return self._cursors[0] if self._cursors else None

    def fade(self) -> None:
        """Put all that is drawn so far behind a dialog: dim, and with no clicks or cursor."""
        for chars, styles in zip(self.chars, self.styles, strict=True):
            row = zip(chars, styles, strict=True)
            styles[:] = [_faded(style) if style or char != " " else "" for char, style in row]
        self._targets.clear()
        self._cursors.clear()

    def __str__(self) -> str:
        return "\n".join("".join(row).rstrip() for row in self.chars)
