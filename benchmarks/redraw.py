"""Measures the time from a keypress to the redrawn screen, and the CPU of an idle client.

The real program runs on a pseudo-terminal. The baseline is an empty prompt_toolkit screen that only
echoes each key.
"""

import os
import random
import re
import select
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from benchmarks.figure import Figure
from tests.support.clients import LOOPBACK
from tests.support.seeded import SEEDED
from tests.support.terminal import KEYS, Terminal

_BASELINE = "an empty prompt_toolkit screen"
_ANSWER_SECONDS = 20
_EMPTY_SCREEN = """
from prompt_toolkit.application import Application
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import FormattedTextControl, Layout, Window
control, keys = FormattedTextControl("ready"), KeyBindings()
keys.add("<any>")(lambda event: setattr(control, "text", event.data))
Application(Layout(Window(control)), key_bindings=keys, full_screen=True).run()
"""
_ENDLESS = ("--rule", "target=10000", "--pace", "instant")
# Each probe is keys, and bytes that only the frame which answers them can hold.
_LETTERS = (("x", b"x"), ("y", b"y"))
_ARROWS = ((KEYS["right"], "▸".encode()),)
# The arrow keeps the keys from being taken for a remark. Space closes any summary, so that play
# goes on. The letters each bring up a sentence.
_MESSAGES = ((KEYS["right"] + " e", b"That"), (KEYS["right"] + " h", b"Ask"))


def _latencies_ms(
    terminal: Terminal, probes: Sequence[tuple[str, bytes]], count: int
) -> list[float]:
    """Send `count` probes in turn, at irregular intervals, and time each until it is answered."""
    rng = random.Random(0)
    times = []
    for index in range(count):
        keys, answer = probes[index % len(probes)]
        quiet_until = time.monotonic() + rng.uniform(0.02, 0.06)
        while select.select([terminal], [], [], max(0, quiet_until - time.monotonic()))[0]:
            os.read(terminal.fileno(), 65536)
        seen = b""
        start = time.perf_counter()
        terminal.send(keys)
        while answer not in seen:
            left = start + _ANSWER_SECONDS - time.perf_counter()
            if left <= 0 or not select.select([terminal], [], [], left)[0]:
                raise TimeoutError(f"No frame answered {keys!r}.")
            seen += os.read(terminal.fileno(), 65536)
        times.append((time.perf_counter() - start) * 1000)
    return times


def _idle_percent(terminal: Terminal, seconds: float) -> float:
    """Return the percentage of a core that the program uses while it is left alone."""

    def used_ns() -> int:
        threads = Path(f"/proc/{terminal.process.pid}/task").iterdir()
        return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads)

    terminal.read(0.5)
    before = used_ns()
    time.sleep(seconds)
    return (used_ns() - before) / seconds / 1e7


def _pitchnet(stack: ExitStack, *args: str, size: tuple[int, int] = (80, 24)) -> Terminal:
    """Start a seeded pitchnet with a new home folder. It runs until `stack` is closed."""
    home = stack.enter_context(tempfile.TemporaryDirectory())
    return stack.enter_context(Terminal(*SEEDED, *args, module=None, home=home, size=size))


def _at_own_turn(stack: ExitStack, size: tuple[int, int]) -> Terminal:
    """Start a practice game, and play until the player has a free choice of card."""
    terminal = _pitchnet(stack, "play", "--level", "easy", *_ENDLESS, size=size)
    # The top bid wins the first lead, for which any card may be chosen.
    while "lead any" not in terminal.wait_for(re.compile("Enter (pass|bid|play|go on)")):
        before = terminal.text
        terminal.press("end", "enter")
        terminal.wait_until(before.__ne__)
    return terminal


def _start_autoplay(terminal: Terminal) -> None:
    terminal.press("f")
    terminal.wait_for("Yes: play for me")
    terminal.press("enter")
    terminal.wait_for("verified")


def _playing_itself(stack: ExitStack, *args: str) -> Terminal:
    """Start a practice game in which a bot makes the player's moves too."""
    terminal = _pitchnet(stack, "play", *_ENDLESS, *args)
    terminal.wait_for("Your turn")
    _start_autoplay(terminal)
    return terminal


def _shared_table(stack: ExitStack) -> Terminal:
    """Host a game with three other clients. Hands have one card, so a deal is nearly always on."""
    local = (*LOOPBACK, "--level", "easy")
    terminal = _pitchnet(stack, "host", "--port", "0", "--rule", "deal=1", *local, *_ENDLESS)
    invite = terminal.wait_until(re.compile(r"pitchnet join (\S+)").search)[1]
    for _ in range(3):
        home = stack.enter_context(tempfile.TemporaryDirectory())
        bot = subprocess.Popen(
            [sys.executable, "-m", "pitchnet_client", "bot", invite, *local],
            env=os.environ | {"PITCHNET_HOME": home},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: os.nice(19),  # They stand for other machines.
        )
        stack.callback(bot.wait)
        stack.callback(bot.kill)
    terminal.wait_for("The table is full")
    terminal.press("enter")
    terminal.wait_for("hand 1")
    _start_autoplay(terminal)
    return terminal


def _percentile(times: list[float], percent: int) -> float:
    return statistics.quantiles(times, n=100)[percent - 1]


def measure(quick: bool) -> list[Figure]:
    """Return the median and 95th percentile of each case's latency, and then the idle CPU."""
    count = 30 if quick else 200
    idle_seconds = 1.0 if quick else 5.0
    with Terminal("-c", _EMPTY_SCREEN, module=None) as empty:
        empty.wait_for("ready")
        baseline_times = _latencies_ms(empty, _LETTERS, count)
        idle_baseline = _idle_percent(empty, idle_seconds)
    cases = {
        "choosing a card at 80x24": (lambda stack: _at_own_turn(stack, (80, 24)), _ARROWS),
        "choosing a card at 120x40": (lambda stack: _at_own_turn(stack, (120, 40)), _ARROWS),
        "while expert bots think": (
            lambda stack: _playing_itself(stack, "--level", "expert"),
            _MESSAGES,
        ),
        "while a shared table deals": (_shared_table, _MESSAGES),
        "while a practice game deals for four seats": (
            lambda stack: _playing_itself(stack, "--level", "easy", "--rule", "deal=1"),
            _MESSAGES,
        ),
    }
    figures = []
    for case, (start, probes) in cases.items():
        with ExitStack() as stack:
            times = _latencies_ms(start(stack), probes, count)
        for name, percent in (("median", 50), ("95th percentile", 95)):
            what = f"keypress to redraw, {case}, {name}"
            baseline_ms = _percentile(baseline_times, percent)
            figures.append(Figure(what, _percentile(times, percent), "ms", _BASELINE, baseline_ms))
    with ExitStack() as stack:
        idle = _idle_percent(_at_own_turn(stack, (80, 24)), idle_seconds)
    what = "CPU of a client that waits for its player"
    return [*figures, Figure(what, idle, "%", _BASELINE, idle_baseline)]
