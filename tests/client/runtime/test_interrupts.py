"""Ctrl-C stops the program once, though the built program gets each one twice."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.posix

PROGRAM = """
import asyncio, signal, sys
from pitchnet_client.runtime import interrupts
from pitchnet_client.runtime.stopping import run_stoppable

async def play():
    try:
        signal.raise_signal(signal.SIGINT)
        await asyncio.Event().wait()
    finally:
        signal.raise_signal(signal.SIGINT)
        await asyncio.sleep(0)
        print("closed", flush=True)

interrupts.ECHO_SECONDS = float(sys.argv[1])
interrupts.install_ctrl_c_handler()
try:
    run_stoppable(play())
except KeyboardInterrupt:
    signal.raise_signal(signal.SIGINT)
    sys.exit(130)
"""


@pytest.mark.parametrize(
    ("echo_seconds", "output"), [("600", "closed\n"), ("-1", "")], ids=["an echo", "a later one"]
)
def test_a_second_interrupt_is_ignored_or_exits_at_once(echo_seconds, output):
    # A shell's background job would pass on a SIGINT that is ignored.
    program = "import signal; signal.signal(signal.SIGINT, signal.SIG_DFL)" + PROGRAM
    done = subprocess.run(
        [sys.executable, "-c", program, echo_seconds], capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stdout, done.stderr) == (130, output, "")
