"""The display flags `--plain`, `--ascii` and `--pace`, and the settings in force for a run."""

import argparse
import os
import sys

from msgspec.structs import replace

from pitchnet.parsing.options import WrongValueError
from pitchnet.parsing.typed import describe_value
from pitchnet.wording.text import clean_name
from pitchnet_client.runtime.console import is_attended, is_terminal, say
from pitchnet_client.storage.settings import PACES, Settings, load_settings, read_pace


def add_display_arguments(parser: argparse.ArgumentParser, *, pace: bool = True) -> None:
    """Add `--plain`, `--ascii` and, unless `pace` is False, `--pace`."""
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
    except WrongValueError as wanted:
        raise argparse.ArgumentTypeError(f"must be {wanted}, not {describe_value(typed)}") from None


def settings_from(args: argparse.Namespace) -> Settings:
    """Return the settings for this run: the stored ones, overridden by the flags.

    Plain mode and ASCII are forced where the terminal can show no more. Any fault in the settings
    file is printed on standard error.
    """
    stored, fault = load_settings()
    if fault:
        say(fault, sys.stderr)
    attended = is_attended()
    has_screen = attended and is_terminal(sys.stdout) and os.environ.get("TERM") != "dumb"
    has_suit_signs = "♠".encode(sys.stdout.encoding or "ascii", "ignore") != b""
    name = getattr(args, "name", None)
    pace = getattr(args, "pace", None)
    if pace is None:
        pace = stored.pace if attended else PACES["instant"]
    return replace(
        stored,
        name=clean_name(name) if name else stored.name,
        plain=args.plain or stored.plain or not has_screen,
        ascii=args.ascii or stored.ascii or not has_suit_signs,
        pace=pace,
    )
