"""Defines the club's subcommands of `pitchnet-lobby` and their flags, for argparse.

Those below `event` are in `event_arguments.py`. A command that runs `run_act` sets `act` to the
class of an organiser's act, and names its arguments after that class's fields.
"""

import argparse
from collections.abc import Callable
from typing import Any, Final

from pitchnet.wire import events as wire
from pitchnet_lobby.club.cli import commands, event_commands, invites
from pitchnet_lobby.club.cli.common import run_act
from pitchnet_lobby.club.cli.event_arguments import AddCommand, add_event_commands, add_void_game

_WHO: Final[dict[str, Any]] = {"metavar": "WHO", "help": "a name, key or fingerprint"}


def add_club_commands(
    add: AddCommand, subcommands_of: Callable[[argparse.ArgumentParser], AddCommand]
) -> None:
    """Add all of a club's commands to the parser.

    `add` adds one top-level command. `subcommands_of` returns a function like `add` for the
    commands below another, such as `invite` below `members`.
    """
    members = add("members", "list, invite, rename, remove, ban or re-key", commands.list_members)
    _add_member_commands(subcommands_of(members))

    event = add("event", "run a club night or a league", event_commands.list_events)
    add_event_commands(subcommands_of(event))

    season = add("season", "list the seasons, or start one", commands.list_seasons)
    add_season = subcommands_of(season)
    add_season("list", "list the seasons", commands.list_seasons)
    start = add_season("start", "start a season with fresh ratings", run_act)
    start.set_defaults(act=wire.StartSeason)
    start.add_argument("season", metavar="NAME")

    add_void_game(add)

    page = add("page", "show the page to members alone", commands.print_page_link)
    add_page = subcommands_of(page)
    add_page("link", "print the members' secret link to the page", commands.print_page_link)
    add_page("revoke", "make that link stop working", commands.revoke_page_link)

    export = add("export", "print the ladder as CSV", commands.export)
    export.add_argument("what", nargs="?", choices=("standings", "games"), default="standings")
    export.add_argument("--season", metavar="NAME", help="a season other than the current one")

    backup = add("backup", "copy the database to a new file", commands.backup)
    backup.add_argument("file")
    restore = add("restore", "put a backup in the database's place", commands.restore)
    restore.add_argument("file")


def _add_member_commands(add: AddCommand) -> None:
    add("list", "list the players that the club knows", commands.list_members)

    invite = add("invite", "print a one-time code for each new member", invites.invite)
    invite.add_argument("names", nargs="*", metavar="NAME", help='as on the ladder: Ann "Ben Ito"')
    invite.add_argument("--from", dest="sheet", metavar="FILE", help="a spreadsheet saved as CSV")
    invite.add_argument("--column", metavar="HEADING", help="the column that holds the names")
    invite.add_argument("--encoding", help="of a file that is not Unicode, such as mac-roman")

    for name, summary, action in (
        ("remove", "end a membership", commands.remove),
        ("ban", "keep a player out, even of an open lobby", commands.ban),
        ("unban", "lift a ban", commands.unban),
        ("rekey", "shut out a lost key, and print a code for the new one", invites.rekey),
    ):
        add(name, summary, action).add_argument("who", **_WHO)

    organiser = add("organiser", "let a member run events from their client", run_act)
    organiser.set_defaults(act=wire.Appoint)
    organiser.add_argument("who", **_WHO)
    organiser.add_argument("--remove", action="store_true", help="take that right away")

    rename = add("rename", "change a person's name everywhere", run_act)
    rename.set_defaults(act=wire.Rename)
    rename.add_argument("who", **_WHO)
    rename.add_argument("new_name", metavar="NAME")

    merge = add("merge", "make two people one", run_act)
    merge.set_defaults(act=wire.Merge)
    merge.add_argument("who", **_WHO)
    merge.add_argument("into", metavar="INTO", help="the one whose name stays")
