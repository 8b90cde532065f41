"""Seats a person at a session: on the full screen or in plain lines, rematches included."""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pitchnet.errors import PitchError
from pitchnet_client.history.copies import write_copy
from pitchnet_client.runtime.console import say
from pitchnet_client.session import Session, play_on
from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.controls.event_table import EventTable


def say_invite(session: Session, settings: Settings) -> None:
    """A plain host's first line. A script waits for it."""
    if settings.plain and session.plan.setup.hosting and session.invite:
        say(f"invite: {session.invite}")


async def sit(
    session: Session,
    settings: Settings,
    on_each: Callable[[Session], object] = lambda _: None,
    event: EventTable | None = None,
) -> Session:
    """Until the player leaves. `on_each` is given each session as it begins."""

    async def show(current: Session) -> bool:
        on_each(current)
        if settings.plain:
            from pitchnet_client.ui.plain.game import PlainGame

            return await PlainGame(Controls(current, event), settings).run()
        from pitchnet_client.ui.screen.table import run_table

        return await run_table(Controls(current, event))

    if settings.plain:
        return await play_on(session, show)
    from pitchnet_client.ui.screen.shell import terminal

    async with terminal(settings):
        return await play_on(session, show)


async def finish(session: Session, record: Path | None) -> None:
    """Wait for the others, and copy the record while the journal could still make it again."""
    if not await session.until(lambda: not session.end.owes_others, 1.5):
        say("Making sure that the others have the end of the game...", sys.stderr)
    await session.end.linger()
    if record and session.log and (session.snapshot.ending or session.abandoned):
        try:
            write_copy(record, session.log)
        except PitchError as error:
            kept = f" It is in {session.end.record_path}." if session.end.record_path else ""
            raise PitchError(f"{error}{kept}") from None


def say_where(session: Session) -> None:
    resume = "pitchnet bot --resume" if session.plan.setup.kind == "program" else "pitchnet resume"
    with suppress(OSError):  # The terminal may be gone.
        if session.end.record_path:
            say(f"The record is in {session.end.record_path}", sys.stderr)
        if session.end.resumable and not session.error:
            if not session.snapshot.ending:
                say(f"The game is kept. Return to it with: {resume}", sys.stderr)
            else:
                absent = "The ladder" if session.ladder.reporting else "A player who is away"
                say(f"{absent} may lack the game's end. To send it again: {resume}", sys.stderr)
