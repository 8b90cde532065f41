"""The words and flags of the organiser's commands."""

import argparse
from collections.abc import Callable
from typing import Any, get_args

from pitchnet.parsing.typed import whole_number
from pitchnet.wire import events as wire
from pitchnet_lobby.club import event_commands as commands
from pitchnet_lobby.club.events.organiser import DEFAULT_ROUNDS

Add = Callable[[str, str, Any], argparse.ArgumentParser]
"""Adds a command, given its name, its summary and what it runs."""


def _between(least: int, most: int = 10**6) -> Callable[[str], int]:
    def read(typed: str) -> int:
        number = whole_number(typed)
        if number is None or not least <= number <= most:
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most}")
        return number

    return read


def add_event_commands(add: Add) -> None:
    def about_one(name: str, summary: str, run: Any) -> argparse.ArgumentParser:
        command = add(name, summary, run)
        command.add_argument("event", metavar="NAME", help="the event's name")
        return command

    def act(name: str, summary: str, kind: type) -> argparse.ArgumentParser:
        command = about_one(name, summary, commands.act)
        command.set_defaults(act=kind)
        return command

    def about_a_table(name: str, summary: str, kind: type) -> argparse.ArgumentParser:
        command = act(name, summary, kind)
        for flag in ("--round", "--table"):
            command.add_argument(flag, metavar="N", type=_between(1), required=True)
        command.add_argument("--reason", default="", help="why, for everyone to see")
        return command

    add("list", "list the events", commands.list_events)
    _add_create_flags(about_one("create", "make an event to sign up for", commands.create))
    show = about_one("show", "print its rounds and standings", commands.show)
    forms = show.add_mutually_exclusive_group()
    forms.add_argument("--json", action="store_true", help="as JSON")
    forms.add_argument("--csv", action="store_true", help="the standings alone, as CSV")
    act("start", "start it now, end a pause, or cut a break short", wire.Start)
    act("pause", "begin no more games until it is started again", wire.Pause)
    act("end", "finish it now, with the results so far", wire.End)

    enter = act("sign-up", "enter one player, or one team", wire.Enter)
    enter.add_argument("players", nargs="+", metavar="PLAYER")
    enter.add_argument("--real-cards", action="store_true", help="they play with no computer")
    act("withdraw", "take a player out", wire.Withdraw).add_argument("player", metavar="PLAYER")
    substitute = act("substitute", "give a player's seat to another, for one game", wire.Substitute)
    substitute.add_argument("player", metavar="PLAYER")
    substitute.add_argument("substitute", metavar="SUBSTITUTE")
    substitute.add_argument(
        "--round", metavar="N", type=_between(1), default=0, help="of a league, if not the next"
    )

    result = about_a_table("result", "set a table's result", wire.SetResult)
    result.add_argument(
        "--scores",
        nargs="+",
        metavar="N",
        type=_between(-(10**6)),
        required=True,
        help="in the order in which `event show` names the sides",
    )
    result.add_argument(
        "--winner", metavar="PLAYER", default="", help="if the highest score did not win"
    )
    result.add_argument("--real-cards", action="store_true", help="it was played with real cards")
    void = about_a_table("void", "make a table's game count for nothing", wire.VoidResult)
    void.add_argument("--replay", action="store_true", help="and have it played again")
    log = add("log", "print what organisers have done", commands.print_log)
    log.add_argument("event", nargs="?", metavar="NAME", help="in this event alone")


def _add_create_flags(command: argparse.ArgumentParser) -> None:
    usual = wire.Create("")
    command.epilog = (
        "The event has the house rules, unless you give --rules PRESET or a rules file. "
        "--rule KEY=VALUE changes one option: --rule hands=4 makes every game four hands long."
    )
    command.add_argument(
        "--format", type=str.lower, choices=get_args(wire.Format), default=usual.format
    )
    command.add_argument(
        "--at", metavar="TIME", default="", help="when it starts: 19:30, or '2027-01-05 19:30'"
    )
    for flag, least, default, about in (
        ("--rounds", 1, 0, f"default: {DEFAULT_ROUNDS}, or in a league everyone meets once"),
        ("--break-seconds", 0, usual.break_seconds, "between rounds (default: %(default)s)"),
        ("--round-seconds", 0, 0, "after this long, the hand in play is the last"),
        ("--grace-seconds", 1, 0, "how long a seat is kept (default: forfeit_seconds)"),
        ("--every-days", 1, usual.every_days, "between a league's nights (default: %(default)s)"),
    ):
        command.add_argument(flag, metavar="N", type=_between(least), default=default, help=about)


def add_void_game(add: Add) -> None:
    command = add("void", "take a game off the ladder, and rate the rest again", commands.act)
    command.set_defaults(act=wire.VoidGame)
    command.add_argument(
        "game", metavar="GAME", type=_between(1), help="its number on the page or in `export games`"
    )
    command.add_argument("--reason", required=True, help="why, for everyone to see")
