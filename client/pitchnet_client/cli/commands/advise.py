"""`pitchnet advise`: say what to bid on a hand that the player holds in a game with real cards."""

import argparse
import json
from typing import Final

from pitchnet.bots.typed_hand import advice_json, advice_lines, typed_view
from pitchnet.errors import NotationError, UsageError
from pitchnet_client import bots
from pitchnet_client.cli.flags.display import add_display_arguments, settings_from
from pitchnet_client.cli.flags.rules import add_rules_arguments, rules_from_args
from pitchnet_client.runtime.console import say
from pitchnet_client.ui.plain.lines import LineConsole

EXAMPLES: Final = """\
pitchnet advise AS KS 3S 8D 6H 7C                    you are the first to bid
pitchnet advise AS KS 3S 8D 6H 7C --bids pass 2      after a pass and a bid of 2
pitchnet advise QC 3C 9S 8D 6H 4H --score 9 11       you have 9, and they have 11
pitchnet advise AH JH JD HJ 3H 9C 8C 4S 2S --rules ten-point --json
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `pitchnet advise`."""
    parser.add_argument("cards", nargs="+", metavar="CARDS", help="your cards, like AS 10h 7d")
    parser.add_argument(
        "--bids",
        nargs="+",
        default=[],
        metavar="BID",
        help="the bids before your turn, from the dealer's left, like pass 2",
    )
    parser.add_argument(
        "--score",
        nargs="+",
        default=[],
        metavar="N",
        help="your side's score, then the others' clockwise (default: all 0)",
    )
    parser.add_argument(
        "--played",
        type=int,
        default=0,
        metavar="N",
        help="the hands already played, in a game of a fixed number",
    )
    add_rules_arguments(parser)
    add_display_arguments(parser, pace=False)
    parser.add_argument("--json", action="store_true", help="print the advice as one line of JSON")


def run(args: argparse.Namespace) -> int:
    """Print the advice for the cards, bids and scores given, in words or as JSON."""
    settings = settings_from(args)
    rules = rules_from_args(args) or settings.rules
    if not 0 <= args.played < 10**6:
        raise UsageError("--played is a number of hands, from 0.")
    cards = " ".join(args.cards)
    bids = " ".join(args.bids)
    scores = " ".join(args.score)
    try:
        view = typed_view(rules, cards, bids, scores, args.played)
    except NotationError as error:
        raise UsageError(str(error)) from None
    hint = bots.hint(view)
    if args.json:
        say(json.dumps(advice_json(hint)))
    else:
        LineConsole(ascii=settings.ascii).prose(*advice_lines(hint))
    return 0
