"""A player's attendance at a club's event: following its news, and sitting where they are called.

The event's menus and a house bot both work the same way. Inside `Attendance.following`, they wait
for a `call`, and then play that game inside `Attendance.seated`.
"""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from pitchnet.errors import PitchError
from pitchnet.table import Table
from pitchnet.table.fixture import terms_of
from pitchnet.wire.events import AskEvents, Follow, TableCall
from pitchnet.wire.invite import LobbyAddress
from pitchnet.wording.text import clean_name
from pitchnet_client.party import Visit, visiting
from pitchnet_client.party.looking import open_hall
from pitchnet_client.party.requests import PlayFixture, Resume
from pitchnet_client.runtime.observable import Observable
from pitchnet_client.session.plan import Options
from pitchnet_client.session.session import Session
from pitchnet_client.session.unfinished import unfinished_games

if TYPE_CHECKING:
    from pitchnet_client.net.hall import HallClient

_CATCH_UP_SECONDS: Final = 10.0
"""How long to wait for the end of a game that the club has already counted."""


@asynccontextmanager
async def open_club(lobby: LobbyAddress, options: Options) -> AsyncIterator["HallClient"]:
    """Connect to a lobby's hall, and subscribe to its list of events but not to its tables."""
    async with open_hall(lobby, options) as hall:
        hall.keep_requesting(AskEvents())
        yield hall


class Attendance(Observable):
    """One player's presence at one event, and their session while they sit at one of its tables.

    Its subscribers hear of every change in the hall, and at the table while there is one.
    """

    def __init__(self, hall: "HallClient", lobby: LobbyAddress, event: int) -> None:
        super().__init__()
        self.hall = hall
        self.lobby = lobby
        self.event = event
        """The event's id."""
        self.feed = hall.events
        """What the hall last said about the event."""
        self.session: Session | None = None
        """The game at which the player sits, if any."""
        self._finished_tables: set[str] = set()
        """The room codes of the tables where this client has nothing more to do."""
        self._last_reported = Follow(0)

    @contextmanager
    def following(self) -> Iterator[None]:
        """Follow the event within a `with` block, so that the club can seat the player."""
        self.feed.follow(self.event)
        unsubscribe = self.hall.subscribe(self.announce)
        self._report(Follow(self.event))
        try:
            yield
        finally:
            unsubscribe()
            self._report(Follow(0))

    def _report(self, follow: Follow) -> None:
        """Tell the club which event this client follows and where it sits, if that has changed."""
        if follow != self._last_reported:
            self._last_reported = follow
            self.hall.keep_requesting(follow)

    @property
    def is_finished(self) -> bool:
        """Whether the event has finished."""
        return self.feed.news is not None and self.feed.news.event.state == "finished"

    @property
    def call(self) -> TableCall | None:
        """The call to the table where the player is wanted now, if there is one."""
        call = self.feed.place.call if self.feed.place else None
        return call if call and call.code not in self._finished_tables else None

    @property
    def seconds_to_move(self) -> float | None:
        """The time left to move, or None unless the referee has summoned the player."""
        summons = self.session.ladder.summons if self.session else None
        if self.session is None or summons is None or not summons.is_mine:
            return None
        return max(0.0, summons.until - self.session.now())

    @property
    def is_done_at_table(self) -> bool:
        """Whether the player can leave their table, or has none.

        A finished game is kept open until the club has its record, however long that takes.
        """
        session = self.session
        if session is None or session.stopped:
            return True
        is_wanted = self.call is not None and self.call.code == session.plan.setup.code
        is_reported = bool(session.snapshot.ending) and not session.ladder.reporting
        return is_reported or not is_wanted

    @asynccontextmanager
    async def seated(self, call: TableCall, options: Options) -> AsyncIterator[Visit]:
        """Sit at the called table for the length of a `with` block, and yield the visit.

        After a crash, this returns to the same seat. The session stops with an error if the table
        is called off, or is not the one that the club called for.
        """
        assert self.feed.place is not None
        options = replace(options, name=clean_name(self.feed.place.name))
        async with visiting(PlayFixture(self.lobby, call), options) as visit:
            session = visit.session
            self.session = session
            session.subscribe(self.announce)
            session.spawn(self._sync_with_club(session, call))
            try:
                yield visit
                if self.is_done_at_table and not session.snapshot.ending:
                    await session.until(
                        lambda: session.snapshot.ending or session.stopped, _CATCH_UP_SECONDS
                    )
                if session.snapshot.ending and not session.error:
                    self._finished_tables.add(call.code)
                    await session.end.linger()
                    self._drop_journal_if_counted(session)
            finally:
                self.session = None
                self.announce()
                # Whoever left because the host cheated did come, and must not lose the seat.
                self._report(
                    Follow(self.event, call.code if call.code in self._finished_tables else "")
                )

    async def _sync_with_club(self, session: Session, call: TableCall) -> None:
        """Report the table's state to the club, and act on the club's word to stop or call time."""
        has_called_time = False
        while True:
            log = session.log
            place = self.feed.place
            if not _is_as_called(session, call):
                self._finished_tables.add(call.code)
                session.abandon()
                raise PitchError("The host opened another table than the club called for.")
            self._report(Follow(self.event, call.code, began=bool(log and log.head.number)))
            latest_call = place.call if place else None
            if latest_call and latest_call.code != call.code:
                latest_call = None
            is_called_off = place is not None and not latest_call and call.code not in place.counted
            if is_called_off and not session.snapshot.ending:
                session.abandon()
                raise PitchError("Your table was called off.")
            if latest_call and latest_call.time_up and log and not has_called_time:
                has_called_time = True
                session.call_table(partial(Table.call_time, secret=latest_call.time_up))
                session.notify("Time is up: this hand is the last.", warning=True)
            await self.changed()

    async def complete_records(self, options: Options) -> None:
        """Fetch the end of any game that the club counted while this client was away."""
        counted = self.feed.place.counted if self.feed.place else ()
        if not counted:
            return
        for game in unfinished_games():
            if game.code in counted and game.code not in self._finished_tables and not game.in_use:
                self._finished_tables.add(game.code)
                async with visiting(Resume(game, options.level, self.lobby), options) as visit:
                    session = visit.session
                    await session.until(lambda: session.snapshot.ending, _CATCH_UP_SECONDS)  # noqa: B023
                    self._drop_journal_if_counted(session)

    def _drop_journal_if_counted(self, session: Session) -> None:
        """Leave a finished game for good, which discards its journal, if the club has its record.

        The record is saved, and the club can give the game's end to any seat that lacks it.
        """
        counted = self.feed.place.counted if self.feed.place else ()
        if session.snapshot.ending and session.plan.setup.code in counted:
            session.abandon()


def _is_as_called(session: Session, call: TableCall) -> bool:
    """Return whether the table's seats and terms match the call, as far as they are known yet."""
    log = session.log
    seats_match = log is None or tuple(player.key for player in log.opening.players) == call.keys
    return seats_match and session.snapshot.terms in (None, terms_of(call))
