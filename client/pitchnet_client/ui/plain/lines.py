"""Plain mode's input and output: `Keyboard` reads typed lines, and `LineConsole` prints text."""

import asyncio
import shutil
import sys
import textwrap
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from io import BufferedReader, TextIOWrapper
from typing import Final, cast

from pitchnet_client.runtime.console import is_terminal, say
from pitchnet_client.runtime.errors import InputError

MAX_LINE_BYTES: Final = 4096
"""A longer line of input is read as several."""
MAX_IDLE_LINES: Final = 200
"""After this many lines that lead nowhere, a pipe is given up on, since it may never end."""
_IN_LETTERS: Final = str.maketrans("♣♦♥♠", "CDHS")


class Keyboard:
    """A source of typed lines, usually standard input.

    It is read only when a line is asked for, and on a thread, because Windows cannot poll it.
    """

    def __init__(self, read: Callable[[int], bytes], encoding: str, *, attended: bool) -> None:
        """Take input from `read(size)`, which blocks, and returns no bytes at the end."""
        self.attended = attended
        """Whether a person is typing, and not a pipe or a file."""
        self._read = read
        self._encoding = encoding
        self._unread = b""
        self._ended = False
        self._reading: Future[bytes] | None = None
        self._idle_lines = 0

    async def peek(self) -> str | None:
        """Return the next line without taking it, or None at the end. Cancelling loses nothing."""
        while not (self._ended or b"\n" in self._unread or len(self._unread) >= MAX_LINE_BYTES):
            if self._reading is None:
                self._reading = self._start_reading()
            data = await asyncio.wrap_future(self._reading)
            self._reading = None
            self._ended = not data
            self._unread += data
        if not self._unread:
            return None
        line = self._unread[:MAX_LINE_BYTES].partition(b"\n")[0]
        return line.decode(self._encoding, "replace").strip("\ufeff \t\r")

    async def line(self) -> str | None:
        """Take the next line, or None at the end.

        Raise `InputError` if a pipe has supplied too many lines since the last `made_progress`.
        """
        line = await self.peek()
        newline = self._unread.find(b"\n", 0, MAX_LINE_BYTES)
        length = newline + 1 if newline >= 0 else MAX_LINE_BYTES
        self._unread = self._unread[length:]
        self._idle_lines += 1
        if self._idle_lines > MAX_IDLE_LINES and not self.attended:
            raise InputError(f"Stopped: {MAX_IDLE_LINES} lines of input led nowhere.")
        return line

    def made_progress(self) -> None:
        """Note that the input has led somewhere, which restarts the count of idle lines."""
        self._idle_lines = 0

    def _start_reading(self) -> Future[bytes]:
        reading: Future[bytes] = Future()
        reading.set_running_or_notify_cancel()

        def read() -> None:
            try:
                reading.set_result(self._read(MAX_LINE_BYTES))
            except (OSError, ValueError):
                reading.set_result(b"")

        threading.Thread(target=read, daemon=True).start()
        return reading


@cache
def standard_keyboard() -> Keyboard:
    """Return the keyboard for standard input. There is only one, as a read cannot be cancelled."""
    if sys.stdin is None:
        return Keyboard(lambda _: b"", "ascii", attended=False)
    # A thread that waits inside the buffered layer holds its lock, which aborts Python at exit.
    stdin = cast("TextIOWrapper[BufferedReader]", sys.stdin)
    return Keyboard(
        lambda size: stdin.buffer.raw.read(size) or b"", stdin.encoding, attended=is_terminal(stdin)
    )


class LineConsole:
    """Prints plain mode's output, and holds the keyboard that its input comes from."""

    def __init__(self, *, ascii: bool, keyboard: Keyboard | None = None) -> None:
        self.ascii = ascii
        """Whether suit signs are printed as letters."""
        self.keyboard = keyboard or standard_keyboard()

    def say(self, *lines: str) -> None:
        """Print each line as it is, without wrapping."""
        if lines:
            text = "\n".join(lines)
            say(text.translate(_IN_LETTERS) if self.ascii else text)

    def prose(self, *paragraphs: str) -> None:
        """Print paragraphs, wrapped to fit the window if the output is a terminal.

        A line that carries on is indented, so that chat cannot pass for news from the program.
        """
        width = shutil.get_terminal_size().columns - 1 if is_terminal(sys.stdout) else sys.maxsize
        self.say(
            *(textwrap.fill(text, max(width, 20), subsequent_indent=" ") for text in paragraphs)
        )

    def ring(self) -> None:
        """Ring the bell, if the output is a terminal."""
        if is_terminal(sys.stdout):
            print("\a", end="", flush=True)
