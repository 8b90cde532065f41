"""The flags that the commands which come to a table have in common.

The menu uses them too and must open quickly, so whatever is slow to import is imported late.
"""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pitchnet.errors import PitchError, UsageError
from pitchnet.wording.text import clean_text
from pitchnet_client.storage.settings import LEVEL_NOTES, Settings

if TYPE_CHECKING:
    from pitchnet.wire.invite import Invite, LobbyAddress
    from pitchnet_client.session import Options

T = TypeVar("T")


def add_seat_arguments(parser: argparse.ArgumentParser, *, level: bool = True) -> None:
    parser.add_argument("--name", help="what the others call you")
    if level:
        parser.add_argument(
            "--level",
            help=f"of the bots that this client runs: {', '.join(LEVEL_NOTES)} or exec:COMMAND",
        )
    parser.add_argument(
        "--record", metavar="FILE", type=_new_file, help="also write the finished game there"
    )


def add_lobby_arguments(
    parser: argparse.ArgumentParser, lobby_help: str
) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("network")
    group.add_argument("--lobby", metavar="URL", help=lobby_help)
    group.add_argument(
        "--member-code",
        metavar="CODE",
        type=clean_text,
        default="",
        help="a club's one-time code for a new member",
    )
    return group


def add_network_arguments(parser: argparse.ArgumentParser, lobby_help: str) -> None:
    """The lobby's flags, and those of a client that may listen."""
    group = add_lobby_arguments(parser, lobby_help)
    group.add_argument("--relay-only", action="store_true", help="no direct links")
    group.add_argument(
        "--no-discovery", action="store_true", help="neither announce nor look for LAN tables"
    )
    group.add_argument(
        "--bind", metavar="ADDRESS", type=clean_text, help="listen on this address alone"
    )
    group.add_argument(
        "--port",
        metavar="N",
        type=between(0, 65535),
        help="listen on this port when hosting; 0 picks a free one",
    )


def between(least: int, most: int) -> Callable[[str], int]:
    def read(typed: str) -> int:
        if not (typed.strip().isdecimal() and len(typed) < 20 and least <= int(typed) <= most):
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most}")
        return int(typed)

    return read


def _new_file(typed: str) -> Path:
    """Checked now, not after an hour's play."""
    path = Path(os.path.expanduser(typed))  # noqa: PTH111 (pathlib's raises for an unknown user)
    if os.path.isdir(path) or not os.path.isdir(path.parent):  # noqa: PTH112
        raise argparse.ArgumentTypeError(f"{typed!r} is not a file in a folder that exists")
    return path


def _as_usage(read: Callable[[], T]) -> T:
    try:
        return read()
    except PitchError as error:
        raise UsageError(str(error)) from None


def level_from(args: argparse.Namespace) -> str | None:
    if getattr(args, "level", None) is None:
        return None
    from pitchnet_client.bots import check_level

    return _as_usage(lambda: check_level(args.level))


def lobby_from(args: argparse.Namespace) -> "LobbyAddress | None":
    if args.lobby is None:
        return None
    from pitchnet.wire.invite import parse_lobby

    return _as_usage(lambda: parse_lobby(args.lobby))


def invite_from(args: argparse.Namespace) -> "Invite":
    from pitchnet.wire.invite import parse_invite

    return _as_usage(lambda: parse_invite(args.invite, lobby_from(args)))


def options_from(args: argparse.Namespace, settings: Settings) -> "Options":
    from pitchnet_client.session import Options

    return Options(
        settings.player_name,
        level_from(args) or settings.level,
        settings.pace,
        member_code=getattr(args, "member_code", ""),
        relay_only=getattr(args, "relay_only", False),
        discovery=not getattr(args, "no_discovery", False),
        bind=getattr(args, "bind", None),
        port=getattr(args, "port", None),
    )
