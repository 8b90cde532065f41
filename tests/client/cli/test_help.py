"""`--help`, shell completion, and docs/commands.md against the parsers."""

import argparse
import re
import shlex
import shutil
import subprocess
from importlib import import_module

import pytest

from pitchnet_client.cli import COMMANDS, build_parser, main
from pitchnet_client.cli.commands.completion import SHELLS
from pitchnet_client.storage.settings import Settings, read_settings
from pitchnet_client.ui.controls.commands import COMMANDS as WORDS
from pitchnet_client.ui.plain.lines import MAX_IDLE_LINES
from tests.support.folders import DOCS_FOLDER

MANUAL = (DOCS_FOLDER / "commands.md").read_text("utf-8")


def rows(heading):
    """The cells of each row of the tables with this first heading."""
    tables = re.findall(rf"^\| {heading} \|.*\n\|.*\n((?:\|.*\n)+)", MANUAL, re.M)
    return [row.strip("| ").split(" | ") for table in tables for row in table.splitlines()]


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_that_parse(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert "\nexamples:\n  " in capsys.readouterr().out
    examples = import_module(f"pitchnet_client.cli.commands.{command}").EXAMPLES
    calls = [re.search(r"\bpitchnet\b(.*?)( {2}|[>)|]|$)", line) for line in examples.splitlines()]
    assert all(calls)
    for call in calls:
        words = shlex.split(call[1])
        build_parser([command]).parse_args(words if command in words else [command, *words])


def test_the_manual_has_every_command_and_flag_and_no_others():
    (commands,) = build_parser()._subparsers._group_actions
    flags = {
        (name, flag)
        for name, parser in commands.choices.items()
        for action in parser._actions
        for flag in action.option_strings
        if action.dest != "help" and action.help != argparse.SUPPRESS
    }
    assert flags == {
        (name, flag.strip("`").split()[0])
        for flag, _, names in rows("flag")
        for name in names.split(", ")
    }
    assert [call.strip("`").split()[1] for call, _ in rows("command")] == [*COMMANDS]


def test_the_manual_has_every_word_and_setting():
    assert {word for cell, _ in rows("word") for word in re.findall(r"`(\w+)", cell)} == {*WORDS}
    defaults = {name.strip("`"): default for name, default, _ in rows("setting")}
    assert {*defaults} == {*Settings.__struct_fields__}
    stated = [f"{name} = {value.strip('`')}" for name, value in defaults.items() if "`" in value]
    assert read_settings("\n".join(stated).encode()) == (Settings(), [])
    assert f"{MAX_IDLE_LINES} lines in a row" in MANUAL


@pytest.mark.parametrize("shell", SHELLS)
def test_a_completion_script_names_the_commands(shell, capsys):
    assert main(["completion", shell]) == 0
    script = capsys.readouterr().out
    assert all(command in script for command in COMMANDS)


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("h", {"host", "history"}),
        ("host --no-", {"--no-discovery", "--no-hints", "--no-spectators"}),
        ("play --rules six", {"six-player", "six-point"}),
        ("play --level e", {"easy", "expert"}),
        ("verify ga", {"game.pitch"}),
    ],
)
def test_bash_completes(typed, offered, tmp_path, capsys):
    main(["completion", "bash"])
    (tmp_path / "game.pitch").touch()
    script = f"""{capsys.readouterr().out}
        COMP_WORDS=(pitchnet {typed}); COMP_CWORD={len(typed.split())}
        _shtab_pitchnet; echo "${{COMPREPLY[@]}}"
    """
    done = subprocess.run(["bash"], input=script, cwd=tmp_path, capture_output=True, text=True)
    assert {*done.stdout.split()} == offered
