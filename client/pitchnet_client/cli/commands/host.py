"""`pitchnet host`: open a table on the LAN, the internet or a lobby, and show its invite."""

import argparse
from typing import Final

from pitchnet.errors import UsageError
from pitchnet.rules import DEFAULT_PRESET, PRESETS
from pitchnet.table import Terms
from pitchnet.wire.invite import Relays
from pitchnet_client.cli.at_table import run_at_table
from pitchnet_client.cli.flags.display import add_display_arguments, settings_from
from pitchnet_client.cli.flags.rules import add_rules_arguments, rules_from_args
from pitchnet_client.cli.flags.table import (
    add_network_arguments,
    add_seat_arguments,
    int_between,
    lobby_from,
)
from pitchnet_client.party.requests import Host
from pitchnet_client.venues.places import place_settings

EXAMPLES: Final = """\
pitchnet host                                       a table on this network; no server is needed
pitchnet host --bots 2 --rules classic              for you and one friend
pitchnet host --internet                            over the internet: read out its five words
pitchnet host --internet --keep Family              the same, and no invite is needed again
pitchnet host --lobby cards.example.org             at that lobby, for those you invite
pitchnet host --lobby cards.example.org --public    listed in that lobby's hall
"""
_DAY_SECONDS: Final = 86_400


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `pitchnet host`."""
    add_rules_arguments(parser)
    add_seat_arguments(parser)
    add_display_arguments(parser)
    table = parser.add_argument_group("the table")
    table.add_argument(
        "--internet", action="store_true", help="let guests come through a transit relay"
    )
    table.add_argument("--keep", metavar="NAME", help="make it a regular table, for pitchnet meet")
    table.add_argument(
        "--bots",
        metavar="N",
        type=int_between(0, 5),
        default=0,
        help="give the last N seats to bots",
    )
    table.add_argument(
        "--public", action="store_true", help="list it in the hall, and make no direct links"
    )
    table.add_argument("--rated", action="store_true", help="ask the club to rate the game")
    table.add_argument(
        "--turn-timer",
        metavar="SECONDS",
        type=int_between(0, _DAY_SECONDS),
        default=0,
        help="after this long a player's own client moves for them (default: no timer)",
    )
    table.add_argument(
        "--grace",
        metavar="SECONDS",
        type=int_between(0, _DAY_SECONDS),
        default=Terms(PRESETS[DEFAULT_PRESET]).grace_seconds,
        help="how long an absent player is awaited before a vote (default: %(default)s)",
    )
    table.add_argument("--no-spectators", action="store_true", help="let nobody watch")
    table.add_argument("--no-hints", action="store_true", help="let nobody take hints")
    table.add_argument(
        "--open-hands", action="store_true", help="play with all cards face up, if all agree"
    )
    add_network_arguments(parser, "the lobby to use; without it, this client runs its own")


def run(args: argparse.Namespace) -> int:
    """Open a table on the terms that the flags give, and stay at it until the player leaves."""
    settings = settings_from(args)
    rules = rules_from_args(args)
    lobby = lobby_from(args)
    if args.public and lobby is None:
        raise UsageError("--public lists the table in a lobby's hall, so it needs --lobby URL.")
    if args.internet and lobby:
        raise UsageError("A table is in one place: give --internet or --lobby URL, not both.")
    place = Relays() if args.internet else lobby
    terms = Terms(
        rules or PRESETS[DEFAULT_PRESET],
        spectators=not args.no_spectators,
        open_hands=args.open_hands,
        turn_seconds=args.turn_timer,
        grace_seconds=args.grace,
        hints=not args.no_hints,
    )
    request = Host(
        terms,
        place,
        bots=args.bots,
        public=args.public,
        rated=args.rated,
        house_rules=rules is None,
        keep=args.keep,
    )
    return run_at_table(request, settings, args, rules=rules, **place_settings(place, settings))
