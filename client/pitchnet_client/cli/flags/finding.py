"""Works out from the command line which table to go to, for `join`, `bot` and `resume`.

That is an invite's table, a quick match at a lobby, a table on the LAN, or an unfinished game.
"""

import argparse
import asyncio
import sys
from typing import Final

from pitchnet.errors import PitchError, UsageError
from pitchnet.parsing.typed import describe_value
from pitchnet.rules import rules_title
from pitchnet.wire.hall import Pool
from pitchnet.wire.invite import Invite
from pitchnet.wording.text import counted
from pitchnet_client.cli.flags.rules import rules_from_args
from pitchnet_client.cli.flags.table import invite_from, lobby_from
from pitchnet_client.net.nearby import NearbyTable
from pitchnet_client.party.looking import open_nearby
from pitchnet_client.party.requests import Join, QuickMatch
from pitchnet_client.runtime.console import say
from pitchnet_client.runtime.stopping import run_stoppable
from pitchnet_client.session import Options, UnfinishedGame, unfinished_games
from pitchnet_client.ui.plain.lines import standard_keyboard

_SEARCH_SECONDS: Final = 15.0
"""How long to look for a table on the LAN."""
_MORE_TABLES_SECONDS: Final = 1.0
"""How long to wait for more tables after the first is found."""


def request_from(
    args: argparse.Namespace, options: Options, *, rated: bool = False
) -> Join | QuickMatch:
    """Return a request to join the invite's table, or else for a quick match at `--lobby`.

    With neither, search the LAN for a table, which blocks and may ask the player to choose one.
    """
    rules = rules_from_args(args)
    if args.invite is not None:
        return Join(invite_from(args), rules)
    if lobby := lobby_from(args):
        return QuickMatch(lobby, rules, rated, _say_waiting)
    invite = run_stoppable(_pick_nearby(options))
    return Join(invite, rules)


def _say_waiting(pool: Pool) -> None:
    rules = pool.rules
    game = f"rated {rules_title(rules)}" if pool.rated else rules_title(rules)
    say(f"Waiting for a game of {game}: {pool.waiting} of {rules.players} players.", sys.stderr)


async def _pick_nearby(options: Options) -> Invite:
    """List the tables on the LAN, and return the invite of the first or of the player's choice."""
    if not options.discovery:
        raise UsageError("With --no-discovery, give an invite or --lobby URL.")
    attended = options.kind == "human" and options.attended
    say("Looking for tables on this network...", sys.stderr)
    async with open_nearby(options) as nearby:

        def open_tables() -> list[NearbyTable]:
            """Return the tables with a free seat. If there is none, a person may enter any."""
            with_free_seat = [table for table in nearby.tables if table.free_seats]
            if attended and not with_free_seat:
                return nearby.tables
            return with_free_seat

        if await nearby.until(open_tables, _SEARCH_SECONDS):
            await asyncio.sleep(_MORE_TABLES_SECONDS)
        tables = open_tables()
        found_any = bool(nearby.tables)
    if not tables:
        why = "Every table on this network is full." if found_any else "No table was found nearby."
        raise PitchError(f"{why} Give an invite or --lobby URL, or open one with pitchnet host.")
    for number, table in enumerate(tables, 1):
        seats = counted(table.free_seats, "free seat")
        say(f"{number}. {table.host}'s table: {table.rules}, {seats} ({table.invite})", sys.stderr)
    chosen = await _ask_table_number(len(tables)) if attended and len(tables) > 1 else 1
    return tables[chosen - 1].invite


async def _ask_table_number(count: int) -> int:
    choices = [str(number) for number in range(1, count + 1)]
    while True:
        say(f"Which table? Type 1 to {count}, or Enter for the first.", sys.stderr)
        line = await standard_keyboard().line()
        if line is None:
            raise PitchError("No table was chosen.")
        typed = line or "1"
        if typed in choices:
            return int(typed)


def pick_unfinished(wanted: str | None, *, to_play: bool = True) -> UnfinishedGame:
    """Return the unfinished game with the code or invite `wanted`, or with None the latest.

    A game that is open in another window is picked last. Raise `PitchError` if there is no such
    game, or if it is wanted `to_play` and cannot be resumed.
    """
    games = unfinished_games()
    if wanted is not None:
        code = wanted.partition("@")[0].strip().lower()
        by_own_code = [game for game in games if game.code == code]
        games = by_own_code or [game for game in games if code in game.codes]
        if not games:
            raise PitchError(
                f"No unfinished game is {describe_value(wanted)}. See pitchnet resume --list."
            )
    if not games:
        raise PitchError("There is no unfinished game to return to.")
    picked = next((game for game in games if not game.in_use), games[0])
    if picked.problem and to_play:
        advice = " For your other games, see pitchnet resume --list." if len(games) > 1 else ""
        raise PitchError(picked.problem + advice)
    return picked
