"""What every command has in common: the order of words, closed streams, and the home folder."""

import json
import sys

import pytest

from pitchnet_client.cli import main
from pitchnet_client.cli.commands import bot, menu, play, verify
from tests.support.folders import DATA_FOLDER

RECORD = str(DATA_FOLDER / "family.pitch")


@pytest.mark.parametrize(
    ("typed", "command", "seen"),
    [
        ("--plain play", play, {"plain": True}),
        ("--name Ann play --ascii", play, {"name": "Ann", "ascii": True}),
        ("--name play", menu, {"name": "play"}),
        ("--json verify a", verify, {"json": True, "files": ["a"]}),
        ("verify a --json b -", verify, {"json": True, "files": ["a", "b", "-"]}),
        ("bot Maple otter 42 @ host --json", bot, {"invite": "Maple otter 42 @ host"}),
        ("verify --plain a", verify, {"files": ["a"]}),
        ("bot --plain --resume", bot, {"resume": True}),
        ("play --no-discovery --relay-only", play, {"plain": False}),
    ],
)
def test_words_are_taken_in_any_natural_order(typed, command, seen, monkeypatch):
    calls = []
    monkeypatch.setattr(command, "run", lambda args: calls.append(vars(args)) or 0)
    assert main(typed.split()) == 0
    assert {name: calls[0][name] for name in seen} == seen


@pytest.mark.parametrize(
    "typed", ["play classic", "verify a --jsn b", "--bots 3 play", "play --asc"]
)
def test_a_stray_word_is_refused_with_the_usage_of_its_command(typed, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(typed.split())
    told = capsys.readouterr().err
    assert told.startswith(("usage: pitchnet play", "usage: pitchnet verify"))
    assert "unrecognized arguments" in told


@pytest.mark.parametrize(("typed", "usage"), [("help", "[-h]"), ("help host", "host")])
def test_help_is_also_a_word(typed, usage, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(typed.split())
    assert capsys.readouterr().out.startswith(f"usage: pitchnet {usage}")


def test_a_closed_standard_output_still_gives_the_status(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    assert main(["verify", RECORD]) == 0
    sys.stdout.close()


def test_a_closed_standard_error_keeps_messages_out_of_the_results(capsys, monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["replay", "--json", "absent"]) == 1
    sys.stderr.close()
    assert "error" in json.loads(capsys.readouterr().out)


def test_the_bot_protocol_needs_a_standard_input(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    assert main(["bot", "--stdio"]) == 2
    assert "standard input is closed" in capsys.readouterr().err


def test_a_home_that_cannot_be_made_stops_only_what_must_write(home, capsys):
    home.touch()
    assert main(["rules", "--list"]) == 0
    assert main(["rules", "clasic"]) == 2
    assert "Did you mean classic?" in capsys.readouterr().err
    assert main(["play"]) == 1
    assert capsys.readouterr().err == (
        f"Cannot keep files in {home}: it is not a folder. "
        "Set PITCHNET_HOME to a folder that you can write to.\n"
    )
