"""The `pitchnet-lobby` command line. With no subcommand it serves a lobby.

Each subcommand is a function of the settings and the parsed arguments, which the parser stores as
`args.run`. A club's subcommands are defined in `club/cli/`.
"""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, Final

from pitchnet.version import __version__
from pitchnet.wording.exit_status import exit_status_of
from pitchnet_lobby import run
from pitchnet_lobby.config import add_setting_flags, load_settings, sample_config
from pitchnet_lobby.settings import LobbySettings

_EXAMPLES: Final = """\
examples:
  pitchnet-lobby                                  an open lobby that stores nothing
  pitchnet-lobby sample > lobby.toml              every setting, with comments
  pitchnet-lobby check --config lobby.toml        try the settings
  pitchnet-lobby members invite Ann --config lobby.toml
  pitchnet-lobby event create Tuesday --at 19:30 --rule hands=4 --config lobby.toml
"""


def _print_sample(settings: LobbySettings, args: argparse.Namespace) -> None:
    print(sample_config(), end="")


def build_parser(*, with_commands: bool = True) -> argparse.ArgumentParser:
    """Build the argument parser. Without `with_commands` it knows only the settings' flags."""
    parser = argparse.ArgumentParser(
        prog="pitchnet-lobby",
        usage="%(prog)s [COMMAND] [--config FILE] [--SETTING VALUE ...]",
        description="Serve a pitchnet lobby, or look after a club's.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"pitchnet-lobby {__version__}")
    parser.set_defaults(run=run.serve)

    if with_commands:
        from pitchnet_lobby.club.cli.arguments import add_club_commands

        add = _subcommand_adder(parser)
        add("check", "check the settings and the database, without serving", run.check)
        add("sample", "print a commented settings file", _print_sample)
        add_club_commands(add, _subcommand_adder)
    add_setting_flags(parser, listed_in_help=True)
    return parser


def _subcommand_adder(
    parent: argparse.ArgumentParser,
) -> Callable[[str, str, Any], argparse.ArgumentParser]:
    """Give a parser subcommands, and return a function that adds one."""
    subcommands = parent.add_subparsers(title="commands", metavar="COMMAND", prog=parent.prog)

    def add(name: str, summary: str, action: Any) -> argparse.ArgumentParser:
        sentence = f"{summary[0].upper()}{summary[1:]}."
        # A command's own flag, such as the --name of `event edit`, takes a setting's place.
        command = subcommands.add_parser(
            name, help=summary, description=sentence, allow_abbrev=False, conflict_handler="resolve"
        )
        add_setting_flags(command, listed_in_help=False)
        command.set_defaults(run=action)
        return command

    return add


def _parse(words: Sequence[str]) -> argparse.Namespace:
    """Parse the arguments. A lobby that only serves is spared importing the club's commands."""
    if {"-h", "--help"}.isdisjoint(words):
        args, other_words = build_parser(with_commands=False).parse_known_args(words)
        if not other_words:
            return args
    return build_parser().parse_args(words)


def _run(args: argparse.Namespace) -> int:
    needs_settings = args.run is not _print_sample
    settings = load_settings(vars(args), os.environ) if needs_settings else LobbySettings()
    args.run(settings, args)
    return 0


def _set_output_encoding() -> None:
    """Make sure that printing a name cannot fail, whatever its script."""
    # Windows gives a pipe or a file its old code page, which lacks most names.
    has_code_page = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
    for stream, errors in ((sys.stdout, "replace"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if has_code_page else None, errors=errors)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command that the arguments name, and return the exit status."""
    _set_output_encoding()
    args = _parse(sys.argv[1:] if argv is None else argv)
    return exit_status_of(lambda: _run(args), sys.stdout, sys.stderr)
