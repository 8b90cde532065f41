"""Shows the player each game of a visit, on the full screen or as plain lines.

The commands and the menus both come here once they have reached a table. The module also has the
steps around the games: printing the invite, waiting for the others at the end, and copying and
naming the record.
"""

import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Final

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

_SILENT_WAIT_SECONDS: Final = 1.5
"""How long to wait for the others at a game's end before saying why the program waits."""


def say_invite(visit: Visit, settings: Settings) -> None:
    """Print the invite if the player hosts in plain mode. Scripts wait for this line."""
    if settings.plain and visit.session.plan.setup.hosting and visit.invite:
        say(f"invite: {visit.invite}")


async def show_games(
    visit: Visit,
    settings: Settings,
    on_each: Callable[[Session], object] = lambda _: None,
    event: EventTable | None = None,
) -> None:
    """Show each game of the visit in turn, until the player leaves or the visit ends.

    `on_each` is called with each game's session as it is shown. `event` is given at the table of a
    club's event. The rules editor is opened from here when the host asks for it.
    """
    controls = Controls(visit, event)

    async def show_each(show_game: Callable[[], Awaitable[None]], dialogs: Dialogs) -> None:
        async for session in visit.each_game():
            on_each(session)
            controls.show_game(session)
            await show_game()
            if controls.has_left:
                return
            if controls.wants_rules_editor:
                await _change_rules(visit, dialogs)

    # Only the front end in use is imported, so that the program starts quickly.
    if settings.plain:
        from pitchnet_client.ui.plain.dialogs import PlainDialogs
        from pitchnet_client.ui.plain.game import PlainGame

        await show_each(PlainGame(controls, settings).run, PlainDialogs(settings))
        return

    from pitchnet_client.ui.screen.menu import ScreenDialogs
    from pitchnet_client.ui.screen.shell import hold_terminal
    from pitchnet_client.ui.screen.table import run_table
    from pitchnet_client.ui.screen.table.chat import ChatPanel

    async with hold_terminal(settings) as shell:
        await show_each(partial(run_table, controls, ChatPanel()), ScreenDialogs(shell))


async def _change_rules(visit: Visit, dialogs: Dialogs) -> None:
    rules = await edit_rules(dialogs, visit.roll.terms.rules)
    try:
        visit.set_rules(rules)
    except PitchError as error:  # Someone else has become the host meanwhile.
        visit.notify(str(error), warning=True)


async def finish_game(session: Session, record: Path | None) -> None:
    """Wait a bounded time for the others to have the game's end, then copy its record to `record`.

    Call this before the session closes, while its journal could still make the record again.
    """
    if not await session.until(lambda: not session.end.owes_others, _SILENT_WAIT_SECONDS):
        say("Making sure that the others have the end of the game...", sys.stderr)
    await session.end.linger()
    copy_record(session, record)


def copy_record(session: Session, record: Path | None) -> None:
    """Write the game's record to `record`, the file that `--record` names.

    Do nothing if `record` is None, or if the game has neither ended nor been abandoned.
    """
    if record and session.log and (session.snapshot.ending or session.abandoned):
        try:
            write_copy(record, session.log)
        except PitchError as error:
            kept = f" It is in {session.end.record_path}." if session.end.record_path else ""
            raise PitchError(f"{error}{kept}") from None


def say_where_game_is_kept(sessions: list[Session]) -> None:
    """Print the path of the latest record, and how to resume the last game if that is possible."""
    last = sessions[-1]
    records = [session.end.record_path for session in sessions if session.end.record_path]
    resume = "pitchnet bot --resume" if last.plan.setup.kind == "program" else "pitchnet resume"
    with suppress(OSError):  # The terminal may be gone.
        if records:
            say(f"The record is in {records[-1]}", sys.stderr)
        if last.error or not last.end.resumable:
            return
        if last.snapshot.ending:
            who = "The ladder" if last.ladder.reporting else "A player who is away"
            say(f"{who} may lack the game's end. To send it again: {resume}", sys.stderr)
        else:
            say(f"The game is kept. Return to it with: {resume}", sys.stderr)
