"""`pitchnet replay`: step through games, or print their results, or print them as sheets.

A file may be a record or a sheet. The coach, which is a bot, can mark one seat's mistakes.
"""

import argparse
import json
import sys
from typing import Final

from pitchnet.errors import PitchError, UsageError
from pitchnet.sheet import Replay, Sheet, SheetError, positions, replay_file, write_sheet
from pitchnet.sheet.played import omission_notes, result_of, sheet_of
from pitchnet.table import MAX_RECORD_BYTES, TableState, is_record, read_record
from pitchnet.wording.text import clean_text
from pitchnet_client.cli.flags.display import add_display_arguments, settings_from
from pitchnet_client.runtime.console import is_attended, is_terminal, say
from pitchnet_client.storage.user_files import read_argument

EXAMPLES: Final = """\
pitchnet replay RECORD                       step through a game with all hands open
pitchnet replay --sheet RECORD > game.json   a record as a sheet, to share or edit
pitchnet replay --json game.json             each hand's result, or the first fault
pitchnet replay --json --coach 0 RECORD      the same, with the mistakes of seat 0
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `pitchnet replay`."""
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a record or a sheet; - reads standard input"
    )
    parser.add_argument(
        "--coach",
        metavar="SEAT",
        type=int,
        choices=range(6),
        help="whose moves the coach judges, from 0 (default: yours; nobody's in a printout)",
    )
    add_display_arguments(parser, pace=False)
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print a line of results for each file")
    output.add_argument("--sheet", action="store_true", help="print each file as a sheet")


def run(args: argparse.Namespace) -> int:
    """Show each file in turn. Return 1 if any file was refused, and otherwise 0."""
    status = 0
    for path in args.files:
        title = clean_text(path)
        try:
            game = _load(path)
        except PitchError as error:
            status = 1
            if args.json:
                refusal = error if isinstance(error, SheetError) else SheetError(str(error))
                say(json.dumps(refusal.result()))
            say(f"{title}: {error}", sys.stderr)
        else:
            _present(game, title, args)
    return status


def _load(path: str) -> Replay | TableState:
    """Read and check a file. A record gives its `TableState`, and a sheet gives its `Replay`."""
    data = read_argument(path, MAX_RECORD_BYTES)
    return read_record(data).state if is_record(data) else replay_file(data)


def _present(game: Replay | TableState, title: str, args: argparse.Namespace) -> None:
    """Show one game in the form that the flags ask for."""
    if isinstance(game, Replay):
        sheet = game.sheet
        table = None
    else:
        sheet = sheet_of(game)
        table = game
    players = sheet.rules.players
    if args.coach is not None and args.coach >= players:
        raise UsageError(f"{title} has seats 0 to {players - 1}, and no seat {args.coach}.")
    if args.json:
        result = game.result() if isinstance(game, Replay) else result_of(game)
        coach = {} if args.coach is None else {"coach": _mistakes(sheet, args.coach)}
        say(json.dumps(result | coach))
        return
    if args.sheet:
        say(write_sheet(sheet))
    else:
        _step_through(sheet, title, args, table)
    if table is not None:
        for omission in omission_notes(table):  # What the record holds and a sheet cannot.
            say(f"{title}: {omission}", sys.stderr)


def _mistakes(sheet: Sheet, seat: int) -> list[dict[str, object]]:
    """Return the mistakes that the coach finds in the moves of `seat`, ready for JSON."""
    from pitchnet_client import bots  # Slow to import, and needed only with --coach.

    mistakes: list[dict[str, object]] = []
    hand_starts = (position for position in positions(sheet) if position.step == 0)
    for start in hand_starts:
        remarks = bots.review(start.game, sheet.hands[start.hand_index], seat)
        mistakes += [
            {
                "hand": start.hand_index,
                "action": remark.index,
                "better": str(remark.better),
                "cost": round(remark.cost, 2),
                "reason": remark.reason,
            }
            for remark in remarks
            if remark.kind == "mistake"
        ]
    return mistakes


def _step_through(
    sheet: Sheet, title: str, args: argparse.Namespace, table: TableState | None
) -> None:
    """Let a person step through the game, or print all of it where there is no terminal.

    `table` is the state of the game's record, if it has one, which gives the player's own seat.
    """
    # These bring in asyncio and the bots, which `--json` and `--sheet` need not wait for.
    from pitchnet_client.history.games import seat_held
    from pitchnet_client.runtime.stopping import run_stoppable
    from pitchnet_client.storage.identity import load_identity
    from pitchnet_client.ui.menus.front_ends import run_dialogs
    from pitchnet_client.ui.plain.lines import LineConsole
    from pitchnet_client.ui.plain.replay import print_replay

    settings = settings_from(args)
    seat = args.coach
    if sheet.hands and is_attended() and is_terminal(sys.stdout):
        if table and seat is None:
            seat = seat_held(table, load_identity().key)
        run_dialogs(settings, lambda dialogs: dialogs.replay(sheet, title, seat))
    else:
        run_stoppable(print_replay(LineConsole(ascii=settings.ascii), sheet, title, seat))
