"""Defines the subcommands of `pitchnet-lobby event`, and `void`, with their flags, for argparse.

Most of them only send one organiser's act, and name their arguments after its fields. The others
run a function of `event_commands.py`.
"""

import argparse
from collections.abc import Callable
from typing import Any, get_args

from pitchnet.parsing.typed import whole_number
from pitchnet.wire import events as wire
from pitchnet_lobby.club.cli import event_commands as commands
from pitchnet_lobby.club.cli.common import run_act
from pitchnet_lobby.club.events.planning import DEFAULT_ROUNDS

AddCommand = Callable[[str, str, Any], argparse.ArgumentParser]
"""A function that adds a command, given its name, summary and action, and returns its parser."""


def _number_between(least: int, most: int = 10**6) -> Callable[[str], int]:
    """Return an argparse type that takes a whole number in this range."""

    def read(typed: str) -> int:
        number = whole_number(typed)
        if number is None or not least <= number <= most:
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most}")
        return number

    return read


def _add_event_command(
    add: AddCommand, name: str, summary: str, run: Any
) -> argparse.ArgumentParser:
    """Add a command whose first argument names an event."""
    command = add(name, summary, run)
    command.add_argument("event", metavar="NAME", help="the event's name, or event-N")
    return command


def _add_act(add: AddCommand, name: str, summary: str, act: type) -> argparse.ArgumentParser:
    """Add a command that does one organiser's act on a named event."""
    command = _add_event_command(add, name, summary, run_act)
    command.set_defaults(act=act)
    return command


def _add_output_flags(command: argparse.ArgumentParser) -> None:
    forms = command.add_mutually_exclusive_group()
    forms.add_argument("--json", action="store_true", help="as JSON")
    forms.add_argument("--csv", action="store_true", help="the standings alone, as CSV")


def add_event_commands(add: AddCommand) -> None:
    """Add every command below `event`."""
    add("list", "list the events", commands.list_events)
    create = _add_event_command(add, "create", "make an event to sign up for", commands.create)
    _add_plan_flags(create, wire.Create)
    edit = _add_event_command(add, "edit", "change its settings, or move a night", commands.edit)
    _add_plan_flags(edit, wire.Edit)
    edit.add_argument("--name", dest="new_name", metavar="NAME", default="", help="a new name")
    _add_round_flag(edit, "with --at: move this night of a league")
    _add_act(add, "delete", "remove an event that has no results", wire.Delete)

    show = _add_event_command(add, "show", "print its rounds and standings", commands.show)
    _add_output_flags(show)
    total = _add_event_command(
        add, "total", "print the season's standings over its nights", commands.total
    )
    _add_output_flags(total)
    _add_best_flag(total)
    total.add_argument("--season", metavar="NAME", help="a season other than the current one")

    _add_act(add, "start", "start it now, end a pause, or cut a break short", wire.StartEvent)
    _add_act(add, "pause", "begin no more games until it is started again", wire.Pause)
    _add_act(add, "end", "finish it now, with the results so far", wire.End)
    _add_act(add, "reopen", "undo its end", wire.Reopen)
    _add_act(add, "redraw", "draw a round again in which nothing has been played", wire.Redraw)
    _add_player_commands(add)
    _add_table_commands(add)

    log = add("log", "print what organisers have done", commands.print_log)
    log.add_argument("event", nargs="?", metavar="NAME", help="in this event alone")


def _add_round_flag(command: argparse.ArgumentParser, help_text: str) -> None:
    command.add_argument("--round", metavar="N", type=_number_between(1), default=0, help=help_text)


def _add_best_flag(command: argparse.ArgumentParser) -> None:
    help_text = "count only each player's best N nights"
    command.add_argument("--best", metavar="N", type=_number_between(1), default=0, help=help_text)


def _add_player_commands(add: AddCommand) -> None:
    enter = _add_act(add, "sign-up", "enter one player, or one team", wire.Enter)
    enter.add_argument("players", nargs="+", metavar="PLAYER")
    enter.add_argument("--real-cards", action="store_true", help="they play with no computer")
    enter.add_argument(
        "--confirm", action="store_true", help="a name that is nearly a member's is a new person"
    )
    withdraw = _add_act(add, "withdraw", "take a player out", wire.Withdraw)
    substitute = _add_act(
        add, "substitute", "give a player's seat away for a game", wire.Substitute
    )
    forfeit = _add_act(add, "forfeit", "forfeit the game of a player's side", wire.ForfeitGame)
    for command in (withdraw, substitute, forfeit):
        command.add_argument("player", metavar="PLAYER")
    substitute.add_argument("substitute", metavar="SUBSTITUTE")
    for command in (substitute, forfeit):
        _add_round_flag(command, "of a league, if not the next")


def _add_table_commands(add: AddCommand) -> None:
    def add_table_act(name: str, summary: str, act: type) -> argparse.ArgumentParser:
        command = _add_act(add, name, summary, act)
        for flag in ("--round", "--table"):
            command.add_argument(flag, metavar="N", type=_number_between(1), required=True)
        command.add_argument("--reason", default="", help="why, for everyone to see")
        return command

    result = add_table_act("result", "set a table's result", wire.SetResult)
    result.add_argument(
        "--scores",
        nargs="+",
        metavar="N",
        type=_number_between(-(10**6)),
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
    void = add_table_act("void", "make a table's game count for nothing", wire.VoidResult)
    void.add_argument("--replay", action="store_true", help="and have it played again")


def _add_plan_flags(command: argparse.ArgumentParser, act: type) -> None:
    """Add the flags of `create` and `edit`. One that is not given is None, and changes nothing."""
    command.set_defaults(act=act)
    command.epilog = (
        "A new event has the house rules, unless you give --rules PRESET or a rules file. "
        "--rule KEY=VALUE changes one option: --rule hands=4 makes every game four hands long."
    )
    add = command.add_argument
    add("--format", type=str.lower, choices=get_args(wire.Format), help="default: mixer")
    add("--at", metavar="TIME", help="when it starts: 19:30, or '2027-01-05 19:30'")
    for flag, least, help_text in (
        ("--rounds", 1, f"default: {DEFAULT_ROUNDS}, or in a league everyone meets once"),
        ("--break-seconds", 0, "between rounds (default: 60)"),
        ("--round-seconds", 0, "after this long, the hand in play is the last"),
        ("--grace-seconds", 1, "how long a seat is kept (default: forfeit_seconds)"),
        ("--every-days", 1, "between a league's nights (default: 7)"),
    ):
        add(flag, metavar="N", type=_number_between(least), help=help_text)
    for flag, help_text in (
        ("--weekly", "when it finishes, next week's is created"),
        ("--house-bots", "bots fill a mixer's last table"),
    ):
        add(flag, action=argparse.BooleanOptionalAction, help=help_text)
    add("--like", metavar="EVENT", default="", help="start from that event's settings")
    add("--seeds-from", metavar="EVENT", default="", help="seed a knockout from that total")
    add("--top", metavar="N", type=_number_between(2), default=0, help="so many of it qualify")
    _add_best_flag(command)


def add_void_game(add: AddCommand) -> None:
    """Add the top-level command `void`, which takes a game off the ladder."""
    command = add("void", "take a game off the ladder, and rate the rest again", run_act)
    command.set_defaults(act=wire.VoidGame)
    command.add_argument(
        "game",
        metavar="GAME",
        type=_number_between(1),
        help="its number on the page or in `export games`",
    )
    command.add_argument("--reason", required=True, help="why, for everyone to see")
