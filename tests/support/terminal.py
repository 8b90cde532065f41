"""A real program on a pseudo-terminal, read through a terminal emulator.

with Terminal("play", "--level", "easy", home=tmp_path) as terminal:
    terminal.wait_for("Your turn")
    terminal.press("right", "enter")
"""

import codecs
import contextlib
import os
import re
import select
import signal
import struct
import subprocess
import sys
import time

import pyte
import pytest

from pitchnet_client.ui.screen.shell import DOUBLE_PRESS_SECONDS

if sys.platform != "win32":
    import fcntl
    import termios

PATIENCE_SECONDS = 90
KEYS = {
    "enter": "\r",
    "escape": "\x1b",
    "space": " ",
    "tab": "\t",
    "s-tab": "\x1b[Z",
    "backspace": "\x7f",
    "delete": "\x1b[3~",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "home": "\x1b[H",
    "end": "\x1b[F",
    "pageup": "\x1b[5~",
    "pagedown": "\x1b[6~",
    **{f"c-{letter}": chr(ord(letter) - 96) for letter in "acdeklnuw"},
}
_FRAME_START = "\x1b[?2026h"
_FRAME_END = "\x1b[?2026l"
_FULL_SCREEN = "\x1b[?1049h"
# The terminal modes that a program must leave as it found them: `l` is off, and `h` is on.
_MODES = {"1049": "l", "1000": "l", "1003": "l", "1006": "l", "2004": "l", "25": "h", "7": "h"}
_INHERITED = ("NO_COLOR", "COLORTERM", "COLUMNS", "LINES", "LC_ALL", "LC_CTYPE")


class _Screen(pyte.Screen):
    bells = 0

    def bell(self, *_):
        self.bells += 1

    def draw(self, data):
        # pyte drops the rest of a run at a mark with no width.
        super().draw(data.replace("\u200e", ""))


