"""`pitchnet completion`: a script that teaches a shell the commands and their flags."""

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
_WORDS: Final = {"preset": [*PRESETS], "rules": [*PRESETS], "level": [*LEVELS], "pace": [*PACES]}
_FILE_METAVARS: Final = ("FILE", "RECORD")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=SHELLS, help="the shell to write for")


def run(args: argparse.Namespace) -> int:
    parser = build_parser()
    _offer_values(parser)
    say(shtab.complete(parser, args.shell))
    return 0


def _offer_values(parser: argparse.ArgumentParser) -> None:
    """These flags take more than a fixed list, so only a parser that parses nothing has one."""
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                _offer_values(command)
        elif action.dest in _WORDS:
            action.choices = _WORDS[action.dest]
        elif action.metavar in _FILE_METAVARS:
            vars(action)["complete"] = shtab.FILE
