"""Runs the club's commands for members, seasons, exports, the page's link and backups.

Each public function is one subcommand of `pitchnet-lobby`, whose flags are in `arguments.py`.
"""

import signal
import time
from argparse import Namespace
from pathlib import Path

from pitchnet.wire import events as wire
from pitchnet_lobby.club import backup as backups
from pitchnet_lobby.club import ladder, members
from pitchnet_lobby.club.cli.common import (
    club_database,
    data_folder,
    perform,
    print_csv,
    print_note,
)
from pitchnet_lobby.club.export import games_csv, standings_csv
from pitchnet_lobby.club.joining import page_url, public_address
from pitchnet_lobby.club.web import links
from pitchnet_lobby.settings import LobbySettings


def _day(when: int) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(when))


def list_members(settings: LobbySettings, args: Namespace) -> None:
    """Print each person whom the club knows, with their status, keys and role."""
    listed = members.AccessPolicy(settings).listed
    rows = []
    with club_database(settings) as db:
        organisers = members.organisers(db)
        for player in members.all_people(db):
            keys = members.keys_of(db, player)
            status = player.status
            if status == "guest" and listed.keys() & keys:
                status = "listed"
            elif expires := members.code_expiry(db, player):
                status = f"invited until {_day(expires)}" if expires > time.time() else "expired"
            role = "organiser" if player.id in organisers else ""
            hex_keys = " ".join(key.hex() for key in keys)
            rows.append(f"{player.name:20}  {status:24}  {hex_keys}  {role}")
    for row in rows:
        print(row.rstrip())
    if not rows:
        print_note("The club knows nobody yet. Try `pitchnet-lobby members invite NAME`.")


def remove(settings: LobbySettings, args: Namespace) -> None:
    """End a person's membership."""
    perform(settings, wire.Bar(args.who, "remove"))
    if settings.membership == "open":
        print_note("The lobby is open to all, so only `members ban` keeps someone out.")


def ban(settings: LobbySettings, args: Namespace) -> None:
    """Keep a person out, even of an open lobby."""
    perform(settings, wire.Bar(args.who, "ban"))


def unban(settings: LobbySettings, args: Namespace) -> None:
    """Lift a ban, and say if the person needs a new code to come in."""
    perform(settings, wire.Bar(args.who, "unban"))
    with club_database(settings) as db:
        keys = members.keys_of(db, members.find(db, args.who))
        access = members.AccessPolicy(settings)
        may_enter = any(not access.exclusion(db, key) for key in keys)
    if not may_enter:
        print_note("To come back in, they need a new code from `members invite`.")


def list_seasons(settings: LobbySettings, args: Namespace) -> None:
    """Print each season with the day on which it started."""
    with club_database(settings) as db:
        known = ladder.seasons(db)
    for season in known:
        print(f"{_day(season.started)}  {season.name}{' (current)' if season == known[-1] else ''}")


def export(settings: LobbySettings, args: Namespace) -> None:
    """Print a season's standings or games as CSV."""
    with club_database(settings) as db:
        make_csv = games_csv if args.what == "games" else standings_csv
        text = make_csv(db, ladder.find_season(db, args.season))
    print_csv(text)


def print_page_link(settings: LobbySettings, args: Namespace) -> None:
    """Print the members' secret link to the club's page, making one if there is none."""
    with club_database(settings) as db:
        path = links.make_link(db)
    base = page_url(public_address(settings))
    print(f"{base}{path}", flush=True)
    print_note("Whoever has this link can see the club's page, until `pitchnet-lobby page revoke`.")
    if settings.has_public_page:
        print_note(f"With these settings, so can anyone who opens {base}/")


def revoke_page_link(settings: LobbySettings, args: Namespace) -> None:
    """Make the members' link stop working."""
    with club_database(settings) as db:
        revoked = links.revoke_link(db)
    print("The link no longer works." if revoked else "The page has no members' link.")


def backup(settings: LobbySettings, args: Namespace) -> None:
    """Copy the database to a new file."""
    # Treat SIGTERM as Ctrl-C, so that an unfinished file is removed.
    old_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        backups.back_up(data_folder(settings), Path(args.file))
    finally:
        signal.signal(signal.SIGTERM, old_handler)
    print(f"Backed up to {args.file}. It holds the referee's key, so keep it private.")


def restore(settings: LobbySettings, args: Namespace) -> None:
    """Replace the database with a backup, and print what was kept of the old one."""
    kept, remarks = backups.restore(data_folder(settings), Path(args.file))
    about_kept = f" What it replaced is in {kept}." if kept else ""
    print(f"Restored {args.file}.{about_kept}")
    for remark in remarks:
        print_note(remark)
