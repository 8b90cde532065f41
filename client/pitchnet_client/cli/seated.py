"""Runs a whole command at a table."""

import argparse
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from pitchnet_client.runtime.console import say
from pitchnet_client.runtime.stopping import run_stoppable
from pitchnet_client.session import Session
from pitchnet_client.storage.settings import Settings, remember
from pitchnet_client.ui.controls.status import notice_words
from pitchnet_client.ui.menus.seating import finish, say_where, sit


def run_seated(
    opener: AbstractAsyncContextManager[Session],
    settings: Settings,
    args: argparse.Namespace,
    on_open: Callable[[Session], object] = lambda _: None,
    **used: object,
) -> int:
    """Run a whole command at a table. `used` are settings to remember once the table is open."""
    sessions: list[Session] = []

    async def main() -> None:
        async with opener as session:
            if used:
                remember(name=args.name and settings.name, **used)
            on_open(session)
            last = await sit(session, settings, sessions.append)
            told = len(last.notices)
            await finish(last, args.record)
            for notice in last.notices[told:]:  # Such as whether the game was rated.
                say(notice_words(notice))

    try:
        run_stoppable(main())
    finally:
        if sessions:
            say_where(sessions[-1])
    return 0
