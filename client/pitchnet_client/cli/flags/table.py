"""The flags that the commands which come to a table have in common.

The menu uses them too and must open quickly, so whatever is slow to import is imported late.
"""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from pitchnet.errors import PitchError, UsageError
from pitchnet.wording.text import clean_text
from pitchnet_client.runtime.console import is_attended, say
from pitchnet_client.storage.settings import LEVEL_NOTES, Settings

if TYPE_CHECKING:
    from pitchnet.wire.invite import Invite, LobbyAddress, Relays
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
        "--transit",
        metavar="URL",
        action="append",
        help="a transit relay (tcp://, ws:// or wss://) in place of the default; may be repeated",
    )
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
    """Check the file of `--record` now, and not after an hour's play."""
    from pitchnet_client.history.copies import copy_path

    try:
        return copy_path(typed)
    except PitchError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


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


def relays_from(args: argparse.Namespace) -> "Relays | None":
    from pitchnet.wire.invite import parse_relays

    urls = getattr(args, "transit", None)
    return _as_usage(lambda: parse_relays(" ".join(urls))) if urls else None


def invite_from(args: argparse.Namespace) -> "Invite":
    """Read the invite. `--transit` takes the place of any relays that it names."""
    from pitchnet.wire.invite import Invite, Relays, parse_invite

    invite = _as_usage(lambda: parse_invite(args.invite, lobby_from(args)))
    if isinstance(invite.lobby, Relays) and (relays := relays_from(args)):
        return Invite(invite.code, relays)
    return invite


def options_from(args: argparse.Namespace, settings: Settings) -> "Options":
    from pitchnet.wire.invite import DEFAULT_RELAY
    from pitchnet_client.session import Options

    def explain(sentence: str) -> bool:
        say(sentence, sys.stderr)
        return settings.plain

    transit = relays_from(args) or os.environ.get("PITCHNET_TRANSIT") or settings.transit
    return Options(
        settings.player_name,
        level_from(args) or settings.level,
        settings.pace,
        attended=is_attended(),
        auto_start=settings.plain,
        member_code=getattr(args, "member_code", ""),
        relay_only=getattr(args, "relay_only", False),
        discovery=not getattr(args, "no_discovery", False),
        bind=getattr(args, "bind", None),
        port=getattr(args, "port", None),
        transit=str(transit or DEFAULT_RELAY),
        explain=explain,
    )
