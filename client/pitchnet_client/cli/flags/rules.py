"""The flags that choose a game's rules: `--rules` for a whole set, and `--rule` for one option."""

import argparse

from pitchnet.rules import Rules
from pitchnet_client.storage.house_rules import load_rules


def add_rules_arguments(parser: argparse.ArgumentParser) -> None:
    """Add `--rules` and `--rule`."""
    parser.add_argument(
        "--rules",
        metavar="PRESET|FILE",
        help="a preset, saved house rules or a TOML file (see `pitchnet rules --list`)",
    )
    parser.add_argument(
        "--rule",
        metavar="KEY=VALUE",
        action="append",
        default=[],
        help="change one option, as in target=21; may be repeated",
    )


def rules_from_args(args: argparse.Namespace) -> Rules | None:
    """Load the rules that `--rules` and `--rule` ask for. Return None if neither is given."""
    if args.rules is None and not args.rule:
        return None
    return load_rules(args.rules, args.rule)
