"""Flags that a command accepts and ignores, because they ask for what it does anyway.

They let a script pass the same flags, such as `--plain`, to every command.
"""

import argparse


def add_ignored_flags(parser: argparse.ArgumentParser, *flags: str) -> None:
    """Make `parser` accept these flags, which take no value and are left out of `--help`."""
    for flag in flags:
        parser.add_argument(flag, action="store_true", help=argparse.SUPPRESS)
