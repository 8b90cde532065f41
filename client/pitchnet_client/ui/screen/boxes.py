"""Dialog boxes that open over a screen: text to read, a choice, or a line to type.

Escape closes each of them.
"""

from collections.abc import Callable, Sequence
from typing import Final, TypeVar

from pitchnet.errors import PitchError
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.shell import Screen
from pitchnet_client.ui.screen.spans import Text, wrap
from pitchnet_client.ui.screen.widgets import Choices, KeyHint, ScrollText, TextField, draw_keys

T = TypeVar("T")
DIALOG_WIDTH: Final = 60
"""The usual width of the text in a dialog."""
_EXTRA_COLUMNS: Final = 4
"""A frame and a space, on each side of the text."""
_EXTRA_ROWS: Final = 4
"""The frame's top and bottom, a blank row and the row of keys."""
_LONGEST_PASTE: Final = 1000
"""An invite may come at the end of a whole message."""


def draw_dialog(
    canvas: Canvas,
    title: Text,
    size: tuple[int, int],
    keys: Sequence[KeyHint],
    press: Callable[[str], object],
) -> Canvas:
    """Draw a box in the middle of the canvas, with a row of keys at its foot.

    Return the space inside it, whose width and height are `size`, or as much of that as fits.
    A click on one of the keys calls `press` with that key.
    """
    width = size[0] + _EXTRA_COLUMNS
    if canvas.width - width < _EXTRA_COLUMNS:
        width = canvas.width  # Leave no slivers of the screen beside the box.
    height = min(size[1] + _EXTRA_ROWS, canvas.height - 2)
    inside = canvas.centred(width, height).filled().box(title, "accent")
    draw_keys(inside, inside.height - 1, keys, press)
    return inside.part(1, 0, inside.width - 2, inside.height - 2)


class TextBox(Screen[None]):
    """A dialog of paragraphs to read, which scroll if they are long."""

    overlay = True

    def __init__(
        self,
        heading: str,
        paragraphs: Sequence[Text],
        width: int = DIALOG_WIDTH,
        indent: int = 0,
        *,
        at_end: bool = False,
    ) -> None:
        """Set up the box. `indent` is for wrapped lines, and `at_end` opens it scrolled down."""
        self._heading = heading
        self._width = width
        self._text = ScrollText(paragraphs, indent=indent, follow=at_end)

    def draw(self, canvas: Canvas) -> None:
        """Draw the box, as tall as its text or as the screen allows."""
        width = min(self._width, canvas.width - _EXTRA_COLUMNS)
        height = len(self._text.lines(width - 2))
        scrolls = height + _EXTRA_ROWS > canvas.height - 2
        keys = [("↑↓", "scroll")] if scrolls else []
        keys.append(("Esc", "close"))
        self._text.draw(draw_dialog(canvas, self._heading, (width, height), keys, self.key))

    def key(self, key: str) -> None:
        """Scroll, or close the box."""
        if not self._text.key(key) and key in ("escape", "enter", "space", "q", "?"):
            self.finish(None)


class ChoiceBox(Screen[T | None]):
    """A dialog that asks a question, and offers answers given as (label, value).

    Its result is the value of the chosen answer, or None for Escape.
    """

    overlay = True

    def __init__(self, heading: str, question: Text, answers: Sequence[tuple[Text, T]]) -> None:
        self._heading = heading
        self._question = question
        labels = [label for label, _ in answers]
        values = [value for _, value in answers]
        self._choices = Choices(labels, lambda index: self.finish(values[index]))

    def draw(self, canvas: Canvas) -> None:
        """Draw the question above the answers."""
        lines = [*wrap(self._question, DIALOG_WIDTH), []] if self._question else []
        size = (DIALOG_WIDTH, len(lines) + len(self._choices.rows))
        keys = [("↑↓", "choose"), ("Enter", "select"), ("Esc", "back")]
        inside = draw_dialog(canvas, self._heading, size, keys, self.key)
        y = inside.write_lines(0, lines)
        self._choices.draw(inside.part(0, y))

    def key(self, key: str) -> None:
        """Move among the answers, choose one, or close the box."""
        if not self._choices.key(key) and key == "escape":
            self.finish(None)


class InputBox(Screen[str | None]):
    """A dialog that asks for a line of text. Its result is the line, or None for Escape.

    If `check` raises a `PitchError` for the line, the error is shown and the box stays open.
    """

    overlay = True

    def __init__(
        self,
        heading: str,
        question: Text,
        text: str = "",
        *,
        check: Callable[[str], object] = str,
    ) -> None:
        self._heading = heading
        self._question = question
        self._check = check
        self._field = TextField(text, _LONGEST_PASTE)
        self._refusal = ""

    def draw(self, canvas: Canvas) -> None:
        """Draw the question, the field, and why the last answer was refused."""
        question = [*wrap(self._question, DIALOG_WIDTH), []]
        refusal = wrap(self._refusal, DIALOG_WIDTH) if self._refusal else []
        size = (DIALOG_WIDTH, len(question) + 1 + len(refusal))
        keys = [("Enter", "accept"), ("Esc", "back")]
        inside = draw_dialog(canvas, self._heading, size, keys, self.key)
        y = inside.write_lines(0, question)
        self._field.draw(inside.part(0, y))
        inside.write_lines(y + 1, refusal, "bad")

    def key(self, key: str) -> None:
        """Edit the line, submit it, or close the box."""
        if key == "escape":
            self.finish(None)
        elif key == "enter":
            self._submit(self._field.text.strip())
        else:
            self._field.key(key)

    def _submit(self, text: str) -> None:
        try:
            self._check(text)
        except PitchError as error:
            self._refusal = str(error)
        else:
            self.finish(text)

    def takes_text(self) -> bool:
        return True

    def paste(self, text: str) -> None:
        self._field.insert(text)
