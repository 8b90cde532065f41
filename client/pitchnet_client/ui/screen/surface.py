"""Connects a `Canvas` to prompt_toolkit: cells go out, and keys and clicks come in."""

import locale
import os
import signal
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Final, Protocol

from prompt_toolkit.application import Application
from prompt_toolkit.data_structures import Point
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import Dimension, Layout, Window
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType
from prompt_toolkit.styles import DynamicStyle

from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.screen import theme
from pitchnet_client.ui.screen.canvas import Canvas
from pitchnet_client.ui.screen.windows import (
    clipboard_text,
    fit_windows_console,
    is_paste_click,
    is_paste_key,
)

_KEY_NAMES: Final = {
    "c-m": "enter",
    "c-j": "enter",
    "c-i": "tab",
    "c-h": "backspace",
    " ": "space",
}
_NOT_KEYS: Final = (
    Keys.Any,
    Keys.CPRResponse,
    Keys.Vt100MouseEvent,
    Keys.WindowsMouseEvent,
    Keys.BracketedPaste,
    Keys.Ignore,
)
"""The members of `Keys` that name no one key. They are bound apart, or left to prompt_toolkit."""
_WHEEL: Final = {MouseEventType.SCROLL_UP: "wheel-up", MouseEventType.SCROLL_DOWN: "wheel-down"}
_ESCAPE_SECONDS: Final = 0.05
"""How long to wait for the rest of an escape sequence before taking it for the Escape key."""
# A terminal that knows these shows each frame whole; any other ignores them.
_FRAME_START: Final = "\x1b[?2026h"
_FRAME_END: Final = "\x1b[?2026l"


class ScreenProgram(Protocol):
    """What draws the frames and takes the input. `shell.Terminal` implements it."""

    settings: Settings

    def paint(self, canvas: Canvas) -> None:
        """Draw one frame on a blank canvas of the window's size."""

    def press(self, key: str) -> None:
        """Handle a key or a turn of the mouse wheel."""

    def paste(self, text: str) -> None:
        """Handle pasted text."""

    def click(self, action: Callable[[], object]) -> None:
        """Handle a click, given the action that the last frame had for that spot."""


def build_application(program: ScreenProgram) -> Application[None]:
    """Build a full-screen prompt_toolkit application that shows the program, and feeds it input."""
    depth = theme.colour_depth()
    surface = _Surface(program)
    app: Application[None] = Application(
        layout=Layout(surface),
        key_bindings=_bindings(program),
        style=DynamicStyle(lambda: theme.style_sheet(depth, program.settings.four_colour)),
        include_default_pygments_style=False,
        color_depth=depth,
        full_screen=True,
        mouse_support=True,
        max_render_postpone_time=None,
        terminal_size_polling_interval=None if hasattr(signal, "SIGWINCH") else 0.5,
    )
    fit_windows_console(app.output)
    app.ttimeoutlen = _ESCAPE_SECONDS
    app.before_render += lambda _: app.output.write_raw(_FRAME_START)
    app.after_render += _end_frame
    # Python writes UTF-8 even in the C locale, where the terminal may not read it.
    bare_locale = os.name == "posix" and locale.getencoding() in ("ANSI_X3.4-1968", "US-ASCII")
    surface.encoding = "ascii" if bare_locale else app.output.encoding() or "ascii"
    return app


def _end_frame(app: Application[None]) -> None:
    app.output.write_raw(_FRAME_END)
    app.output.flush()


def _join_surrogates(text: str) -> str:
    """Join surrogate pairs into characters. On Windows an emoji arrives as two surrogates."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _bindings(program: ScreenProgram) -> KeyBindings:
    high_surrogate = ""

    def press(event: KeyPressEvent) -> None:
        nonlocal high_surrogate
        key = event.key_sequence[0].key
        name = key.value if isinstance(key, Keys) else key
        if "\ud800" <= name <= "\udbff":
            high_surrogate = name
            return
        if "\udc00" <= name <= "\udfff":
            name = high_surrogate + name
        high_surrogate = ""
        name = _join_surrogates(name)
        if is_paste_key(name):
            program.paste(clipboard_text())
        else:
            program.press(_KEY_NAMES.get(name, name))

    bindings = KeyBindings()
    for key in Keys:
        if key not in _NOT_KEYS:
            bindings.add(key, eager=True)(press)
    bindings.add(Keys.Any)(press)
    bindings.add(Keys.BracketedPaste)(lambda event: program.paste(_join_surrogates(event.data)))
    return bindings


@lru_cache(maxsize=8192)
def _char(cell: str, style: str, ascii_signs: bool, encoding: str) -> Char:
    classes = "class:" + ",".join(style.split()) if style else ""
    return Char(theme.printable(cell, ascii_signs, encoding), classes)


@lru_cache(maxsize=256)
def _row(
    cells: tuple[str, ...], styles: tuple[str, ...], ascii_signs: bool, encoding: str
) -> dict[int, Char]:
    """Convert a row of cells, by column. It is cached, as most rows are the same in each frame."""
    row: dict[int, Char] = {}
    for x, (cell, style) in enumerate(zip(cells, styles, strict=True)):
        if not cell and row[x - 1].width == 1:
            # A wide character that cannot be shown became one `?`, so fill its second cell too.
            row[x] = row[x - 1]
        elif cell != " " or style:
            row[x] = _char(cell, style, ascii_signs, encoding)
    return row


class _Surface(Window):
    """Copies cells straight to the screen, which is several times quicker than a control."""

    def __init__(self, program: ScreenProgram) -> None:
        super().__init__(width=Dimension(), height=Dimension())
        self._program = program
        self._canvas = Canvas(0, 0)
        self.encoding = "ascii"

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        canvas = Canvas(write_position.width, write_position.height)
        self._canvas = canvas
        self._program.paint(canvas)
        lacks_signs = not "♠".encode(self.encoding, "ignore")
        ascii_signs = self._program.settings.ascii or lacks_signs
        for y, (chars, styles) in enumerate(zip(canvas.chars, canvas.styles, strict=True)):
            row = _row(tuple(chars), tuple(styles), ascii_signs, self.encoding)
            screen.data_buffer[y].update(row)
        screen.height = canvas.height
        screen.show_cursor = canvas.cursor is not None
        screen.set_cursor_position(self, Point(*canvas.cursor or (0, 0)))
        mouse_handlers.set_mouse_handler_for_range(0, canvas.width, 0, canvas.height, self._mouse)

    def _mouse(self, event: MouseEvent) -> Any:
        pressed = event.event_type == MouseEventType.MOUSE_DOWN and event.button == MouseButton.LEFT
        action = self._canvas.target_at(*event.position) if pressed else None
        if event.event_type in _WHEEL:
            self._program.press(_WHEEL[event.event_type])
        elif is_paste_click(event):
            self._program.paste(clipboard_text())
        elif action:
            self._program.click(action)
        else:
            return NotImplemented  # No redraw for a mouse that only moves.
        return None