class Terminal:
    """Runs `pitchnet ARGS`, or `python ARGS` with `module=None`. `home` is its PITCHNET_HOME."""

    def __init__(self, *args, home=None, size=(80, 24), env=None, module="pitchnet_client"):
        if sys.platform == "win32":
            pytest.skip("pseudo-terminals need POSIX")
        self.screen = _Screen(*size)
        self.output = ""
        """All that the program wrote."""
        self._stream = pyte.Stream(self.screen)
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._unfinished = ""
        self._last_key = None
        self._master, self._slave = os.openpty()
        self._set_size(*size)
        self._modes_before = termios.tcgetattr(self._slave)
        environment = {key: value for key, value in os.environ.items() if key not in _INHERITED}
        environment |= {"TERM": "xterm-256color", "LANG": "C.UTF-8", "PYTHON_COLORS": "0"}
        environment |= {"PITCHNET_HOME": str(home)} if home else {}
        self.process = subprocess.Popen(
            [sys.executable, *(["-m", module] if module else []), *map(str, args)],
            stdin=self._slave,
            stdout=self._slave,
            stderr=self._slave,
            env=environment | (env or {}),
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        """Kill the program, and close the pseudo-terminal."""
        if self._master is not None:
            self.process.kill()
            self.process.wait()
            os.close(self._master)
            os.close(self._slave)
            self._master = None

    def fileno(self):
        return self._master

    @property
    def lines(self):
        columns = range(self.screen.columns)
        buffer = self.screen.buffer
        return ["".join([buffer[y][x].data for x in columns]) for y in range(self.screen.lines)]

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.lines)

    def read(self, seconds=0.0):
        """Take in what has been written, waiting this long for some. Never half of a frame."""
        got = False
        while select.select([self._master], [], [], 0 if got else seconds)[0]:
            got = True
            data = self._decoder.decode(os.read(self._master, 65536))
            self.output += data
            self._unfinished += data
        start = self._unfinished.rfind(_FRAME_START)
        whole = start < 0 or _FRAME_END in self._unfinished[start:]
        cut = len(self._unfinished) if whole else start
        self._stream.feed(self._unfinished[:cut])
        self._unfinished = self._unfinished[cut:]
        return got

    def wait_until(self, condition, what="the condition"):
        """Wait until `condition(text)` is true of the screen's text, and return its value."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            ended = self.process.poll() is not None
            self.read()
            if found := condition(self.text):
                return found
            if ended or time.monotonic() > deadline:
                why = f"exited with {self.process.returncode}" if ended else "timed out"
                raise AssertionError(f"Waiting for {what}, the program {why}:\n{self.text}")
            self.read(0.2)

    def wait_for(self, *wanted):
        """Wait until all of these strings or compiled patterns show at once. Return the text."""

        def shows(text):
            return all(w in text if isinstance(w, str) else w.search(text) for w in wanted)

        self.wait_until(shows, repr(wanted))
        return self.text

    def wait_gone(self, unwanted):
        self.wait_until(lambda text: unwanted not in text, f"{unwanted!r} to go")
        return self.text

    def send(self, data):
        """Write to the keyboard as is: `send("\\r\\r")` is a double press."""
        self._last_key = None
        os.write(self._master, data.encode())

    def press(self, *keys):
        """Press characters or `KEYS`. Wait for a new screen before pressing keys meant for it."""
        for key in keys:
            self._deliberately(key, KEYS.get(key, key))

    def _deliberately(self, key, data):
        if key == self._last_key and (key in ("enter", "space", "click") or key.isdigit()):
            time.sleep(DOUBLE_PRESS_SECONDS + 0.02)  # Any sooner is a double press, and ignored.
        self.send(data)
        self._last_key = key

    def type(self, text):
        self.send(text)

    def paste(self, text):
        self.send(f"\x1b[200~{text}\x1b[201~")

    def find(self, text, last=False):
        """Return the (x, y), in cells, of the first or last place that shows this text."""
        rows = [(y, line) for y, line in enumerate(self.lines) if text in line]
        assert rows, f"{text!r} is not on the screen:\n{self.text}"
        y, _ = rows[-1 if last else 0]
        row = [self.screen.buffer[y][x].data for x in range(self.screen.columns)]
        return next(x for x, c in enumerate(row) if c and "".join(row[x:]).startswith(text)), y

    def cell(self, text, last=False):
        """Return pyte's `Char` (fg, bg, bold, reverse...) at the start of this text."""
        x, y = self.find(text, last)
        return self.screen.buffer[y][x]

    def click(self, text, last=False):
        x, y = self.find(text, last)
        self._deliberately("click", f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m")

    def resize(self, columns, lines):
        """Resize the window, and tell the program."""
        self.read()
        self.screen.resize(lines, columns)
        self._set_size(columns, lines)
        self.process.send_signal(signal.SIGWINCH)

    def _set_size(self, columns, lines):
        fcntl.ioctl(self._slave, termios.TIOCSWINSZ, struct.pack("HHHH", lines, columns, 0, 0))

    def wait_exit(self):
        """Wait for the program to exit, and return its exit status."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.process.poll() is None:
            assert time.monotonic() < deadline, f"The program did not exit:\n{self.text}"
            self.read(0.05)
        with contextlib.suppress(OSError):
            self.read()
        return self.process.returncode

    def reset_modes(self):
        """Do what a shell does to its terminal when a job stops."""
        termios.tcsetattr(self._slave, termios.TCSANOW, self._modes_before)

    @property
    def restored(self):
        """Whether a program that took the full screen has put every mode back."""
        last = dict(re.findall(r"\x1b\[\?(\d+)([hl])", self.output))
        modes_back = all(last.get(mode, state) == state for mode, state in _MODES.items())
        cooked = termios.tcgetattr(self._slave) == self._modes_before
        return _FULL_SCREEN in self.output and modes_back and cooked
