"""A volunteer's commands. They work on the database, so also while the lobby runs."""

import io
import signal
import sqlite3
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from msgspec.structs import replace

from pitchnet.errors import UsageError
from pitchnet.parsing.typed import yes_or_no
from pitchnet.wire import events as wire
from pitchnet_lobby.club import backup as backups
from pitchnet_lobby.club import database, ladder, members
from pitchnet_lobby.club.events import organiser
from pitchnet_lobby.club.events.model import DoubtError
from pitchnet_lobby.club.export import games_csv, standings_csv
from pitchnet_lobby.club.joining import page_url, public_address
from pitchnet_lobby.club.web import links
from pitchnet_lobby.settings import LobbySettings


def _folder(settings: LobbySettings) -> Path:
    if not settings.data:
        raise UsageError(
            "This needs the club's data folder. Give --config with the lobby's settings, or --data."
        )
    return Path(settings.data)


@contextmanager
def opened(settings: LobbySettings) -> Iterator[sqlite3.Connection]:
    folder = _folder(settings)
    with (
        database.explained(folder / database.FILE_NAME),
        closing(database.open_database(folder)) as db,
    ):
        members.enrol_listed(db, members.Door(settings))
        yield db


def _day(when: int) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(when))


def note(text: str) -> None:
    print(text, file=sys.stderr)


def perform(settings: LobbySettings, act: wire.OrganiserAct) -> organiser.Done:
    """Do an organiser's act, and print what was done. What looks like a slip must be confirmed."""
    try:
        with opened(settings) as db:
            done = organiser.perform(db, settings, act, organiser.COMMAND_LINE)
    except DoubtError as doubt:
        if not (sys.stdin and sys.stdin.isatty()):
            raise DoubtError(f"{doubt} If it is right as you typed it, add --confirm.") from None
        print(f"{doubt} Is it right as you typed it? [y/N] ", end="", file=sys.stderr, flush=True)
        if not yes_or_no(sys.stdin.readline()):
            raise DoubtError("Nothing was changed.") from None
        return perform(settings, replace(act, confirm=True))
    print(done.text)
    return done


def act(settings: LobbySettings, args: Namespace) -> None:
    """Do the act `args.act`. Its command names its arguments after that message's fields."""
    perform(settings, act_from(args))


def act_from(args: Namespace, **fields: object) -> wire.OrganiserAct:
    given = {name: vars(args)[name] for name in args.act.__struct_fields__ if name in args}
    made: wire.OrganiserAct = args.act(**given | fields)
    return made


def list_members(settings: LobbySettings, args: Namespace) -> None:
    listed = members.Door(settings).listed
    rows = []
    with opened(settings) as db:
        organisers = members.organisers(db)
        for player in members.players(db):
            keys, status = members.keys_of(db, player), player.status
            if status == "guest" and listed.keys() & keys:
                status = "listed"
            elif expires := members.code_expiry(db, player):
                status = f"invited until {_day(expires)}" if expires > time.time() else "expired"
            role = "organiser" if player.id in organisers else ""
            spelt_keys = " ".join(key.hex() for key in keys)
            rows.append(f"{player.name:20}  {status:24}  {spelt_keys}  {role}")
    for row in rows:
        print(row.rstrip())
    if not rows:
        note("The club knows nobody yet. Try `pitchnet-lobby members invite NAME`.")


def remove(settings: LobbySettings, args: Namespace) -> None:
    perform(settings, wire.Bar(args.who, "remove"))
    if settings.membership == "open":
        note("The lobby is open to all, so only `members ban` keeps someone out.")


def ban(settings: LobbySettings, args: Namespace) -> None:
    perform(settings, wire.Bar(args.who, "ban"))


def unban(settings: LobbySettings, args: Namespace) -> None:
    perform(settings, wire.Bar(args.who, "unban"))
    with opened(settings) as db:
        keys = members.keys_of(db, members.find(db, args.who))
        may_enter = any(not members.Door(settings).objection(db, key) for key in keys)
    if not may_enter:
        note("To come back in, they need a new code from `members invite`.")


def list_seasons(settings: LobbySettings, args: Namespace) -> None:
    with opened(settings) as db:
        known = ladder.seasons(db)
    for season in known:
        print(f"{_day(season.started)}  {season.name}{' (current)' if season == known[-1] else ''}")


def export(settings: LobbySettings, args: Namespace) -> None:
    with opened(settings) as db:
        write = games_csv if args.what == "games" else standings_csv
        text = write(db, ladder.find_season(db, args.season))
    print_csv(text)


def print_csv(text: str) -> None:
    """Print UTF-8. Without its byte-order mark, Excel would read it in an old code page."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    print(text if sys.stdout.isatty() else f"\ufeff{text}", end="")


def print_page_link(settings: LobbySettings, args: Namespace) -> None:
    with opened(settings) as db:
        path = links.make_link(db)
    base = page_url(public_address(settings))
    print(f"{base}{path}", flush=True)
    note("Whoever has this link can see the club's page, until `pitchnet-lobby page revoke`.")
    if settings.has_public_page:
        note(f"With these settings, so can anyone who opens {base}/")


def revoke_page_link(settings: LobbySettings, args: Namespace) -> None:
    with opened(settings) as db:
        revoked = links.revoke_link(db)
    print("The link no longer works." if revoked else "The page has no members' link.")


def backup(settings: LobbySettings, args: Namespace) -> None:
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that it tidies up.
    try:
        backups.back_up(_folder(settings), Path(args.file))
    finally:
        signal.signal(signal.SIGTERM, before)
    print(f"Backed up to {args.file}. It holds the referee's key, so keep it private.")


def restore(settings: LobbySettings, args: Namespace) -> None:
    kept, remarks = backups.restore(_folder(settings), Path(args.file))
    print(f"Restored {args.file}.{f' What it replaced is in {kept}.' if kept else ''}")
    for remark in remarks:
        note(remark)
