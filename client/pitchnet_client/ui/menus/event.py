"""A player's stay at a club's event, from signing up to the final standings.

`EventVisit` moves the player between three things: the event's screen (`event_screen.py`), the
table that each round calls them to, and the organiser's menus if they open those.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Final

from pitchnet.errors import PitchError
from pitchnet.wire import events as wire
from pitchnet.wording.standings import standings_lines
from pitchnet_client.events.attendance import Attendance
from pitchnet_client.net.events import RefusalError
from pitchnet_client.party import Visit
from pitchnet_client.runtime.errors import InputError
from pitchnet_client.session import Session
from pitchnet_client.storage.journal import JournalError
from pitchnet_client.ui.controls.event_table import EventTable
from pitchnet_client.ui.menus.event_reminder import RemindingDialogs
from pitchnet_client.ui.menus.event_screen import EventScreen, first_to_finish
from pitchnet_client.ui.menus.organiser import Organiser, organise_event
from pitchnet_client.ui.menus.seating import finish_game, show_games
from pitchnet_client.ui.menus.tables import TableLauncher

_ANSWER_SECONDS: Final = 10.0
_RESULT_SECONDS: Final = 40.0
"""How long a finished game stays on the screen, unless the next one is ready."""
_LAST_TRICK_SECONDS: Final = 4.0
"""How long a finished game stays on the screen at least."""
_RETRY_SECONDS: Final = 2.0


class EventVisit:
    """One stay at an event. It seats the player for each game, and shows the event in between."""

    def __init__(
        self, launcher: TableLauncher, attendance: Attendance, record: Path | None = None
    ) -> None:
        """Prepare the stay. `record` is a path at which to save a copy of each game's record."""
        self._launcher = launcher
        self._settings = launcher.dialogs.settings
        self._screen = EventScreen(launcher, attendance, self._organise)
        self._organisers_dialogs = RemindingDialogs(
            launcher.dialogs, attendance, "Leave these menus to return to it."
        )
        self._record = record
        self._attendance = attendance
        self._hall = attendance.hall
        self._feed = attendance.feed
        self._organising: asyncio.Task[None] | None = None
        """The organiser's menu. It stays open while their seat is taken or the event ends."""

    async def run(self) -> list[str]:
        """Stay until the event ends, and return lines with its final standings.

        Returns no lines if the player leaves first.
        """
        try:
            return await self._stay()
        finally:
            self._screen.forget_trouble()
            if self._organising:
                self._organising.cancel()
                await asyncio.wait([self._organising])

    async def _stay(self) -> list[str]:
        attendance = self._attendance
        hall = self._hall
        with attendance.following():
            if not await attendance.until(lambda: self._feed.news, _ANSWER_SECONDS):
                raise hall.error or PitchError("The lobby sent no news of that event.")
            staying = True
            while staying:
                with suppress(PitchError):  # `pitchnet resume` can still do it.
                    await attendance.complete_records(self._launcher.options)
                if hall.error:
                    raise hall.error
                if attendance.is_finished and self._organising:
                    await self._while_organising(lambda: not attendance.is_finished)
                elif attendance.is_finished:
                    return [
                        f"{self._screen.title} has finished.",
                        *standings_lines(self._feed.placings),
                    ]
                elif call := attendance.call:
                    staying = await self._play(call)
                else:
                    staying = await self._show_event(
                        lambda: attendance.call or attendance.is_finished or hall.error
                    )
        return []

    # At the table

    async def _play(self, call: wire.TableCall) -> bool:
        """Take the called seat until its game is over. Return False if the player leaves."""
        attendance = self._attendance
        self._screen.forget_trouble()
        self._screen.announce_news()
        try:
            async with attendance.seated(call, self._launcher.options) as visit:
                session = visit.session
                while not attendance.is_done_at_table:
                    if self._organising:
                        await self._while_organising(lambda: attendance.is_done_at_table)
                    elif not await self._show_table(visit):
                        return False
                await session.end.linger()
                await finish_game(session, self._record)
        except (InputError, JournalError):
            raise
        except PitchError as error:
            self._screen.report_trouble(error)
            await attendance.until(lambda: attendance.call != call, _RETRY_SECONDS)
        return True

    async def _show_table(self, visit: Visit) -> bool:
        """Show the table, and then the event or the organiser's menu if the player steps away.

        Returns False if they leave the event.
        """
        table = EventTable(self._feed)
        session = visit.session
        if not session.snapshot.ending:
            showing_table = show_games(visit, self._settings, event=table)
            await first_to_finish(showing_table, self._until_result_seen(session))
        if table.wants_to_organise:
            return await self._organise()
        return await self._show_event(lambda: self._attendance.is_done_at_table)

    async def _until_result_seen(self, session: Session) -> None:
        """Wait until the game is over, and the player has had time to see how it ended."""
        attendance = self._attendance
        await attendance.until(lambda: attendance.is_done_at_table)
        await asyncio.sleep(_LAST_TRICK_SECONDS)
        await attendance.until(
            lambda: attendance.call and attendance.call.code != session.plan.setup.code,
            _RESULT_SECONDS,
        )

    # Organising

    async def _organise(self) -> bool:
        """Open the organiser's menu in a task of its own. Return True, as the player stays."""
        attendance = self._attendance
        organiser = Organiser(
            self._organisers_dialogs, self._hall, attendance.lobby, attending=attendance.event
        )
        self._organising = asyncio.create_task(organise_event(organiser, attendance.event))
        self._organising.add_done_callback(lambda _: attendance.announce())
        return True

    async def _while_organising(self, over: Callable[[], object]) -> None:
        """Wait until the organiser closes their menu, or until `over()` is true."""
        menu = self._organising
        assert menu is not None
        with self._organisers_dialogs.announcing():
            await self._attendance.until(lambda: menu.done() or over())
        if menu.done():
            self._organising = None
            try:
                menu.result()
            except RefusalError as error:
                self._screen.report_trouble(error)

    # Between games

    async def _show_event(self, over: Callable[[], object]) -> bool:
        """Show the event's screen, or any open organiser's menu, until `over()` is true.

        Returns sooner if the player picks their table, and returns False if they leave the event.
        """
        if self._organising:
            await self._while_organising(over)
            return True
        if over():
            return True
        return await self._screen.show(over)
