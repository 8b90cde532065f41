"""The standard streams: who is at them, and printing to one that may not know the suit signs."""

import io
import os
import sys
from typing import Final, TextIO

_IN_ASCII: Final = str.maketrans("♣♦♥♠·–—", "CDHS---")


def is_terminal(stream: TextIO | None) -> bool:
    """Like `isatty`, which on Windows is also true of `NUL`. A console there is no plain file."""
    raw = getattr(getattr(stream, "buffer", None), "raw", None)
    is_windows_file = sys.platform == "win32" and isinstance(raw, io.FileIO)
    return stream is not None and stream.isatty() and not is_windows_file


def is_attended() -> bool:
    """Whether a person is typing, as against a pipe or a file."""
    return is_terminal(sys.stdin)


def prepare_streams() -> None:
    """Make the standard streams fit to use, however the program was started."""
    # A service may start a program with no output at all. What it says is then dropped.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123, SIM115
    # Windows gives a pipe or a file its old code page, which lacks most names and the suits.
    if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING"):
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors=stream.errors)


def say(text: str = "", stream: TextIO | None = None) -> None:
    """Print and flush. Where the encoding lacks them, suits become letters and the rest `?`."""
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        text = text.translate(_IN_ASCII).encode(encoding, "replace").decode(encoding)
    print(text, file=stream, flush=True)
