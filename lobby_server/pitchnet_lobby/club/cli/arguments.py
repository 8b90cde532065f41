"""The words and flags of a club's commands."""

import argparse
from collections.abc import Callable
from typing import Any, Final

from pitchnet.wire import events as wire
from pitchnet_lobby.club.cli import commands as club
from pitchnet_lobby.club.cli import event_commands as events
from pitchnet_lobby.club.cli import invites
from pitchnet_lobby.club.cli.event_arguments import Add, add_event_commands, add_void_game

_WHO: Final[dict[str, Any]] = {"metavar": "WHO", "help": "a name, key or fingerprint"}


def add_club_commands(add: Add, below: Callable[[argparse.ArgumentParser], Add]) -> None:
    """`below` gives the way to add the commands that follow another's name."""
    _add_member_commands(
        below(add("members", "list, invite, rename, remove, ban or re-key", club.list_members))
    )
    add_event_commands(below(add("event", "run a club night or a league", events.list_events)))

    add_season = below(add("season", "list the seasons, or start one", club.list_seasons))
    add_season("list", "list the seasons", club.list_seasons)
    start = add_season("start", "start a season with fresh ratings", club.act)
    start.set_defaults(act=wire.StartSeason)
    start.add_argument("season", metavar="NAME")
    add_void_game(add)

    add_page = below(add("page", "show the page to members alone", club.print_page_link))
    add_page("link", "print the members' secret link to the page", club.print_page_link)
    add_page("revoke", "make that link stop working", club.revoke_page_link)

    export = add("export", "print the ladder as CSV", club.export)
    export.add_argument("what", nargs="?", choices=("standings", "games"), default="standings")
    export.add_argument("--season", metavar="NAME", help="a season other than the current one")
    add("backup", "copy the database to a new file", club.backup).add_argument("file")
    add("restore", "put a backup in the database's place", club.restore).add_argument("file")


def _add_member_commands(add: Add) -> None:
    add("list", "list the players that the club knows", club.list_members)
    invite = add("invite", "print a one-time code for each new member", invites.invite)
    invite.add_argument("names", nargs="*", metavar="NAME", help='as on the ladder: Ann "Ben Ito"')
    invite.add_argument("--from", dest="sheet", metavar="FILE", help="a spreadsheet saved as CSV")
    invite.add_argument("--column", metavar="HEADING", help="the column that holds the names")
    invite.add_argument("--encoding", help="of a file that is not Unicode, such as mac-roman")
    for name, summary, action in (
        ("remove", "end a membership", club.remove),
        ("ban", "keep a player out, even of an open lobby", club.ban),
        ("unban", "lift a ban", club.unban),
        ("rekey", "shut out a lost key, and print a code for the new one", invites.rekey),
    ):
        add(name, summary, action).add_argument("who", **_WHO)
    organiser = add("organiser", "let a member run events from their client", club.act)
    organiser.set_defaults(act=wire.Appoint)
    organiser.add_argument("who", **_WHO)
    organiser.add_argument("--remove", action="store_true", help="take that right away")
    rename = add("rename", "change a person's name everywhere", club.act)
    rename.set_defaults(act=wire.Rename)
    rename.add_argument("who", **_WHO)
    rename.add_argument("new_name", metavar="NAME")
    merge = add("merge", "make two people one", club.act)
    merge.set_defaults(act=wire.Merge)
    merge.add_argument("who", **_WHO)
    merge.add_argument("into", metavar="INTO", help="the one whose name stays")
