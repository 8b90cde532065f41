"""`--plain`, `--ascii` and `--pace`, which override the player's settings."""

import argparse
import os
import sys

from msgspec.structs import replace

from pitchnet.parsing.options import UnfitError
from pitchnet.parsing.typed import shown
from pitchnet.wording.text import clean_name
from pitchnet_client.runtime.console import is_attended, is_terminal, say
from pitchnet_client.storage.settings import PACES, Settings, load_settings, read_pace


def add_display_arguments(parser: argparse.ArgumentParser, *, pace: bool = True) -> None:
    parser.add_argument("--plain", action="store_true", help="lines instead of a full screen")
    parser.add_argument("--ascii", action="store_true", help="letters for suits; ASCII lines")
    if pace:
        parser.add_argument(
            "--pace",
            type=_pace_argument,
            help=f"the pause before others' moves: {', '.join(PACES)} or seconds",
        )


def _pace_argument(typed: str) -> float:
    try:
        return read_pace(typed)
    except UnfitError as wanted:
        raise argparse.ArgumentTypeError(f"must be {wanted}, not {shown(typed)}") from None


def settings_for(args: argparse.Namespace) -> Settings:
    """The settings in force: the file's, under the flags, within what the terminal can do."""
    settings, fault = load_settings()
    if fault:
        say(fault, sys.stderr)
    attended = is_attended()
    has_screen = attended and is_terminal(sys.stdout) and os.environ.get("TERM") != "dumb"
    has_signs = "♠".encode(sys.stdout.encoding or "ascii", "ignore") != b""
    name, pace = getattr(args, "name", None), getattr(args, "pace", None)
    return replace(
        settings,
        name=clean_name(name) if name else settings.name,
        plain=args.plain or settings.plain or not has_screen,
        ascii=args.ascii or settings.ascii or not has_signs,
        pace=pace if pace is not None else settings.pace * attended,
    )
