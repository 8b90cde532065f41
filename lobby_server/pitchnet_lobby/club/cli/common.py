"""What the club's commands share: opening the database, doing an organiser's act, and printing."""

import io
import sqlite3
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec.structs import replace

from pitchnet.errors import UsageError
from pitchnet.parsing.typed import yes_or_no
from pitchnet.wire import events as wire
from pitchnet_lobby.club import database, members
from pitchnet_lobby.club.events import organiser
from pitchnet_lobby.club.events.model import UnconfirmedError
from pitchnet_lobby.settings import LobbySettings


def data_folder(settings: LobbySettings) -> Path:
    """Return the folder of the club's database, or raise `UsageError` if none is set."""
    if not settings.data:
        raise UsageError(
            "This needs the club's data folder. Give --config with the lobby's settings, or --data."
        )
    return Path(settings.data)


@contextmanager
def club_database(settings: LobbySettings) -> Iterator[sqlite3.Connection]:
    """Open the database for one command, and add any members whom the settings list."""
    folder = data_folder(settings)
    with (
        database.explaining_errors(folder / database.FILE_NAME),
        closing(database.open_database(folder)) as db,
    ):
        members.enrol_listed(db, members.AccessPolicy(settings))
        yield db


def print_note(text: str) -> None:
    """Print advice on standard error, so that standard output holds only the result."""
    print(text, file=sys.stderr)


def perform(settings: LobbySettings, act: wire.OrganiserAct) -> organiser.ActReport:
    """Do an organiser's act, and print what was done.

    If the act looks like a mistake, ask for confirmation at a terminal, and otherwise refuse it.
    """
    try:
        with club_database(settings) as db:
            done = organiser.perform(db, settings, act, organiser.COMMAND_LINE)
    except UnconfirmedError as doubt:
        if not (sys.stdin and sys.stdin.isatty()):
            raise UnconfirmedError(
                f"{doubt} If it is right as you typed it, add --confirm."
            ) from None
        print(f"{doubt} Is it right as you typed it? [y/N] ", end="", file=sys.stderr, flush=True)
        if not yes_or_no(sys.stdin.readline()):
            raise UnconfirmedError("Nothing was changed.") from None
        return perform(settings, replace(act, confirm=True))
    print(done.text)
    return done


def run_act(settings: LobbySettings, args: Namespace) -> None:
    """Run a command that is nothing but the organiser's act whose class is `args.act`."""
    perform(settings, act_from_arguments(args))


def act_from_arguments(args: Namespace, **fields: object) -> wire.OrganiserAct:
    """Build the message `args.act` from the arguments that are named after its fields.

    `fields` take the place of arguments with the same names.
    """
    given = {name: getattr(args, name) for name in args.act.__struct_fields__ if name in args}
    act: wire.OrganiserAct = args.act(**given | fields)
    return act


def print_csv(text: str) -> None:
    """Print CSV as UTF-8. A file or pipe also gets the byte-order mark that Excel needs."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    print(text if sys.stdout.isatty() else f"\ufeff{text}", end="")
