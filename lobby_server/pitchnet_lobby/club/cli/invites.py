"""Runs `members invite` and `members rekey`, the two commands that print member codes."""

import sqlite3
from argparse import Namespace
from pathlib import Path

from pitchnet.errors import PitchError, UsageError
from pitchnet.wording.text import counted, listed
from pitchnet_lobby.club import members
from pitchnet_lobby.club.cli.common import club_database, print_csv, print_note
from pitchnet_lobby.club.database import ClubError, transaction
from pitchnet_lobby.club.events import naming, stored
from pitchnet_lobby.club.export import to_csv
from pitchnet_lobby.club.joining import lobby_command, public_address
from pitchnet_lobby.club.members.member_file import read_member_file
from pitchnet_lobby.settings import LobbySettings


def invite(settings: LobbySettings, args: Namespace) -> None:
    """Print a member code for each name, whether typed or in a spreadsheet.

    One typed name gets its code alone, and a list gets CSV. If any name is unfit, nobody is
    invited.
    """
    if bool(args.names) == bool(args.sheet):
        raise UsageError("Give the members' names, or a spreadsheet with --from FILE.")
    names = _names_in_sheet(args) if args.sheet else _checked_names(args.names)
    is_list = len(args.names) != 1
    with club_database(settings) as db, transaction(db):
        if is_list:
            names = _yet_to_join(db, names)
        warnings = [_reuse_warning(db, name) for name in names]
        question = "" if is_list else naming.suggestion(db, names[0])
        if question:
            warnings.append(f"{names[0]} is new to the club.{question} `members merge` joins them.")
        # A list is printed again as it grows, which must not spoil the codes that were sent out.
        invited = [members.invite(db, name, keep_earlier=is_list) for name in names]
    if is_list:
        _print_codes_as_csv(settings, invited)
    else:
        _print_code(settings, *invited[0])
    for warning in filter(None, warnings):
        print_note(warning)
    if not settings.hosts:
        print_note(
            "If players reach the lobby at another address, put its name in the setting hosts."
        )
    if settings.membership == "open":
        print_note('The lobby is open to all until you set membership = "invitation".')


def rekey(settings: LobbySettings, args: Namespace) -> None:
    """Shut out a member's lost key, and print a code with which a new key becomes theirs."""
    with club_database(settings) as db:
        player, code = members.rekey(db, args.who)
    _print_code(settings, player, code)
    print_note("The old key is shut out from now on, and the rating stays.")
    print_note(
        "An event's game that is being played with the old key starts again. Others go unrated."
    )


def _names_in_sheet(args: Namespace) -> list[str]:
    path = Path(args.sheet)
    try:
        by_line = read_member_file(path, args.column, args.encoding)
        return _checked_names(list(by_line.values()), [f"Line {line}: " for line in by_line])
    except PitchError as error:
        raise ClubError(f"{path}: {error}") from None


def _checked_names(typed: list[str], prefixes: list[str] | None = None) -> list[str]:
    """Return the names as the club keeps them. Each one's prefix begins any error about it."""
    names: dict[str, str] = {}
    for prefix, text in zip(prefixes or [""] * len(typed), typed, strict=True):
        try:
            name = members.checked_name(text)
        except ClubError as error:
            raise ClubError(f"{prefix}{error}") from None
        if members.name_for_comparison(name) in names:
            raise ClubError(f"{prefix}{name} is there twice. Two people need different names.")
        names[members.name_for_comparison(name)] = name
    return list(names.values())


def _yet_to_join(db: sqlite3.Connection, names: list[str]) -> list[str]:
    """Return the names without those who are already members or banned, and print those."""

    def is_settled(name: str) -> bool:
        player = members.by_name(db, name)
        return player is not None and (player.status == "banned" or members.has_joined(db, player))

    if skipped := list(filter(is_settled, names)):
        print_note(f"Skipped, as already a member or banned: {listed(skipped)}.")
    return [name for name in names if name not in skipped]


def _reuse_warning(db: sqlite3.Connection, name: str) -> str:
    """Return a warning if someone has already played under this name, or else ""."""
    player = members.by_name(db, name)
    if player and members.keys_of(db, player):
        return (
            f"The club already knows {player.name}. On any other computer the code admits a new "
            "person of that name. If it is the same person on a new one, use `members rekey`."
        )
    if player and stored.of_person(db, player.id):
        return f"The club already knows {player.name}: whoever uses the code gets those results."
    return ""


def _command_start(settings: LobbySettings) -> str:
    return f"{lobby_command(public_address(settings))} --member-code"


def _print_codes_as_csv(settings: LobbySettings, invited: list[tuple[members.Member, str]]) -> None:
    start = _command_start(settings)
    rows = [(player.name, code, f"{start} {code}") for player, code in invited]
    print_csv(to_csv(("name", "code", "command"), rows))
    count = counted(len(rows), "member")
    print_note(f"Invited {count}. A code works once, within {members.CODE_DAYS} days.")


def _print_code(settings: LobbySettings, player: members.Member, code: str) -> None:
    print(code, flush=True)
    print_note(
        f"This code admits {player.name} once, within {members.CODE_DAYS} days:\n"
        f"    {_command_start(settings)} {code}"
    )
