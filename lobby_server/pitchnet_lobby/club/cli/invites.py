"""The commands that hand out member codes."""

import sqlite3
from argparse import Namespace
from pathlib import Path

from pitchnet.errors import PitchError, UsageError
from pitchnet.wording.text import counted, listed
from pitchnet_lobby.club import members
from pitchnet_lobby.club.cli.commands import note, opened, print_csv
from pitchnet_lobby.club.database import ClubError, transaction
from pitchnet_lobby.club.events import naming, stored
from pitchnet_lobby.club.export import to_csv
from pitchnet_lobby.club.joining import lobby_line, public_address
from pitchnet_lobby.club.members.member_file import read_member_file
from pitchnet_lobby.settings import LobbySettings


def invite(settings: LobbySettings, args: Namespace) -> None:
    """Invite all the names or, if one is at fault, none."""
    if bool(args.names) == bool(args.sheet):
        raise UsageError("Give the members' names, or a spreadsheet with --from FILE.")
    names = _listed_in(args) if args.sheet else _checked(args.names)
    with opened(settings) as db, transaction(db):
        is_list = len(args.names) != 1
        if is_list:
            names = _yet_to_join(db, names)
        warnings = [_warning(db, name) for name in names]
        if not is_list and (question := naming.suggestion(db, names[0])):
            warnings.append(f"{names[0]} is new to the club.{question} `members merge` joins them.")
        # A list is printed again as it grows, which must not spoil the codes that were sent out.
        invited = [members.invite(db, name, keep_earlier=is_list) for name in names]
    if len(args.names) == 1:
        _hand_out(settings, *invited[0])
    else:
        start = _command_start(settings)
        rows = [(player.name, code, f"{start} {code}") for player, code in invited]
        print_csv(to_csv(("name", "code", "command"), rows))
        count = counted(len(rows), "member")
        note(f"Invited {count}. A code works once, within {members.CODE_DAYS} days.")
    for warning in filter(None, warnings):
        note(warning)
    if not settings.hosts:
        note("If players reach the lobby at another address, put its name in the setting hosts.")
    if settings.membership == "open":
        note('The lobby is open to all until you set membership = "invitation".')


def rekey(settings: LobbySettings, args: Namespace) -> None:
    with opened(settings) as db:
        player, code = members.rekey(db, args.who)
    _hand_out(settings, player, code)
    note("The old key is shut out from now on, and the rating stays.")
    note("An event's game that is being played with the old key starts again. Others go unrated.")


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


def _yet_to_join(db: sqlite3.Connection, names: list[str]) -> list[str]:
    def is_settled(name: str) -> bool:
        player = members.named(db, name)
        return player is not None and (player.status == "banned" or members.has_joined(db, player))

    if skipped := list(filter(is_settled, names)):
        note(f"Skipped, as already a member or banned: {listed(skipped)}.")
    return [name for name in names if name not in skipped]


def _warning(db: sqlite3.Connection, name: str) -> str:
    """Say what becomes of a name under which someone has already played."""
    player = members.named(db, name)
    if player and members.keys_of(db, player):
        return (
            f"The club already knows {player.name}. On any other computer the code admits a new "
            "person of that name. If it is the same person on a new one, use `members rekey`."
        )
    if player and stored.of_person(db, player.id):
        return f"The club already knows {player.name}: whoever uses the code gets those results."
    return ""


def _command_start(settings: LobbySettings) -> str:
    return f"{lobby_line(public_address(settings))} --member-code"


def _hand_out(settings: LobbySettings, player: members.Member, code: str) -> None:
    print(code, flush=True)
    note(
        f"This code admits {player.name} once, within {members.CODE_DAYS} days:\n"
        f"    {_command_start(settings)} {code}"
    )
