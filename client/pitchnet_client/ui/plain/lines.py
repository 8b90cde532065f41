"""Lines in and out, for the forms of each screen that only ever append."""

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
MAX_IDLE_LINES: Final = 200
_IN_LETTERS: Final = str.maketrans("♣♦♥♠", "CDHS")


class Keyboard:
    """Standard input, read only when asked, and on a thread: Windows cannot poll it."""

    def __init__(self, read: Callable[[int], bytes], encoding: str, *, attended: bool) -> None:
        self.attended = attended
        """A person is typing, as against a pipe or a file."""
        self._read = read
        self._encoding = encoding
        self._unread = b""
        self._ended = False
        self._reading: Future[bytes] | None = None
        self._idle_lines = 0

    async def peek(self) -> str | None:
        """The next line, which stays the next. None at the end. Cancelling loses nothing."""
        while not (self._ended or b"\n" in self._unread or len(self._unread) >= MAX_LINE_BYTES):
            if self._reading is None:
                self._reading = self._start_reading()
            data = await asyncio.wrap_future(self._reading)
            self._reading, self._ended, self._unread = None, not data, self._unread + data
        if not self._unread:
            return None
        line = self._unread[:MAX_LINE_BYTES].partition(b"\n")[0]
        return line.decode(self._encoding, "replace").strip("\ufeff \t\r")

    async def line(self) -> str | None:
        """Take the next line. None at the end."""
        line = await self.peek()
        self._unread = self._unread[
            self._unread.find(b"\n", 0, MAX_LINE_BYTES) + 1 or MAX_LINE_BYTES :
        ]
        self._idle_lines += 1
        if self._idle_lines > MAX_IDLE_LINES and not self.attended:
            raise InputError(f"Stopped: {MAX_IDLE_LINES} lines of input led nowhere.")
        return line

    def made_progress(self) -> None:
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
    """There is one, since a read that is under way cannot be called off."""
    if sys.stdin is None:
        return Keyboard(lambda _: b"", "ascii", attended=False)
    # A thread that waits inside the buffered layer holds its lock, which aborts Python at exit.
    stdin = cast("TextIOWrapper[BufferedReader]", sys.stdin)
    return Keyboard(
        lambda size: stdin.buffer.raw.read(size) or b"", stdin.encoding, attended=is_terminal(stdin)
    )


class Lines:
    def __init__(self, *, ascii: bool, keyboard: Keyboard | None = None) -> None:
        self.ascii = ascii
        self.keyboard = keyboard or standard_keyboard()

    def say(self, *lines: str) -> None:
        if lines:
            text = "\n".join(lines)
            say(text.translate(_IN_LETTERS) if self.ascii else text)

    def prose(self, *paragraphs: str) -> None:
        """Broken between words to fit a window. The indent keeps chat from posing as news."""
        width = shutil.get_terminal_size().columns - 1 if is_terminal(sys.stdout) else sys.maxsize
        self.say(
            *(textwrap.fill(text, max(width, 20), subsequent_indent=" ") for text in paragraphs)
        )

    def ring(self) -> None:
        if is_terminal(sys.stdout):
            print("\a", end="", flush=True)
