"""Switches that ask for what a command does anyway, and that a script may pass to every one."""

import argparse


def allow_idle_flags(parser: argparse.ArgumentParser, *flags: str) -> None:
    for flag in flags:
        parser.add_argument(flag, action="store_true", help=argparse.SUPPRESS)
