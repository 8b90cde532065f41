"""The shell, its dialogs and its widgets, in a sample program on a pseudo-terminal."""

import os
import re
import signal
from contextlib import suppress
from pathlib import Path

import pytest

from pitchnet_client.ui.screen.widgets import TextField
from tests.support.terminal import Terminal

PROGRAM = Path(__file__).with_name("sample_program.py")


def sample(*args, **options):
    terminal = Terminal(PROGRAM, *args, module=None, **options)
    terminal.wait_for("Picked []")
    return terminal


def test_screens_follow_each_other_and_a_double_press_stays_on_the_first():
    with sample() as terminal:
        assert terminal.screen.title == "Sample title"
        terminal.press("down")
        terminal.send("\r\r")
        terminal.wait_for("Picked [1]")
        terminal.press("up")
        terminal.wait_for("Picked [1] ", "▸ Third")
        terminal.click("Second")
        terminal.wait_for("Picked [1, 1]")
        terminal.click("quit")
        assert terminal.wait_exit() == 0
        assert terminal.restored
        assert terminal.output.count("\x1b[?1049h") == 1


def test_dialogs():
    with sample() as terminal:
        terminal.press("n")
        terminal.wait_for("line 0")
        terminal.press("end")
        terminal.wait_for("line 59")
        terminal.press("escape")
        terminal.wait_for("told [None]")
        terminal.press("a", "down", "enter")
        terminal.wait_for("told [None, True]")
        terminal.press("p", "enter")
        terminal.wait_for("Type something.")
        terminal.type("qx")
        terminal.press("backspace", "home")
        terminal.paste("a\r\x1b[31mb")
        terminal.press("enter")
        terminal.wait_for("told [None, True, 'a [31mbq']")


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ([], "0 0"),
        (["7", "space", "5"], "7 5"),
        (["backspace", "5"], "0 5"),
        (["end", "1"], "0 01"),
    ],
)
def test_typing_replaces_an_offered_answer_unless_it_is_being_edited(keys, text):
    field = TextField("0 0")
    for key in keys:
        field.key(key)
    assert field.text == text


def test_follows_a_resize_and_says_when_the_window_is_too_small():
    with sample() as terminal:
        terminal.resize(120, 40)
        terminal.wait_for("120x40")
        terminal.resize(50, 10)
        terminal.wait_for("too small: 50 by 10")
        terminal.resize(80, 24)
        terminal.wait_for("80x24", "First")


@pytest.mark.parametrize(
    ("stop", "status"), [("c-c", 130), (signal.SIGINT, 130), (signal.SIGTERM, 143)]
)
def test_terminal_is_restored_when_stopped(stop, status):
    with sample() as terminal:
        assert not terminal.restored
        terminal.press(stop) if stop == "c-c" else terminal.process.send_signal(stop)
        assert terminal.wait_exit() == status
        assert terminal.restored
        assert "Traceback" not in terminal.output


@pytest.mark.parametrize(("key", "source"), [("k", "a key"), ("d", "drawing"), ("t", "a task")])
def test_an_exception_is_raised_once_the_terminal_is_restored(key, source):
    with sample() as terminal:
        terminal.press(key)
        assert terminal.wait_exit() == 1
        assert terminal.restored
        assert f"ValueError: from {source}" in terminal.output.rpartition("\x1b[?1049l")[2]


def colours(terminal):
    cells = [cell for row in terminal.screen.buffer.values() for cell in row.values()]
    return {cell.fg for cell in cells} | {cell.bg for cell in cells}


def test_no_color():
    with sample(env={"NO_COLOR": "1"}) as terminal:
        assert colours(terminal) == {"default"}
        assert terminal.cell("First").reverse


def test_sixteen_colours_and_the_four_colour_deck():
    with sample("four", env={"TERM": "xterm"}) as terminal:
        assert "38;5;" not in terminal.output
        assert (terminal.cell("A♥").fg, terminal.cell("K♦").fg) == ("brightred", "blue")


@pytest.mark.parametrize("env", [{"LC_ALL": "C"}, {"PYTHONIOENCODING": "latin-1"}])
def test_ascii_where_the_encoding_asks(env):
    with sample(env=env) as terminal:
        assert terminal.output.isascii()
        assert terminal.lines[6] == "|AH KD ???? ???? 7".ljust(79) + "|"


def test_ascii_by_choice_keeps_names_and_wide_ones_keep_the_frame():
    with sample("ascii") as terminal:
        assert "|AH KD 山田 שלום 7" in terminal.text
        assert terminal.screen.buffer[6][79].data == "|"


JOB_CONTROL = """
import os, subprocess, sys
program = subprocess.Popen([sys.executable, *sys.argv[1:]], process_group=0)
print(f"\\x1b]1;{program.pid}\\x07", end="", flush=True)
os.waitpid(program.pid, os.WUNTRACED)
print("\\x1b]1;stopped\\x07", end="", flush=True)
sys.exit(program.wait())
"""
"""A process group with no parent in its session is never stopped, so the program gets one."""


@pytest.mark.parametrize("stop", ["SIGTSTP", "SIGSTOP"])
def test_the_screen_works_again_after_a_stop_and_fg(stop):
    with Terminal("-c", JOB_CONTROL, PROGRAM, module=None) as terminal:
        terminal.wait_for("Picked []")
        pid = int(re.search(r"\x1b]1;(\d+)", terminal.output)[1])
        try:
            os.kill(pid, signal.Signals[stop])
            terminal.wait_until(lambda _: "]1;stopped" in terminal.output, "the stop")
            terminal.reset_modes()
            assert terminal.restored == (stop == "SIGTSTP")
            written = len(terminal.output)
            os.kill(pid, signal.SIGCONT)
            terminal.wait_until(lambda _: "Picked []" in terminal.output[written:], "a redraw")
            terminal.press("down")
            terminal.wait_for("▸ Second")
            terminal.press("q")
            assert terminal.wait_exit() == 0 and terminal.restored
        finally:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
