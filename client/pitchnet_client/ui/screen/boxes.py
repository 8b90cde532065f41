"""Boxes over a screen: something to read, a choice, or a line to type. Escape closes each."""

from collections.abc import Callable, Sequence
from typing import Final, TypeVar

from pitchnet.errors import PitchError
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.shell import Screen
from pitchnet_client.ui.screen.spans import Text, wrap
from pitchnet_client.ui.screen.widgets import Choices, ScrollText, TextField, draw_keys

T = TypeVar("T")
_WIDTH: Final = 60
_MARGINS: Final = 4
_LONGEST_PASTE: Final = 1000
"""An invite may come at the end of a whole message."""


def draw_dialog(
    canvas: Canvas,
    title: Text,
    size: tuple[int, int],
    keys: Sequence[tuple[str, str]],
    press: Callable[[str], object],
) -> Canvas:
    """A box in the middle, with keys at its foot. Gives its inside: `size`, or what fits."""
    width = size[0] + _MARGINS
    width = canvas.width if canvas.width - width < _MARGINS else width  # No slivers beside it.
    box = canvas.centred(width, min(size[1] + 4, canvas.height - 2)).filled()
    inside = box.box(title, "accent")
    draw_keys(inside, inside.height - 1, keys, press)
    return inside.part(1, 0, inside.width - 2, inside.height - 2)


class TextBox(Screen[None]):
    """Paragraphs to read, which scroll if they are long."""

    overlay = True

    def __init__(
        self,
        heading: str,
        paragraphs: Sequence[Text],
        width: int = _WIDTH,
        indent: int = 0,
        *,
        at_end: bool = False,
    ) -> None:
        self._heading, self._width = heading, width
        self.text = ScrollText(paragraphs, indent=indent, follow=at_end)

    def draw(self, canvas: Canvas) -> None:
        width = min(self._width, canvas.width - _MARGINS)
        height = len(self.text.lines(width - 2))
        keys = [("↑↓", "scroll")] if height + 6 > canvas.height else []
        keys.append(("Esc", "close"))
        self.text.draw(draw_dialog(canvas, self._heading, (width, height), keys, self.key))

    def key(self, key: str) -> None:
        if not self.text.key(key) and key in ("escape", "enter", "space", "q", "?"):
            self.finish(None)


class Ask(Screen[T | None]):
    """A question with (label, value) answers. It gives the value, or None for Escape."""

    overlay = True

    def __init__(self, heading: str, question: Text, answers: Sequence[tuple[Text, T]]) -> None:
        self._heading, self._question = heading, question
        self.choices = Choices(
            [label for label, _ in answers], lambda index: self.finish(answers[index][1])
        )

    def draw(self, canvas: Canvas) -> None:
        lines = [*wrap(self._question, _WIDTH), []] if self._question else []
        size = (_WIDTH, len(lines) + len(self.choices.rows))
        keys = [("↑↓", "choose"), ("Enter", "select"), ("Esc", "back")]
        inside = draw_dialog(canvas, self._heading, size, keys, self.key)
        self.choices.draw(inside.part(0, inside.lines(0, lines)))

    def key(self, key: str) -> None:
        if not self.choices.key(key) and key == "escape":
            self.finish(None)


class Prompt(Screen[str | None]):
    """A line to type. If `check` raises a `PitchError`, that is shown and the line is kept."""

    overlay = True

    def __init__(
        self,
        heading: str,
        question: Text,
        text: str = "",
        *,
        check: Callable[[str], object] = str,
    ) -> None:
        self._heading, self._question, self._check = heading, question, check
        self._field = TextField(text, _LONGEST_PASTE)
        self._refusal = ""

    def draw(self, canvas: Canvas) -> None:
        question = [*wrap(self._question, _WIDTH), []]
        refusal = wrap(self._refusal, _WIDTH) if self._refusal else []
        size = (_WIDTH, len(question) + 1 + len(refusal))
        keys = [("Enter", "accept"), ("Esc", "back")]
        inside = draw_dialog(canvas, self._heading, size, keys, self.key)
        y = inside.lines(0, question)
        self._field.draw(inside.part(0, y))
        inside.lines(y + 1, refusal, "bad")

    def key(self, key: str) -> None:
        if key == "escape":
            self.finish(None)
        elif key != "enter":
            self._field.key(key)
        else:
            try:
                self._check(self._field.text.strip())
            except PitchError as error:
                self._refusal = str(error)
            else:
                self.finish(self._field.text.strip())

    def takes_text(self) -> bool:
        return True

    def paste(self, text: str) -> None:
        self._field.insert(text)
