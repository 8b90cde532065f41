"""Shows a person each game of a visit: on the full screen, or in plain lines."""

import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from pitchnet.errors import PitchError
from pitchnet_client.history.copies import write_copy
from pitchnet_client.party import Visit
from pitchnet_client.runtime.console import say
from pitchnet_client.session import Session
from pitchnet_client.storage.settings import Settings
from pitchnet_client.ui.controls.controls import Controls
from pitchnet_client.ui.controls.dialogs import Dialogs
from pitchnet_client.ui.controls.event_table import EventTable
from pitchnet_client.ui.menus.rules_editor import edit_rules


def say_invite(visit: Visit, settings: Settings) -> None:
    """Print a plain host's first line. A script waits for it."""
    if settings.plain and visit.session.plan.setup.hosting and visit.invite:
        say(f"invite: {visit.invite}")


async def sit(
    visit: Visit,
    settings: Settings,
    on_each: Callable[[Session], object] = lambda _: None,
    event: EventTable | None = None,
) -> None:
    """Show the table until the player leaves it. `on_each` is given each game as it is shown."""
    controls = Controls(visit, event)

    async def show_each(show: Callable[[], Awaitable[None]], dialogs: Dialogs) -> None:
        async for session in visit.each_game():
            on_each(session)
            controls.turn_to(session)
            await show()
            if controls.has_left:
                return
            if controls.wants_rules_editor:
                await _change_rules(visit, dialogs)

    if settings.plain:
        from pitchnet_client.ui.plain.dialogs import PlainDialogs
        from pitchnet_client.ui.plain.game import PlainGame

        return await show_each(PlainGame(controls, settings).run, PlainDialogs(settings))
    from pitchnet_client.ui.screen.menu import ScreenDialogs
    from pitchnet_client.ui.screen.shell import terminal
    from pitchnet_client.ui.screen.table import run_table
    from pitchnet_client.ui.screen.table.talk import Talk

    async with terminal(settings) as held:
        return await show_each(partial(run_table, controls, Talk()), ScreenDialogs(held))


async def _change_rules(visit: Visit, dialogs: Dialogs) -> None:
    rules = await edit_rules(dialogs, visit.roll.terms.rules)
    try:
        visit.set_rules(rules)
    except PitchError as error:  # Someone else has become the host meanwhile.
        visit.notify(str(error), warning=True)


async def finish(session: Session, record: Path | None) -> None:
    """Wait for the others, and copy the record while the journal could still make it again."""
    if not await session.until(lambda: not session.end.owes_others, 1.5):
        say("Making sure that the others have the end of the game...", sys.stderr)
    await session.end.linger()
    copy_record(session, record)


def copy_record(session: Session, record: Path | None) -> None:
    """Write a game that is over or abandoned to the file that `--record` names."""
    if record and session.log and (session.snapshot.ending or session.abandoned):
        try:
            write_copy(record, session.log)
        except PitchError as error:
            kept = f" It is in {session.end.record_path}." if session.end.record_path else ""
            raise PitchError(f"{error}{kept}") from None


def say_where_game_is_kept(sessions: list[Session]) -> None:
    """Say where the last record is, and how to return to the last game if it is kept."""
    last = sessions[-1]
    records = [session.end.record_path for session in sessions if session.end.record_path]
    resume = "pitchnet bot --resume" if last.plan.setup.kind == "program" else "pitchnet resume"
    with suppress(OSError):  # The terminal may be gone.
        if records:
            say(f"The record is in {records[-1]}", sys.stderr)
        if last.end.resumable and not last.error:
            if not last.snapshot.ending:
                say(f"The game is kept. Return to it with: {resume}", sys.stderr)
            else:
                absent = "The ladder" if last.ladder.reporting else "A player who is away"
                say(f"{absent} may lack the game's end. To send it again: {resume}", sys.stderr)
