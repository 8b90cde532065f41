"""Runs another program as a bot, for the level `exec:COMMAND`.

The program gets a line of JSON on its standard input for each move, and answers with one line.
"""

import os
import queue
import shlex
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Final

from pitchnet.actions import Action
from pitchnet.bots.protocol import MAX_LINE_BYTES, read_answer, write_request
from pitchnet.engine import View
from pitchnet.errors import PitchError
from pitchnet.wording.text import clean_text

ANSWER_SECONDS: Final = 30.0
"""How long a program may take over each answer."""
_EXIT_SECONDS: Final = 1.0
_KEPT_ERROR_BYTES: Final = 2000


class BotError(PitchError):
    """Raised for a bot that does not exist, or that failed to give a legal action."""


@contextmanager
def _child_environment() -> Iterator[dict[str, str]]:
    """Yield the environment in which to start a program, so that it loads its own libraries.

    The built pitchnet searches the folder that it unpacked itself to first, and a child would too.
    """
    environment = dict(os.environ)
    unpacked = getattr(sys, "_MEIPASS", None)  # PyInstaller sets this in the built program.
    if unpacked is None:
        yield environment
        return
    environment["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # The bot may be a built program too.
    if sys.platform == "linux":
        environment.pop("LD_LIBRARY_PATH", None)
        if "LD_LIBRARY_PATH_ORIG" in environment:
            environment["LD_LIBRARY_PATH"] = environment.pop("LD_LIBRARY_PATH_ORIG")
    _set_dll_folder(None)
    try:
        yield environment
    finally:
        _set_dll_folder(unpacked)


def _set_dll_folder(folder: str | None) -> None:
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetDllDirectoryW(folder)


class BotProgram:
    """A bot that is a child process. Making one starts the command, with no shell."""

    def __init__(self, command: str, answer_seconds: float = ANSWER_SECONDS) -> None:
        self._name = f"The bot `{clean_text(command, 80)}`"
        self._answer_seconds = answer_seconds
        if not command.strip():
            raise BotError("exec: needs a command after it, as in exec:./my-bot.")
        try:
            with _child_environment() as environment:
                self._process = subprocess.Popen(
                    command if os.name == "nt" else shlex.split(command),
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    env=environment,
                )
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise BotError(f"{self._name} could not be started: {cause}.") from None
        self._lock = threading.Lock()
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        """Lines to send to the program. None closes its input."""
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        """Lines from the program. An empty one means that no more will come."""
        self._last_error_line = b""
        # Pipes cannot be read with a time limit on every system, so threads do the waiting.
        pipes = self._process.stdin, self._process.stdout
        threading.Thread(target=self._relay_requests, args=pipes, daemon=True).start()
        self._error_reader = threading.Thread(
            target=self._read_errors, args=(self._process.stderr,), daemon=True
        )
        self._error_reader.start()

    def choose(self, view: View) -> Action:
        """Ask the program for a move. Raise `BotError` if it hangs, exits or answers illegally."""
        with self._lock:
            self._requests.put(write_request(view))
            try:
                line = self._answers.get(timeout=self._answer_seconds)
            except queue.Empty:
                self.close()
                raise BotError(
                    f"{self._name} gave no answer in {self._answer_seconds:g} seconds. "
                    "It must end each answer with a newline, and flush its output."
                ) from None
            if not line:
                self._answers.put(b"")  # Later calls must fail at once too.
                raise BotError(self._describe_exit())
        try:
            action = read_answer(line)
        except PitchError as error:
            shown = clean_text(line.decode(errors="replace"), 60)
            raise BotError(f"{self._name} answered `{shown}`. {error}") from None
        try:
            view.check(action)
        except PitchError as error:
            raise BotError(f"{self._name} chose `{action}`, which is illegal. {error}") from None
        return action

    def close(self) -> None:
        """Close the program's input, and kill the program if it does not then exit."""
        self._requests.put(None)
        self._answers.put(b"")
        try:
            self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _relay_requests(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        with suppress(OSError), stdout, stdin:
            while (request := self._requests.get()) is not None:
                stdin.write(request)
                stdin.flush()
                self._answers.put(stdout.readline(MAX_LINE_BYTES))
        self._answers.put(b"")

    def _read_errors(self, stderr: IO[bytes]) -> None:
        """Keep the program's last error line, which may say why it failed, off the screen."""
        with stderr:
            while line := stderr.readline(_KEPT_ERROR_BYTES):
                if line.strip():
                    self._last_error_line = line

    def _describe_exit(self) -> str:
        try:
            ending = f"exited with status {self._process.wait(5 * _EXIT_SECONDS)}"
        except subprocess.TimeoutExpired:
            ending = "closed its output"
        self.close()
        self._error_reader.join(_EXIT_SECONDS)
        last = clean_text(self._last_error_line.decode(errors="replace"))
        said = f" It said: {last}" if last else ""
        return f"{self._name} {ending} before it answered.{said}"
