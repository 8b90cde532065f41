"""Runs a command that takes the player to a table, such as `play`, `host`, `join` or `watch`."""

import argparse

from pitchnet.errors import PitchError
from pitchnet_client.cli.flags.table import options_from
from pitchnet_client.party import visiting
from pitchnet_client.party.requests import VisitRequest
from pitchnet_client.runtime.console import say
from pitchnet_client.runtime.stopping import run_stoppable
from pitchnet_client.session import Session
from pitchnet_client.storage.settings import Settings, remember
from pitchnet_client.ui.controls.status import notice_words
from pitchnet_client.ui.menus.seating import (
    copy_record,
    finish_game,
    say_invite,
    say_where_game_is_kept,
    show_games,
)


def run_at_table(
    request: VisitRequest, settings: Settings, args: argparse.Namespace, **to_remember: object
) -> int:
    """Go to the table that `request` asks for, and show its games until the player leaves.

    The settings in `to_remember`, with any `--name`, are saved once the table has been reached.
    Each finished game is copied to any `--record` file. Return the exit status.
    """
    options = options_from(args, settings)
    sessions: list[Session] = []

    def add_session(session: Session) -> None:
        """Note a game, and copy the finished one before it now, as the new one may never end."""
        previous = sessions[-1] if sessions else None
        if previous and previous is not session and previous.snapshot.ending:
            try:
                copy_record(previous, args.record)
            except PitchError as error:
                session.notify(str(error), warning=True)
        sessions.append(session)

    async def finish_last_game(last: Session) -> None:
        notices_shown = len(last.notices)
        # An abandoned game must not overwrite the copy of a finished one.
        has_earlier_copy = any(session.snapshot.ending for session in sessions)
        should_copy = last.snapshot.ending or not has_earlier_copy
        await finish_game(last, args.record if should_copy else None)
        for notice in last.notices[notices_shown:]:  # Such as whether the game was rated.
            say(notice_words(notice))

    async def main() -> None:
        async with visiting(request, options) as visit:
            if to_remember:
                remember(name=settings.name if args.name else None, **to_remember)
            say_invite(visit, settings)
            await show_games(visit, settings, add_session)
            visit.leave()
            add_session(visit.session)
            await finish_last_game(visit.session)

    try:
        run_stoppable(main())
    finally:
        if sessions:
            say_where_game_is_kept(sessions)
    return 0
