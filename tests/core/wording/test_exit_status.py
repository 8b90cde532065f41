"""Both commands, when their output goes nowhere."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

COMMANDS = [("pitchnet_client", "rules"), ("pitchnet_lobby", "sample"), ("pitchnet_lobby", "check")]

pytestmark = pytest.mark.parametrize("command", COMMANDS, ids=" ".join)


def ending(command, **streams):
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    words = [sys.executable, "-m", *command]
    done = subprocess.run(words, stderr=subprocess.PIPE, text=True, env=buffered, **streams)
    return done.returncode, done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_one_sentence(command):
    with Path("/dev/full").open("w") as full:
        assert ending(command, stdout=full) == (1, "No space left on device.\n")


def test_a_reader_that_has_gone_is_not_mentioned(command):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        assert ending(command, stdout=pipe) == (1, "")


@pytest.mark.posix
def test_no_output_at_all_is_no_fault(command):
    assert ending(command, preexec_fn=lambda: os.close(1)) == (0, "")
