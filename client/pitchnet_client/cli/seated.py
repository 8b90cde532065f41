"""Runs a whole command at a table."""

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
from pitchnet_client.ui.menus.seating import copy_record, finish, say_invite, say_where, sit


def run_seated(
    request: VisitRequest, settings: Settings, args: argparse.Namespace, **used: object
) -> int:
    """Stay at a table until the player leaves. `used` are settings to remember once there."""
    options = options_from(args, settings)
    sessions: list[Session] = []

    def note(session: Session) -> None:
        """Copy each finished game as the next begins, since that one may never end."""
        if sessions and sessions[-1] is not session and sessions[-1].snapshot.ending:
            try:
                copy_record(sessions[-1], args.record)
            except PitchError as error:
                session.notify(str(error), warning=True)
        sessions.append(session)

    async def main() -> None:
        async with visiting(request, options) as visit:
            if used:
                remember(name=args.name and settings.name, **used)
            say_invite(visit, settings)
            await sit(visit, settings, note)
            visit.leave()
            note(last := visit.session)
            told = len(last.notices)
            is_only_record = not any(session.snapshot.ending for session in sessions)
            await finish(last, args.record if last.snapshot.ending or is_only_record else None)
            for notice in last.notices[told:]:  # Such as whether the game was rated.
                say(notice_words(notice))

    try:
        run_stoppable(main())
    finally:
        if sessions:
            say_where(sessions)
    return 0
