"""The commands that hand out member codes."""

import sqlite3
import time
from argparse import Namespace
from pathlib import Path

from pitchnet.errors import PitchError, UsageError
from pitchnet.wording.text import counted, listed
from pitchnet_lobby.club import members
from pitchnet_lobby.club.commands import note, opened, print_csv
from pitchnet_lobby.club.database import ClubError, transaction
from pitchnet_lobby.club.export import to_csv
from pitchnet_lobby.club.joining import lobby_line, public_address
from pitchnet_lobby.club.member_file import read_member_file
from pitchnet_lobby.settings import Settings


def invite(settings: Settings, args: Namespace) -> None:
    """Invite all the names or, if one is at fault, none."""
    if bool(args.names) == bool(args.sheet):
        raise UsageError("Give the members' names, or a spreadsheet with --from FILE.")
    names = _listed_in(args) if args.sheet else _checked(args.names)
    with opened(settings) as db, transaction(db):
        if args.sheet:
            names = _not_yet_invited(db, names)
        invited = [members.invite(db, name) for name in names]
        known = [player.name for player, _ in invited if members.keys_of(db, player)]
    if len(args.names) == 1:
        _hand_out(settings, *invited[0])
    else:
        start = _command_start(settings)
        rows = [(player.name, code, f"{start} {code}") for player, code in invited]
        print_csv(to_csv(("name", "code", "command"), rows))
        count = counted(len(rows), "member")
        note(f"Invited {count}. A code works once, within {members.CODE_DAYS} days.")
    for name in known:
        note(f"The club already knows {name}: whoever uses the code gets that rating.")
    if not settings.hosts:
        note("If players reach the lobby at another address, put its name in the setting hosts.")
    if settings.membership == "open":
        note('The lobby is open to all until you set membership = "invitation".')


def rekey(settings: Settings, args: Namespace) -> None:
    with opened(settings) as db:
        player, code = members.rekey(db, args.who)
    _hand_out(settings, player, code)
    note("The old key is shut out from now on, and the rating stays.")
    note("A game that is being played with the old key will not be rated.")


def _listed_in(args: Namespace) -> list[str]:
    path = Path(args.sheet)
    try:
        by_line = read_member_file(path, args.column, args.encoding)
        return _checked(list(by_line.values()), [f"Line {line}: " for line in by_line])
    except PitchError as error:
        raise ClubError(f"{path}: {error}") from None


def _checked(typed: list[str], places: list[str] | None = None) -> list[str]:
    names: dict[str, str] = {}
    for place, text in zip(places or [""] * len(typed), typed, strict=True):
        try:
            name = members.checked_name(text)
        except ClubError as error:
            raise ClubError(f"{place}{error}") from None
        if members.folded(name) in names:
            raise ClubError(f"{place}{name} is there twice. Two people need different names.")
        names[members.folded(name)] = name
    return list(names.values())


def _not_yet_invited(db: sqlite3.Connection, names: list[str]) -> list[str]:
    """A list is read again as it grows, which must not spoil the codes that were sent out."""

    def is_settled(name: str) -> bool:
        player = members.named(db, name)
        if player is None:
            return False
        has_code = (members.code_expiry(db, player) or 0) > time.time()
        is_in = player.status == "member" and bool(members.keys_of(db, player))
        return has_code or is_in or player.status == "banned"

    if skipped := list(filter(is_settled, names)):
        note(f"Skipped, as already a member, invited or banned: {listed(skipped)}.")
    return [name for name in names if not is_settled(name)]


def _command_start(settings: Settings) -> str:
    return f"{lobby_line(public_address(settings))} --member-code"


def _hand_out(settings: Settings, player: members.Member, code: str) -> None:
    print(code, flush=True)
    note(
        f"This code admits {player.name} once, within {members.CODE_DAYS} days:\n"
        f"    {_command_start(settings)} {code}"
    )
