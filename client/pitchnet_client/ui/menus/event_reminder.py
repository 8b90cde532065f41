"""Reminding a player who is in an event's menus that their own table is waiting.

A player can step away from a game to the event's screen or the organiser's menus. The game goes on,
and if they ignore the referee's summons they forfeit it.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Final, TypeVar

from msgspec.structs import replace

from pitchnet_client.events.attendance import Attendance
from pitchnet_client.ui.controls.dialogs import ChangeWaiter, Dialogs, Menu, MenuItem
from pitchnet_client.ui.controls.facts import countdown_words

if TYPE_CHECKING:
    from pitchnet.sheet import Sheet

T = TypeVar("T")
_TICK_SECONDS: Final = 1.0
"""How often a menu is drawn again while it counts down a summons."""


class RemindingDialogs(Dialogs):
    """Wraps a front end's `Dialogs`, adding reminders of the player's game.

    Every menu carries the reminder as its warning, and a summons opens over any box that is being
    read or typed in. The other methods just pass their calls on.
    """

    def __init__(self, dialogs: Dialogs, attendance: Attendance, way_back: str) -> None:
        """Wrap `dialogs`. `way_back` is the sentence that says how to return to the table."""
        self._dialogs = dialogs
        self._attendance = attendance
        self._way_back = way_back
        self._last_state = ""
        """The state of the game that the player was last shown."""
        self.settings = dialogs.settings
        self.attended = dialogs.attended

    def _game_state(self) -> str:
        """Say how the player's game stands, or nothing if they have none."""
        session = self._attendance.session
        if session is None or session.snapshot.ending:
            return ""
        if self._attendance.seconds_to_move is not None:
            return "The referee has called you."
        return "It is your turn at the table." if session.snapshot.turn else "Your game is on."

    def _reminder(self) -> str:
        state = self._game_state()
        seconds = self._attendance.seconds_to_move
        if seconds is not None:
            state += f" Move within {countdown_words(seconds)}, or you forfeit the game."
        return f"{state} {self._way_back}" if state else ""

    @contextmanager
    def announcing(self) -> Iterator[None]:
        """Announce the reminder whenever the game's state changes, within a `with` block.

        This is for plain mode, which does not draw a menu again.
        """
        unsubscribe = self._attendance.subscribe(self._announce_change)
        try:
            yield
        finally:
            unsubscribe()

    def _announce_change(self) -> None:
        state = self._game_state()
        if state and state != self._last_state:
            self.announce([self._reminder()])
        self._last_state = state

    async def choose(
        self, menu: Callable[[], Menu[T]], changed: ChangeWaiter | None = None, start: str = ""
    ) -> MenuItem[T] | None:
        """Show a menu with the reminder added to its warning.

        `changed` is ignored, since the attendance announces all of the hall's news anyway.
        """

        def with_reminder() -> Menu[T]:
            shown = menu()
            self._last_state = self._game_state()
            return replace(shown, warning=f"{self._reminder()} {shown.warning}".strip())

        return await self._dialogs.choose(with_reminder, self._changed, start)

    async def _changed(self) -> None:
        """Wait for news, or for the next tick of a countdown."""
        is_counting_down = self._attendance.seconds_to_move is not None
        with suppress(TimeoutError):
            async with asyncio.timeout(_TICK_SECONDS if is_counting_down else None):
                await self._attendance.changed()

    async def ask(
        self, heading: str, question: str, text: str = "", check: Callable[[str], object] = str
    ) -> str | None:
        return await self._watching_for_summons(self._dialogs.ask(heading, question, text, check))

    async def tell(self, heading: str, paragraphs: Sequence[str]) -> None:
        await self._watching_for_summons(self._dialogs.tell(heading, paragraphs))

    async def _watching_for_summons(self, box: Awaitable[T]) -> T:
        """Show a box, which has no room for the reminder, and put any new summons on top of it."""
        if self.settings.plain:
            return await box
        alarm = asyncio.create_task(self._show_next_summons())
        try:
            return await box
        finally:
            alarm.cancel()

    async def _show_next_summons(self) -> None:
        attendance = self._attendance
        # The menu before this box has shown any summons that is already running.
        await attendance.until(lambda: attendance.seconds_to_move is None)
        await attendance.until(lambda: attendance.seconds_to_move is not None)
        await self._dialogs.tell("Your table is waiting", [self._reminder()])

    def announce(self, lines: Sequence[str]) -> None:
        self._dialogs.announce(lines)

    async def wait(
        self, heading: str, work: Callable[[Callable[[str], None]], Coroutine[Any, Any, T]]
    ) -> T | None:
        return await self._dialogs.wait(heading, work)

    async def replay(self, sheet: "Sheet", title: str, seat: int | None) -> None:
        await self._dialogs.replay(sheet, title, seat)

    async def learn(self) -> None:
        await self._dialogs.learn()
