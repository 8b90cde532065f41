"""The words and flags of the organiser's commands."""

import argparse
from collections.abc import Callable
from typing import Any, get_args

from pitchnet.parsing.typed import whole_number
from pitchnet.wire import events as wire
from pitchnet_lobby.club.cli import commands as club
from pitchnet_lobby.club.cli import event_commands as commands
from pitchnet_lobby.club.events.planning import DEFAULT_ROUNDS

Add = Callable[[str, str, Any], argparse.ArgumentParser]
"""Adds a command, given its name, its summary and what it runs."""


def _between(least: int, most: int = 10**6) -> Callable[[str], int]:
    def read(typed: str) -> int:
        number = whole_number(typed)
        if number is None or not least <= number <= most:
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most}")
        return number

    return read


def _about_one(add: Add, name: str, summary: str, run: Any) -> argparse.ArgumentParser:
    command = add(name, summary, run)
    command.add_argument("event", metavar="NAME", help="the event's name, or event-N")
    return command


def _act(add: Add, name: str, summary: str, kind: type) -> argparse.ArgumentParser:
    command = _about_one(add, name, summary, club.act)
    command.set_defaults(act=kind)
    return command


def _add_forms(command: argparse.ArgumentParser) -> None:
    forms = command.add_mutually_exclusive_group()
    forms.add_argument("--json", action="store_true", help="as JSON")
    forms.add_argument("--csv", action="store_true", help="the standings alone, as CSV")


def add_event_commands(add: Add) -> None:
    add("list", "list the events", commands.list_events)
    create = _about_one(add, "create", "make an event to sign up for", commands.create)
    _add_plan_flags(create, wire.Create)
    edit = _about_one(add, "edit", "change its settings, or move a night", commands.edit)
    _add_plan_flags(edit, wire.Edit)
    edit.add_argument("--name", dest="new_name", metavar="NAME", default="", help="a new name")
    _add_round_flag(edit, "with --at: move this night of a league")
    _act(add, "delete", "remove an event that has no results", wire.Delete)
    _add_forms(_about_one(add, "show", "print its rounds and standings", commands.show))
    total = _about_one(add, "total", "print the season's standings over its nights", commands.total)
    _add_forms(total)
    _add_best_flag(total)
    total.add_argument("--season", metavar="NAME", help="a season other than the current one")
    _act(add, "start", "start it now, end a pause, or cut a break short", wire.StartEvent)
    _act(add, "pause", "begin no more games until it is started again", wire.Pause)
    _act(add, "end", "finish it now, with the results so far", wire.End)
    _act(add, "reopen", "undo its end", wire.Reopen)
    _act(add, "redraw", "draw a round again in which nothing has been played", wire.Redraw)
    _add_player_commands(add)
    _add_table_commands(add)
    log = add("log", "print what organisers have done", commands.print_log)
    log.add_argument("event", nargs="?", metavar="NAME", help="in this event alone")


def _add_round_flag(command: argparse.ArgumentParser, about: str) -> None:
    command.add_argument("--round", metavar="N", type=_between(1), default=0, help=about)


def _add_best_flag(command: argparse.ArgumentParser) -> None:
    about = "count only each player's best N nights"
    command.add_argument("--best", metavar="N", type=_between(1), default=0, help=about)


def _add_player_commands(add: Add) -> None:
    enter = _act(add, "sign-up", "enter one player, or one team", wire.Enter)
    enter.add_argument("players", nargs="+", metavar="PLAYER")
    enter.add_argument("--real-cards", action="store_true", help="they play with no computer")
    enter.add_argument(
        "--confirm", action="store_true", help="a name that is nearly a member's is a new person"
    )
    withdraw = _act(add, "withdraw", "take a player out", wire.Withdraw)
    substitute = _act(add, "substitute", "give a player's seat away for a game", wire.Substitute)
    forfeit = _act(add, "forfeit", "forfeit the game of a player's side", wire.ForfeitGame)
    for command in (withdraw, substitute, forfeit):
        command.add_argument("player", metavar="PLAYER")
    substitute.add_argument("substitute", metavar="SUBSTITUTE")
    for command in (substitute, forfeit):
        _add_round_flag(command, "of a league, if not the next")


def _add_table_commands(add: Add) -> None:
    def about_a_table(name: str, summary: str, kind: type) -> argparse.ArgumentParser:
        command = _act(add, name, summary, kind)
        for flag in ("--round", "--table"):
            command.add_argument(flag, metavar="N", type=_between(1), required=True)
        command.add_argument("--reason", default="", help="why, for everyone to see")
        return command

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
    result.add_argument(
        "--confirm", action="store_true", help="take scores that the rules cannot give"
    )
    void = about_a_table("void", "make a table's game count for nothing", wire.VoidResult)
    void.add_argument("--replay", action="store_true", help="and have it played again")


def _add_plan_flags(command: argparse.ArgumentParser, kind: type) -> None:
    """Add the flags of `create` and `edit`. One that is not given is None, and changes nothing."""
    command.set_defaults(act=kind)
    command.epilog = (
        "A new event has the house rules, unless you give --rules PRESET or a rules file. "
        "--rule KEY=VALUE changes one option: --rule hands=4 makes every game four hands long."
    )
    add = command.add_argument
    add("--format", type=str.lower, choices=get_args(wire.Format), help="default: mixer")
    add("--at", metavar="TIME", help="when it starts: 19:30, or '2027-01-05 19:30'")
    for flag, least, about in (
        ("--rounds", 1, f"default: {DEFAULT_ROUNDS}, or in a league everyone meets once"),
        ("--break-seconds", 0, "between rounds (default: 60)"),
        ("--round-seconds", 0, "after this long, the hand in play is the last"),
        ("--grace-seconds", 1, "how long a seat is kept (default: forfeit_seconds)"),
        ("--every-days", 1, "between a league's nights (default: 7)"),
    ):
        add(flag, metavar="N", type=_between(least), help=about)
    for flag, about in (
        ("--weekly", "when it finishes, next week's is created"),
        ("--house-bots", "bots fill a mixer's last table"),
    ):
        add(flag, action=argparse.BooleanOptionalAction, help=about)
    add("--like", metavar="EVENT", default="", help="start from that event's settings")
    add("--seeds-from", metavar="EVENT", default="", help="seed a knockout from that total")
    add("--top", metavar="N", type=_between(2), default=0, help="so many of it qualify")
    _add_best_flag(command)


def add_void_game(add: Add) -> None:
    command = add("void", "take a game off the ladder, and rate the rest again", club.act)
    command.set_defaults(act=wire.VoidGame)
    command.add_argument(
        "game", metavar="GAME", type=_between(1), help="its number on the page or in `export games`"
    )
    command.add_argument("--reason", required=True, help="why, for everyone to see")
