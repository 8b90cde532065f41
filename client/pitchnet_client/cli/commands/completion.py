"""`pitchnet completion`: print a script with which a shell completes commands and flags."""

import argparse
from typing import Final

import shtab

from pitchnet.rules import PRESETS
from pitchnet_client.bots import LEVELS
from pitchnet_client.cli import build_parser
from pitchnet_client.runtime.console import say
from pitchnet_client.storage.settings import PACES

EXAMPLES: Final = """\
eval "$(pitchnet completion bash)"              in ~/.bashrc
pitchnet completion zsh > ~/.zfunc/_pitchnet    with ~/.zfunc in your fpath
"""
SHELLS: Final = ("bash", "zsh", "fish")
_SUGGESTIONS: Final = {
    "preset": [*PRESETS],
    "rules": [*PRESETS],
    "level": [*LEVELS],
    "pace": [*PACES],
}
"""The values that a shell offers for an argument, by the argument's `dest`."""
_FILE_METAVARS: Final = ("FILE", "RECORD")
"""A shell offers file names for the arguments that have these metavars."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `pitchnet completion`."""
    parser.add_argument("shell", choices=SHELLS, help="the shell to write for")


def run(args: argparse.Namespace) -> int:
    """Print the completion script for the chosen shell."""
    parser = build_parser()
    _add_suggestions(parser)
    say(shtab.complete(parser, args.shell))
    return 0


def _add_suggestions(parser: argparse.ArgumentParser) -> None:
    """Mark the arguments of `parser` and its subcommands with the values that a shell offers.

    shtab reads the values from `choices`. The arguments accept other values too, so `parser` must
    not be used for parsing afterwards.
    """
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                _add_suggestions(command)
        elif action.dest in _SUGGESTIONS:
            action.choices = _SUGGESTIONS[action.dest]
        elif action.metavar in _FILE_METAVARS:
            vars(action)["complete"] = shtab.FILE
