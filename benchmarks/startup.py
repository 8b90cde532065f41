"""How long the program takes to start, beside a Python that only imports prompt_toolkit."""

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


def _to_exit(words: list[str], environment: dict[str, str]) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *words], env=environment, capture_output=True, check=True)
    return time.perf_counter() - start


def _to_menu(environment: dict[str, str]) -> float:
    """Until the menu's last item reaches a pseudo-terminal."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    start, shown = time.perf_counter(), b""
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
    with tempfile.TemporaryDirectory() as home:
        (Path(home) / "settings.toml").write_text('version = 1\nname = "Ann"\n')
        environment = {**os.environ, "PITCHNET_HOME": home, "TERM": "xterm-256color"}
        # An installed package has its bytecode.
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        starts: list[Callable[[], float]] = [
            lambda: _to_exit(["-c", "import prompt_toolkit"], environment),
            lambda: _to_exit([*_PITCHNET, "rules", "--json"], environment),
            lambda: _to_menu(environment),
        ]
        # They take turns, so that each meets the same load. The first round warms the caches.
        rounds = [[start() for start in starts] for _ in range(4 if quick else 22)][1:]
    baseline, rules, menu = (1000 * median(seconds) for seconds in zip(*rounds, strict=True))
    return [
        Figure(
            what,
            milliseconds,
            "ms",
            "starting Python and importing prompt_toolkit",
            baseline,
            f"within {ratio} times",
            milliseconds <= ratio * baseline,
        )
        for what, milliseconds, ratio in [
            ("pitchnet rules --json, from start to exit", rules, 1.5),
            ("pitchnet, from start to the menu on screen", menu, 2),
        ]
    ]
