"""The player and network flags that are shared by the commands which go to a table.

The `add_...` functions define the flags, and the `..._from` functions read them once parsed. The
menu uses this module too and must open quickly, so slow imports are made inside the functions.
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
from pitchnet_client.storage.settings import LEVEL_DESCRIPTIONS, Settings

if TYPE_CHECKING:
    from pitchnet.wire.invite import Invite, LobbyAddress, Relays
    from pitchnet_client.session import Options

T = TypeVar("T")


def add_seat_arguments(parser: argparse.ArgumentParser, *, level: bool = True) -> None:
    """Add `--name`, `--record` and, unless `level` is False, the bots' `--level`."""
    parser.add_argument("--name", help="what the others call you")
    if level:
        levels = ", ".join(LEVEL_DESCRIPTIONS)
        parser.add_argument(
            "--level", help=f"of the bots that this client runs: {levels} or exec:COMMAND"
        )
    parser.add_argument(
        "--record", metavar="FILE", type=_record_path, help="also write the finished game there"
    )


def add_lobby_arguments(
    parser: argparse.ArgumentParser, lobby_help: str
) -> argparse._ArgumentGroup:
    """Add `--lobby`, `--transit` and `--member-code`, and return their group in the help.

    `lobby_help` says what `--lobby` means for this command.
    """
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
    """Add the flags of `add_lobby_arguments`, and those for direct links, the LAN and listening."""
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
        type=int_between(0, 65535),
        help="listen on this port when hosting; 0 picks a free one",
    )


def int_between(least: int, most: int) -> Callable[[str], int]:
    """Return an argparse `type` that reads a whole number from `least` to `most` inclusive."""

    def read(typed: str) -> int:
        is_number = typed.strip().isdecimal() and len(typed) < 20
        if not (is_number and least <= int(typed) <= most):
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most}")
        return int(typed)

    return read


def _record_path(typed: str) -> Path:
    """Check the path of `--record` now, so that a bad one is not found after an hour's play."""
    from pitchnet_client.history.copies import copy_path

    try:
        return copy_path(typed)
    except PitchError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _with_usage_error(read: Callable[[], T]) -> T:
    """Call `read`, and turn any refusal into a `UsageError`, which exits with status 2."""
    try:
        return read()
    except PitchError as error:
        raise UsageError(str(error)) from None


def level_from(args: argparse.Namespace) -> str | None:
    """Return the checked bot level of `--level`, or None if it is not given."""
    if getattr(args, "level", None) is None:
        return None
    from pitchnet_client.bots import check_level

    return _with_usage_error(lambda: check_level(args.level))


def lobby_from(args: argparse.Namespace) -> "LobbyAddress | None":
    """Return the address of `--lobby`, or None if it is not given."""
    if args.lobby is None:
        return None
    from pitchnet.wire.invite import parse_lobby

    return _with_usage_error(lambda: parse_lobby(args.lobby))


def relays_from(args: argparse.Namespace) -> "Relays | None":
    """Return the transit relays of `--transit`, or None if it is not given."""
    from pitchnet.wire.invite import parse_relays

    urls = getattr(args, "transit", None)
    return _with_usage_error(lambda: parse_relays(" ".join(urls))) if urls else None


def invite_from(args: argparse.Namespace) -> "Invite":
    """Parse the invite. `--lobby` completes a bare code, and `--transit` replaces its relays."""
    from pitchnet.wire.invite import Invite, Relays, parse_invite

    invite = _with_usage_error(lambda: parse_invite(args.invite, lobby_from(args)))
    if not isinstance(invite.lobby, Relays):
        return invite
    relays = relays_from(args)
    return Invite(invite.code, relays) if relays else invite


def options_from(args: argparse.Namespace, settings: Settings) -> "Options":
    """Combine the flags and the settings into the options for a visit to a table.

    A flag that the command does not have takes its default.
    """
    from pitchnet.wire.invite import DEFAULT_RELAY
    from pitchnet_client.session import Options

    def explain(sentence: str) -> bool:
        """Print a sentence. Return whether it stays in view, which a full screen prevents."""
        say(sentence, sys.stderr)
        return settings.plain

    transit = relays_from(args) or os.environ.get("PITCHNET_TRANSIT") or settings.transit
    return Options(
        name=settings.player_name,
        level=level_from(args) or settings.level,
        pace=settings.pace,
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
