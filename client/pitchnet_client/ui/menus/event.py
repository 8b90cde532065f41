"""A club's event, from signing up to the final standings. The player is seated for each round."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Final, TypeVar

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.wire import events as wire
from pitchnet.wire.invite import Invite
from pitchnet.wording.standings import points_words, standings_lines, team_words
from pitchnet.wording.text import clean_name, clean_text
from pitchnet_client.events.attendance import Attendance
from pitchnet_client.net.events import RefusalError
from pitchnet_client.party import Visit
from pitchnet_client.party.requests import Watch
from pitchnet_client.runtime.errors import InputError
from pitchnet_client.session import Session
from pitchnet_client.storage.journal import JournalError
from pitchnet_client.ui.controls.dialogs import Deed, Menu, MenuItem
from pitchnet_client.ui.controls.event_table import EventTable
from pitchnet_client.ui.menus.club_lists import confirmed, show_total
from pitchnet_client.ui.menus.event_entry import EntryMenus, table_note
from pitchnet_client.ui.menus.event_reminder import RemindingDialogs
from pitchnet_client.ui.menus.organiser import Organiser, organise_event
from pitchnet_client.ui.menus.seating import finish, sit
from pitchnet_client.ui.menus.tables import Tables

T = TypeVar("T")
_ANSWER_SECONDS: Final = 10.0
_RESULT_SECONDS: Final = 40.0
"""How long a finished game stays on the screen, unless the next one is ready."""
_LAST_TRICK_SECONDS: Final = 4.0
_TYPING_SECONDS: Final = 20.0
"""How long a table waits for a half-typed line, whose Enter would otherwise land on a move."""
_RETRY_SECONDS: Final = 2.0
_TROUBLE_SECONDS: Final = 15.0


class EventVisit:
    """One stay at an event: its screen between games, and its tables."""

    def __init__(self, tables: Tables, attendance: Attendance, record: Path | None = None) -> None:
        self._tables = tables
        self._dialogs = RemindingDialogs(tables.dialogs, attendance, "Choose Back to your table.")
        self._organisers_dialogs = RemindingDialogs(
            tables.dialogs, attendance, "Leave these menus to return to it."
        )
        self._record = record
        self._attendance = attendance
        self._hall = attendance.hall
        self._feed = attendance.feed
        self._organising: asyncio.Task[None] | None = None
        """The organiser's menu. It stays open while their seat is taken or the event ends."""
        self._trouble = ""
        self._trouble_timer: asyncio.TimerHandle | None = None
        self._told: list[object] = []
        self._idle = asyncio.Event()
        self._idle.set()

    async def run(self) -> list[str]:
        """Stay until the event ends, which gives its standings, or the player leaves."""
        try:
            return await self._stay()
        finally:
            self._forget_trouble()
            if self._organising:
                self._organising.cancel()
                await asyncio.wait([self._organising])

    async def _stay(self) -> list[str]:
        attendance, hall = self._attendance, self._hall
        with attendance.following():
            if not await attendance.until(lambda: self._feed.news, _ANSWER_SECONDS):
                raise hall.error or PitchError("The lobby sent no news of that event.")
            staying = True
            while staying:
                with suppress(PitchError):  # `pitchnet resume` can still do it.
                    await attendance.complete_records(self._tables.options)
                if hall.error:
                    raise hall.error
                if attendance.is_finished and self._organising:
                    await self._while_organising(lambda: not attendance.is_finished)
                elif attendance.is_finished:
                    return [f"{self._title} has finished.", *standings_lines(self._feed.placings)]
                elif call := attendance.call:
                    staying = await self._play(call)
                else:
                    staying = await self._wait(
                        lambda: attendance.call or attendance.is_finished or hall.error
                    )
        return []

    # At the table

    async def _play(self, call: wire.TableCall) -> bool:
        """False if the player leaves the event."""
        attendance = self._attendance
        self._forget_trouble()
        self._announce()
        try:
            async with attendance.seated(call, self._tables.options) as visit:
                session = visit.session
                while not attendance.is_done_at_table:
                    if self._organising:
                        await self._while_organising(lambda: attendance.is_done_at_table)
                    elif not await self._sit(visit):
                        return False
                await session.end.linger()
                await finish(session, self._record)
        except (InputError, JournalError):
            raise
        except PitchError as error:
            self._report_trouble(error)
            await attendance.until(lambda: attendance.call != call, _RETRY_SECONDS)
        return True

    def _report_trouble(self, error: PitchError) -> None:
        """Say what went wrong, and keep it on the event's screen while it is news."""
        self._forget_trouble()
        self._trouble = str(error)
        self._dialogs.announce([self._trouble])
        loop = asyncio.get_running_loop()
        self._trouble_timer = loop.call_later(_TROUBLE_SECONDS, self._forget_trouble)

    def _forget_trouble(self) -> None:
        if self._trouble_timer:
            self._trouble_timer.cancel()
            self._trouble_timer = None
            self._trouble = ""
            self._attendance.announce()

    async def _sit(self, visit: Visit) -> bool:
        """Show the table, and the event if the player steps back to it. False if they leave."""
        table = EventTable(self._feed)
        session = visit.session
        if not session.snapshot.ending:
            await _first_of(sit(visit, self._dialogs.settings, event=table), self._seen(session))
        if table.wants_to_organise:
            return await self._organise()
        return await self._wait(lambda: self._attendance.is_done_at_table)

    async def _seen(self, session: Session) -> None:
        """Returns once the player has had time to see how the game ended."""
        attendance = self._attendance
        await attendance.until(lambda: attendance.is_done_at_table)
        await asyncio.sleep(_LAST_TRICK_SECONDS)
        await attendance.until(
            lambda: attendance.call and attendance.call.code != session.plan.setup.code,
            _RESULT_SECONDS,
        )

    # Organising

    async def _organise(self) -> bool:
        attendance = self._attendance
        organiser = Organiser(
            self._organisers_dialogs, self._hall, attendance.lobby, attending=attendance.event
        )
        self._organising = asyncio.create_task(organise_event(organiser, attendance.event))
        self._organising.add_done_callback(lambda _: attendance.announce())
        return True

    async def _while_organising(self, over: Callable[[], object]) -> None:
        """Wait until the organiser closes their menu, or until `over`."""
        menu = self._organising
        assert menu is not None
        with self._organisers_dialogs.announcing():
            await self._attendance.until(lambda: menu.done() or over())
        if menu.done():
            self._organising = None
            try:
                menu.result()
            except RefusalError as error:
                self._report_trouble(error)

    # Between games

    async def _wait(self, over: Callable[[], object]) -> bool:
        """Show the event until `over`, or until the player picks the table. False if they leave."""
        if self._organising:
            await self._while_organising(over)
            return True
        if over():
            return True
        unsubscribe = self._attendance.subscribe(self._announce)
        self._announce()
        try:
            if not self._dialogs.attended:  # A pipe's lines are meant for the table.
                return await self._attendance.until(over)
            with self._dialogs.announcing():
                return await _first_of(self._browse(), self._until_wanted(over))
        finally:
            unsubscribe()
            self._idle.set()

    async def _until_wanted(self, over: Callable[[], object]) -> bool:
        await self._attendance.until(over)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._idle.wait(), _TYPING_SECONDS)
        return True

    async def _browse(self) -> bool:
        while not await self._dialogs.browse(self._menu, self._attendance.changed):
            if await self._means_to_leave():
                return False
        return True

    async def _return_to_table(self) -> bool:
        return True

    async def _means_to_leave(self) -> bool:
        place, news = self._feed.place, self._feed.news
        if not (place and place.signed_up and news):
            return True
        if self._attendance.session:
            question = "Your game is on. Unless you come back in a few minutes, you forfeit it."
        else:
            question = "You stay signed up, but you are seated only while this screen is open."
        return await confirmed(self._dialogs, "Leave", question)

    def _announce(self) -> None:
        """Plain mode says each piece of news once. The full screen shows it in the menu."""
        feed, told = self._feed, self._told
        if feed.news is None or self._attendance.is_finished:
            return
        standings: tuple[str, ...] = ()
        if any(row.games for row in feed.placings) and not self._round_is_on(feed.news):
            standings = tuple(standings_lines(feed.placings))
        news: dict[object, tuple[str, ...]] = {line: (_chat_line(line),) for line in feed.chat}
        news |= {standings: standings} | {line: (line,) for line in self._status()}
        self._dialogs.announce(
            [it for key, lines in news.items() if key not in told for it in lines]
        )
        self._told = list(news)

    @staticmethod
    def _round_is_on(news: wire.RoundNews) -> bool:
        return any(not table.over for table in news.tables)

    @property
    def _title(self) -> str:
        return clean_text(self._feed.news.event.name, 40) if self._feed.news else "Event"

    def _status(self) -> list[str]:
        news, place = self._feed.news, self._feed.place
        if news is None or place is None:
            return []
        event = news.event
        about = f" {event.about}" if event.state == "signing-up" else ""
        return [clean_text(event.status + about, 300), clean_text(place.status, 300)]

    def _menu(self) -> Menu[Deed]:
        feed, hall = self._feed, self._hall
        assert feed.news is not None
        signed_up = bool(feed.place and feed.place.signed_up)
        items: list[MenuItem[Deed]] = []
        if (session := self._attendance.session) and not session.snapshot.ending:
            items.append(
                MenuItem(
                    "Back to your table", self._return_to_table, "the others are waiting", key="b"
                )
            )
        for item in EntryMenus(self._dialogs, hall, feed.news.event).items():
            items.append(replace(item, value=item.value and self._typing(item.value)))
        items.append(
            MenuItem("Chat", self._typing(self._chat), "say something to everyone", key="t")
        )
        items.append(
            MenuItem("Standings", self._show_standings, "with points for and against", key="s")
        )
        if feed.listed and feed.listed.organiser:
            items.append(MenuItem("Organise", self._organise, key="o"))
        items += [self._table_item(table, feed.news) for table in feed.news.tables]
        if len(feed.chat) > 1:
            items.append(MenuItem("All the chat", self._show_chat, key="a"))
        total = partial(show_total, self._dialogs, hall, feed.news.event)
        items.append(MenuItem("The season's total", total, key="n"))
        if signed_up:
            items.append(MenuItem("Drop out", self._drop_out))
        return Menu(
            self._title,
            items,
            [] if self._dialogs.settings.plain else self._status(),
            self._trouble if hall.online else "The connection is down. Reconnecting.",
            clean_text(hall.welcome.club, 30),
            None if self._dialogs.settings.plain else self._panel(feed.news.event),
            log=[*map(_chat_line, feed.chat)],
        )

    def _panel(self, event: wire.EventSummary) -> tuple[str, list[str]]:
        rows = self._feed.placings
        teams = ["+".join(map(clean_name, row.players)) for row in rows]
        if event.state == "signing-up":
            return "Signed up", teams
        by_points = event.format == "mixer"
        return "Points" if by_points else "Wins", [
            f"{points_words(round(row.points if by_points else row.wins, 1)):>4} {team}"
            for row, team in zip(rows, teams, strict=True)
        ]

    def _table_item(self, table: wire.TableNews, news: wire.RoundNews) -> MenuItem[Deed]:
        is_one_round = len({other.round for other in news.tables}) == 1
        label = (
            f"Table {table.table}" if is_one_round else f"Round {table.round}, table {table.table}"
        )
        look = partial(self._look_at, table, label)
        return MenuItem(label, look, table_note(table), id=f"{table.round} {table.table}")

    async def _look_at(self, table: wire.TableNews, label: str) -> None:
        if table.watch and not self._attendance.session:
            invite = Invite(table.watch, self._attendance.lobby)
            await self._tables.sit(label, Watch(invite))
        else:
            sides = " against ".join(map(team_words, table.sides))
            await self._dialogs.tell(label, [f"{sides}: {clean_text(table.status)}."])

    def _typing(self, deed: Callable[[], Awaitable[object]]) -> Deed:
        async def uninterrupted() -> None:
            self._idle.clear()
            try:
                await deed()
            finally:
                self._idle.set()

        return uninterrupted

    async def _drop_out(self) -> None:
        if self._attendance.session:
            raise PitchError("Finish your game first, or resign it from the table's menu.")
        question = (
            "You will get no more games. Your results so far stand, and you can sign up again."
        )
        if await confirmed(self._dialogs, "Drop out", question):
            await self._hall.request(wire.DropOut(self._attendance.event))

    async def _chat(self) -> None:
        if not (self._feed.place and self._feed.place.name):
            raise PitchError("Sign up first, so that the club knows your name.")
        if text := await self._dialogs.ask("Chat", f"To everyone at {self._title}:"):
            self._hall.say(clean_text(text))

    async def _show_standings(self) -> None:
        await self._dialogs.tell("Standings", standings_lines(self._feed.placings))

    async def _show_chat(self) -> None:
        await self._dialogs.tell("Chat", [*map(_chat_line, self._feed.chat)])


def _chat_line(line: wire.EventChatLine) -> str:
    """No name has brackets, so nobody can pose as the club."""
    return f"{clean_name(line.name) + ':' if line.name else '[club]'} {clean_text(line.text, 400)}"


async def _first_of(*works: Coroutine[Any, Any, T]) -> T:
    """Gives what the first to finish gives, and calls the others off."""
    tasks = [asyncio.create_task(work) for work in works]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        return next(task for task in tasks if task.done()).result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
