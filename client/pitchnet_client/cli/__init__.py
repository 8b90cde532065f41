"""The `pitchnet` command: picks a module of `commands`, and turns refusals into sentences."""

import argparse
import sys
from collections.abc import Collection, Sequence
from importlib import import_module
from typing import Final

from pitchnet.version import __version__
from pitchnet.wording.exit_status import exit_status_of
from pitchnet_client.runtime.console import prepare_streams
from pitchnet_client.runtime.log import logging_to
from pitchnet_client.storage.home import home_path
from pitchnet_client.storage.user_files import matching_paths

COMMANDS: Final = {
    "menu": "open the menu (the same as no command)",
    "play": "play against bots, offline",
    "host": "open a table and show its invite",
    "join": "sit at a table: by invite, by quick match, or on the LAN",
    "meet": "sit at a regular table, with no invite, or see its tally",
    "event": "sign up for a club night or a league, and play it",
    "resume": "return to the unfinished game",
    "watch": "watch a table",
    "learn": "learn Pitch by playing two hands",
    "rules": "explain a set of rules",
    "advise": "say what to bid on a hand held at a real table",
    "history": "list past games, with statistics",
    "replay": "step through a record or a sheet",
    "verify": "check every signature, deal and score of a record",
    "bot": "play one game with no screen, or answer the bot protocol",
    "arena": "measure one bot against another",
    "completion": "print a script for shell completion",
}
_EXAMPLES: Final = """\
pitchnet                 the menu
pitchnet learn           the tutorial
pitchnet play            a game against three bots
pitchnet COMMAND --help  that command's options and examples
"""


def build_parser(loaded: Collection[str] = COMMANDS) -> argparse.ArgumentParser:
    """Only the `loaded` commands get their options, since importing them all is slow."""
    parser = argparse.ArgumentParser(
        prog="pitchnet",
        description="The card game Pitch (Setback) in the terminal.",
        allow_abbrev=False,
    )
    _add_examples(parser, _EXAMPLES)
    parser.add_argument("--version", action="version", version=f"pitchnet {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        sentence = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=sentence, allow_abbrev=False)
        if name in loaded:
            module = import_module(f"pitchnet_client.cli.commands.{name}")
            module.add_arguments(command)
            _add_examples(command, module.EXAMPLES)
            command.set_defaults(run=module.run, refuse=command.error)
    return parser


def _add_examples(parser: argparse.ArgumentParser, examples: str) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "examples:\n" + "".join(f"  {line}\n" for line in examples.strip().splitlines())


def _parse(words: list[str]) -> argparse.Namespace:
    """Flags may stand before the command, and between its files. An invite may have spaces."""
    if words[:1] == ["help"]:
        words = [*words[1:], "--help"]
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words = _command_first(words)
    args, strays = build_parser(words[:1]).parse_known_args(words)
    flagless = not any(word.startswith("-") and word != "-" for word in strays)
    if flagless and "files" in args:
        args.files += strays
    elif flagless and getattr(args, "invite", None) and "@" not in args.invite:
        args.invite = " ".join([args.invite, *strays])
    elif strays:
        args.refuse(f"unrecognized arguments: {' '.join(strays)}")
    if "files" in args:
        args.files = [path for pattern in args.files for path in matching_paths(pattern)]
    return args


def _command_first(words: list[str]) -> list[str]:
    """The menu's flags are read first, since a name or a level may look like a command."""
    _, strays = build_parser(["menu"]).parse_known_args(["menu", *words])
    for at, word in enumerate(words):
        if word in COMMANDS and word in strays:
            return [word, *words[:at], *words[at + 1 :]]
    return ["menu", *words]


def _run(words: list[str]) -> int:
    with logging_to(home_path() / "pitchnet.log"):
        args = _parse(words)
        status: int = args.run(args)
    return status


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    words = list(sys.argv[1:] if argv is None else argv)
    return exit_status_of(lambda: _run(words), sys.stdout, sys.stderr)
