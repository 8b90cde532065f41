"""`pitchnet bot`: let a bot play with no screen.

By default it finds a table as `pitchnet join` does, and plays one game. With `--event` it is a
club's house bot. With `--stdio` it goes to no table, and answers requests for moves on standard
input, in the bot protocol.
"""

import argparse
import json
import sys
from contextlib import suppress
from functools import partial
from typing import Final

from msgspec.structs import replace

from pitchnet.errors import UsageError
from pitchnet.rules import rules_title
from pitchnet.table import Snapshot
from pitchnet.wording.text import clean_name, listed
from pitchnet_client.bots import DEFAULT_LEVEL, serve_stdio
from pitchnet_client.cli.flags.finding import pick_unfinished, request_from
from pitchnet_client.cli.flags.ignored import add_ignored_flags
from pitchnet_client.cli.flags.rules import add_rules_arguments
from pitchnet_client.cli.flags.table import (
    add_network_arguments,
    add_seat_arguments,
    int_between,
    level_from,
    lobby_from,
    options_from,
    relays_from,
)
from pitchnet_client.events.house_bot import play_for_club
from pitchnet_client.party import Visit, visiting
from pitchnet_client.party.requests import Resume, VisitRequest
from pitchnet_client.runtime.console import say
from pitchnet_client.runtime.stopping import run_stoppable
from pitchnet_client.session import Options, Session
from pitchnet_client.storage.settings import Settings, load_settings
from pitchnet_client.ui.menus.seating import finish_game, say_where_game_is_kept

EXAMPLES: Final = """\
pitchnet bot maple-otter-42@cards.example.org --level expert   take a seat at that table
pitchnet bot --lobby cards.example.org --json                  a quick match, and its result
pitchnet bot --resume                                          return after a crash
pitchnet bot --stdio                                           one JSON line in, one out
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `pitchnet bot`."""
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("invite", nargs="?", metavar="INVITE", help="as for pitchnet join")
    mode.add_argument("--resume", action="store_true", help="return to the unfinished game")
    mode.add_argument("--stdio", action="store_true", help="answer the bot protocol")
    mode.add_argument(
        "--event", metavar="NAME", help="be a club's house bot, until standard input closes"
    )
    add_rules_arguments(parser)
    add_seat_arguments(parser)
    parser.add_argument("--json", action="store_true", help="end with the result as one JSON line")
    parser.add_argument(
        "--delay",
        metavar="SECONDS",
        type=_delay_argument,
        default=0.0,
        help="pause before each move",
    )
    parser.add_argument(
        "--seed",
        metavar="N",
        type=int_between(0, 2**63),
        help="with --stdio: repeat the same choices",
    )
    add_network_arguments(parser, "where to seek a quick match, or the table of a bare code")
    add_ignored_flags(parser, "--plain")


def _delay_argument(typed: str) -> float:
    with suppress(ValueError):
        if 0 <= float(typed) <= 86_400:
            return float(typed)
    raise argparse.ArgumentTypeError("must be from 0 to 86400 seconds")


def run(args: argparse.Namespace) -> int:
    """Run the bot in the mode that the flags choose."""
    level = level_from(args)
    if args.stdio:
        if sys.stdin is None:
            raise UsageError("--stdio reads requests, but standard input is closed.")
        return serve_stdio(level or DEFAULT_LEVEL, args.seed)
    if args.seed is not None:
        raise UsageError("--seed goes with --stdio. A game's deal is never seeded.")
    stored_settings, _ = load_settings()
    settings = Settings(
        name=clean_name(args.name or "Bot"),
        level=DEFAULT_LEVEL,
        pace=args.delay,
        plain=True,
        transit=stored_settings.transit,
    )
    options = replace(options_from(args, settings), kind="program")
    if args.event:
        lobby = lobby_from(args)
        if lobby is None:
            raise UsageError("An event is at a club: give --lobby URL.")
        run_stoppable(play_for_club(lobby, args.event, options))
        return 0
    request: VisitRequest
    if args.resume:
        game = pick_unfinished(None)
        new_place = relays_from(args) or lobby_from(args)
        request = Resume(game, level, new_place)
    else:
        request = request_from(args, options)
    run_stoppable(_play(request, options, args))
    return 0


async def _play(request: VisitRequest, options: Options, args: argparse.Namespace) -> None:
    """Play one game, and print its result.

    There may be several sessions, since the party may change waiting rooms before the start.
    """
    sessions: list[Session] = []
    try:
        async with visiting(request, options) as visit:
            async for session in visit.each_game():
                if session not in sessions:
                    sessions.append(session)
                    progress = _ProgressReporter(session)
                    session.subscribe(progress.report)
                    progress.report()
                await visit.until(partial(_is_done_with, visit, session))
                await finish_game(session, args.record)
                if session.snapshot.ending and not visit.error:  # A late vote may undo an ending.
                    say(_result_line(session.snapshot, progress.seat, as_json=args.json))
                    break
    finally:
        if sessions:
            say_where_game_is_kept(sessions)


def _is_done_with(visit: Visit, session: Session) -> bool:
    """Check whether the session's game has ended, or the visit has ended or moved on from it."""
    return visit.is_over or visit.session is not session or session.snapshot.ending is not None


def _result_line(snapshot: Snapshot, own_seat: int | None, *, as_json: bool) -> str:
    assert snapshot.ending is not None and snapshot.game is not None
    winner = snapshot.ending.winner
    scores = list(snapshot.game.scores)
    if as_json:
        return json.dumps({"seat": own_seat, "winner": winner, "scores": scores})
    rules = snapshot.game.rules
    winners = [name for seat, name in enumerate(snapshot.names) if rules.side_of(seat) == winner]
    return f"{listed(winners) or 'Nobody'} won. Scores: {', '.join(map(str, scores))}."


class _ProgressReporter:
    """Prints the course of a game on standard error, for the person who started the bot."""

    def __init__(self, session: Session) -> None:
        self.seat: int | None = None
        """The seat that the bot last had."""
        self._session = session
        self._notices_printed = 0
        self._last_line_by_topic: dict[str, str] = {}

    def report(self) -> None:
        """Print what is new: notices, the bot's seat, the link, who is away, and the score."""
        session = self._session
        snapshot = session.snapshot
        for notice in session.notices[self._notices_printed :]:
            say(notice.text, sys.stderr)
        self._notices_printed = len(session.notices)
        if snapshot.me is not None and snapshot.terms:
            self.seat = snapshot.me
            title = rules_title(snapshot.terms.rules)
            self._say_if_changed("seat", f"In seat {self.seat}, for {title}.")
        if snapshot.ending:
            self._say_if_changed("ending", snapshot.ending.reason)
            return
        self._say_if_changed("link", f"link: {session.link.kind}")
        away = [seat.name for seat in snapshot.seats if seat and seat.away_since is not None]
        self._say_if_changed("away", f"Away: {listed(away)}." if away else "")
        if snapshot.game and snapshot.past:
            scores = ", ".join(map(str, snapshot.game.scores))
            number = snapshot.hand_number(snapshot.past[-1].number)
            self._say_if_changed("score", f"After hand {number}: {scores}.")

    def _say_if_changed(self, topic: str, line: str) -> None:
        if line and line != self._last_line_by_topic.get(topic):
            say(line, sys.stderr)
        self._last_line_by_topic[topic] = line
