"""An event's own screen, which a player sees before and between their games.

It shows how the event stands, its tables, its standings and its chat, and offers signing up and
dropping out. `EventVisit` in `event.py` decides when it is shown.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, Final, TypeVar

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.wire import events as wire
from pitchnet.wire.invite import Invite
from pitchnet.wording.standings import points_words, standings_lines, team_words
from pitchnet.wording.text import clean_name, clean_text
from pitchnet_client.events.attendance import Attendance
from pitchnet_client.party.requests import Watch
from pitchnet_client.ui.controls.dialogs import Menu, MenuAction, MenuItem
from pitchnet_client.ui.menus.club_lists import confirm, show_total
from pitchnet_client.ui.menus.event_entry import EntryMenus, table_note
from pitchnet_client.ui.menus.event_reminder import RemindingDialogs
from pitchnet_client.ui.menus.tables import TableLauncher

T = TypeVar("T")
_TYPING_SECONDS: Final = 20.0
"""How long a table waits for a half-typed line, whose Enter would otherwise land on a move."""
_TROUBLE_SECONDS: Final = 15.0
"""How long an error stays on the screen."""


class EventScreen:
    """The menu that a player sees while they are at an event and not at their table."""

    def __init__(
        self,
        launcher: TableLauncher,
        attendance: Attendance,
        organise: Callable[[], Awaitable[bool]],
    ) -> None:
        """Prepare the screen. `organise` opens the organiser's menu, and returns True."""
        self._launcher = launcher
        self._dialogs = RemindingDialogs(launcher.dialogs, attendance, "Choose Back to your table.")
        self._attendance = attendance
        self._organise = organise
        self._hall = attendance.hall
        self._feed = attendance.feed
        self._trouble = ""
        self._trouble_timer: asyncio.TimerHandle | None = None
        self._announced: list[object] = []
        """The news that plain mode has said already."""
        self._idle = asyncio.Event()
        """Set unless the player is in the middle of chatting or signing up."""
        self._idle.set()

    async def show(self, over: Callable[[], object]) -> bool:
        """Show the menu until `over()` is true, or the player picks their table or Organise.

        Returns False if the player leaves the event instead.
        """
        unsubscribe = self._attendance.subscribe(self.announce_news)
        self.announce_news()
        try:
            if not self._dialogs.attended:  # A pipe's lines are meant for the table.
                return await self._attendance.until(over)
            with self._dialogs.announcing():
                return await first_to_finish(self._browse(), self._until_wanted(over))
        finally:
            unsubscribe()
            self._idle.set()

    def report_trouble(self, error: PitchError) -> None:
        """Announce an error, and keep it on the screen for a short while."""
        self.forget_trouble()
        self._trouble = str(error)
        self._dialogs.announce([self._trouble])
        loop = asyncio.get_running_loop()
        self._trouble_timer = loop.call_later(_TROUBLE_SECONDS, self.forget_trouble)

    def forget_trouble(self) -> None:
        """Take any error off the screen."""
        if self._trouble_timer:
            self._trouble_timer.cancel()
            self._trouble_timer = None
            self._trouble = ""
            self._attendance.announce()

    async def _until_wanted(self, over: Callable[[], object]) -> bool:
        """Wait until `over()` is true, and then briefly for the player to finish typing."""
        await self._attendance.until(over)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._idle.wait(), _TYPING_SECONDS)
        return True

    async def _browse(self) -> bool:
        """Run the menu until an item closes it. Return False if the player leaves the event."""
        while not await self._dialogs.browse(self._menu, self._attendance.changed):
            if await self._means_to_leave():
                return False
        return True

    async def _return_to_table(self) -> bool:
        return True

    async def _means_to_leave(self) -> bool:
        """Ask a player who is signed up to confirm that they are leaving."""
        place = self._feed.place
        if not (place and place.signed_up and self._feed.news):
            return True
        if self._attendance.session:
            question = "Your game is on. Unless you come back in a few minutes, you forfeit it."
        else:
            question = "You stay signed up, but you are seated only while this screen is open."
        return await confirm(self._dialogs, "Leave", question)

    def announce_news(self) -> None:
        """Say each piece of news once, for plain mode. The full screen shows it in the menu."""
        feed = self._feed
        if feed.news is None or self._attendance.is_finished:
            return
        # Each piece is its lines, under a key by which it is recognised the next time.
        pieces: dict[object, tuple[str, ...]] = {line: (_chat_line(line),) for line in feed.chat}
        is_round_over = all(table.over for table in feed.news.tables)
        if is_round_over and any(row.games for row in feed.placings):
            standings = tuple(standings_lines(feed.placings))
            pieces[standings] = standings
        for line in self._status():
            pieces[line] = (line,)
        new_lines: list[str] = []
        for key, lines in pieces.items():
            if key not in self._announced:
                new_lines += lines
        self._dialogs.announce(new_lines)
        self._announced = list(pieces)

    @property
    def title(self) -> str:
        """The event's name, cleaned for display."""
        return clean_text(self._feed.news.event.name, 40) if self._feed.news else "Event"

    def _status(self) -> list[str]:
        """Return a line on how the event stands, and a line on what is next for the player."""
        news = self._feed.news
        place = self._feed.place
        if news is None or place is None:
            return []
        event = news.event
        about = f" {event.about}" if event.state == "signing-up" else ""
        return [clean_text(event.status + about, 300), clean_text(place.status, 300)]

    def _menu(self) -> Menu[MenuAction]:
        news = self._feed.news
        assert news is not None
        is_plain = self._dialogs.settings.plain
        return Menu(
            self.title,
            self._items(news),
            intro=[] if is_plain else self._status(),
            warning=self._trouble if self._hall.online else "The connection is down. Reconnecting.",
            aside=clean_text(self._hall.welcome.club, 30),
            panel=None if is_plain else self._panel(news.event),
            log=[_chat_line(line) for line in self._feed.chat],
        )

    def _items(self, news: wire.RoundNews) -> list[MenuItem[MenuAction]]:
        feed = self._feed
        session = self._attendance.session
        items: list[MenuItem[MenuAction]] = []
        if session and not session.snapshot.ending:
            note = "the others are waiting"
            items.append(MenuItem("Back to your table", self._return_to_table, note, key="b"))
        for item in EntryMenus(self._dialogs, self._hall, news.event).items():
            items.append(replace(item, value=item.value and self._uninterrupted(item.value)))
        items += [
            MenuItem("Chat", self._uninterrupted(self._chat), "say something to everyone", key="t"),
            MenuItem("Standings", self._show_standings, "with points for and against", key="s"),
        ]
        if feed.listed and feed.listed.organiser:
            items.append(MenuItem("Organise", self._organise, key="o"))
        items += [self._table_item(table, news) for table in news.tables]
        if len(feed.chat) > 1:
            items.append(MenuItem("All the chat", self._show_chat, key="a"))
        total = partial(show_total, self._dialogs, self._hall, news.event)
        items.append(MenuItem("The season's total", total, key="n"))
        if feed.place and feed.place.signed_up:
            items.append(MenuItem("Drop out", self._drop_out))
        return items

    def _panel(self, event: wire.EventSummary) -> tuple[str, list[str]]:
        """Return the side panel's heading and lines: who has signed up, or brief standings."""
        rows = self._feed.placings
        teams = ["+".join(map(clean_name, row.players)) for row in rows]
        if event.state == "signing-up":
            return "Signed up", teams
        by_points = event.format == "mixer"
        lines = []
        for row, team in zip(rows, teams, strict=True):
            score = row.points if by_points else row.wins
            lines.append(f"{points_words(round(score, 1)):>4} {team}")
        heading = "Points" if by_points else "Wins"
        return heading, lines

    def _table_item(self, table: wire.TableNews, news: wire.RoundNews) -> MenuItem[MenuAction]:
        is_one_round = len({other.round for other in news.tables}) == 1
        label = (
            f"Table {table.table}" if is_one_round else f"Round {table.round}, table {table.table}"
        )
        look = partial(self._look_at, table, label)
        return MenuItem(label, look, table_note(table), id=f"{table.round} {table.table}")

    async def _look_at(self, table: wire.TableNews, label: str) -> None:
        """Watch a table's game if that is possible, and otherwise say how it stands."""
        if table.watch and not self._attendance.session:
            invite = Invite(table.watch, self._attendance.lobby)
            await self._launcher.sit(label, Watch(invite))
        else:
            sides = " against ".join(map(team_words, table.sides))
            await self._dialogs.tell(label, [f"{sides}: {clean_text(table.status)}."])

    def _uninterrupted(self, action: Callable[[], Awaitable[object]]) -> MenuAction:
        """Wrap an item's action, so that a call to a table waits a little for it to finish."""

        async def run_action() -> None:
            self._idle.clear()
            try:
                await action()
            finally:
                self._idle.set()

        return run_action

    async def _drop_out(self) -> None:
        if self._attendance.session:
            raise PitchError("Finish your game first, or resign it from the table's menu.")
        question = (
            "You will get no more games. Your results so far stand, and you can sign up again."
        )
        if await confirm(self._dialogs, "Drop out", question):
            await self._hall.request(wire.DropOut(self._attendance.event))

    async def _chat(self) -> None:
        if not (self._feed.place and self._feed.place.name):
            raise PitchError("Sign up first, so that the club knows your name.")
        if text := await self._dialogs.ask("Chat", f"To everyone at {self.title}:"):
            self._hall.say(clean_text(text))

    async def _show_standings(self) -> None:
        await self._dialogs.tell("Standings", standings_lines(self._feed.placings))

    async def _show_chat(self) -> None:
        await self._dialogs.tell("Chat", [*map(_chat_line, self._feed.chat)])


def _chat_line(line: wire.EventChatLine) -> str:
    """Format a line of chat. No name can have brackets, so nobody can pose as the club."""
    speaker = f"{clean_name(line.name)}:" if line.name else "[club]"
    return f"{speaker} {clean_text(line.text, 400)}"


async def first_to_finish(*coroutines: Coroutine[Any, Any, T]) -> T:
    """Run coroutines together, return the result of the first to finish, and cancel the others."""
    tasks = [asyncio.create_task(coroutine) for coroutine in coroutines]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return next(task for task in tasks if task.done()).result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
