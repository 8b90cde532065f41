"""From a keypress to its frame, for the real program on a pseudo-terminal, and its idle CPU."""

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
from tests.support.seeded import SEEDED
from tests.support.terminal import KEYS, Terminal

_SLACK_MS = 16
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
    rng, times = random.Random(0), []
    for index in range(count):
        keys, answer = probes[index % len(probes)]
        quiet_until = time.monotonic() + rng.uniform(0.02, 0.06)
        while select.select([terminal], [], [], max(0, quiet_until - time.monotonic()))[0]:
            os.read(terminal.fileno(), 65536)
        seen, start = b"", time.perf_counter()
        terminal.send(keys)
        while answer not in seen:
            left = start + _ANSWER_SECONDS - time.perf_counter()
            if left <= 0 or not select.select([terminal], [], [], left)[0]:
                raise TimeoutError(f"No frame answered {keys!r}.")
            seen += os.read(terminal.fileno(), 65536)
        times.append((time.perf_counter() - start) * 1000)
    return times


def _idle_percent(terminal: Terminal, seconds: float) -> float:
    def used_ns() -> int:
        threads = Path(f"/proc/{terminal.process.pid}/task").iterdir()
        return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads)

    terminal.read(0.5)
    before = used_ns()
    time.sleep(seconds)
    return (used_ns() - before) / seconds / 1e7


def _pitchnet(stack: ExitStack, *args: str, size: tuple[int, int] = (80, 24)) -> Terminal:
    home = stack.enter_context(tempfile.TemporaryDirectory())
    return stack.enter_context(Terminal(*SEEDED, *args, module=None, home=home, size=size))


def _at_own_turn(stack: ExitStack, size: tuple[int, int]) -> Terminal:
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
    terminal = _pitchnet(stack, "play", *_ENDLESS, *args)
    terminal.wait_for("Your turn")
    _start_autoplay(terminal)
    return terminal


def _shared_table(stack: ExitStack) -> Terminal:
    """Three other clients, and hands of one card, so that a deal is nearly always running."""
    local = ("--bind", "127.0.0.1", "--no-discovery", "--level", "easy")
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


def measure(quick: bool) -> list[Figure]:
    count, idle_seconds = (30, 1.0) if quick else (200, 5.0)
    with Terminal("-c", _EMPTY_SCREEN, module=None) as empty:
        empty.wait_for("ready")
        baseline = _latencies_ms(empty, _LETTERS, count)
        idle_baseline = _idle_percent(empty, idle_seconds)
    cases = {
        "choosing a card at 80x24": (lambda s: _at_own_turn(s, (80, 24)), _ARROWS),
        "choosing a card at 120x40": (lambda s: _at_own_turn(s, (120, 40)), _ARROWS),
        "while expert bots think": (lambda s: _playing_itself(s, "--level", "expert"), _MESSAGES),
        "while a shared table deals": (_shared_table, _MESSAGES),
        "while a practice game deals for four seats": (
            lambda s: _playing_itself(s, "--level", "easy", "--rule", "deal=1"),
            _MESSAGES,
        ),
    }
    figures = []
    for what, (start, probes) in cases.items():
        with ExitStack() as stack:
            times = _latencies_ms(start(stack), probes, count)
        for name, rank in (("median", 9), ("95th percentile", 18)):
            value, base = (statistics.quantiles(t, n=20)[rank] for t in (times, baseline))
            figures.append(
                Figure(
                    f"keypress to redraw, {what}, {name}",
                    value,
                    "ms",
                    "an empty prompt_toolkit screen",
                    base,
                    f"within {_SLACK_MS} ms of it",
                    value <= base + _SLACK_MS,
                )
            )
    with ExitStack() as stack:
        idle = _idle_percent(_at_own_turn(stack, (80, 24)), idle_seconds)
    what, goal = "CPU of a client that waits for its player", "under 0.5% of a core"
    empty_screen = "an empty prompt_toolkit screen"
    return [*figures, Figure(what, idle, "%", empty_screen, idle_baseline, goal, idle < 0.5)]
