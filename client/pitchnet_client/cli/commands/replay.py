"""`pitchnet replay`: step through records and sheets, or print their results."""

import argparse
import json
import sys
from typing import Final

from pitchnet.errors import PitchError, UsageError
from pitchnet.sheet import Replay, Sheet, SheetError, positions, replay_file, write_sheet
from pitchnet.sheet.played import left_out, result_of, sheet_of
from pitchnet.table import MAX_RECORD_BYTES, TableState, is_record, read_record
from pitchnet.wording.text import clean_text
from pitchnet_client.cli.flags.display import add_display_arguments, settings_for
from pitchnet_client.runtime.console import is_attended, is_terminal, say
from pitchnet_client.storage.user_files import read_argument

EXAMPLES: Final = """\
pitchnet replay RECORD                       step through a game with all hands open
pitchnet replay --sheet RECORD > game.json   a record as a sheet, to share or edit
pitchnet replay --json game.json             each hand's result, or the first fault
pitchnet replay --json --coach 0 RECORD      the same, with the mistakes of seat 0
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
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
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print a line of results for each file")
    form.add_argument("--sheet", action="store_true", help="print each file as a sheet")


def run(args: argparse.Namespace) -> int:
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
    data = read_argument(path, MAX_RECORD_BYTES)
    return read_record(data).state if is_record(data) else replay_file(data)


def _present(game: Replay | TableState, title: str, args: argparse.Namespace) -> None:
    sheet, notes = (
        (game.sheet, []) if isinstance(game, Replay) else (sheet_of(game), left_out(game))
    )
    if args.coach is not None and args.coach >= (players := sheet.rules.players):
        raise UsageError(f"{title} has seats 0 to {players - 1}, and no seat {args.coach}.")
    if args.json:
        result = game.result() if isinstance(game, Replay) else result_of(game)
        coach = {} if args.coach is None else {"coach": _mistakes(sheet, args.coach)}
        say(json.dumps(result | coach))
        return
    if args.sheet:
        say(write_sheet(sheet))
    else:
        _show(sheet, title, args, None if isinstance(game, Replay) else game)
    for note in notes:
        say(f"{title}: {note}", sys.stderr)


def _mistakes(sheet: Sheet, seat: int) -> list[dict[str, object]]:
    from pitchnet_client import bots  # Printing results does without the bots.

    return [
        {
            "hand": deal.hand_index,
            "action": remark.index,
            "better": str(remark.better),
            "cost": round(remark.cost, 2),
            "reason": remark.reason,
        }
        for deal in positions(sheet)
        if deal.step == 0
        for remark in bots.review(deal.game, sheet.hands[deal.hand_index], seat)
        if remark.kind == "mistake"
    ]


def _show(sheet: Sheet, title: str, args: argparse.Namespace, table: TableState | None) -> None:
    # These bring in asyncio and the bots, which printing results does without.
    from pitchnet_client.history.games import seat_held
    from pitchnet_client.runtime.stopping import run_stoppable
    from pitchnet_client.storage.identity import load_identity
    from pitchnet_client.ui.menus.front_ends import run_dialogs
    from pitchnet_client.ui.plain.lines import Lines
    from pitchnet_client.ui.plain.replay import print_replay

    settings, seat = settings_for(args), args.coach
    if sheet.hands and is_attended() and is_terminal(sys.stdout):
        seat = seat_held(table, load_identity().key) if table and seat is None else seat
        run_dialogs(settings, lambda dialogs: dialogs.replay(sheet, title, seat))
    else:
        run_stoppable(print_replay(Lines(ascii=settings.ascii), sheet, title, seat))
