"""What the Windows console needs beyond prompt_toolkit: its true width, and pasting."""

import os
import sys

from prompt_toolkit.data_structures import Size
from prompt_toolkit.mouse_events import MouseButton, MouseEvent, MouseEventType
from prompt_toolkit.output import Output


def _is_windows() -> bool:
    return sys.platform == "win32"


def fit_windows_console(output: Output) -> None:
    """On Windows, make the output report the window's whole width. It calls 80 columns 79."""
    reported_size = output.get_size

    def true_size() -> Size:
        try:
            columns, rows = os.get_terminal_size()
        except OSError:
            return reported_size()
        return Size(rows=rows, columns=columns)

    if _is_windows():
        output.get_size = true_size  # type: ignore[method-assign]


def is_paste_key(key: str) -> bool:
    """Check for a key that should paste on Windows.

    The classic console pastes nothing while it tracks the mouse, and passes the key on instead.
    """
    return _is_windows() and key in ("c-v", "s-insert")


def is_paste_click(event: MouseEvent) -> bool:
    """Check for a right click on Windows, which should paste."""
    is_press = event.event_type == MouseEventType.MOUSE_DOWN
    return _is_windows() and is_press and event.button == MouseButton.RIGHT


def clipboard_text() -> str:
    """Return the text on the clipboard, or "" if there is none or another program holds it."""
    import pyperclip  # It is installed only on Windows.

    try:
        return str(pyperclip.paste())
    except pyperclip.PyperclipException:
        return ""
