"""The standard streams: whether they are a terminal, and printing to them in any encoding."""

import io
import os
import sys
from typing import Final, TextIO

_IN_ASCII: Final = str.maketrans("♣♦♥♠·–—", "CDHS---")


def is_terminal(stream: TextIO | None) -> bool:
    """Check whether a stream is a terminal.

    `isatty` is not enough, because on Windows it is also true of `NUL`. That is opened as a plain
    file, whereas a real console is not.
    """
    raw = getattr(getattr(stream, "buffer", None), "raw", None)
    is_windows_file = sys.platform == "win32" and isinstance(raw, io.FileIO)
    return stream is not None and stream.isatty() and not is_windows_file


def is_attended() -> bool:
    """Check whether standard input comes from a terminal, rather than a pipe or a file."""
    return is_terminal(sys.stdin)


def prepare_streams() -> None:
    """Replace any missing output stream, and switch the streams to UTF-8 on Windows."""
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
    """Print a line and flush it.

    If the stream's encoding cannot hold the text, suit signs become letters, dashes become `-`, and
    any other missing character becomes `?`.
    """
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        text = text.translate(_IN_ASCII).encode(encoding, "replace").decode(encoding)
    print(text, file=stream, flush=True)
