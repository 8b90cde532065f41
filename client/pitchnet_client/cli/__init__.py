"""The `pitchnet` command line: parses the arguments, and runs the chosen module of `commands/`.

With no command it opens the menu. An expected error is printed as a sentence, with no traceback.
"""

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
"""Each command's name, which is also its module's, and its summary for `--help`."""
_EXAMPLES: Final = """\
pitchnet                 the menu
pitchnet learn           the tutorial
pitchnet play            a game against three bots
pitchnet COMMAND --help  that command's options and examples
"""


def build_parser(loaded: Collection[str] = COMMANDS) -> argparse.ArgumentParser:
    """Build the argument parser, with a subcommand for each of `COMMANDS`.

    Only the commands in `loaded` are imported and given their flags, as importing all is slow.
    """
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
            command.set_defaults(run=module.run, usage_error=command.error)
    return parser


def _add_examples(parser: argparse.ArgumentParser, examples: str) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "examples:\n" + "".join(f"  {line}\n" for line in examples.strip().splitlines())


def _parse(words: list[str]) -> argparse.Namespace:
    """Parse the command line. `help COMMAND` is allowed, and so are flags before the command."""
    if words[:1] == ["help"]:
        words = [*words[1:], "--help"]
    if not words or _is_command_flag(words[0]):
        words = _with_command_first(words)
    args, extra_words = build_parser(words[:1]).parse_known_args(words)
    if extra_words:
        _take_extra_words(args, extra_words)
    if "files" in args:
        args.files = [path for pattern in args.files for path in matching_paths(pattern)]
    return args


def _is_command_flag(word: str) -> bool:
    """Check whether `word` is a flag for some command, and not for `pitchnet` itself."""
    return word.startswith("-") and word not in ("-h", "--help", "--version")


def _take_extra_words(args: argparse.Namespace, extra_words: list[str]) -> None:
    """Add the words that argparse left over to the files or the invite, or else refuse them.

    Words are left over when a flag stands between two files, or an invite is typed with spaces.
    """
    has_flag = any(word.startswith("-") and word != "-" for word in extra_words)
    invite = getattr(args, "invite", None)
    if not has_flag and "files" in args:
        args.files += extra_words
    elif not has_flag and invite and "@" not in invite:
        args.invite = " ".join([invite, *extra_words])
    else:
        args.usage_error(f"unrecognized arguments: {' '.join(extra_words)}")


def _with_command_first(words: list[str]) -> list[str]:
    """Move the command to the front of `words`, or put `menu` there if there is no command.

    The menu's flags are parsed first, so that a value such as in `--name play` is no command.
    """
    _, extra_words = build_parser(["menu"]).parse_known_args(["menu", *words])
    for index, word in enumerate(words):
        if word in COMMANDS and word in extra_words:
            return [word, *words[:index], *words[index + 1 :]]
    return ["menu", *words]


def _run(words: list[str]) -> int:
    with logging_to(home_path() / "pitchnet.log"):
        args = _parse(words)
        status: int = args.run(args)
    return status


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command that `argv` names, by default the process's own. Return the exit status."""
    prepare_streams()
    words = list(sys.argv[1:] if argv is None else argv)
    return exit_status_of(lambda: _run(words), sys.stdout, sys.stderr)
