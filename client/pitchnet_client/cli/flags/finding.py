"""From a command line to a table: by invite, by quick match, on the LAN, or back to a game."""

import argparse
import asyncio
import sys
from typing import Final

from pitchnet.errors import PitchError, UsageError
from pitchnet.parsing.typed import shown
from pitchnet.rules import rules_title
from pitchnet.wire.hall import Pool
from pitchnet.wire.invite import Invite
from pitchnet.wording.text import counted, listed
from pitchnet_client.cli.flags.rules import rules_from_args
from pitchnet_client.cli.flags.table import invite_from, lobby_from
from pitchnet_client.history.report import when
from pitchnet_client.net.nearby import NearbyTable
from pitchnet_client.party.looking import open_nearby
from pitchnet_client.party.requests import Join, QuickMatch
from pitchnet_client.runtime.console import say
from pitchnet_client.runtime.stopping import run_stoppable
from pitchnet_client.session import Options, UnfinishedGame, unfinished_games
from pitchnet_client.ui.plain.lines import standard_keyboard

_LOOK_SECONDS: Final = 15.0
_STRAGGLER_SECONDS: Final = 1.0


def request_from(
    args: argparse.Namespace, options: Options, *, rated: bool = False
) -> Join | QuickMatch:
    """Ask for the invite's table, or else for a quick match, or else for a table found nearby."""
    rules = rules_from_args(args)
    if args.invite is not None:
        return Join(invite_from(args), rules)
    if lobby := lobby_from(args):
        return QuickMatch(lobby, rules, rated, _say_waiting)
    return Join(run_stoppable(_pick_nearby(options)), rules)


def _say_waiting(pool: Pool) -> None:
    rules = pool.rules
    game = f"rated {rules_title(rules)}" if pool.rated else rules_title(rules)
    say(f"Waiting for a game of {game}: {pool.waiting} of {rules.players} players.", sys.stderr)


async def _pick_nearby(options: Options) -> Invite:
    if not options.discovery:
        raise UsageError("With --no-discovery, give an invite or --lobby URL.")
    attended = options.kind == "human" and options.attended
    say("Looking for tables on this network...", sys.stderr)
    async with open_nearby(options) as nearby:

        def open_tables() -> list[NearbyTable]:
            """A person can also come in where there is no seat, if no table has one."""
            free = [table for table in nearby.tables if table.free_seats]
            return free or (nearby.tables if attended else [])

        if await nearby.until(open_tables, _LOOK_SECONDS):
            await asyncio.sleep(_STRAGGLER_SECONDS)
        tables, others = open_tables(), len(nearby.tables)
    if not tables:
        found = "Every table on this network is full." if others else "No table was found nearby."
        raise PitchError(f"{found} Give an invite or --lobby URL, or open one with pitchnet host.")
    for number, table in enumerate(tables, 1):
        seats = counted(table.free_seats, "free seat")
        say(f"{number}. {table.host}'s table: {table.rules}, {seats} ({table.invite})", sys.stderr)
    chosen = await _ask_number(len(tables)) if attended and len(tables) > 1 else 1
    return tables[chosen - 1].invite


async def _ask_number(count: int) -> int:
    while True:
        say(f"Which table? Type 1 to {count}, or Enter for the first.", sys.stderr)
        if (line := await standard_keyboard().line()) is None:
            raise PitchError("No table was chosen.")
        if (typed := line or "1") in map(str, range(1, count + 1)):
            return int(typed)


def pick_unfinished(wanted: str | None, *, to_play: bool = True) -> UnfinishedGame:
    """The game with that code or invite, or else the latest that is not open elsewhere."""
    games = unfinished_games()
    if wanted is not None:
        code = wanted.partition("@")[0].strip().lower()
        games = [it for it in games if it.code == code] or [it for it in games if code in it.codes]
        if not games:
            raise PitchError(f"No unfinished game is {shown(wanted)}. See pitchnet resume --list.")
    if not games:
        raise PitchError("There is no unfinished game to return to.")
    game = min(games, key=lambda game: game.in_use)
    if game.problem and to_play:
        other = " For your other games, see pitchnet resume --list." if len(games) > 1 else ""
        raise PitchError(game.problem + other)
    return game


def describe(game: UnfinishedGame) -> str:
    saved = when(int(game.saved_at))
    players = listed(game.names) if game.started else "not started"
    about = game.problem or f"{rules_title(game.rules) if game.rules else 'A table'}: {players}"
    in_use = " (open in another window)" if game.in_use else ""
    return f"{game.code}  {saved}  {about}{in_use}"
