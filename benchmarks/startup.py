"""Measures how long pitchnet takes to start, beside a Python that only imports prompt_toolkit."""

import os
import pty
import select
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from benchmarks.figure import Figure

_PITCHNET = ["-m", "pitchnet_client"]
_LAST_OF_MENU = b"Quit"
_PATIENCE_SECONDS = 60


def _seconds_to_exit(arguments: list[str], environment: dict[str, str]) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, check=True)
    return time.perf_counter() - start


def _seconds_to_menu(environment: dict[str, str]) -> float:
    """Start pitchnet on a pseudo-terminal, and time it until the menu's last item shows."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    shown = b""
    start = time.perf_counter()
    command = [sys.executable, *_PITCHNET, "--bind", "127.0.0.1", "--no-discovery"]
    process = subprocess.Popen(command, env=environment, stdin=theirs, stdout=theirs, stderr=theirs)
    try:
        while _LAST_OF_MENU not in shown:
            if not select.select([ours], [], [], _PATIENCE_SECONDS)[0]:
                raise TimeoutError(f"The menu did not appear: {shown!r}")
            shown += os.read(ours, 65536)
        return time.perf_counter() - start
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def measure(quick: bool) -> list[Figure]:
    """Return the median times to run a short command and to show the menu."""
    with tempfile.TemporaryDirectory() as home:
        (Path(home) / "settings.toml").write_text('version = 1\nname = "Ann"\n')
        environment = {**os.environ, "PITCHNET_HOME": home, "TERM": "xterm-256color"}
        # An installed package has its bytecode.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        starts: list[Callable[[], float]] = [
            lambda: _seconds_to_exit(["-c", "import prompt_toolkit"], environment),
            lambda: _seconds_to_exit([*_PITCHNET, "rules", "--json"], environment),
            lambda: _seconds_to_menu(environment),
        ]
        # They take turns, so that each meets the same load. The first round warms the caches.
        rounds = [[start() for start in starts] for _ in range(4 if quick else 22)][1:]
    medians_ms = [1000 * median(seconds) for seconds in zip(*rounds, strict=True)]
    python_ms, rules_ms, menu_ms = medians_ms
    baseline = "starting Python and importing prompt_toolkit"
    return [
        Figure("pitchnet rules --json, from start to exit", rules_ms, "ms", baseline, python_ms),
        Figure("pitchnet, from start to the menu on screen", menu_ms, "ms", baseline, python_ms),
    ]
