"""The `pitchnet-lobby` command: serves, or runs one of a club's commands."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import Any, Final

from pitchnet.version import __version__
from pitchnet.wording.exit_status import exit_status_of
from pitchnet_lobby import run
from pitchnet_lobby.club import commands as club
from pitchnet_lobby.config import add_setting_flags, load_settings, sample
from pitchnet_lobby.settings import Settings

_EXAMPLES: Final = """\
examples:
  pitchnet-lobby                                  an open lobby that stores nothing
  pitchnet-lobby sample > lobby.toml              every setting, with comments
  pitchnet-lobby check --config lobby.toml        try the settings
  pitchnet-lobby members invite Ann --config lobby.toml
"""
_WHO: Final[dict[str, Any]] = {"metavar": "WHO", "help": "a name, key or fingerprint"}


def _print_sample(settings: Settings, args: argparse.Namespace) -> None:
    print(sample(), end="")


def build_parser() -> argparse.ArgumentParser:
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

    def group(owner: argparse.ArgumentParser) -> Any:
        return owner.add_subparsers(title="commands", metavar="COMMAND", prog=owner.prog)

    def add(siblings: Any, name: str, summary: str, action: Any) -> argparse.ArgumentParser:
        sentence = f"{summary[0].upper()}{summary[1:]}."
        command: argparse.ArgumentParser = siblings.add_parser(
            name, help=summary, description=sentence, allow_abbrev=False
        )
        add_setting_flags(command, listed_in_help=False)
        command.set_defaults(run=action)
        return command

    top = group(parser)
    add(top, "check", "check the settings and the database, without serving", run.check)
    add(top, "sample", "print a commented settings file", _print_sample)

    members = group(add(top, "members", "list, invite, remove, ban or re-key", club.list_members))
    add(members, "list", "list the players that the club knows", club.list_members)
    invite = add(members, "invite", "print a one-time code for a new member", club.invite)
    invite.add_argument("who", metavar="NAME", help="the member's name on the ladder")
    for name, summary, action in (
        ("remove", "end a membership", club.remove),
        ("ban", "keep a player out, even of an open lobby", club.ban),
        ("unban", "lift a ban", club.unban),
        ("rekey", "shut out a lost key, and print a code for the new one", club.rekey),
    ):
        add(members, name, summary, action).add_argument("who", **_WHO)

    seasons = group(add(top, "season", "list the seasons, or start one", club.list_seasons))
    add(seasons, "list", "list the seasons", club.list_seasons)
    start = add(seasons, "start", "start a season with fresh ratings", club.start_season)
    start.add_argument("season", metavar="NAME")

    export = add(top, "export", "print the ladder as CSV", club.export)
    export.add_argument("what", nargs="?", choices=("standings", "games"), default="standings")
    export.add_argument("--season", metavar="NAME", help="a season other than the current one")
    add(top, "backup", "copy the database to a new file", club.backup).add_argument("file")
    add(top, "restore", "put a backup in the database's place", club.restore).add_argument("file")
    add_setting_flags(parser, listed_in_help=True)
    return parser


def _run(args: argparse.Namespace) -> int:
    wants_settings = args.run is not _print_sample
    args.run(load_settings(vars(args), os.environ) if wants_settings else Settings(), args)
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    # Windows gives a pipe or a file its old code page, which lacks most names.
    has_code_page = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
    for stream, errors in ((sys.stdout, "replace"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if has_code_page else None, errors=errors)
    args = build_parser().parse_args(argv)
    return exit_status_of(lambda: _run(args), sys.stdout, sys.stderr)
